"""Fits boxes to points and measures between them. No result depends on the world's heading."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from corpus.items.boxes import CORNER_SIGNS, OrientedBox, Vectors, about_z
from corpus.items.scene3d import Instance

SURFACE_POINTS = 512
DECIMALS = 6
"""The decimals that results keep, so that float noise cannot carry one across a threshold."""

_EDGE_STARTS = np.array([np.flatnonzero(CORNER_SIGNS[:, axis] < 0) for axis in range(3)]).ravel()
_EDGE_AXES = np.repeat(np.arange(3), 4)
_ACROSS = (np.arange(3)[:, None] != _EDGE_AXES)[..., None]
"""For each coordinate and edge, whether the edge runs across it."""
_CROSSES = np.cross(np.eye(3)[:, None], np.eye(3)).reshape(3, 9)
"""The matrix that gives a vector's cross products with the three coordinate axes."""
_COMPASS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1)], float)


def _outline(points: Vectors) -> Vectors:
    """The convex hull of the points as seen from above."""
    flat = np.subtract(points[:, :2].T, points[0, :2, None], order="C")
    if len(points) > 4 * SURFACE_POINTS:
        flat = _outermost(flat)
    hull = cv2.convexHull(flat.T.astype(np.float32, order="C"), returnPoints=False)
    return np.asarray(flat.T[hull.ravel().astype(np.intp)])


def _outermost(flat: Vectors) -> Vectors:
    """An octagon of 2 x N points and those that lie outside it, to spare sorting them all."""
    along = _COMPASS @ flat
    octagon = flat.T[np.concatenate([along.argmax(axis=1), along.argmin(axis=1)])]
    edges = np.roll(octagon, -1, axis=0) - octagon
    lengths = np.hypot(*edges.T)
    inward = edges[lengths > 0, ::-1] * (-1, 1) / lengths[lengths > 0, None]
    outside = inward @ flat < np.vecdot(inward, octagon[lengths > 0])[:, None] - 10**-DECIMALS
    return np.hstack([octagon.T, flat.compress(outside.any(axis=0), axis=1)])


def floor_area(boxes: Sequence[OrientedBox]) -> float:
    outline = _outline(np.concatenate([box.corners for box in boxes]))
    return round(cv2.contourArea(outline.astype(np.float32)), 3)


def upright_box(points: Vectors) -> OrientedBox:
    """The level box around points: of those with nearly the least perimeter, the best hugged.

    Least area would not do: for two sides of a cupboard, the diagonal box has the same area.
    """
    outline = _outline(points)
    x, y = (outline - outline[np.arange(-1, len(outline) - 1)]).T
    angles = np.arctan2(y, x)
    cos, sin = np.cos(angles), np.sin(angles)
    axes = np.array([[cos, -sin], [sin, cos]]).T
    rim = axes @ outline.T
    low, high = rim.min(axis=2, keepdims=True), rim.max(axis=2, keepdims=True)
    perimeters = (high - low).sum(axis=(1, 2))
    tight = np.flatnonzero(perimeters <= 1.02 * perimeters.min())
    sample = axes[tight] @ (_surface(points)[:, :2] - points[0, :2]).T
    inset = np.minimum(sample - low[tight], high[tight] - sample).min(axis=1).mean(axis=1)
    best = angles[tight[inset.round(DECIMALS).argmin()]]
    return OrientedBox.around(points, about_z(best)[:3, :3].T)


def spread(length: int, most: int) -> list[int]:
    """Up to `most` evenly spaced indices, with the first and the last."""
    indices: list[int] = _spread(length, most).tolist()
    return indices


def _spread(length: int, most: int) -> NDArray[np.intp]:
    count = min(length, most)
    places: NDArray[np.floating] = np.arange(count) * ((length - 1) / max(count - 1, 1))
    return places.round().astype(np.intp)


def _surface(points: Vectors) -> Vectors:
    return points.take(_spread(len(points), SURFACE_POINTS), axis=0)


