"""An image's objects by class, for the tasks that ask for every instance."""

from collections.abc import Iterable, Sequence
from typing import Any

from corpus.codec import markup
from corpus.errors import Drop, Unreadable
from corpus.items.image import ImageItem
from corpus.sample import Sample
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.structured.base import (
    Encoded,
    StructuredTask,
    WithDrops,
    crowd_notice,
    encode_regions,
    in_rows,
    why_not_asked,
)

Shapes = dict[str, list[str]]
"""The encoded shapes of each class."""
Drops = Sequence[tuple[str, int, str]]
"""The reason, number of regions and class of each drop."""


class ByClass(StructuredTask):
    """A task about the classes whose every instance has a shape."""

    def prepare(self, items: Sequence[ImageItem]) -> None:
        tag = self.tags[""]
        items = [item for item in items if tag not in item.memo]  # Another task may have done it.
        asked = [[one for one in item.regions if not why_not_asked(one, item)] for item in items]
        for item, own, encoded in zip(items, asked, encode_regions(tag, asked, items), strict=True):
            shapes: dict[str, list[Any]] = {}
            for region, shape in zip(own, encoded, strict=False):
                if region.label in shapes:
                    shapes[region.label].append(shape)
                else:
                    shapes[region.label] = [shape]
            whole = len(own) == len(item.regions) and type(encoded) is not WithDrops
            item.memo[tag] = (shapes, ()) if whole else _without_drops(item, shapes, encoded)

    def classes(self, item: ImageItem, context: Context) -> tuple[Shapes, bool]:
        """Those classes, in order of first annotation, and whether any region was left out.

        Such regions are counted as dropped.
        """
        prepared: tuple[Shapes, Drops] | Unreadable = item.memo[self.tags[""]]
        if isinstance(prepared, Unreadable):
            raise prepared
        shapes, dropped = prepared
        for drop in dropped:
            context.drop(*drop)
        return shapes, bool(dropped)


def _without_drops(
    item: ImageItem, shapes: dict[str, list[Any]], encoded: Encoded
) -> tuple[Shapes, Drops] | Unreadable:
    """The classes that remain, given the shape or Drop of each region that can be asked for."""
    dropped, incomplete, tags = [], set(), iter(encoded)
    for region in item.regions:
        if reason := why_not_asked(region, item):
            dropped.append((reason, 1, region.label))
        elif isinstance(tag := next(tags), Unreadable):
            return tag
        elif isinstance(tag, Drop):
            dropped.append((tag.reason, 1, region.label))
            if region.box or not region.is_nothing(tag):
                incomplete.add(region.label)
    kept = {name: [one for one in own if isinstance(one, str)] for name, own in shapes.items()}
    dropped += [("class_incomplete", len(kept.pop(one)), one) for one in sorted(incomplete)]
    return {label: own for label, own in kept.items() if own}, dropped


class FindAll(ByClass):
    """A task that names an image's classes, and answers with every instance of each.

    An image gives one sample, or several if one response would be too long.
    """

    version = 2

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        shapes, others = self.classes(item, context)
        gpt = markup.encode_groups(shapes)
        if len(gpt) <= context.longest:
            return (_sample(shapes, gpt, "", others, item, context),) if shapes else ()
        alone = {label: markup.encode_groups({label: tags}) for label, tags in shapes.items()}
        # Before another class, a comma and a space take the place of the full stop.
        runs = in_rows({label: len(text) + 1 for label, text in alone.items()}, context.longest)
        parts = [{label: shapes[label] for label in run} for run in runs]
        for label in sorted(set(shapes).difference(*runs)):
            context.drop(TOO_LONG, len(shapes[label]), label)
        return [
            _sample(part, markup.encode_groups(part), str(number or ""), others, item, context)
            for number, part in enumerate(parts)
        ]


def _sample(
    shapes: Shapes, gpt: str, key: str, others: bool, item: ImageItem, context: Context
) -> Sample:
    context.keep(sum(map(len, shapes.values())))
    draft = context.draft("", key)
    human = "<image>" + draft.wording(phrases=markup.encode_phrases(shapes))
    if others:
        human += crowd_notice(shapes, item, draft)
    return draft.sample(human, gpt, (item.picture,))
