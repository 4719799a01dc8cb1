"""Surface normals estimated from depth."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from corpus.codec import normals
from corpus.images import Size
from corpus.items.geometry import Floats, Intrinsics, nearest_lines

_STEP = 0.002
"""The share of the depth beyond which a lone change is an edge, not a slope."""
_ALONG = np.array([1, 2, 2, 1]) / 6
_ACROSS = np.array([1, 2, 2, 2, 1]) / 8
_BAND_PIXELS, _MARGIN = 1 << 18, 4
"""About how many pixels stay in the processor's cache at a time, and the rows that bands share."""


class _Lines(NamedTuple):
    """The columns, or the rows, at which a depth map is sampled."""

    rays: Floats
    """x / z of each column, or y / z of each row, shaped to broadcast over the map."""
    focal: float
    """The focal length, in samples."""
    gap_scale: Floats | None
    """For each sample, the mean gap between samples over its gap to the next; None if all are 1."""

    def part(self, rows: slice) -> "_Lines":
        gap_scale = None if self.gap_scale is None else self.gap_scale[rows]
        return _Lines(self.rays[rows], self.focal, gap_scale)


def normals_from_depth(
    depth: Floats, camera: Intrinsics, valid: NDArray[np.bool_] | None = None
) -> Floats:
    """A depth map's normals: unit vectors that face the camera, or zero where it is not valid.

    On a plane, inverse depth is linear in the pixel's position and its coefficients are the normal.
    So slopes averaged over 5 x 5 pixels are exact on planes, at any angle.
    """
    vectors = np.empty((*depth.shape, 3), np.float32)
    for rows, planes in _bands(depth, camera, valid, depth.shape[::-1]):
        cv2.merge(planes, vectors[rows])
    return vectors


def colours_from_depth(
    depth: Floats, camera: Intrinsics, valid: NDArray[np.bool_] | None, size: Size
) -> NDArray[np.uint8]:
    """The colours of a depth map's normals, at a `size` that is no larger than the map's.

    A smaller size takes the nearest pixels, each on its own ray, so planes stay exact and no depth
    is made up at an edge or a hole.
    """
    colours = np.empty((size[1], size[0], 3), np.uint8)
    for rows, planes in _bands(depth, camera, valid, size):
        cv2.merge([normals.colours(plane) for plane in planes], colours[rows])
    return colours


def _bands(
    depth: Floats, camera: Intrinsics, valid: NDArray[np.bool_] | None, size: tuple[int, ...]
) -> Iterator[tuple[slice, list[Floats]]]:
    """Each band of rows at `size`, with the x, y and z of its normals."""
    camera = camera.resized(*depth.shape[::-1])
    across, down = camera.slopes()
    columns, in_row = _sampled(across[None, :], camera.fx, size[0], axis=1)
    rows, in_column = _sampled(down[:, None], camera.fy, size[1], axis=0)
    count = max(1, round(size[0] * size[1] / _BAND_PIXELS))
    band = max(8 * _MARGIN, -(-size[1] // count))
    for top in range(0, size[1], band):
        first = max(0, top - _MARGIN)
        read = slice(first, top + band + _MARGIN)
        lines = read if rows is None else rows[read]
        with np.errstate(divide="ignore", invalid="ignore"):
            inverse = np.divide(1, _taken(depth[lines], columns), order="C")
        if valid is not None:
            inverse[~_taken(valid[lines], columns)] = 0
        kept, holes = slice(top - first, top - first + band), valid is not None
        yield slice(top, top + band), _band(inverse, in_row, in_column.part(read), kept, holes)


def _sampled(
    rays: Floats, focal: float, count: int, axis: int
) -> tuple[NDArray[np.intp] | None, _Lines]:
    """Which lines lie nearest to `count` even places (None for all), and those lines."""
    if count == rays.size:
        return None, _Lines(rays, focal, None)
    gap, chosen = rays.size / count, nearest_lines(rays.size, count)
    gap_scale = (gap / np.diff(chosen, append=chosen[-1] + gap)).astype(np.float32)
    return chosen, _Lines(rays.take(chosen, axis), focal / gap, np.expand_dims(gap_scale, 1 - axis))


def _taken(values: NDArray[Any], columns: NDArray[np.intp] | None) -> NDArray[Any]:
    return values if columns is None else values.take(columns, 1, mode="clip")


def _band(
    inverse: Floats, in_row: _Lines, in_column: _Lines, kept: slice, holes: bool
) -> list[Floats]:
    spare = inverse * np.float32(_STEP)
    x = _smooth(_slope(inverse, spare, 1, in_row.gap_scale), _ALONG * -in_row.focal, _ACROSS)
    y = _smooth(_slope(inverse, spare, 0, in_column.gap_scale), _ACROSS, _ALONG * -in_column.focal)
    x, y, inverse, spare = x[kept], y[kept], inverse[kept], spare[kept]
    with np.errstate():
        # With room for several rows, NumPy would copy the rays for each. This block restores it.
        np.setbufsize(16)
        z = x * -in_row.rays
        z -= np.multiply(y, in_column.rays[kept], out=spare)
    z -= inverse
    cv2.magnitude(cv2.magnitude(x, y, spare), z, spare)
    if holes:
        spare[inverse == 0] = np.inf
    return [np.divide(part, spare, out=part) for part in (x, y, z)]


def _slope(inverse: Floats, edge: Floats, axis: int, gap_scale: Floats | None) -> Floats:
    """The change from each pixel to the next. At an edge, that of a neighbour stands in."""
    if inverse.shape[axis] < 4:
        return np.zeros_like(inverse)
    # Flat arrays are quicker. What they get wrong where rows meet is overwritten at the end.
    flat, step = inverse.reshape(-1), 1 if axis else inverse.shape[1]
    slopes = np.empty_like(inverse)
    steps = np.subtract(flat[step:], flat[:-step], out=slopes.reshape(-1)[:-step])
    if gap_scale is not None:
        slopes.reshape(-1)[-step:] = 0
        slopes *= gap_scale
    bends = cv2.absdiff(steps[None, step:], steps[None, :-step])[0]
    sharp = bends > edge.reshape(-1)[step:-step]
    at = np.flatnonzero(sharp[:-step] & sharp[step:])
    # A change that is far from both its neighbours becomes the median of the three.
    before, middle, after = (steps[start:].take(at) for start in (0, step, 2 * step))
    lower, upper = np.minimum(before, after), np.maximum(before, after)
    steps[step:][at] = np.maximum(lower, np.minimum(upper, middle))
    lines = slopes.swapaxes(0, axis)
    lines[0], lines[-2:] = lines[1], lines[-3]
    return slopes


def _smooth(values: Floats, in_row: NDArray[np.float64], in_column: NDArray[np.float64]) -> Floats:
    smoothed = cv2.sepFilter2D(values, -1, in_row, in_column, borderType=cv2.BORDER_REPLICATE)
    return np.asarray(smoothed, np.float32)
