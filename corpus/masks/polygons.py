"""Fills polygons pixel for pixel as pycocotools does, but many at once and straight into spans.

COCO's rule draws each edge on a grid five times as fine, a step at a time along its longer side.
Where it passes a column's middle, that column turns on or off. Only those steps are computed.
"""

import struct
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.masks.sections import Comb, Reals, Sections, teeth_before
from corpus.masks.spans import Integers, Spans

Ring = Sequence[float]
"""A closed outline as x1, y1, x2, y2, ... in pixels."""
Figure = tuple[Sequence[bytes], tuple[int, int]]
"""The union of `packed` rings, and the width and height of their image."""

MAX_OUTLINE = 2_000_000
"""The limit, in pixels, for a ring's length and for each coordinate."""
CORNER_BYTES = 16
_SIGN_BYTE = struct.pack("d", -0.0).index(0x80)
_MOST_CROSSINGS = 500_000
"""The most column crossings of rings that are filled together. Each takes about 100 bytes."""
_BITS = MAX_OUTLINE.bit_length()
_LOW = (1 << _BITS) - 1


def packed(ring: Ring) -> bytes:
    """A ring as doubles, ending with its first corner again.

    It is empty unless the ring is a polygon within MAX_OUTLINE.
    """
    if len(ring) < 6 or len(ring) % 2:
        return b""
    # Packing is several times as fast as NumPy's own reading of a list.
    doubles = _packer(len(ring))(*ring)
    doubles += doubles[:CORNER_BYTES]
    # If no number has its sign bit set, their sum bounds the ring's length. Few rings need more.
    if doubles[_SIGN_BYTE::8].isascii() and 2 * sum(ring) <= MAX_OUTLINE:
        return doubles
    points = np.frombuffer(doubles).reshape(-1, 2)
    if not np.abs(points).max() <= MAX_OUTLINE:
        return b""
    return doubles if np.abs(np.diff(points, axis=0)).max(axis=1).sum() <= MAX_OUTLINE else b""


@lru_cache(4096)
def _packer(count: int) -> Callable[..., bytes]:
    return struct.Struct(f"{count}d").pack


def fill(figures: Sequence[Figure]) -> list[tuple[Spans, int]]:
    """The spans and area of up to 1,000 figures, or none if their rings are too long together."""
    outlines = Outlines(figures)
    if outlines.too_long():
        return []
    owners, columns, tops, bottoms = outlines.sections()
    base = (owners << _BITS | columns) << 32
    slots, tops, bottoms = Spans.merged(base | tops, base | bottoms)
    cuts = slots.searchsorted(np.arange(len(figures) + 1) << _BITS)
    slots &= _LOW
    areas = np.diff(np.append(0, (bottoms - tops).cumsum())[cuts]).tolist()
    return list(zip(Spans(slots, tops, bottoms).cut(cuts.tolist()), areas, strict=True))


