"""A set of pixels as vertical spans, so that work grows with its outline and not its area."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

_BITS = np.array([128, 64, 32, 16, 8, 4, 2, 1], np.uint8)
_ROW = (1 << 32) - 1


class Spans(NamedTuple):
    """Rows `tops` up to `bottoms` of `columns`: left to right, none empty, none overlapping."""

    columns: Integers
    tops: Integers
    bottoms: Integers

    @classmethod
    def of_runs(cls, runs: Integers, height: int) -> "Spans":
        """The spans of column-major run lengths that start with background."""
        edges = runs.cumsum()
        starts, lengths = edges[:-1:2], runs[1::2]
        if np.count_nonzero(lengths) < len(lengths):
            starts, lengths = starts[lengths > 0], lengths[lengths > 0]
        columns = starts // height
        tops = starts - columns * height
        bottoms = tops + lengths
        if not np.count_nonzero(bottoms > height):
            return cls(columns, tops, bottoms)
        # Some runs go on in the next column: cut them at each column's end.
        pieces = (bottoms - 1) // height + 1
        piece = np.arange(pieces.sum()) - (pieces.cumsum() - pieces).repeat(pieces)
        return cls(
            columns.repeat(pieces) + piece,
            np.maximum(tops.repeat(pieces) - piece * height, 0),
            np.minimum(bottoms.repeat(pieces) - piece * height, height),
        )

    @classmethod
    def of_pixels(cls, pixels: NDArray[np.bool_], left: int = 0, top: int = 0) -> "Spans":
        height, width = pixels.shape
        changes = np.empty((height + 1, width), bool)
        changes[0], changes[-1] = pixels[0], pixels[-1]
        np.not_equal(pixels[1:], pixels[:-1], out=changes[1:-1])
        rows, columns = np.divmod(np.flatnonzero(changes), width)
        edges = np.sort((columns + left << 32) + rows + top)
        return cls(edges[0::2] >> 32, edges[0::2] & _ROW, edges[1::2] & _ROW)

    @classmethod
    def covering(
        cls, columns: Integers, tops: Integers, bottoms: Integers, width: int, height: int
    ) -> "Spans":
        """The union of spans in any order, which may overlap, clipped to the image."""
        tops, bottoms = np.maximum(tops, 0), np.minimum(bottoms, height)
        inside = (tops < bottoms) & (columns >= 0) & (columns < width)
        base = columns[inside] << 32
        return cls.merged(np.sort(base + tops[inside]), np.sort(base + bottoms[inside]))

    @classmethod
    def merged(cls, starts: Integers, ends: Integers) -> "Spans":
        """The union of spans, which may overlap. Each edge is `(column << 32) + row`.

        It sorts both arrays, which is quickest if they consist of a few sorted runs.
        """
        starts.sort(kind="stable")
        ends.sort(kind="stable")
        gaps = np.empty(len(starts) + 1, bool)
        gaps[0] = gaps[-1] = True
        np.greater(starts[1:], ends[:-1], out=gaps[1:-1])
        starts, ends = starts[gaps[:-1]], ends[gaps[1:]]
        return cls(starts >> 32, starts & _ROW, ends & _ROW)

    @classmethod
    def union(cls, parts: Sequence["Spans"]) -> "Spans":
        columns, tops, bottoms = map(np.concatenate, zip(*parts, strict=True))
        columns = columns << 32
        return cls.merged(columns + tops, columns + bottoms)

    def cut(self, places: Sequence[int]) -> Iterator["Spans"]:
        """The spans from each of these places to the next."""
        runs = list(map(slice, places, places[1:]))
        each = zip(*(map(column.__getitem__, runs) for column in self), strict=True)
        return map(tuple.__new__, repeat(Spans), each)  # Calling the class takes as long again.

    @property
    def area(self) -> int:
        return int(np.add.reduce(self.bottoms - self.tops))

    @property
    def box(self) -> tuple[int, int, int, int]:
        left, right = int(self.columns[0]), int(self.columns[-1]) + 1
        # On short arrays these take a third of the time of `min` and `max`.
        top, bottom = self.tops[self.tops.argmin()], self.bottoms[self.bottoms.argmax()]
        return left, int(top), right, int(bottom)

    def steps(self, width: int, height: int, margin: int = 0) -> NDArray[np.uint8]:
        """Each row's packed bits minus those of the row above, after `margin` spare bytes."""
        stride = margin + (width + 7) // 8
        steps = np.zeros((height + 1) * stride, np.uint8)
        offsets, bits = (self.columns >> 3) + margin, self.bits()
        np.add.at(steps, self.tops * stride + offsets, bits)
        np.subtract.at(steps, self.bottoms * stride + offsets, bits)
        return steps.reshape(-1, stride)[:-1]

    def bits(self) -> NDArray[np.uint8]:
        """Each span's bit in its byte of a packed row."""
        return _BITS.take(self.columns & 7)

    def pixels(self, box: tuple[int, int, int, int]) -> NDArray[np.bool_]:
        """The mask inside a box that holds all of it."""
        left, top, right, bottom = box
        moved = Spans(self.columns - left, self.tops - top, self.bottoms - top)
        packed = moved.steps(right - left, bottom - top).cumsum(axis=0, dtype=np.uint8)
        return np.unpackbits(packed, axis=1, count=right - left).view(bool)


Drawing = tuple[Sequence[Spans], int, int]
"""One or more sets of spans, which may overlap, and the width and height of their image."""


def unions_of(drawings: Sequence[Drawing]) -> tuple[Spans, Integers]:
    """The union in each drawing, one after the other, and how many spans each has."""
    each, widths, _ = zip(*drawings, strict=True)
    parts = list(chain(*each))
    spans = Spans(*map(np.concatenate, zip(*parts, strict=True)))
    counts = np.array([len(one.tops) for one in parts])
    if len(parts) == len(drawings):
        return spans, counts
    # Side by side, each drawing has columns of its own.
    lefts = np.cumsum((0, *widths))
    columns = (spans.columns + lefts[:-1].repeat(list(map(len, each))).repeat(counts)) << 32
    columns, tops, bottoms = Spans.merged(columns + spans.tops, columns + spans.bottoms)
    counts = np.diff(columns.searchsorted(lefts))
    return Spans(columns - lefts[:-1].repeat(counts), tops, bottoms), counts
