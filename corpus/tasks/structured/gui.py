"""Locate the element of a screenshot that an instruction or description means."""

import re
import unicodedata

from corpus.errors import Drop
from corpus.tasks.structured.base import StructuredTask
from corpus.tasks.structured.referring import Referring
from corpus.text import free_text

_RAW_NUMBER = re.compile(r"-?\d+\.\d{7,}(?:e[-+]?\d+)?|-?\d\.\d+e-\d+")
"""A float as a program prints it. A key, a price or a version on a screen has fewer decimals."""


class Gui(Referring):
    name = "gui"
    version = 4
    kind = "gui"
    tags = StructuredTask.tags
    variants = StructuredTask.variants

    def phrase(self, text: str) -> str:
        phrase = free_text(text)
        if phrase[0].isalpha():
            return phrase
        if _RAW_NUMBER.fullmatch(phrase) or all(map(_is_unreadable, phrase)):
            raise Drop("not_an_instruction", ascii(phrase))
        return phrase


def _is_unreadable(character: str) -> bool:
    """Whether it is a glyph of some icon font, invisible, or the placeholder of an object."""
    return character in " \ufffc\ufffd" or unicodedata.category(character) in ("Co", "Cf")


TASK = Gui()
