"""Say where each view's camera stands, relative to the first."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from corpus.codec import pose
from corpus.codec.depth import limits
from corpus.decoded import Decoded
from corpus.errors import Drop
from corpus.items.geometry import Frame, FrameWindow, Intrinsics, Pose, normalising_scale
from corpus.items.picture import Picture
from corpus.sample import Row, Sample
from corpus.tasks.base import Context, Draft
from corpus.tasks.dense.base import depth_of
from corpus.tasks.multiview.base import ViewSetTask, check_view_count
from corpus.tasks.multiview.overlap import Grid, Sight


@lru_cache(16)
def _grid(camera: Intrinsics, height: int, width: int) -> Grid | None:
    return Grid.of(*camera.resized(width, height).slopes())


class CameraPose(ViewSetTask[Pose]):
    name = "camera_pose"
    version = 2

    def samples(self, item: FrameWindow, context: Context) -> Iterable[Sample]:
        if not item.metric and item.pose_scale is None:
            if (item.length or item.count) != item.count:
                raise ValueError(f"the window {item.key} is not metric, and has no pose_scale")
            scale = normalising_scale(frame.pose for frame in item.frames)
            item = msgspec.structs.replace(item, pose_scale=scale)
        return super().samples(item, context)

    def view(self, frame: Frame, picture: Picture, window: FrameWindow, training: bool) -> Pose:
        if not window.pose_scale:
            return frame.rigid_pose()
        scaled = frame.rigid_pose().copy()
        scaled[:3, 3] *= window.pose_scale
        return scaled

    def sight(self, frame: Frame, view: Pose, window: FrameWindow) -> Sight:
        assert frame.pose is not None  # `view` has checked it, but may have scaled it.
        with suppress(Drop):  # A pose needs no depth.
            camera, depth = frame.camera(), depth_of(frame)
            return Sight(frame.pose, depth, _grid(camera, *depth.shape), limits(window.metric)[1])
        return Sight(frame.pose)

    def fits(self, first: Pose, other: Pose) -> bool:
        distance = math.dist(first[:3, 3].tolist(), other[:3, 3].tolist())
        return pose.SHORTEST <= distance <= pose.LONGEST

    def sample(
        self, draft: Draft, pictures: Sequence[Picture], views: Sequence[Pose], window: FrameWindow
    ) -> Sample:
        human = "<image>" * len(views) + draft.wording("metric" if window.metric else "normalised")
        gpt = pose.encode(list(np.linalg.inv(views[0]) @ np.array(views[1:])))
        scaled = {} if window.metric else {"pose_scale": window.pose_scale}
        return draft.sample(human, gpt, pictures, (), metric=window.metric, **scaled)

    def decode(self, text: str, targets: Sequence[bytes], meta: Mapping[str, Any]) -> Decoded:
        return Decoded(poses=pose.decode(text))

    def check(self, row: Row) -> None:
        check_view_count(row, pose.check(row.gpt) + 1)


TASK = CameraPose()
