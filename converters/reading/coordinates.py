"""The order and units of coordinates, for formats whose files do not state them."""

from collections.abc import Iterable
from math import cos, radians, sin
from typing import Any, Literal

from converters.reading.labels import Labels
from corpus.items.image import Box

BoxOrder = Literal["xyxy", "xywh", "cxcywh"]
Units = Literal["pixels", "fractions", "percent", "thousandths"]

_EXTENTS = {"fractions": 1, "percent": 100, "thousandths": 1000}


def scale_of(units: Units, labels: Labels) -> tuple[float, float]:
    """The pixels in one unit, across and down."""
    return scale_for(units, labels.width, labels.height)


def scale_for(units: Units, width: Any, height: Any) -> tuple[Any, Any]:
    """The same for an image's size, or for columns of sizes."""
    extent = _EXTENTS.get(units)
    return (width / extent, height / extent) if extent else (1.0, 1.0)


def in_pixels(box: Iterable[Any], order: BoxOrder, scale: tuple[Any, Any]) -> Box:
    """A box's corners, from its four numbers. Columns of numbers give columns of corners."""
    x0, y0, x1, y1 = box
    if order != "xyxy":
        if order == "cxcywh":
            x0, y0 = x0 - x1 * 0.5, y0 - y1 * 0.5
        x1, y1 = x0 + x1, y0 + y1
    across, down = scale
    return x0 * across, y0 * down, x1 * across, y1 * down


def turned(box: Box, degrees: float) -> Box:
    """The upright box around one that is turned about its centre."""
    if not degrees % 180:
        return box
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    across, down = (box[2] - box[0]) / 2, (box[3] - box[1]) / 2
    along, aside = abs(cos(radians(degrees % 180))), abs(sin(radians(degrees % 180)))
    across, down = across * along + down * aside, across * aside + down * along
    return x - across, y - down, x + across, y + down
