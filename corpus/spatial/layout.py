"""A scene's objects and cameras, as a question's row records them so that it can be drawn."""

from collections.abc import Sequence

import msgspec
import numpy as np

from corpus.items.boxes import Vectors
from corpus.items.geometry import Pose
from corpus.items.scene3d import Instance

MAX_BOXES = 256
Triple = tuple[float, float, float]


class Box(msgspec.Struct):
    label: str
    centre: Triple
    size: Triple
    axes: tuple[Triple, Triple, Triple]
    """The unit vector along each side."""


class Camera(msgspec.Struct):
    position: Triple
    forward: Triple


class Layout(msgspec.Struct):
    """In metres, with Z up."""

    boxes: list[Box]
    cameras: list[Camera]
    """One for each of the row's images."""

    @classmethod
    def of(cls, instances: Sequence[Instance], poses: Sequence[Pose]) -> "Layout":
        """The layout of the first MAX_BOXES instances."""
        boxes = []
        for instance in instances[:MAX_BOXES]:
            centre, size, x, y, z = _rounded(np.vstack(instance.box))
            boxes.append(Box(instance.label, centre, size, (x, y, z)))
        return cls(boxes, [Camera(*_rounded(pose.T[[3, 2], :3])) for pose in poses])


def _rounded(vectors: Vectors) -> list[Triple]:
    return [(x, y, z) for x, y, z in (vectors.round(3) + 0.0).tolist()]  # The sum leaves no -0.0.
