"""Checks depth, cameras and poses against each other, by carrying one view's points into another.

A fixed limit cannot tell a wrong convention from a noisy sensor: both give errors of a few per
cent. So the declared reading competes with other axes, directions and units, pair by pair.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from corpus.errors import Drop, InputError, Unlabelled
from corpus.items.geometry import Floats, Frame, Intrinsics, Pose

T = TypeVar("T")
Numbers = NDArray[np.float64]
Indices = NDArray[np.intp]

_GAPS = (1, 3, 9, 27)
_GRID = 18
_APART = 0.1
"""The relative difference above which two depths belong to different surfaces."""
_CLOSE = 0.02
_NOISE = 0.003
_OVERLAP = 0.25
_NO_FIT = "no other axes or units fit either, so the poses may belong to other frames"


class View(NamedTuple):
    depth: Floats
    camera: Intrinsics
    pose: Pose
    along_ray: bool = False
    """Whether `depth` is taken for the distance along each ray."""

    @classmethod
    def of(cls, frame: Frame) -> "View":
        if not (frame.depth and frame.intrinsics):
            raise Unlabelled("no_depth")
        pose, depth = frame.rigid_pose(), frame.depth()
        return cls(depth, frame.intrinsics.resized(*depth.shape[::-1]), pose)

    def rays(self, rows: Indices, columns: Indices) -> Numbers:
        """The 3 x N points at z = 1 that these pixels look towards, in the camera's axes."""
        fx, fy, cx, cy, _, _ = self.camera
        return np.array([(columns - cx) / fx, (rows - cy) / fy, np.ones(len(rows))])

    def z(self, rows: Indices, columns: Indices) -> Numbers:
        """The z of what these pixels see; NaN without depth."""
        depth: Numbers = self.depth.take(rows * self.depth.shape[1] + columns).astype(float)
        depth[~((depth > 0) & (depth < np.inf))] = np.nan
        if self.along_ray:
            depth /= np.linalg.norm(self.rays(rows, columns), axis=0)
        return depth


def reproject(first: View, second: View, motions: Numbers, grid: int) -> tuple[Numbers, Numbers]:
    """For each motion, the depths of first's points in the second camera, and those seen there.

    `grid` x `grid` points are tried. What is seen is NaN for those that land on no depth.
    """
    height, width = first.depth.shape
    steps = (np.arange(grid) + 0.5) / grid
    rows = np.tile((steps * height).astype(int), grid)
    columns = np.repeat((steps * width).astype(int), grid)
    points = first.rays(rows, columns) * first.z(rows, columns)
    points = np.vstack([points, np.ones(len(rows))])[:, np.isfinite(points[2])]
    fx, fy, cx, cy, width, height = second.camera
    projections = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]) @ motions[:, :3]
    u, v, z = projections.swapaxes(0, 1) @ points
    with np.errstate(all="ignore"):
        u, v = np.rint(u / z), np.rint(v / z)
    inside = np.flatnonzero((z > 0) & (u >= 0) & (u < width) & (v >= 0) & (v < height))
    seen = np.full(z.shape, np.nan)
    seen.ravel()[inside] = second.z(v.take(inside).astype(int), u.take(inside).astype(int))
    return z, seen


def check(sequences: Iterable[tuple[str, Sequence[T], Callable[[T], Frame]]]) -> None:
    """Raise InputError if more pairs of frames contradict the declared reading than confirm it.

    Each sequence is a name, its frames' files, and a function that makes a frame of such files.
    """
    # A slight error of scale is judged apart, since few pairs lie far enough apart to show it.
    polls = {judge: Counter[str | None]() for judge in (_verdicts, _scale_verdicts)}
    examples: dict[str | None, tuple[str, str]] = {}
    for name, frame_files, frame_of in sequences:
        for first, second, keys in _pairs(frame_files, frame_of):
            for judge, votes in polls.items():
                for verdict in judge(first, second):
                    votes[verdict] += 1
                    examples.setdefault(verdict, (name, keys))
    for votes in polls.values():
        confirming = votes.pop(None, 0)
        if (verdict := max(votes, key=votes.__getitem__, default=None)) and votes[
            verdict
        ] > confirming:
            name, keys = examples[verdict]
            raise InputError(
                f"{name}: the views disagree when depth is reprojected between frames, as in "
                f"{keys}; {verdict}. Check the declared depth scale, pose convention and "
                "intrinsics, and that each frame has its own pose."
            )


