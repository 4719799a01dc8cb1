"""Locate what an expression describes, as boxes and as points."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar

from corpus.codec import markup
from corpus.errors import Drop, Unreadable
from corpus.items.image import ExpressionKind, ImageItem, Region
from corpus.sample import Sample
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.expressions import unambiguous
from corpus.tasks.structured.base import StructuredTask, encode_regions
from corpus.text import free_text

Tags = dict[str, dict[int, str | Drop]]
"""For each variant, the encoded shape of each region by its `id`, or why it has none."""


class Referring(StructuredTask):
    """One sample per expression, in each variant that all of its regions have a shape for."""

    name = "referring"
    version = 5
    kind: ClassVar[ExpressionKind] = "referring"
    tags: ClassVar[Mapping[str, markup.Tag]] = {"box": "bbox", "point": "point"}
    variants: ClassVar[Collection[str]] = tuple(tags)

    def annotations(self, item: ImageItem) -> int:
        return sum(expression.kind == self.kind for expression in item.expressions)

    def phrase(self, text: str) -> str:
        """An expression's text as rows give it. Raises Drop if it is unfit."""
        return free_text(text)

    def prepare(self, items: Sequence[ImageItem]) -> None:
        # Several sentences often share their regions.
        by_id = [{id(it): it for it in one.referred(self.kind) if not it.crowd} for one in items]
        regions = [list(own.values()) for own in by_id]
        encoded = [encode_regions(tag, regions, items) for tag in self.tags.values()]
        for item, ids, *each in zip(items, by_id, *encoded, strict=True):
            item.memo[self.name] = {
                variant: dict(zip(ids, tags, strict=True))
                for variant, tags in zip(self.tags, each, strict=True)
            }

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        tags, images, longest = item.memo[self.name], (item.picture,), context.longest
        for expression in unambiguous(item, self.kind, context):
            try:
                phrase = self.phrase(expression.text)
                answers = _answers(expression.regions, tags)
            except Drop as drop:
                context.leave_out(drop)
                continue
            asked = markup.encode_phrases((phrase,))
            room = longest - len(asked) - 1
            if min(map(len, answers.values())) > room:
                context.drop(TOO_LONG, detail=expression.key)
                continue
            context.keep()
            for variant, shapes in answers.items():
                if len(shapes) > room:
                    context.repair(f"{variant}_{TOO_LONG}", expression.key)
                    continue
                draft = context.draft(variant, expression.key)
                human = "<image>" + draft.wording(variant or "instruction", phrase=asked)
                yield draft.sample(human, f"{asked}{shapes}.", images)


def _answers(regions: Sequence[Region], tags: Tags) -> dict[str, str]:
    """The encoded shapes of some regions, in each variant for which all have one."""
    if not regions:
        raise Drop("no_target")
    for region in regions:
        if region.crowd:
            raise Drop("crowd")
    answers, failures = {}, []
    for variant, by_id in tags.items():
        shapes = ""
        for region in regions:
            if isinstance(tag := by_id[id(region)], Drop):
                if isinstance(tag, Unreadable):
                    raise tag
                failures.append(tag)
                break
            shapes += tag
        else:
            answers[variant] = shapes
    if not answers:
        raise failures[0].with_traceback(None)
    return answers


TASK = Referring()
