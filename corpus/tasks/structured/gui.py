"""Locate the element of a screenshot that an instruction or description means."""

import re
import struct
import unicodedata
from collections.abc import Mapping
from itertools import count
from operator import itemgetter

from corpus.codec import markup
from corpus.errors import Drop
from corpus.items.image import Expression, ImageItem, Region
from corpus.items.plain import Screenshot, corners_of
from corpus.tasks.base import Context
from corpus.tasks.expressions import are_distinct
from corpus.tasks.prepared import Prepared
from corpus.tasks.structured.base import StructuredTask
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

    def ask(
        self, items: Mapping[int, ImageItem], questions: Questions, made: Prepared, context: Context
    ) -> None:
        whole: list[Screenshot] = []
        rest = {}
        for image, item in items.items():
            if type(item) is Screenshot:
                if self._keeps_all(item, context):
                    whole.append(item)
                    questions.images += [image] * len(item.labels)
                    questions.texts += item.labels
                    continue
                item.expressions = _expressions(item)
            rest[image] = item
        if whole:
            counts, sizes = [len(one.labels) for one in whole], [one.picture.size for one in whole]
            keys = list(map(str, range(max(counts))))
            for own in counts:
                questions.keys += keys[:own]
            questions.answers[0] += markup.Shapes("bbox", corners_of(whole), counts, sizes).tags()
        if rest:
            super().ask(rest, questions, made, context)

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
    each = zip(count(), item.labels, struct.iter_unpack("4d", item.corners))
    return [Expression(str(number), text, [Region("", box)], "gui") for number, text, box in each]


def _is_unreadable(character: str) -> bool:
    """Whether it is a glyph of some icon font, invisible, or the placeholder of an object."""
    return character in " \ufffc\ufffd" or unicodedata.category(character) in ("Co", "Cf")


TASK = Gui()
