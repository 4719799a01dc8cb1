"""Frames of a 3D scene: z-depth in metres, OpenCV axes, camera-to-world poses."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from corpus.errors import Drop, Unlabelled
from corpus.items.base import Item
from corpus.items.frame_cache import FrameCache
from corpus.items.picture import Picture

Floats = NDArray[np.float32]
Pose = NDArray[np.float64]
"""A rigid 4 x 4 camera-to-world matrix. The camera has x right, y down and z forward."""

MAX_VIEWS = 10
TYPICAL_RADIUS = 2.0
"""The median distance of cameras from their middle, to which an unknown scale is brought."""


def same_shape(one: Sequence[int], other: Sequence[int]) -> bool:
    """Whether two sizes are alike enough, but for scale, to show the same view."""
    return abs(one[0] * other[1] / (one[1] * other[0]) - 1) <= 0.02


def nearest_lines(length: int, count: int) -> NDArray[np.intp]:
    """Which of `length` rows or columns lie under the centres of `count` that span the same."""
    return ((np.arange(count) + 0.5) * length / count).astype(np.intp)


def pose_from(quaternion: ArrayLike, position: ArrayLike) -> Pose:
    """The pose with this rotation and position. Stacks of them give a stack of poses.

    `quaternion` is x, y, z, w, of any length but 0, which gives NaN.
    """
    x, y, z, w = np.moveaxis(np.asarray(quaternion, float), -1, 0)
    pose = np.zeros((*x.shape, 4, 4))
    with np.errstate(all="ignore"):
        s = 2 / (x * x + y * y + z * z + w * w)
        rotation = (
            (1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)),
            (s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)),
            (s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)),
        )
    pose[..., :3, :3] = np.moveaxis(np.array(rotation), (0, 1), (-2, -1))
    pose[..., :3, 3], pose[..., 3, 3] = position, 1
    return pose


def quaternion_of(pose: Pose) -> list[float]:
    """A pose's rotation as a unit quaternion x, y, z, w, whose largest component is positive."""
    (a, b, c), (d, e, f), (g, h, i) = pose[:3, :3].tolist()
    products = (
        (1 + a - e - i, b + d, c + g, h - f),
        (b + d, 1 - a + e - i, f + h, c - g),
        (c + g, f + h, 1 - a - e + i, d - b),
        (h - f, c - g, d - b, 1 + a + e + i),
    )
    diagonal = [products[0][0], products[1][1], products[2][2], products[3][3]]
    best = products[diagonal.index(max(diagonal))]
    length = math.hypot(*best)
    return [value / length for value in best]


def normalising_scale(poses: Iterable[Pose | None]) -> float:
    """The factor that brings a whole sequence of unknown scale to TYPICAL_RADIUS."""
    centres = [pose[:3, 3] for pose in poses if pose is not None and np.isfinite(pose).all()]
    if not centres:
        return 1.0
    distances = np.linalg.norm(centres - np.median(centres, axis=0), axis=1)
    return TYPICAL_RADIUS / float(np.median(distances) or distances.max() or TYPICAL_RADIUS)


class Intrinsics(NamedTuple):
    """A pinhole camera for images of `width` x `height`. Pixel centres lie on whole numbers."""

    fx: float
    fy: float
    cx: float
    cy: float
    width: int
    height: int

    def resized(self, width: int, height: int) -> "Intrinsics":
        """The same view at another resolution."""
        x, y = width / self.width, height / self.height
        cx, cy = (self.cx + 0.5) * x - 0.5, (self.cy + 0.5) * y - 0.5
        return Intrinsics(self.fx * x, self.fy * y, cx, cy, width, height)

    def slopes(self) -> tuple[Floats, Floats]:
        """x / z of each column's rays and y / z of each row's."""
        across = (np.arange(self.width) - self.cx) / self.fx
        down = (np.arange(self.height) - self.cy) / self.fy
        return across.astype(np.float32), down.astype(np.float32)


