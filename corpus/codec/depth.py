"""Depth as an 8-bit picture of inverse depth: the nearest pixel is 255, the farthest 0."""

import math

import numpy as np
from numpy.typing import NDArray

from corpus.codec import png
from corpus.images import Size
from corpus.items.geometry import Floats

Range = tuple[float, float]

METRES: Range = (0.1, 80.0)
"""The least and greatest valid depth of a metric scene."""
_FLAT, _EPSILON = 1e-8, 2.0**-23


def limits(metric: bool) -> Range:
    """The least and greatest valid depth. A scene of unknown scale has next to no limits."""
    return METRES if metric else (1e-6, 1e9)


def extent_of(depth: Floats) -> Range:
    """The least and greatest depth; NaN if any pixel is."""
    import cv2  # Text tasks import this module, and do without OpenCV.

    # OpenCV finds both in one pass, but overlooks NaN. Read as integers, floats without a sign keep
    # their order, and NaN comes last.
    least, most = cv2.minMaxLoc(np.asarray(depth, np.float32).view(np.int32))[:2]
    if least < 0:
        return float(depth.min()), float(depth.max())
    near, far = np.array([least, most], np.int32).view(np.float32).tolist()
    return (far if math.isnan(far) else near), far


def within(extent: Range, bounds: Range) -> bool:
    return bounds[0] <= extent[0] and extent[1] <= bounds[1]


def validity(depth: Floats, bounds: Range) -> NDArray[np.bool_] | None:
    """Which pixels lie within `bounds`; None, and quickly, when all do."""
    return None if within(extent_of(depth), bounds) else (depth >= bounds[0]) & (depth <= bounds[1])


def encode(
    depth: Floats, valid: NDArray[np.bool_] | None = None, extent: Range | None = None
) -> tuple[bytes, Range]:
    """A depth map's PNG, and its nearest and farthest valid depths.

    Invalid pixels look farthest. A caller that already knows those depths gives them as `extent`.
    """
    if valid is not None:
        depth = np.where(valid, depth, depth.max(initial=0, where=valid))
    near, far = extent or extent_of(depth)
    return png.encode(_levels(depth, near, far)), (near, far)


def _levels(depth: Floats, near: float, far: float) -> NDArray[np.uint8]:
    import cv2

    spread = 1 / near - 1 / far
    if spread < _FLAT:
        return np.zeros(depth.shape, np.uint8)
    # Rounding error must not take the nearest pixel to 254.
    gain = np.float32((255.001 + 255 / spread / near * _EPSILON) / spread)
    # OpenCV rounds, so just under half a level is taken off to truncate.
    offset = -float(gain / np.float32(far)) - 0.499
    return np.asarray(cv2.convertScaleAbs(gain / depth, beta=offset), np.uint8)


def decode(content: bytes, extent: Range | None = None, size: Size | None = None) -> Floats:
    """Depth between the ends of `extent` or, without it, inverse depth from 0 to 1."""
    # Encoding truncates, so a level stands for the middle of its step.
    levels = (np.arange(256) + 0.5) / 255
    levels[0], levels[255] = 0, 1
    if extent:
        near, far = extent
        levels = 1 / (1 / far + levels * (1 / near - 1 / far))
    return levels.astype(np.float32)[png.decode(content, "L", size)]
