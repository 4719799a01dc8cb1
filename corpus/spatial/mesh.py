"""Coarse depth images of a mesh's vertices, good for telling what hides what."""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from corpus.items.boxes import Vectors
from corpus.items.geometry import Floats, Intrinsics, Pose
from corpus.spatial.sight import to_image

_WIDTH = 64
_NEAREST = 1e-6
_FARTHEST = 1e9
_ROUNDING = 1e-4
"""More than single precision moves a vertex, in metres."""
_BLOCK = 256
"""How many neighbouring vertices a view takes or passes over together."""
_BLOCKS_AT_ONCE = 64
"""How many blocks are projected together: as many as stay in the processor's cache."""


class _Blocks(NamedTuple):
    origin: Vectors
    """A place in the mesh, from which single precision is enough."""
    points: Floats
    """The vertices less `origin`, in homogeneous coordinates, as 4 x blocks x vertices."""
    places: NDArray[np.intp]
    """Their indices in the mesh. The last block is filled up with its last vertex."""
    middles: Vectors
    reaches: Vectors
    """Half of each block's extent."""


class Mesh:
    def __init__(self, vertices: Vectors) -> None:
        self._vertices = vertices

    @cached_property
    def _blocks(self) -> _Blocks:
        vertices, indices = self._vertices, np.arange(len(self._vertices))
        if not np.isfinite(vertices).all():
            indices = np.flatnonzero(np.isfinite(vertices).all(axis=1))
            vertices = vertices[indices]
        origin = np.median(vertices[::_BLOCK], axis=0) if len(vertices) else np.zeros(3)
        planes = np.ones((4, len(vertices)), np.float32)
        for plane, values, start in zip(planes, vertices.T, origin, strict=False):
            plane[:] = (values - start).clip(-_FARTHEST, _FARTHEST)
        # Cells are half a metre wide, and their numbers repeat every 32 m.
        x, y, z = np.floor(planes[:3] * 2).astype(np.int32).astype(np.uint16) & 63
        order = (x << 10 | y << 4 | z & 15).argsort(kind="stable")
        order = np.append(order, order[-1:].repeat(-len(order) % _BLOCK))
        blocks = planes.take(order, axis=1).reshape(4, -1, _BLOCK)
        low, high = blocks[:3].min(axis=2).astype(float), blocks[:3].max(axis=2).astype(float)
        middles, reaches = (low + high) / 2 + origin[:, None], (high - low) / 2 + _ROUNDING
        return _Blocks(origin, blocks, indices.take(order).reshape(-1, _BLOCK), middles, reaches)

    def in_view(self, camera: Intrinsics, pose: Pose, farthest: float) -> NDArray[np.intp]:
        """The indices of the vertices in a camera's field up to a depth, and of some near it."""
        _, _, indices, middles, reaches = self._blocks
        seen, ahead = self._seen(camera, pose), pose[:3, 2]
        nearest = ahead @ (middles[:, seen] - pose[:3, 3:]) - np.abs(ahead) @ reaches[:, seen]
        return indices[seen[nearest < farthest]].ravel()

    def _seen(self, camera: Intrinsics, pose: Pose) -> NDArray[np.intp]:
        """The blocks that reach into a camera's field."""
        *_, middles, reaches = self._blocks
        edges = [[1, 0, 0], [-1, 0, camera.width], [0, 1, 0], [0, -1, camera.height]]
        walls = np.array(edges) @ to_image(camera, pose)
        within = walls @ (middles - pose[:3, 3:]) + np.abs(walls) @ reaches > 0
        return np.flatnonzero(within.all(axis=0))

    def depth(self, camera: Intrinsics, pose: Pose) -> Floats:
        small = camera.resized(_WIDTH, -(-_WIDTH * camera.height // camera.width))
        width, height, blocks = small.width, small.height, self._blocks
        lens, seen = to_image(small, pose), self._seen(small, pose)

        # What lies outside the view lands on a border, which is cheaper than sifting it out.
        image = np.full((height + 2, width + 2), np.inf, np.float32)
        lens[:2] += lens[2]
        shift = lens @ (blocks.origin - pose[:3, 3])
        matrix = np.column_stack([lens, shift]).astype(np.float32)
        borders = np.array([[width + 1], [height + 1]], np.float32)
        for start in range(0, len(seen), _BLOCKS_AT_ONCE):
            points = blocks.points.take(seen[start : start + _BLOCKS_AT_ONCE], axis=1)
            projected = matrix @ points.reshape(4, -1)
            pixels, z = projected[:2], projected[2].clip(_NEAREST, np.inf)
            pixels /= z
            columns, rows = np.floor(pixels.clip(0, borders))
            np.minimum.at(image.reshape(-1), (rows * (width + 2) + columns).astype(np.intp), z)
        # Close the gaps between the vertices of near surfaces, through which far ones would show.
        view, square = image[1:-1, 1:-1].copy(), np.ones((3, 3))
        closed = cv2.morphologyEx(view, cv2.MORPH_OPEN, square, borderType=cv2.BORDER_REPLICATE)
        return np.asarray(closed, np.float32)
