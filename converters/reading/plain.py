"""An image's annotations as its file gives them, if `Format.read` would do nothing but add them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from corpus.items.image import TextLevel

if TYPE_CHECKING:
    from converters.reading.coordinates import BoxOrder, Units


class PlainBoxes(msgspec.Struct, gc=False):
    """A name and four numbers for each of an image's objects."""

    names: Sequence[str]
    numbers: Sequence[float]
    order: "BoxOrder"
    units: "Units"
    """Like `order`, they are the same for all of a reader's images."""
    size: tuple[float, float] | None = None
    """The width and height that the file states."""


class PlainPoses(PlainBoxes, kw_only=True):
    """Objects that all have the same joints."""

    joints: tuple[str, ...]
    keypoints: Sequence[float]
    """An x, a y and a flag for each joint of each. The flag is 0 if it is not labelled."""


class PlainTexts(msgspec.Struct, gc=False):
    """An image's legible texts, with x and y of four corners for each, in pixels."""

    names: Sequence[str]
    numbers: Sequence[float]
    level: TextLevel
    illegible: int = 0
    """How many others there are."""
    size: tuple[float, float] | None = None
