"""The one point that stands for a mask: well inside it, also once stored with three decimals.

The pixel that it then names is at least half as deep as the deepest that three decimals can name.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from corpus.codec import coordinates
from corpus.errors import Drop, each_or_drop
from corpus.images import Size
from corpus.items.image import Point
from corpus.masks import interior
from corpus.masks.kinds import Mask, Polygons, Rle
from corpus.masks.polygons import CORNER_BYTES, Outlines
from corpus.masks.sections import Batch, Reals, SpanBatch
from corpus.masks.spans import Integers

T = TypeVar("T")

_GRIDS = (16, interior.FINEST)
"""The sides of the grids that are tried in turn. Few masks need more than the first."""
_MIDDLE = 0.5 - 1e-6
"""Where a point lies in its pixel. On a side of 1,000 pixels, 0.5 could round into the next one."""
_MOST = 16_000
"""How many corners or spans are searched together, so that they stay in the processor's cache."""


def inner_points(
    masks: Sequence[Sequence[Mask]], sizes: Sequence[Size]
) -> list[list[Point | Drop]]:
    """A point on each mask of some images of these `sizes`, or why it has none."""
    points: list[Any] = []
    outlined, spanned = _Queue(Outlines, points), _Queue(SpanBatch, points)

    def enter(size: Size, mask: Mask) -> int:
        mask = mask.parsed()
        if type(mask) is Polygons:
            corners = sum(map(len, mask.rings)) // CORNER_BYTES
            if 0 < corners <= _MOST:
                return outlined.add(mask, size, (mask.rings, mask.size), corners)
        # A batch is sized for masks that stay undecoded.
        spans = mask.spans(keep=False) if type(mask) is Rle else mask.spans()
        return spanned.add(mask, size, spans, len(spans.columns))

    places = [
        each_or_drop(partial(enter, size), own) for own, size in zip(masks, sizes, strict=True)
    ]
    outlined.search()
    spanned.search()
    return [[points[one] if isinstance(one, int) else one for one in own] for own in places]


class _Queue(Generic[T]):
    """Masks of one form that wait to be searched together, each for its place in `points`."""

    def __init__(self, batch: Callable[[Sequence[T]], Batch], points: list[Any]) -> None:
        self._batch, self._points = batch, points
        self._waiting: list[tuple[int, Mask, Size, T]] = []
        self._weight = 0

    def add(self, mask: Mask, size: Size, form: T, weight: int) -> int:
        place = len(self._points)
        self._points.append(None)
        self._waiting.append((place, mask, size, form))
        self._weight += weight
        if self._weight > _MOST:
            self.search()
        return place

    def search(self) -> None:
        points, waiting = self._points, self._waiting
        self._waiting, self._weight = [], 0
        for cells in _GRIDS:
            if not waiting:
                return
            places, _, sizes, forms = zip(*waiting, strict=True)
            found = interior.search(self._batch(forms), cells)
            extents = np.fromiter(chain.from_iterable(sizes), np.int64).reshape(-1, 2).T
            # A symmetrical mask gives its very centre, which may lie between two pixels.
            middles = found.pixels + _MIDDLE
            centres = np.where(found.centres == found.pixels, found.centres, middles)
            centred, proven = (_deep_enough(found, one, extents) for one in (centres, middles))
            xs, ys = np.where(centred, centres, middles).tolist()
            for place, x, y in zip(places, xs, ys, strict=True):
                points[place] = x, y
            waiting = [waiting[one] for one in np.flatnonzero(~(centred | proven)).tolist()]
        for place, mask, size, _ in waiting:
            try:
                points[place] = _innermost(mask, size)
            except Drop as drop:
                points[place] = drop.with_traceback(None)


def _deep_enough(found: interior.Interior, points: Reals, extents: Integers) -> NDArray[np.bool_]:
    """Whether points near the pixels found are certain to be half as deep as any, once stored."""
    moved = np.hypot(*_stored(points, extents) - found.pixels)
    proven: NDArray[np.bool_] = (found.depths > 0) & (2 * (found.depths - moved) >= found.deepest)
    return proven


def _innermost(mask: Mask, size: Size) -> Point:
    """The deepest pixel that can be stored or, if the mask lies between them all, its deepest."""
    import cv2  # Slow to load, and most builds do without.

    spans = mask.spans()
    left, top, right, bottom = spans.box
    padded = spans.pixels((left - 1, top - 1, right + 1, bottom + 1)).view(np.uint8)
    depth = cv2.distanceTransform(padded, cv2.DIST_L2, cv2.DIST_MASK_5)[1:-1, 1:-1]
    columns, rows = np.arange(left, right), np.arange(top, bottom)
    storable = depth * (_stored(columns + _MIDDLE, size[0]) == columns)
    storable *= (_stored(rows + _MIDDLE, size[1]) == rows)[:, None]
    depth = storable if storable.any() else depth
    deepest = np.flatnonzero(depth == depth.max())
    row, column = divmod(int(deepest[len(deepest) // 2]), len(columns))
    return left + column + _MIDDLE, top + row + _MIDDLE


def _stored(places: Reals, extents: Integers | int) -> Integers:
    """The columns or rows that these places name, once they have three decimals."""
    steps = coordinates.steps(np.clip(places / extents, 0, coordinates.LARGEST))
    return (steps / 1000 * extents).astype(np.int64)