def probable(frame_files: Sequence[T]) -> list[T]:
    """The frames of a sequence that `check` reads, unless one of them is unusable."""
    positions = (near + gap for near in (0, len(frame_files) // 2) for gap in (0, *_GAPS))
    return [frame_files[position] for position in positions if position < len(frame_files)]


def _pairs(
    frame_files: Sequence[T], frame_of: Callable[[T], Frame]
) -> Iterator[tuple[View, View, str]]:
    def usable(positions: Iterable[int]) -> Iterator[tuple[int, str, View]]:
        for position in positions:
            if position < len(frame_files):
                frame = frame_of(frame_files[position])
                with suppress(Drop):
                    yield position, frame.key, View.of(frame)

    for near in sorted({0, len(frame_files) // 2}):
        for start, key, first in itertools.islice(usable(range(near, near + _GAPS[-1])), 1):
            for _, other, second in usable(start + gap for gap in _GAPS):
                yield first, second, f"{key} and {other}"


def _errors(first: View, second: View, motions: Numbers) -> Numbers:
    """The mean relative error under each motion; the worst possible where views barely overlap."""
    z, seen = reproject(first, second, motions, _GRID)
    errors = np.minimum(np.abs(z / seen - 1), _APART)
    landed = np.isfinite(errors).sum(axis=1)
    enough = landed > max(_GRID, _OVERLAP * z.shape[1])
    return np.where(enough, np.nansum(errors, axis=1) / landed.clip(1), _APART)


def _rescaled(motion: Numbers, factors: Numbers) -> Numbers:
    motions = np.tile(motion, (len(factors), 1, 1))
    motions[:, :3, 3] *= factors[:, None]
    return motions


def _scale_verdicts(first: View, second: View) -> list[str | None]:
    """As `_verdicts`, for a factor near 1 on depth. Only rendered depth is exact enough to tell."""
    motion = np.linalg.inv(second.pose) @ first.pose
    z, seen = reproject(first, second, _rescaled(motion, 1 / _SLIGHT), _GRID)
    errors = np.abs(z / seen - 1)
    landed = np.isfinite(errors).sum(axis=1)
    if landed.min() <= max(_GRID, _OVERLAP * z.shape[1]):
        return []
    errors.sort(axis=1)  # NaN goes last. np.nanmedian takes ten times as long.
    middles = np.column_stack([landed - 1, landed]) // 2
    medians = np.take_along_axis(errors, middles, axis=1).mean(axis=1)
    least, factor = medians.min(), _SLIGHT[medians.argmin()]
    fitting = _SLIGHT[medians < max(_NOISE, 3 * least)]
    if least > _NOISE / 2 or np.ptp(fitting) > 0.15:
        return []
    if np.isclose(fitting, 1).any() or abs(factor - 1) < 0.06:
        return [None]
    return [f"they agree when depth is about {factor:.1f} times as large"]


def _verdicts(first: View, second: View) -> list[str | None]:
    """What is wrong with a pair; None if it confirms the reading; nothing if it cannot tell."""
    motion = np.linalg.inv(second.pose) @ first.pose
    inverted = second.pose @ np.linalg.inv(first.pose)
    rescaled = _rescaled(motion, _FACTORS)
    declared, unmoved = _errors(first, second, np.array([motion, np.eye(4)]))
    rivals = {
        "they agree with other camera axes": _errors(first, second, _TURNS.mT @ motion @ _TURNS),
        "they agree when the poses are inverted": _errors(
            first, second, _TURNS.mT @ inverted @ _TURNS
        ),
        "they agree when depth and positions have other units": _errors(first, second, rescaled),
        "they agree when depth is read as distance along the ray": _errors(
            first._replace(along_ray=True), second._replace(along_ray=True), motion[None]
        ),
    }
    best = min(rivals, key=lambda name: rivals[name].min())
    rival = rivals[best].min()
    if declared > _NOISE and rival < min(declared / 2, unmoved / 2, _CLOSE):
        return [best]
    if declared < unmoved / 1.5 and declared < rival * 1.25:
        return [None]
    # A point may hide behind what another view sees, but it cannot float in front of it.
    for one, other, step in ((first, second, motion), (second, first, np.linalg.inv(motion))):
        z, seen = reproject(one, other, step[None], _GRID)
        floating, landed = np.sum(z < seen * (1 - _APART)), np.isfinite(seen).sum()
        if floating > max(_GRID, landed / 2):
            return [_NO_FIT]
    return []


_SLIGHT = np.linspace(0.7, 1.4, 71)
_RATIOS = [*(2 ** (step / 2) for step in range(2, 21)), 5, 10, 100, 1000, 5000, 1 / 0.0254]
_FACTORS = np.array([*_RATIOS, *(1 / ratio for ratio in _RATIOS)])
"""A ladder of errors of scale, and the usual mix-ups exactly."""
_TURNS = np.array(
    [
        np.eye(4)[[*order, 3]] * (*signs, 1)
        for order in itertools.permutations(range(3))
        for signs in itertools.product((1, -1), repeat=3)
    ]
)
"""Every way to swap and flip the three axes."""