class Frame(msgspec.Struct, frozen=True):
    """One view. Its functions read files, so they may raise Drop; never write to their arrays.

    Depth and normals cover the same view as the picture, at any resolution.
    """

    key: str
    """The frame's name: unique within its source, subset and split, in whichever window."""
    picture: Callable[[], Picture]
    depth: Callable[[], Floats] | None = None
    """Reads height x width depths. Holes are 0 or NaN; sky is infinite or very far."""
    normals: Callable[[], Floats] | None = None
    """Height x width x 3 unit vectors in camera axes, facing the camera; zero where unknown."""
    intrinsics: Intrinsics | None = None
    pose: Pose | None = None
    camera_error: Drop | None = None
    """Why the intrinsics or the pose could not be read. Tasks that need neither go on."""
    time: float | None = None
    """The frame's time in its video, in seconds."""
    points: Floats | None = None
    """N x 3 triangulated points that it shows, in the camera's axes and the pose's unit."""

    def camera(self) -> Intrinsics:
        """The frame's intrinsics. Raises Drop if it has none."""
        if self.intrinsics is None:
            raise self.camera_error or Unlabelled("no_intrinsics")
        return self.intrinsics

    def rigid_pose(self) -> Pose:
        """The frame's pose. Raises Drop unless it has one that is finite and rigid."""
        if self.pose is None:
            raise self.camera_error or Unlabelled("no_pose")
        # Plain floats take a fifth of NumPy's time, which is most of a pose sample's.
        values = self.pose.ravel().tolist()
        if not all(map(math.isfinite, values)):
            raise Drop("pose_not_finite")
        a, b, c, _, d, e, f, _, g, h, i = values[:11]
        lengths = a * a + b * b + c * c - 1, d * d + e * e + f * f - 1, g * g + h * h + i * i - 1
        angles = a * d + b * e + c * f, a * g + b * h + c * i, d * g + e * h + f * i
        volume = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
        if max(map(abs, lengths + angles)) > 0.01 or volume < 0:
            raise Drop("pose_not_rigid")
        return self.pose


class ViewSampling(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How many view sets a sequence gives, and how far apart their views may lie."""

    sets: int | None = None
    """A fixed number of sets for each sequence, instead of one per `frames_per_set` frames."""
    frames_per_set: int = 6
    spread: float = 5
    """A set of n views draws them within n times this many positions of its first."""
    fixed: bool = False
    """Whether the sets are the frames themselves, in order and up to ten each, as in benchmarks."""

    def __post_init__(self) -> None:
        if min(self.frames_per_set, 1 if self.sets is None else self.sets) < 1:
            raise ValueError("sets and frames_per_set must be at least 1")
        if not 0 < self.spread < math.inf:
            raise ValueError("spread must be above 0")
        if self.fixed and (self.sets, self.frames_per_set, self.spread) != (None, 6, 5):
            raise ValueError("fixed sets take no sets, frames_per_set or spread")

    @property
    def reach(self) -> int:
        """How many frames on each side of a window its view sets may draw on."""
        return MAX_VIEWS if self.fixed else self.span(MAX_VIEWS)

    def span(self, views: int) -> int:
        """How many positions from its first a set of this many views may reach."""
        return math.ceil(self.spread * views)

    def count(self, frames: int) -> int:
        each = MAX_VIEWS if self.fixed else self.frames_per_set
        return min(self.sets or -(-frames // each), frames)


class Scoring(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A benchmark's own rules for evaluating depth and point maps. No row depends on them."""

    depth_range: tuple[float, float] | None = None
    """Only depths between these are scored, and predicted ones are clipped to them."""
    crop: tuple[int, int, int, int] | None = None
    """Only this box of a depth map is scored: x0, y0, x1, y1."""
    crop_in: tuple[int, int] | None = None
    """The width and height of the area that `crop` is measured in, at the map's bottom centre.

    A map that is smaller, or over a tenth larger, is taken for a resized copy of that area.
    """
    distance: float = 0.05
    """How near a point must be to count towards a point map's F-score."""

    def __post_init__(self) -> None:
        if self.depth_range and not 0 < self.depth_range[0] < self.depth_range[1]:
            raise ValueError("depth_range must be two positive depths, the nearest first")
        if (self.crop is None) != (self.crop_in is None):
            raise ValueError("crop and crop_in go together")
        if self.crop and self.crop_in:
            (x0, y0, x1, y1), (width, height) = self.crop, self.crop_in
            if not (0 <= x0 < x1 <= width and 0 <= y0 < y1 <= height):
                raise ValueError("crop must be x0, y0, x1, y1 inside crop_in")
        if not self.distance > 0:
            raise ValueError("distance must be above 0")


class FrameWindow(Item, kw_only=True):
    """A window of one sequence. A short sequence needs only `key`, `sequence` and `frames`."""

    sequence: str
    """The sequence's name, which all its windows share. `key` names this window."""
    frames: Sequence[Frame]
    """The frames in focus. Each frame of a sequence is in focus in exactly one window."""
    before: Sequence[Frame] = ()
    after: Sequence[Frame] = ()
    """Up to `sampling.reach` neighbours on each side, which only view sets draw on."""
    start: int = 0
    """The position of `frames[0]` in the sequence."""
    length: int | None = None
    """Frames in the whole sequence; None when `frames` is all of it."""
    metric: bool = True
    """Whether the true scale is known. If not, camera poses are normalised per sequence."""
    pose_scale: float | None = None
    """`normalising_scale` of the whole sequence. Only a window that is not metric needs it."""
    sky: float | None = None
    """The depth from which a pixel shows sky or empty background; None unless the source says.
    Such pixels lie beyond the limit of valid depth."""
    sampling: ViewSampling = ViewSampling()
    scoring: Scoring = Scoring()
    cache: FrameCache = msgspec.field(default_factory=FrameCache)

    @property
    def count(self) -> int:
        return len(self.frames)
