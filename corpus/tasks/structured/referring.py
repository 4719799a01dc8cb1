"""Locate what an expression describes, as boxes and as points."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar

from corpus.codec import markup
from corpus.errors import Drop, Unreadable
from corpus.images import Size
from corpus.items.image import ExpressionKind, ImageItem, Region
from corpus.sample import Sample
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.expressions import unambiguous
from corpus.tasks.structured.base import StructuredTask, WithDrops, shapes_of
from corpus.text import free_text

Answers = Sequence[str | Drop]
"""For each variant, the encoded shapes of some regions, or why they have none."""


class Referring(StructuredTask):
    """One sample per expression, in each variant that all of its regions have a shape for."""

    name = "referring"
    version = 5
    kind: ClassVar[ExpressionKind] = "referring"
    tags: ClassVar[Mapping[str, markup.Tag]] = {"box": "bbox", "point": "point"}
    variants: ClassVar[Collection[str]] = tuple(tags)

    def annotations(self, item: ImageItem) -> int:
        return [expression.kind for expression in item.expressions].count(self.kind)

    def phrase(self, text: str) -> str:
        """An expression's text as rows give it. Raises Drop if it is unfit."""
        return free_text(text)

    def prepare(self, items: Sequence[ImageItem], context: Context) -> None:
        # Several sentences often share their regions.
        by_id = [{id(it): it for it in one.referred(self.kind) if not it.crowd} for one in items]
        regions = [list(own.values()) for own in by_id]
        sizes = [item.picture.size for item in items]
        encoded = [_encoded(tag, regions, sizes) for tag in self.tags.values()]
        for item, ids, *each in zip(items, by_id, *encoded, strict=True):
            whole = WithDrops not in map(type, each)
            item.memo[self.name] = dict(zip(ids, zip(*each, strict=True), strict=True)), whole

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        (by_id, whole), images = item.memo[self.name], (item.picture,)
        samples: list[Sample] = []
        for expression in unambiguous(item, self.kind, context):
            regions = expression.regions
            try:
                asked = markup.encode_phrases((self.phrase(expression.text),))
                alone = whole and len(regions) == 1 and by_id.get(id(regions[0]))
                answers = alone or _answers(regions, by_id)
            except Drop as drop:
                context.leave_out(drop)
                continue
            room, before, long = context.longest - len(asked) - 1, len(samples), []
            for variant, shapes in zip(self.variants, answers):  # noqa: B905 (Slow, with a keyword.)
                if isinstance(shapes, Drop):
                    continue
                if len(shapes) > room:
                    long.append(variant)
                    continue
                draft = context.draft(variant, expression.key)
                human = "<image>" + draft.wording(variant or "instruction", phrase=asked)
                samples.append(draft.sample(human, f"{asked}{shapes}.", images))
            if len(samples) == before:
                context.drop(TOO_LONG, detail=expression.key)
                continue
            context.keep()
            for variant in long:
                context.repair(f"{variant}_{TOO_LONG}", expression.key)
        return samples


def _encoded(
    tag: markup.Tag, regions: Sequence[Sequence[Region]], sizes: Sequence[Size]
) -> list[Sequence[str | Drop]]:
    """The tag or Drop of some regions on each image, as a list or as WithDrops."""
    shapes = shapes_of(tag, regions, sizes)
    failed = {number: own for number, own in enumerate(shapes) if type(own) is WithDrops}
    for number, own in failed.items():
        shapes[number] = [one for one in own if not isinstance(one, Drop)]
    encoded: list[Sequence[str | Drop]] = [*markup.Shapes.of(tag, shapes, sizes).tags()]
    for number, own in failed.items():
        tags = iter(encoded[number])
        encoded[number] = WithDrops(one if isinstance(one, Drop) else next(tags) for one in own)
    return encoded


def _answers(regions: Sequence[Region], by_id: Mapping[int, Answers]) -> Answers:
    """The shapes of some regions together. Raises Drop unless all have one in some variant."""
    if not regions:
        raise Drop("no_target")
    if any(region.crowd for region in regions):
        raise Drop("crowd")
    answers, failures = list[str | Drop](), []
    for shapes in zip(*[by_id[id(region)] for region in regions], strict=True):
        if failure := next((one for one in shapes if isinstance(one, Drop)), None):
            if isinstance(failure, Unreadable):
                raise failure
            failures.append(failure)
        answers.append(failure or "".join(shapes))
    if len(failures) == len(answers):
        raise failures[0].with_traceback(None)
    return answers


TASK = Referring()
