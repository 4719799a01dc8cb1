"""Tells whether two views show some of the same surface."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.items.geometry import Floats, Pose

MIN_SHARED = 0.1
"""The least share of a view's surface that another must show."""
_GRID = 64
_LEAST_POINTS, _MOST_POINTS = 16, 128
_POINT_BYTES = 4 * 8 * _MOST_POINTS
_SAME_SURFACE = 0.05
"""The relative difference of depths up to which a point is the one that a view sees."""
_SIDE_BY_SIDE = 0.5
"""The cosine of the angle up to which two cameras look the same way: an ordinary field of view."""


class Grid(NamedTuple):
    """The pixels of a depth map at which views are compared."""

    pixels: tuple[slice, slice]
    rays: Floats
    """x / z, y / z, 1 and 1 for each of them, as 4 x N."""
    camera: NDArray[np.float64]
    """Takes a point in the camera's axes to its column and row here, each times z, and z."""

    @classmethod
    def of(cls, across: Floats, down: Floats) -> "Grid | None":
        """The grid for these slopes of each column's and each row's rays; None for a mere line."""
        if min(len(across), len(down)) < 2:
            return None
        columns, rows = (np.s_[:: -(-len(slopes) // _GRID)] for slopes in (across, down))
        across, down = across[columns], down[rows]
        rays = np.ones((4, len(down), len(across)), np.float32)
        rays[0], rays[1] = across, down[:, None]
        fx, fy = ((len(slopes) - 1) / (slopes[-1] - slopes[0]) for slopes in (across, down))
        camera = [[fx, 0, 0.5 - across[0] * fx, 0], [0, fy, 0.5 - down[0] * fy, 0], [0, 0, 1, 0]]
        return cls((rows, columns), rays.reshape(4, -1), np.array(camera, float))


class Surface(NamedTuple):
    """A coarse copy of what a view sees."""

    depth: Floats
    projection: NDArray[np.float64]
    """Takes a point of the world to its column and row in `depth`, each times z, and z."""
    points: NDArray[np.float64]
    """Some of its points, as 4 x N in the world."""


class Sight:
    """A camera's pose and, where it has enough depth, the surface that it sees."""

    def __init__(
        self, pose: Pose, depth: Floats | None = None, grid: Grid | None = None, far: float = np.inf
    ) -> None:
        self.pose, self._grid, self._far = pose, grid, far
        self._depth = None if depth is None or grid is None else depth[grid.pixels].copy()

    @property
    def nbytes(self) -> int:
        return 0 if self._depth is None else self._depth.nbytes + _POINT_BYTES

    @cached_property
    def surface(self) -> Surface | None:
        depth, grid, self._grid = self._depth, self._grid, None
        if depth is None or grid is None:
            return None
        import cv2  # Poses without depth do without OpenCV.

        (known,) = ((depth > 0) & (depth < self._far)).ravel().nonzero()
        if len(known) < _LEAST_POINTS:
            return None
        # An odd step does not land on the same columns in each row.
        some = known[:: len(known) // _MOST_POINTS | 1]
        points = grid.rays.take(some, axis=1) * depth.take(some)
        points[3] = 1
        from_world = cv2.invert(self.pose)[1]  # NumPy's takes four times as long.
        return Surface(depth, grid.camera.dot(from_world), self.pose.dot(points))

    def overlaps(self, other: "Sight") -> bool:
        """Whether `other` shows enough of this view's surface or, without depth, whether it may."""
        if self.surface and other.surface:
            return _shared(self.surface, other.surface) >= MIN_SHARED
        ahead, other_ahead = self.pose[:3, 2], other.pose[:3, 2]
        if ahead @ other_ahead > _SIDE_BY_SIDE:
            return True
        # Otherwise they must be turned towards each other, as around an object.
        between = other.pose[:3, 3] - self.pose[:3, 3]
        return bool(between @ ahead > 0 > between @ other_ahead)


def _shared(one: Surface, other: Surface) -> float:
    import cv2

    projected = other.projection.dot(one.points)
    z = projected[2]
    with np.errstate(all="ignore"):
        pixels = np.floor(projected[:2] / z).astype(np.float32)
    # What lands outside the view sees 0, and no depth is near that of a point behind it.
    seen = cv2.remap(other.depth, pixels[:1], pixels[1:], cv2.INTER_NEAREST)[0]
    return np.count_nonzero(np.abs(seen - z) < _SAME_SURFACE * z) / len(z)
