"""Surface normals estimated from depth."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.codec import normals
from corpus.images import Size
from corpus.items.geometry import Floats, Intrinsics


def normals_from_depth(
    depth: Floats, camera: Intrinsics, valid: NDArray[np.bool_] | None = None
) -> Floats:
    """A depth map's normals: unit vectors that face the camera, or zero where it is not valid.

    On a plane, inverse depth is linear in the pixel's position and its coefficients are the normal.
    So slopes averaged over 5 x 5 pixels are exact on planes, at any angle.
    """
    vectors = np.empty((*depth.shape, 3), np.float32)
    _estimate(depth, camera, valid, vectors, 1.0, 0.0)
    return vectors


def colours_from_depth(
    depth: Floats, camera: Intrinsics, valid: NDArray[np.bool_] | None, size: Size
) -> NDArray[np.uint8]:
    """The colours of a depth map's normals, at a `size` that is no larger than the map's.

    A smaller size takes the nearest pixels, each on its own ray, so planes stay exact and no depth
    is made up at an edge or a hole.
    """
    colours = np.empty((size[1], size[0], 3), np.uint8)
    _estimate(depth, camera, valid, colours, normals.GAIN, normals.OFFSET)
    return colours


def _estimate(
    depth: Floats,
    camera: Intrinsics,
    valid: NDArray[np.bool_] | None,
    out: NDArray[Any],
    gain: float,
    offset: float,
) -> None:
    """Fill `out` with the normals at its own size, times `gain`, plus `offset`."""
    from corpus.codec import surface_loops  # Loading Numba takes half a second.

    height, width = out.shape[:2]
    camera = camera.resized(*depth.shape[::-1])
    (columns, in_row), (rows, in_column) = surface_loops.grid(camera, width, height)
    if depth.shape != (height, width):
        depth = depth[rows].take(columns, 1, mode="clip")
        valid = None if valid is None else valid[rows].take(columns, 1, mode="clip")
    with np.errstate(all="ignore"):
        inverse = np.divide(1, depth, dtype=np.float32, order="C")
    if valid is not None:
        inverse[~valid] = 0
    scale = np.float32(gain), np.float32(offset)
    surface_loops.fill(inverse, in_row, in_column, scale, out.reshape(height, -1))