def instance_of(label: str, points: Vectors) -> Instance:
    return Instance(label, upright_box(points), _surface(points))


def stacked(boxes: Sequence[OrientedBox]) -> OrientedBox:
    """Several boxes as one, whose arrays have an axis more in front."""
    return OrientedBox(*map(np.array, zip(*boxes, strict=True)))


def _outside(points: Vectors, centre: Vectors, size: Vectors, axes: Vectors) -> Vectors:
    """Distances from ... x P x 3 points to a box, or to a stack of boxes."""
    local = (points - centre[..., None, :]) @ axes.swapaxes(-1, -2)
    beyond = np.maximum(np.abs(local) - size[..., None, :] / 2, 0)
    return np.asarray(np.sqrt(np.square(beyond) @ np.ones(3)))


def distances(points: Vectors, box: OrientedBox) -> Vectors:
    """The distance from each point to the box; zero inside it."""
    return _outside(points, *box).round(DECIMALS)


def floor_distances(position: Vectors, footprints: OrientedBox) -> Vectors:
    """The distance from a position on the floor plan to each of some `stacked` upright boxes."""
    points = footprints.centre.copy()
    points[:, :2] = position[:2]
    return distances(points[:, None], footprints)[:, 0]


def gaps(box: OrientedBox, others: OrientedBox) -> Vectors:
    """The exact distance from a box to each of some `stacked` ones; zero where they overlap.

    Of two separate boxes, the closest points are a corner and a box, or lie inside two edges.
    """
    # From here on, the box is at the origin and along the coordinate axes.
    centres, sizes, axes = (
        (others.centre - box.centre) @ box.axes.T,
        others.size,
        others.axes @ box.axes.T,
    )
    box = OrientedBox(np.zeros(3), box.size, np.eye(3))
    own, corners = box.corners, centres[:, None] + (CORNER_SIGNS * sizes[:, None] / 2) @ axes
    from_corners = np.minimum(_outside(corners, *box), _outside(own, centres, sizes, axes))

    # Seen along one of its axes, four of its edges are points. Each of their edges has a place
    # nearest to each point, and any place's distance from the box is at least the answer.
    starts, along = corners[:, _EDGE_STARTS].T, (axes * sizes[..., None])[:, _EDGE_AXES].T
    starts, along = starts.reshape(3, 1, -1), along.reshape(3, 1, -1)
    across = along * _ACROSS
    offsets = own[_EDGE_STARTS].T[..., None] - starts
    shares = (offsets * across).sum(axis=0) / np.maximum(np.square(across).sum(axis=0), 1e-24)
    beyond = np.abs(starts + shares.clip(0, 1) * along) - box.size[:, None, None] / 2
    from_edges = np.square(np.maximum(beyond, 0)).sum(axis=0).reshape(-1, len(sizes)).min(axis=0)

    crossed = (axes @ _CROSSES).reshape(-1, 9, 3)
    normals = np.concatenate((np.broadcast_to(box.axes, axes.shape), axes, crossed), axis=1)
    reach = np.abs(normals) @ box.size[:, None]
    reach += np.abs(normals @ axes.swapaxes(1, 2)) @ sizes[..., None]
    separate = (np.abs(normals @ centres[..., None]) > reach / 2 + 1e-9).any(axis=(1, 2))

    nearest = np.minimum(from_corners.min(axis=1), np.sqrt(from_edges))
    return np.where(separate, nearest, 0).round(DECIMALS)


def bearing(ahead: Vectors, towards: Vectors) -> Vectors:
    """Degrees from one direction to another as seen from above: left is positive, up to 180."""
    cross = ahead[..., 0] * towards[..., 1] - ahead[..., 1] * towards[..., 0]
    dot = np.vecdot(ahead[..., :2], towards[..., :2])
    return np.asarray(np.degrees(np.arctan2(cross, dot)).round(DECIMALS))
