"""Many masks at once, looked at in evenly spaced columns, so that no mask is decoded whole."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from corpus.masks.spans import Integers, Spans

Reals = NDArray[np.floating]
Sections = tuple[Integers, Integers, Integers, Integers]
"""The mask, tooth, top and bottom of spans that may overlap."""


class Comb(NamedTuple):
    """For each mask, the columns `first + tooth * pitch`. None fits in its box before `first`."""

    first: Integers
    pitch: Integers


class Batch(Protocol):
    def boxes(self) -> Integers:
        """The lefts, tops, rights and bottoms of boxes that hold the masks."""

    def sections(self, comb: Comb) -> Sections:
        """The masks' spans in the comb's columns."""

    def depths(self, columns: Integers, rows: Integers) -> Reals:
        """For one pixel of each mask, a distance within which no pixel is outside that mask."""


def teeth_before(places: Integers, first: Integers, pitch: Integers) -> Integers:
    # Floats divide several times as fast as integers.
    found: Integers = np.ceil((places - first) / pitch).astype(np.int64)
    return found


class SpanBatch:
    """A `Batch` of masks whose spans are known."""

    def __init__(self, masks: Sequence[Spans]) -> None:
        self._counts = np.array([len(one.columns) for one in masks])
        self._ends = self._counts.cumsum()
        self._columns, self._tops, self._bottoms = map(np.concatenate, zip(*masks, strict=True))
        self._owners = np.arange(len(masks)).repeat(self._counts)

    def boxes(self) -> Integers:
        starts = self._ends - self._counts
        left, right = self._columns.take(starts), self._columns.take(self._ends - 1) + 1
        top = np.minimum.reduceat(self._tops, starts)
        return np.array([left, top, right, np.maximum.reduceat(self._bottoms, starts)])

    def sections(self, comb: Comb) -> Sections:
        first, pitch = (one.repeat(self._counts) for one in comb)
        teeth = teeth_before(self._columns, first, pitch)
        hit = np.flatnonzero(teeth * pitch + first == self._columns)
        return self._owners[hit], teeth[hit], self._tops[hit], self._bottoms[hit]

    def depths(self, columns: Integers, rows: Integers) -> Reals:
        row = rows.repeat(self._counts)
        within = np.minimum(row + 1 - self._tops, self._bottoms - row)
        hit = np.flatnonzero(within > 0)
        owners = self._owners[hit]
        aside = self._columns[hit] - columns[owners]
        squares = np.square(aside) + np.square(within[hit])
        # Beside the ends of each run in the pixel's row, the row itself is outside.
        apart = np.ones(len(hit) + 1, bool)
        apart[1:-1] = (aside[1:] != aside[:-1] + 1) | (owners[1:] != owners[:-1])
        for ends, step in ((apart[:-1], -1), (apart[1:], 1)):
            squares[ends] = np.minimum(squares[ends], np.square(aside[ends] + step))
        least = np.full(len(rows), np.iinfo(np.int64).max)
        np.minimum.at(least, owners, squares)
        found: Reals = np.sqrt(least)
        return found