class Outlines:
    """A `Batch` of figures, as their corners on the fine grid."""

    def __init__(self, figures: Sequence[Figure]) -> None:
        each, sizes = zip(*figures, strict=True)
        rings = list(chain(*each))
        self._corners = np.fromiter(map(len, rings), int) // CORNER_BYTES
        self._owners = np.arange(len(each)).repeat(np.fromiter(map(len, each), int))
        self._widths, self._heights = np.fromiter(chain(*sizes), int).reshape(-1, 2)[self._owners].T
        self._ends = self._corners.cumsum()
        points = np.frombuffer(b"".join(rings))
        self._x, self._y = np.trunc(points * 5 + 0.5).reshape(-1, 2).T.copy()
        self._passed = _passed(self._x, self._widths.repeat(self._corners))
        self._joins = self._ends[:-1] - 1  # No edge leads from one ring to the next.
        self._crossings = self._crossed(self._passed)

    @cached_property
    def _figures(self) -> tuple[Integers, Integers, Integers]:
        """Each figure's first ring, first corner and number of corners."""
        rings = self._owners.searchsorted(np.arange(self._owners[-1] + 1))
        return rings, (self._ends - self._corners)[rings], np.add.reduceat(self._corners, rings)

    def too_long(self) -> bool:
        """Whether filling the rings together would take too much memory."""
        rings = len(self._corners)
        return rings > 1 and bool(self._crossings.sum() + rings > _MOST_CROSSINGS)

    def boxes(self) -> Integers:
        rings, starts, _ = self._figures
        left, right = (end.reduceat(self._passed, starts) for end in (np.minimum, np.maximum))
        top, bottom = (
            _passed(end.reduceat(self._y, starts), self._heights[rings])
            for end in (np.minimum, np.maximum)
        )
        return np.array([left, top, right, bottom])

    def sections(self, comb: Comb | None = None) -> Sections:
        """The spans of each ring, in the comb's columns or in all."""
        passed = self._passed
        if comb:
            first, pitch = (one.repeat(self._figures[2]) for one in comb)
            passed = teeth_before(passed, first, pitch)
        counts = self._crossed(passed) if comb else self._crossings
        # A crossing's key is a slot, then its row. The slots number the columns that each ring
        # spans, ring after ring, so most keys fit in 32 bits, which sort quicker.
        starts = self._ends - self._corners
        low, high = (end.reduceat(passed, starts) for end in (np.minimum, np.maximum))
        spanned, bits = high - low, int(self._heights.max()).bit_length()
        narrow: Any = np.int32 if int(spanned.sum()).bit_length() + bits < 32 else np.int64
        shifts = spanned.cumsum() - high
        shift = shifts.astype(narrow).repeat(self._corners)
        height = self._heights.astype(narrow).repeat(self._corners)

        slopes, after, found = _Slopes(self._x, self._y), np.maximum(passed[1:], passed[:-1]), []
        for own, turns in (
            (counts * ~slopes.steep, slopes.flat_turns),
            (counts * slopes.steep, slopes.steep_turns),
        ):
            edges = np.arange(len(own)).repeat(own)
            teeth = np.arange(len(edges), dtype=narrow)
            teeth += (after - own.cumsum()).astype(narrow).take(edges)
            columns = teeth * pitch.take(edges) + first.take(edges) if comb else teeth
            rows = _passed(turns(edges, columns), height.take(edges))
            found.append((teeth + shift.take(edges)) << bits | rows)

        # A ring crosses each column an even number of times, so sorted crossings pair up.
        keys = np.concatenate(found)
        keys.sort()
        tops, bottoms = keys[0::2], keys[1::2]
        filled = np.flatnonzero(tops < bottoms)
        tops, bottoms = (one.take(filled).astype(np.int64) for one in (tops, bottoms))
        slots, row = tops >> bits, (1 << bits) - 1
        owners, shifts = (one.repeat(spanned).take(slots) for one in (self._owners, shifts))
        return owners, slots - shifts, tops & row, bottoms & row

    def _crossed(self, passed: Integers) -> Integers:
        """How many columns each edge crosses."""
        counts: Integers = np.abs(passed[1:] - passed[:-1])
        counts[self._joins] = 0
        return counts

    def depths(self, columns: Integers, rows: Integers) -> Reals:
        """A pixel's distance from its figure's nearest edge, or from the image's."""
        rings, starts, corners = self._figures
        x = (columns * 5 + 2.5).repeat(corners)[:-1] - self._x[:-1]
        y = (rows * 5 + 2.5).repeat(corners)[:-1] - self._y[:-1]
        dx, dy = self._x[1:] - self._x[:-1], self._y[1:] - self._y[:-1]
        along = ((x * dx + y * dy) / np.maximum(dx * dx + dy * dy, 1)).clip(0, 1)
        squares = np.square(x - along * dx) + np.square(y - along * dy)
        squares[self._joins] = np.inf
        # Filling strays less than half a pixel from an edge.
        to_edge = np.sqrt(np.minimum.reduceat(squares, starts)) / 5 - 0.5
        to_border = (
            columns + 1,
            self._widths[rings] - columns,
            rows + 1,
            self._heights[rings] - rows,
        )
        found: Reals = np.minimum.reduce([to_edge, *to_border])
        return found


def _passed(fine: Reals, extents: NDArray[Any]) -> NDArray[Any]:
    """How many of an image's columns or rows have their middle before a place on the fine grid."""
    found = fine.astype(extents.dtype)
    found += 2
    found //= 5
    np.minimum(np.maximum(found, 0, out=found), extents, out=found)
    return found


class _Slopes:
    """The edges between corners, where edge n leads from corner n to the next.

    Its methods give the fine row at which each of some edges turns its column. The order of their
    sums is COCO's, since their rounding decides ties.
    """

    def __init__(self, x: Reals, y: Reals) -> None:
        dx, dy = x[1:] - x[:-1], y[1:] - y[:-1]
        self.steep = np.abs(dx) < np.abs(dy)
        longer = np.where(self.steep, dy, dx)
        first = np.arange(len(dx)) + (longer < 0)
        self._slope = np.where(self.steep, dx, dy) / np.where(longer, longer, 1)
        self._x, self._y = x.take(first), y.take(first)

    def flat_turns(self, edges: Integers, columns: Integers) -> Reals:
        """A flat edge steps along x, so its row follows from the distance to the column."""
        fine: Reals = columns * 5.0
        fine -= (self._x + (self._slope >= 0) - 3).take(edges)
        fine *= self._slope.take(edges)
        fine += self._y.take(edges)
        fine += 0.5
        return fine

    def steep_turns(self, edges: Integers, columns: Integers) -> Reals:
        """A steep edge steps along y, and turns a column at the step beyond its middle."""
        x, slope, beyond = self._x.take(edges), self._slope.take(edges), columns * 5.0 + 3
        steps = np.rint((beyond - x - 0.5) / slope)
        steps -= (x + slope * steps + 0.5 >= beyond) != (slope < 0)
        fine: Reals = self._y.take(edges) + steps
        return fine
