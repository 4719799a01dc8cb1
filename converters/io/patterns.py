"""Path patterns: which names fit one, whatever their case and Unicode form."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple


class Match(NamedTuple):
    """A file or folder that fits a pattern."""

    path: str
    captures: tuple[str, ...]
    """What each `*` and `**` of the pattern stood for."""

    @property
    def key(self) -> str:
        return "/".join(filter(None, self.captures))


class Names(NamedTuple):
    """The names that fit one part of a pattern, followed by any of the `suffixes`."""

    part: str
    suffixes: tuple[str, ...] = ()

    def among(self, names: Iterable[str]) -> Iterator[re.Match[str]]:
        if "*" not in self.part and not self.suffixes and self.part in names:
            names = [self.part]
        return filter(None, map(_expression(*self).fullmatch, names))


@lru_cache(maxsize=256)
def _expression(part: str, suffixes: tuple[str, ...]) -> re.Pattern[str]:
    ending = "|".join(map(re.escape, suffixes))
    return re.compile(f"{'(.*)'.join(map(_either_form, part.split('*')))}(?:{ending})", re.I | re.S)


def _either_form(text: str) -> str:
    """macOS stores an accent apart from its letter."""
    forms = {text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)}
    return f"(?:{'|'.join(map(re.escape, sorted(forms)))})"
