"""A pixel deep inside each of many masks, from a coarse grid of its pixels.

A pixel's depth is its distance from the nearest pixel that is not on the mask. Each column of a
grid is the bits of one word, so that a few operations erode all the grids together.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.masks.sections import Batch, Comb, Reals, teeth_before
from corpus.masks.spans import Integers

Words = NDArray[np.uint64]

FINEST = 63
"""The most columns and rows of a grid."""
_ROWS_BEFORE = (1 << np.arange(FINEST + 1, dtype=np.uint64)) - 1


class Interior(NamedTuple):
    """A pixel of each mask, and what is certain about it."""

    pixels: Integers
    """Their columns and their rows."""
    centres: Reals
    """The x and y of the centre of each mask's box."""
    depths: Reals
    """Each pixel is at least this deep. It is 0 if the grid missed the mask."""
    deepest: Reals
    """No pixel of a mask that the grid met is deeper than this."""


def search(batch: Batch, cells: int) -> Interior:
    """The middle of what erosion leaves last of each mask, on grids of about `cells` squared."""
    left, top, right, bottom = boxes = batch.boxes()
    width, height = right - left, bottom - top
    pitch = np.maximum(np.sqrt(width * height) / cells, np.maximum(width, height) / FINEST)
    pitch = np.ceil(pitch).clip(1).astype(np.int64)
    # The grid passes through the box's centre, which a symmetrical mask then gives.
    left, top = left + width // 2 % pitch, top + height // 2 % pitch

    lengths = teeth_before(right, left, pitch) + 1  # An empty word parts two grids.
    starts = lengths.cumsum() - lengths + 1
    owners, teeth, tops, bottoms = batch.sections(Comb(left, pitch))
    rows = top.take(owners), pitch.take(owners)
    above, through = (_ROWS_BEFORE.take(teeth_before(one, *rows)) for one in (tops, bottoms))
    words = np.zeros(lengths.sum() + 1, np.uint64)
    np.bitwise_or.at(words, starts.take(owners) + teeth, above ^ through)

    layers, column, row = _cores(words, starts, lengths)
    columns, rows = left + column * pitch, top + row * pitch
    # So many erosions cover an octagon, which lies between these two circles.
    inner = np.minimum(layers, (layers + (layers - 1) // 2) / np.sqrt(2))
    outer = np.hypot(layers, layers // 2)
    depths = np.where(pitch == 1, inner, batch.depths(columns, rows)).clip(1) * (layers > 0)
    deepest = outer * pitch + pitch // 2 * np.sqrt(2)
    deepest = np.minimum(deepest, (np.minimum(width, height) + 1) // 2)
    return Interior(np.array([columns, rows]), (boxes[:2] + boxes[2:]) / 2, depths, deepest)


def _cores(
    words: Words, starts: Integers, lengths: Integers
) -> tuple[Integers, Integers, Integers]:
    """How many erosions clear each grid, and a column and row in the middle of the last layer."""
    history = [words]
    while words.any():
        upright = words & words << 1 & words >> 1
        sides = words if len(history) % 2 else upright  # A cross and a square, in turns.
        words = upright.astype(np.uint64)
        words[1:-1] &= sides[:-2] & sides[2:]
        history.append(words)
    stack = np.array(history)
    lives = np.add.reduce(stack != 0, axis=0, dtype=np.int8)
    layers = np.maximum.reduceat(lives, starts).astype(np.int64)

    last = np.flatnonzero(lives[1:] == layers.repeat(lengths)) + 1
    first, after = last.searchsorted([starts, starts + lengths])
    middle = last.take((first + after) // 2)
    word = stack[layers - 1, middle]
    lowest = word & -word
    row = np.bitwise_count(lowest - 1) + np.bitwise_count(word & ~(word + lowest)) // 2
    return layers, middle - starts, row.astype(np.int64)
