"""One image with its 2D labels. All coordinates are pixels of `picture`, origin top left."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import msgspec

from corpus.errors import Drop
from corpus.items.base import Item
from corpus.items.picture import Picture
from corpus.masks.kinds import Mask

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""x0, y0, x1, y1, inside the image and of positive area."""

PromptKind = Literal["point", "box", "scribble", "mask"]
TextLevel = Literal["word", "line"]
ExpressionKind = Literal["referring", "gui", "reasoning"]


def around(points: Sequence[Point]) -> Box:
    """The upright box of an outline. Its first corner is not finite if any point is not."""
    # A plain loop takes a third of the time of `min` and `max` on a few points.
    (left, top), (right, bottom), total = points[0], points[0], 0.0
    for x, y in points:
        total += x + y
        if x < left:
            left = x
        elif x > right:
            right = x
        if y < top:
            top = y
        elif y > bottom:
            bottom = y
    return left + 0 * total, top + 0 * total, right, bottom


class Region(msgspec.Struct, gc=False):
    """An object or an area, with whichever geometry the source gives."""

    label: str
    """The normalised class name; empty where the source names no classes."""
    box: Box | None = None
    mask: Mask | None = None
    point: Point | None = None
    keypoints: Mapping[str, Point | None] | None = None
    """Every joint of the class, in order; None where it is not labelled.

    It is empty if the source gives joints that cannot be read.
    """
    crowd: bool = False
    """Whether it is a crowd or ignore region: pixels of the class, but not one instance.

    Without a label, it may hold objects of any class.
    """
    thing: bool = True
    """Whether it is one object: not stuff, nor a class map's area that may hold several."""
    prompts: Mapping[PromptKind, Mask] | None = None
    """Interactive prompts that the source supplies, before thickening."""
    stuff: bool = False
    """Whether the source itself calls the class scenery, such as sky. Implies `thing=False`."""

    def is_nothing(self, failure: Drop) -> bool:
        """Whether its shape failed by being empty, so that leaving it out misses no object."""
        thin = not self.box or min(self.box[2] - self.box[0], self.box[3] - self.box[1]) < 2
        return thin and failure.reason in ("empty_mask", "empty_box")


class TextRegion(msgspec.Struct, gc=False):
    text: str
    level: TextLevel
    polygon: Sequence[Point]


class Expression(msgspec.Struct):
    """Words that pick out regions. No regions means that nothing in the image matches."""

    key: str
    text: str
    regions: Sequence[Region]
    kind: ExpressionKind = "referring"
    is_question: bool = False
    explanation: str | None = None
    void: Mask | None = None
    """Pixels that may or may not belong to the answer, which evaluation passes over."""


class Phrase(msgspec.Struct):
    """`caption.text[start:end]` and what it points at."""

    start: int
    end: int
    regions: Sequence[Region]


class Caption(msgspec.Struct):
    key: str
    text: str
    phrases: Sequence[Phrase]


class ImageItem(Item, kw_only=True, dict=True):
    """One image with all its labels."""

    picture: Picture
    regions: list[Region] = []
    """The regions labelled by class, without those that only an expression or caption names."""
    texts: list[TextRegion] = []
    expressions: list[Expression] = []
    captions: list[Caption] = []
    vocabulary: Sequence[str] = ()
    """Classes that were looked for, so one without a region is truly absent."""
    partial: frozenset[str] = frozenset()
    """Classes of which only some instances are labelled: never ask for all of them."""
    void: Sequence[Mask] = ()
    """Pixels that nobody labelled, which evaluation passes over. Others of no class show none."""
    illegible: list[Sequence[Point]] = []
    """The outlines of text that could not be read, where evaluation counts no false find."""

    @property
    def memo(self) -> dict[str, Any]:
        """What one task worked out and the next can use. A copy of the item starts without it."""
        return self.__dict__

    def referred(self, kind: ExpressionKind) -> list[Region]:
        """The regions of each expression of this kind."""
        return [region for one in self.expressions if one.kind == kind for region in one.regions]
