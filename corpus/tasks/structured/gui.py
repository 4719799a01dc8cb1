"""Locate the element of a screenshot that an instruction or description means."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import count
from operator import itemgetter

import numpy as np

from corpus.codec import markup
from corpus.errors import Drop
from corpus.items.image import Expression, ImageItem, Region
from corpus.items.plain import Screenshot
from corpus.tasks.base import Context
from corpus.tasks.expressions import are_distinct
from corpus.tasks.structured.base import StructuredTask
from corpus.tasks.structured.prepared import Prepared
from corpus.tasks.structured.referring import Questions, Referring, room_in
from corpus.text import are_free, free_text

_RAW_NUMBER = re.compile(r"-?\d+\.\d{7,}(?:e[-+]?\d+)?|-?\d\.\d+e-\d+")
"""A float as a program prints it. A key, a price or a version on a screen has fewer decimals."""


class Gui(Referring):
    name = "gui"
    version = 4
    kind = "gui"
    tags = StructuredTask.tags
    variants = StructuredTask.variants
    plain = Screenshot

    def annotations(self, item: ImageItem) -> int:
        return len(item.labels) if type(item) is Screenshot else super().annotations(item)

    def phrase(self, text: str) -> str:
        phrase = free_text(text)
        if phrase[0].isalpha():
            return phrase
        if _RAW_NUMBER.fullmatch(phrase) or all(map(_is_unreadable, phrase)):
            raise Drop("not_an_instruction", ascii(phrase))
        return phrase

    def questions(self, items: Sequence[ImageItem], context: Context) -> list[Questions]:
        whole: dict[int, Screenshot] = {}
        for number, item in enumerate(items):
            if type(item) is Screenshot:
                if self._keeps_all(item, context):
                    whole[number] = item
                else:
                    item.expressions = _expressions(item)
        rest = [item for number, item in enumerate(items) if number not in whole]
        others = iter(super().questions(rest, context) if rest else ())
        if not whole:
            return list(others)

        corners = [one.corners for one in whole.values()]
        counts = [len(one.labels) for one in whole.values()]
        sizes = [one.picture.size for one in whole.values()]
        boxes = markup.Shapes("bbox", np.concatenate(corners), counts, sizes).tags()
        keys = list(map(str, range(max(counts))))
        found = {
            number: Questions(Prepared([], len(own)), keys[: len(own)], item.labels, [own])
            for (number, item), own in zip(whole.items(), boxes, strict=True)
        }
        return [found.get(number) or next(others) for number in range(len(items))]

    def _keeps_all(self, item: Screenshot, context: Context) -> bool:
        """Whether each instruction gives a row as it is."""
        texts = item.labels
        if not are_free(texts) or len("".join(texts)) + markup.LONGEST_SHAPE > room_in(context):
            return False
        try:
            if not "".join(map(itemgetter(0), texts)).isalpha():
                list(map(self.phrase, texts))
        except Drop:
            return False
        return are_distinct(texts)


def _expressions(item: Screenshot) -> list[Expression]:
    each = zip(count(), item.labels, map(tuple, item.corners.tolist()))
    return [Expression(str(number), text, [Region("", box)], "gui") for number, text, box in each]


def _is_unreadable(character: str) -> bool:
    """Whether it is a glyph of some icon font, invisible, or the placeholder of an object."""
    return character in " \ufffc\ufffd" or unicodedata.category(character) in ("Co", "Cf")


TASK = Gui()
