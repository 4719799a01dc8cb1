"""Locate what an expression describes, as boxes and as points."""

from collections.abc import Collection, Mapping, Sequence
from itertools import compress
from typing import Any, ClassVar

import msgspec
import numpy as np

from corpus.codec import markup
from corpus.errors import Drop, Unreadable
from corpus.images import Size
from corpus.items.image import ExpressionKind, ImageItem, Region
from corpus.sample import Samples
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.drafts import Drafts
from corpus.tasks.expressions import unambiguous
from corpus.tasks.prepared import Prepared
from corpus.tasks.structured.base import PreparedTask, WithDrops, shapes_of
from corpus.text import free_text

Answers = Sequence[str | Drop]
"""For each variant, the encoded shapes of some regions, or why they have none."""


class Questions(msgspec.Struct):
    """A batch's expressions that have an answer, as columns."""

    answers: list[list[str | Drop]]
    """For each variant, the encoded shapes of each, or why it has none."""
    images: list[int] = []
    keys: list[str] = []
    texts: list[str] = []
    """Their texts as rows give them."""


class Referring(PreparedTask):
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

    def prepare(self, items: Sequence[ImageItem], context: Context) -> Prepared:
        made, questions = Prepared(items), Questions([[] for _ in self.variants])
        self.ask(dict(enumerate(items)), questions, made, context)
        if questions.keys:
            self._write(questions, made, context)
        return made

    def ask(
        self, items: Mapping[int, ImageItem], questions: Questions, made: Prepared, context: Context
    ) -> None:
        """Add these items' expressions to `questions`, and what is left out to `made`."""
        # Several sentences often share their regions.
        by_id = [
            {id(it): it for it in one.referred(self.kind) if not it.crowd} for one in items.values()
        ]
        regions = [list(own.values()) for own in by_id]
        sizes = [item.picture.size for item in items.values()]
        encoded = [_encoded(tag, regions, sizes) for tag in self.tags.values()]
        counting = msgspec.structs.replace(context)
        for (image, item), ids, *each in zip(items.items(), by_id, *encoded, strict=True):
            counting.item, counting.events = item, []
            answers = dict(zip(ids, zip(*each, strict=True), strict=True))
            whole = WithDrops not in map(type, each)
            try:
                keys, texts, found = self._answered(item, answers, whole, counting)
            except Unreadable as broken:
                made.broken[image] = broken
                continue
            made.events[image] = counting.events
            questions.images += [image] * len(keys)
            questions.keys += keys
            questions.texts += texts
            for column, own in zip(questions.answers, zip(*found, strict=True), strict=False):
                column += own

    def _answered(
        self, item: ImageItem, by_id: Mapping[int, Answers], whole: bool, context: Context
    ) -> tuple[list[str], list[str], list[Answers]]:
        """An item's questions: their keys, texts and answers. If `whole`, all have shapes."""
        keys, texts, found = [], [], []
        phrase, room = self.phrase, room_in(context)
        for expression in unambiguous(item, self.kind, context):
            regions = expression.regions
            try:
                text = phrase(expression.text)
                alone = whole and len(regions) == 1 and by_id.get(id(regions[0]))
                answers = alone or _answers(regions, by_id)
                if len(text) + len(regions) * markup.LONGEST_SHAPE > room:
                    answers = self._fitting(answers, room - len(text), expression.key, context)
            except Drop as drop:
                context.leave_out(drop)
            else:
                keys.append(expression.key)
                texts.append(text)
                found.append(answers)
        return keys, texts, found

    def _fitting(self, answers: Answers, room: int, key: str, context: Context) -> Answers:
        """The answers, without those longer than `room`. Raises Drop if none is left."""
        long = Drop(TOO_LONG, key)
        left = [long if isinstance(one, str) and len(one) > room else one for one in answers]
        if str not in map(type, left):
            raise long
        for variant, one in zip(self.variants, left, strict=True):
            if one is long:
                context.repair(f"{variant}_{TOO_LONG}", key)
        return left

    def _write(self, questions: Questions, made: Prepared, context: Context) -> None:
        """Give `made` the samples, with a question's variants side by side."""
        images, texts = np.array(questions.images), questions.texts
        samples, places, drafts = Samples(), [], None
        for variant, own in zip(self.variants, questions.answers, strict=True):
            shapes: list[Any] = own
            rows, asked = np.arange(len(shapes)), texts
            if set(map(type, shapes)) != {str}:
                answered = [type(one) is str for one in shapes]
                asked, shapes = ([*compress(one, answered)] for one in (texts, shapes))
                rows = rows[answered]
            drafts = Drafts(context, made.items, images, questions.keys, variant, drafts)
            pool, form = variant or "instruction", markup.encode_phrases(["%s"])
            humans = drafts.wordings(pool, rows, "<image>", form, phrase=asked)
            samples.extend(drafts.samples(rows, humans, markup.lone_groups(asked, shapes)))
            places.append(rows)
        rows = np.concatenate(places)
        if len(places) > 1:
            samples = samples.take(rows.argsort(kind="stable").tolist())
        made.write(samples, images[np.sort(rows)])
        made.kept = np.bincount(images, minlength=len(made.items)).tolist()


def room_in(context: Context) -> int:
    """The characters that a response has for its phrase and its shapes."""
    return context.longest - len("<p></p>.")


def _encoded(
    tag: markup.Tag, regions: Sequence[Sequence[Region]], sizes: Sequence[Size]
) -> list[Sequence[str | Drop]]:
    """The tag or Drop of some regions on each image, as a list or as WithDrops."""
    shapes = shapes_of(tag, regions, sizes)
    failed = {number: own for number, own in enumerate(shapes) if type(own) is WithDrops}
    for number, own in failed.items():
        shapes[number] = [one for one in own if not isinstance(one, Drop)]
    encoded: list[Sequence[str | Drop]] = [*markup.Shapes.of(tag, shapes, sizes).by_image()]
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
