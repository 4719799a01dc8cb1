"""Pixels as the three decimals that responses give, for the shapes of many images at once."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from itertools import accumulate, pairwise
from math import nextafter
from operator import iadd
from struct import Struct
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from corpus.images import Size

Column = TypeVar("Column", bound=list[Any] | NDArray[Any] | str | bytes)
Fractions = NDArray[np.float64]
Steps = NDArray[np.intp]
"""Thousandths of an image's width or height, from 0 to 999."""

LARGEST = 0.999
_TEXTS = [f"0.{step:03d}" for step in range(1000)]
_DECIMALS = np.array([text[1:] for text in _TEXTS], "S4").view(np.uint32)
"""The text of each step after its zero. NumPy copies numbers far quicker than texts."""


def _rounds_up_from(step: int) -> float:
    """The least float that `printf` rounds to the next step. Upstream's text is `printf`'s."""
    half = (2 * step + 1) / 2000
    return nextafter(half, 1) if f"{half:.3f}" == _TEXTS[step] else half


_NEXT_STEP = np.array(list(map(_rounds_up_from, range(1000))))


def fractions(
    shapes: Iterable[Sequence[float]], points: int, counts: Sequence[int], sizes: Sequence[Size]
) -> Fractions:
    """Shapes of so many `points` each, as shapes x points x 2 fractions from 0 to LARGEST.

    They lie on images of these `sizes`, which have `counts` of them.
    """
    return within(array(shapes, points), extents(counts, sizes))


def within(pixels: NDArray[np.float64], extents: NDArray[np.float64]) -> Fractions:
    inside: Fractions = pixels / extents
    np.fmin(np.fmax(inside, 0, inside), LARGEST, inside)
    return inside


def array(shapes: Iterable[Sequence[float]], points: int) -> NDArray[np.float64]:
    """Shapes of so many `points` each, as shapes x points x 2."""
    shapes = list(shapes)
    numbers = packed(reduce(iadd, map(tuple, shapes), []))
    return np.frombuffer(numbers).reshape(len(shapes), points, 2)


def packed(numbers: Sequence[float]) -> bytes:
    """The content of an array of these numbers, twice as fast as `np.array` makes it."""
    return _packer(len(numbers))(*numbers)


@lru_cache(1024)
def _packer(count: int) -> Callable[..., bytes]:
    return Struct(f"{count}d").pack


def extents(counts: Sequence[int], sizes: Sequence[Size]) -> NDArray[np.float64]:
    """For each shape, the size of its image."""
    return array(sizes, 1).repeat(counts, axis=0)


def steps(values: Fractions) -> Steps:
    below = (values * 1000).astype(np.intp)
    rounded: Steps = below + (values >= _NEXT_STEP.take(below))
    return rounded


def box_steps(boxes: Fractions) -> Steps:
    """The steps of boxes' two corners. Edges that round alike are set one step apart."""
    corners = steps(boxes)
    box, axis = np.nonzero(corners[:, 0] == corners[:, 1])
    low = np.minimum((boxes[box, 0, axis] + boxes[box, 1, axis]) * 500, 998).astype(np.intp)
    corners[box, 0, axis], corners[box, 1, axis] = low, low + 1
    return corners


def have_area(corners: Steps, starts: Sequence[int] | Steps) -> NDArray[np.bool_]:
    """Whether each polygon encloses any area, by the shoelace formula.

    `corners` has x and y of all their points, and `starts` each one's first.
    """
    following = np.arange(1, len(corners) + 1)
    following[np.roll(starts, -1) - 1] = starts
    x, y = corners.T
    found: NDArray[np.bool_] = np.add.reduceat(x * y[following] - y * x[following], starts) != 0
    return found


def written(numbers: Steps, before: str, after: str) -> str:
    """The numbers of each shape, with commas between them and ASCII text around them."""
    count, each = len(numbers), numbers[:1].size
    if not count:
        return ""
    template = before + ", ".join(_TEXTS[:1] * each) + after
    text = bytearray(template.encode() * count)
    strides = len(template), len("0.000, ")
    places = np.ndarray((count, each), np.uint32, text, len(before) + 1, strides)
    places[:] = _DECIMALS.take(numbers.reshape(count, each))
    return text.decode()


def tags(numbers: Steps, before: str, after: str) -> list[str]:
    """What is `written` for each shape."""
    return written(numbers, before, after + "\n").split("\n")[:-1]


def in_runs(values: Column, counts: Iterable[int]) -> list[Column]:
    """The values, cut into runs of these lengths."""
    runs = [values[start:end] for start, end in pairwise(accumulate(counts, initial=0))]
    return cast(list[Column], runs)
