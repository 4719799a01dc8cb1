"""The rule that one instruction on one image has one answer, for every task that takes words."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from corpus.items.image import Box, Expression, ExpressionKind, ImageItem, Region
from corpus.tasks.base import Context

SAME_PLACE = 0.8
"""The IoU from which two boxes under one instruction mark one thing, like a link and its text."""


def unambiguous(item: ImageItem, kind: ExpressionKind, context: Context) -> Iterable[Expression]:
    """An item's expressions of one kind, without those whose words have two answers.

    Neither answer is known to be complete, so they are not joined: all are counted as dropped.
    Evaluation keeps them all, since a benchmark's published scores count each.
    """
    expressions = [one for one in item.expressions if one.kind == kind]
    if not context.training or are_distinct([one.text for one in expressions]):
        return expressions
    return _sorted_out(expressions, [_wording(one.text) for one in expressions], context)


def are_distinct(texts: Sequence[str]) -> bool:
    """Whether no two of these can have the same wording. One look serves them all."""
    if len(texts) < 2:
        return True
    squashed = "".join(_words("\0".join(texts))).replace(".", "").split("\0")
    return len(set(squashed)) == len(squashed) == len(texts)


def _sorted_out(
    expressions: Sequence[Expression], wordings: Sequence[str], context: Context
) -> Iterator[Expression]:
    firsts: dict[str, Expression] = {}
    ambiguous = set()
    for wording, one in zip(wordings, expressions, strict=True):
        first = firsts.setdefault(wording, one)
        if first is not one and wording and not _agree(first.regions, one.regions):
            ambiguous.add(wording)
    for wording, one in zip(wordings, expressions, strict=True):
        first = firsts[wording]
        if wording in ambiguous:
            context.drop("ambiguous_expression", detail=one.text)
        elif first is not one and wording and _boxes(first.regions) != _boxes(one.regions):
            context.drop("duplicate", detail=one.text)
        else:
            yield one


def _wording(text: str) -> str:
    """The words without what a reader would not tell apart: case, spacing and a full stop."""
    words = " ".join(_words(text))
    return words.removesuffix(".").rstrip() or words


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).casefold().split()


def _boxes(regions: Sequence[Region]) -> list[tuple[float, ...]]:
    return sorted(region.box or () for region in regions)


def _agree(some: Sequence[Region], others: Sequence[Region]) -> bool:
    """Whether two answers are the same things, in any order."""
    if len(some) != len(others):
        return False
    ordered = (sorted(one, key=lambda r: r.box or r.point or ()) for one in (some, others))
    return all(map(_same_thing, *ordered))


def _same_thing(one: Region, other: Region) -> bool:
    if one is other:
        return True
    if one.point != other.point or one.crowd != other.crowd:
        return False
    if one.box != other.box and not (one.box and other.box and _overlap(one.box, other.box)):
        return False
    return one.mask.same_as(other.mask) if one.mask and other.mask else one.mask is other.mask


def _overlap(a: Box, b: Box) -> bool:
    width, height = min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])
    shared = max(width, 0) * max(height, 0)
    areas = sum((box[2] - box[0]) * (box[3] - box[1]) for box in (a, b))
    return shared >= SAME_PLACE * (areas - shared)
