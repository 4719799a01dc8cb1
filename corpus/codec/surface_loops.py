"""The loops over pixels that estimate normals, which Numba compiles on their first use.

They keep a few rows in the processor's cache, where NumPy needs some twenty passes over the map.
Each inner loop is a function of its own, since only simple loops become vector instructions.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from corpus.items.geometry import Floats, Intrinsics, nearest_lines

Function = TypeVar("Function", bound=Callable[..., Any])
Scale = tuple[np.float32, np.float32]
"""What each component is multiplied by, and what is then added."""

_STEP = np.float32(0.002)
"""The share of the depth beyond which a lone change is an edge, not a slope."""
_ZERO, _TWO, _WEIGHTS = np.float32(0), np.float32(2), np.float32(48)
"""A slope is the mean of changes weighted 1, 2, 2, 1 along it and 1, 2, 2, 2, 1 across it."""
_KEPT = 8
"""How many rows are kept, each at its number modulo this."""


class Lines(NamedTuple):
    """The columns, or the rows, at which a depth map is sampled."""

    rays: Floats
    """x / z of each column, or y / z of each row."""
    gap_scale: Floats
    """The mean gap between samples, over the gap from each to the next."""
    focal: np.float32
    """The focal length, in samples."""


Sampled = tuple[NDArray[np.intp], Lines]
"""The numbers of the columns or rows that lie nearest to some even places, and their Lines."""


@lru_cache(4)
def grid(camera: Intrinsics, width: int, height: int) -> tuple[Sampled, Sampled]:
    """The columns and the rows of a camera's map that give normals of this size."""
    across, down = camera.slopes()
    return _sampled(across, camera.fx, width), _sampled(down, camera.fy, height)


def _sampled(rays: Floats, focal: float, count: int) -> Sampled:
    gap, chosen = rays.size / count, nearest_lines(rays.size, count)
    gap_scale = (gap / np.diff(chosen)).astype(np.float32)
    return chosen, Lines(rays[chosen], gap_scale, np.float32(focal / gap))


def _compiled(function: Function) -> Function:
    compiled = numba.njit(function, error_model="numpy", nogil=True)
    with suppress(RuntimeError):  # With no folder to write to, each process compiles for itself.
        compiled.enable_caching()
    return cast(Function, compiled)


@_compiled
def fill(inverse: Floats, columns: Lines, rows: Lines, scale: Scale, out: NDArray[Any]) -> None:
    """Write the normals of a map of inverse depth into `out`, as x, y, z, x, y, z along each row.

    They are zero where the map is. Beyond its borders, the outermost slopes go on.
    """
    height, width = inverse.shape
    rightward, downward = np.zeros((_KEPT, width), np.float32), np.zeros((_KEPT, width), np.float32)
    line, factors = np.zeros(width + 4, np.float32), np.zeros(width, np.float32)
    vectors, (gain, offset) = np.zeros((3, width), np.float32), scale
    for row in range(-2, height + 2):
        if width >= 4:
            _changes_in_row(inverse[min(max(row, 0), height - 1)], columns.gap_scale, line)
            _sum_along(line, rightward[row % _KEPT])
        if height >= 4:
            _changes_to_next_row(inverse, min(max(row, 1), height - 3), rows.gap_scale, line)
            _sum_across(line, downward[row % _KEPT])
        if row >= 2:
            _perpendiculars(inverse, row - 2, rightward, downward, columns, rows, vectors)
            _factors(inverse[row - 2], vectors, gain, factors)
            _write(vectors, factors, offset, out[row - 2])


@_compiled
def _change(start: float, end: float, before: float, own: float, after: float) -> float:
    """The `own` change from `start` to `end` or, at an edge, the median with its neighbours."""
    lone = (abs(own - before) > start * _STEP) & (abs(after - own) > end * _STEP)
    median = max(min(before, after), min(max(before, after), own))
    return median if lone else own


@_compiled
def _changes_in_row(values: Floats, gaps: Floats, line: Floats) -> None:
    """The change from each pixel to the next, from `line[2]` on. The outermost are repeated."""
    width = len(values)
    for x in range(width - 3):
        a, b, c, d = values[x], values[x + 1], values[x + 2], values[x + 3]
        line[x + 3] = _change(b, c, (b - a) * gaps[x], (c - b) * gaps[x + 1], (d - c) * gaps[x + 2])
    line[0] = line[1] = line[2] = line[3]
    line[width] = line[width + 1] = line[width + 2] = line[width - 1]


@_compiled
def _changes_to_next_row(values: Floats, y: int, gaps: Floats, line: Floats) -> None:
    """The change from each pixel to the one below, laid out in the same way."""
    width, above, own, below = values.shape[1], gaps[y - 1], gaps[y], gaps[y + 1]
    for x in range(width):
        a, b, c, d = values[y - 1, x], values[y, x], values[y + 1, x], values[y + 2, x]
        line[x + 2] = _change(b, c, (b - a) * above, (c - b) * own, (d - c) * below)
    line[0] = line[1] = line[2]
    line[width + 2] = line[width + 3] = line[width + 1]


@_compiled
def _sum_along(line: Floats, out: Floats) -> None:
    for x in range(len(out)):
        out[x] = line[x] + line[x + 3] + _TWO * (line[x + 1] + line[x + 2])


@_compiled
def _sum_across(line: Floats, out: Floats) -> None:
    for x in range(len(out)):
        out[x] = line[x] + line[x + 4] + _TWO * (line[x + 1] + line[x + 2] + line[x + 3])


@_compiled
def _perpendiculars(
    inverse: Floats,
    y: int,
    rightward: Floats,
    downward: Floats,
    columns: Lines,
    rows: Lines,
    out: Floats,
) -> None:
    """One row's normals at any length, from the sums of the rows around it."""
    a, b, c, d, e = (y - 2) % _KEPT, (y - 1) % _KEPT, y % _KEPT, (y + 1) % _KEPT, (y + 2) % _KEPT
    across, down = columns.rays, rows.rays[y]
    fx, fy = -columns.focal / _WEIGHTS, -rows.focal / _WEIGHTS
    for x in range(len(across)):
        middle = rightward[b, x] + rightward[c, x] + rightward[d, x]
        right = fx * (rightward[a, x] + rightward[e, x] + _TWO * middle)
        low = fy * (downward[a, x] + downward[d, x] + _TWO * (downward[b, x] + downward[c, x]))
        out[0, x], out[1, x] = right, low
        out[2, x] = -(right * across[x] + low * down + inverse[y, x])


@_compiled
def _factors(inverse: Floats, vectors: Floats, gain: np.float32, out: Floats) -> None:
    """What brings each vector to the length `gain`, or to zero at a hole."""
    for x in range(len(out)):
        a, b, c = vectors[0, x], vectors[1, x], vectors[2, x]
        out[x] = gain / np.sqrt(a * a + b * b + c * c) if inverse[x] else _ZERO


@_compiled
def _write(vectors: Floats, factors: Floats, offset: np.float32, out: NDArray[Any]) -> None:
    for x in range(len(factors)):
        for axis in range(3):
            out[3 * x + axis] = vectors[axis, x] * factors[x] + offset
