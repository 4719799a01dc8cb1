"""Which objects a frame shows, and which few frames show a whole scene."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.errors import Drop, Unlabelled
from corpus.items.boxes import Vectors
from corpus.items.geometry import Floats, Frame, Intrinsics, Pose
from corpus.items.picture import Picture
from corpus.items.scene3d import Instance
from corpus.spatial.measure import spread

MAX_FRAMES = 16
CANDIDATE_FRAMES = 96
LEAST_SHARE = 0.2
"""The share of an object's surface that a frame must show. Its far side is always hidden."""
LEAST_SPAN = 0.02
"""The share of the image's width that a shown object must span."""
PASSED_OVER = "frame_passed_over"

Report = Callable[[str, str], None]
"""A function that counts a repair, given its reason and detail."""
Pixel = tuple[NDArray[np.intp], NDArray[np.intp]]


def to_image(camera: Intrinsics, pose: Pose) -> Vectors:
    """The matrix from a direction in the world to its pixel's corner coordinates, times depth."""
    fx, fy, cx, cy, _, _ = camera
    lens: Vectors = np.array([[fx, 0, cx + 0.5], [0, fy, cy + 0.5], [0, 0, 1]])
    return lens @ pose[:3, :3].T


def project(
    points: Vectors, camera: Intrinsics, pose: Pose
) -> tuple[Pixel, Vectors, NDArray[np.bool_]]:
    """Rows and columns, depths, and which points are in the image. The others get pixel 0, 0."""
    projected = to_image(camera, pose) @ (points - pose[:3, 3]).T
    column, row = places = projected[:2] / projected[2].clip(1e-6, np.inf)
    z = projected[2]
    inside = (z > 0) & (row >= 0) & (row < camera.height) & (column >= 0) & (column < camera.width)
    columns, rows = (places * inside).astype(np.intp)
    return (rows, columns), z, inside


class DepthView(NamedTuple):
    depth: Floats
    camera: Intrinsics
    """The intrinsics at the depth's resolution."""
    pose: Pose

    @classmethod
    def of(cls, frame: Frame) -> "DepthView":
        if frame.depth is None:
            raise Unlabelled("no_depth")
        pose, camera, depth = frame.rigid_pose(), frame.camera(), frame.depth()
        return cls(depth, camera.resized(depth.shape[1], depth.shape[0]), pose)

    def find(self, points: Vectors, tolerance: float) -> tuple[Pixel, NDArray[np.bool_]]:
        """Each point's pixel, and whether it is the surface there, to `tolerance` of its depth."""
        pixel, depth, inside = project(points, self.camera, self.pose)
        surface = self.depth.take(pixel[0] * self.camera.width + pixel[1])
        return pixel, inside & (np.abs(surface - depth) < tolerance * (1 + depth))


class Surfaces:
    """The sampled points of a scene's instances, which a view tries all at once."""

    def __init__(self, instances: Sequence[Instance]) -> None:
        sampled = {n: it.points for n, it in enumerate(instances) if it.points is not None}
        self._indices = np.array(list(sampled), np.intp)
        self._counts = np.array([len(points) for points in sampled.values()], np.intp)
        self._bounds = np.append(0, self._counts.cumsum())
        self._points = np.asfortranarray(np.concatenate([np.empty((0, 3)), *sampled.values()]))

    def shown_in(self, view: DepthView) -> frozenset[int]:
        """The indices of the instances that a view shows."""
        pixel, seen = view.find(self._points, tolerance=0.03)
        places = np.flatnonzero(seen)
        bounds = places.searchsorted(self._bounds)
        counts = bounds[1:] - bounds[:-1]
        owners = np.flatnonzero(counts)
        starts, counts = bounds[owners], counts[owners]
        pixels = np.array([axis.take(places) for axis in pixel])
        spans = np.maximum.reduceat(pixels, starts, 1) - np.minimum.reduceat(pixels, starts, 1)
        large = spans.max(axis=0) >= LEAST_SPAN * view.camera.width
        shown = owners[large & (counts / self._counts[owners] >= LEAST_SHARE)]
        return frozenset(self._indices[shown].tolist())


class SeenFrame(NamedTuple):
    position: int
    """The frame's index among the scene's frames."""
    picture: Picture
    shown: frozenset[int]
    """The indices of the instances that the frame shows."""


def seen_frames(
    frames: Sequence[Frame],
    positions: Iterable[int],
    instances: Sequence[Instance],
    report: Report | None = None,
) -> list[SeenFrame]:
    """The readable frames at `positions`, and what each shows. Raises Drop if all fail."""
    found, failure, surfaces = [], None, Surfaces(instances)
    for position in positions:
        try:
            picture = frames[position].picture()
            view = DepthView.of(frames[position]) if instances else None
        except Drop as drop:
            failure = failure or drop
            if report:
                report(PASSED_OVER, f"{frames[position].key}: {drop}")
            continue
        found.append(SeenFrame(position, picture, surfaces.shown_in(view) if view else frozenset()))
    if failure and not found:
        raise failure
    return found


def overview(
    frames: Sequence[Frame], instances: Sequence[Instance], report: Report
) -> list[SeenFrame]:
    """A few frames in time order, chosen to show the most objects, and then to fill time gaps."""
    candidates = seen_frames(frames, spread(len(frames), CANDIDATE_FRAMES), instances, report)
    chosen: list[SeenFrame] = []
    covered: set[int] = set()

    def gain(frame: SeenFrame) -> tuple[int, int]:
        gap = min((abs(frame.position - other.position) for other in chosen), default=0)
        return len(frame.shown - covered), gap

    for _ in range(min(len(candidates), MAX_FRAMES)):
        chosen.append(max(candidates, key=gain))
        covered |= chosen[-1].shown
    return sorted(chosen, key=lambda frame: frame.position)
