"""What is measured: every task from its commonest format, and some from others too."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import images, scenes
from benchmarks.drawn import Size


class Case(NamedTuple):
    task: str
    write: Callable[[Path, Size, int], dict[str, Any]]
    small: int
    large: int
    """How many images, frames or rooms of each size: enough for a second or two."""
    skips: tuple[str, ...] = ()
    """What the floor does not parse, because the task does not need it: a JSON key, or the
    "unshown depth" of frames that are in no row."""

    @property
    def source(self) -> str:
        return self.write.__name__.replace("_", "-")


_BOXES = ("segmentation",)
CASES = (
    Case("bbox", images.coco, 12_000, 2400, _BOXES),
    Case("bbox", images.voc, 6000, 1600),
    Case("bbox", images.yolo, 12_000, 7200),
    Case("point", images.coco, 5000, 750),
    Case("visual_prompt", images.coco, 10_000, 2800, _BOXES),
    Case("referring", images.refcoco, 4000, 720),
    Case("ocr", images.icdar, 10_000, 5400),
    Case("layout", images.coco, 12_000, 2400, _BOXES),
    Case("gui", images.gui_json, 12_000, 4000),
    Case("keypoint", images.coco_keypoints, 6000, 1800, _BOXES),
    Case("referring_seg", images.coco, 600, 20),
    Case("referring_seg", images.refcoco, 200, 8),
    Case("reasoning_seg", images.reasonseg, 400, 50),
    Case("interactive_seg", images.coco, 48, 2),
    Case("semantic_seg", images.masks, 192, 24),
    Case("panoptic_seg", images.coco_panoptic, 96, 12),
    Case("gcg_seg", images.gcg, 300, 30),
    Case("depth", scenes.tartanair, 300, 24),
    Case("normal", scenes.tartanair, 48, 6),
    Case("point_map", scenes.tartanair, 90, 60),
    Case("camera_pose", scenes.tartanair, 2000, 2000, ("unshown depth",)),
    Case("spatial_qa", scenes.sceneverse, 3, 1),
    Case("navigation", scenes.sceneverse, 6, 2),
)
