"""The one point that stands for a mask."""

import math
from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from corpus.errors import Drop, each_or_drop
from corpus.images import Size
from corpus.items.image import Point
from corpus.masks.kinds import Mask

_STEPS = 1000
"""Coordinates are stored as thousandths of the image, from 0 to 0.999."""


def inner_points(
    masks: Sequence[Sequence[Mask]], sizes: Sequence[Size]
) -> list[list[Point | Drop]]:
    """A point on each mask of some images of these `sizes`, or why it has none."""
    return [
        each_or_drop(partial(inner_point, size=size), own)
        for own, size in zip(masks, sizes, strict=True)
    ]


def inner_point(mask: Mask, size: Size) -> Point:
    """A point on the mask: its minimum-area rectangle's centre, or else its innermost pixel.

    The point stays on the mask when it is stored with three decimals of the image's `size`, if any
    such point does.
    """
    spans = mask.spans()
    columns, tops, bottoms = spans
    left, top, right, bottom = spans.box
    left, top = left - 1, top - 1

    def holds(x: float, y: float) -> bool:
        column, row = math.floor(x), math.floor(y)
        for span in range(columns.searchsorted(column), len(columns)):
            if columns.item(span) != column or row < tops.item(span):
                break
            if row < bottoms.item(span):
                return True
        return False

    def survives(x: float, y: float) -> bool:
        return holds(x, y) and holds(_stored(x, size[0]), _stored(y, size[1]))

    ends = np.empty((len(columns), 4), np.int32)
    ends[:, 0] = ends[:, 2] = columns - left
    ends[:, 1], ends[:, 3] = tops - top, bottoms - (top + 1)
    x, y = cv2.minAreaRect(ends.reshape(-1, 2))[0]
    # Rounding hides float32 noise, which would tip a centre that lies between two pixels.
    centre = left + round(x, 2) + 0.5, top + round(y, 2) + 0.5
    if survives(*centre):
        return centre

    padded = spans.pixels((left, top, right + 1, bottom + 1)).view(np.uint8)
    depth = cv2.distanceTransform(padded, cv2.DIST_L2, cv2.DIST_MASK_5)
    row, column = divmod(int(depth.argmax()), depth.shape[1])
    innermost = left + column + 0.5, top + row + 0.5
    if survives(*innermost):
        return innermost

    # The mask is thinner than the rounding: take the innermost of the points that can be stored.
    xs, ys = (np.arange(_STEPS) / _STEPS * extent for extent in size)
    xs = xs[(xs >= left) & (xs < left + depth.shape[1])]
    ys = ys[(ys >= top) & (ys < top + depth.shape[0])]
    depth = depth[np.ix_(ys.astype(int) - top, xs.astype(int) - left)]
    if not depth.any():
        return innermost
    row, column = divmod(int(depth.argmax()), len(xs))
    return float(xs[column]), float(ys[row])


def _stored(value: float, extent: int) -> float:
    return round(min(value / extent, 0.999), 3) * extent
