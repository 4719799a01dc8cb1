"""Surface normals as colours: red is left, green is up and blue is towards the camera."""

import cv2
import numpy as np
from numpy.typing import NDArray

from corpus.codec import png
from corpus.items.geometry import Floats

GAIN, OFFSET = -127.5, 127.501
"""A component's level is `component * GAIN + OFFSET`, truncated."""
_SHORTEST = 0.1
"""The length under which a vector stands for an unknown normal."""


def squared_lengths(normals: Floats) -> Floats:
    return np.asarray(cv2.transform(normals * normals, np.ones((1, 3))), np.float32)


def known(normals: Floats) -> NDArray[np.bool_]:
    return squared_lengths(normals) >= _SHORTEST**2


def unknown_share(normals: Floats) -> float:
    """The share of vectors that are zero, or nearly, among those of length 1."""
    unknown = squared_lengths(normals) < _SHORTEST**2
    return float(np.count_nonzero(unknown)) / unknown.size


def only_where(kept: NDArray[np.bool_], values: Floats) -> Floats:
    """A map of one or three channels, with zeros at all but the `kept` pixels."""
    return np.asarray(cv2.copyTo(values, kept.view(np.uint8)), np.float32)


def transformed(vectors: Floats, matrix: NDArray[np.floating]) -> Floats:
    """Vectors times a 3 x 3 matrix, at length 1; zero where they are short or not finite."""
    normals = np.asarray(cv2.transform(vectors, matrix), np.float32)
    with np.errstate(all="ignore"):
        lengths = np.sqrt(squared_lengths(normals))
        normals /= cv2.merge([lengths] * 3)  # NumPy is slow to spread a value over three.
    usable = (lengths > 0.5) & (lengths < np.inf)
    return normals if usable.all() else only_where(usable, normals)


def colours(normals: Floats) -> NDArray[np.uint8]:
    """The level of each component of unit normals in OpenCV axes. Zero becomes 127."""
    # OpenCV rounds, so half a level is taken off to truncate.
    return np.asarray(cv2.convertScaleAbs(normals, alpha=GAIN, beta=OFFSET - 0.5), np.uint8)


def any_known(levels: NDArray[np.uint8]) -> bool:
    """Whether any of these colours is that of a unit vector."""
    return bool(max(127 - int(levels.min()), int(levels.max()) - 127) > 127.5 * _SHORTEST)


def decode(content: bytes, size: tuple[int, int] | None = None) -> Floats:
    """A PNG's normals, as unit vectors in OpenCV axes; zero where unknown."""
    normals = (127 - png.decode(content, size=size).astype(np.float32)) / np.float32(127.5)
    lengths = np.sqrt(squared_lengths(normals))
    lengths[lengths < _SHORTEST] = np.inf
    return np.asarray(normals / lengths[..., None], np.float32)
