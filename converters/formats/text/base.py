"""What the OCR formats share: outlines, marks of illegible text, and words or lines."""

import re
from collections.abc import Iterable
from itertools import chain, compress
from operator import not_
from typing import Any

import msgspec

from converters.formats.base import Proposal
from converters.io.parsing import Flag
from converters.reading.base import Format
from converters.reading.labels import Labels, pairs
from converters.reading.plain import PlainTexts
from corpus.codec.coordinates import in_runs
from corpus.errors import Drop
from corpus.items.image import TextLevel
from corpus.text import free_text

Outline = list[float | tuple[float, float]]
"""A polygon as x1, y1, x2, y2, ..., flat or in pairs."""

_UNSPACED_SCRIPTS = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


class Transcript(msgspec.Struct):
    """A text and its outline, as the ICDAR 2019 competitions and PaddleOCR write them."""

    transcription: str | int
    points: Outline
    illegibility: Flag = None
    ignore: Flag = None
    language: str | None = None


class TextFormat(Format):
    level: TextLevel
    """Whether each transcript is a word or a line of text."""
    illegible: re.Pattern[str] | None = None
    """A regular expression that is found in the transcripts to leave out. By default they are those
    with ###, which may stand for only some of the characters, and SROIE's ***."""

    def offers(self) -> frozenset[str]:
        return frozenset({"ocr"})

    def transcribe(
        self,
        labels: Labels,
        text: str,
        outline: list[Any],
        legible: bool = True,
        level: TextLevel | None = None,
    ) -> None:
        if tuple in map(type, outline):
            outline = [v for one in outline for v in (one if isinstance(one, tuple) else (one,))]
        polygon = [] if len(outline) % 2 else pairs(outline)
        if not legible or any(self._marked([text.strip()])):
            labels.illegible(polygon)
        else:
            labels.text(text, polygon, level or self.level)

    def quadrangles(self, texts: list[str], numbers: list[float]) -> PlainTexts:
        """What `transcribe` would be given for an image, with eight numbers for each text.

        The texts come stripped.
        """
        if not any(marks := self._marked(texts)):
            return PlainTexts(texts, numbers, self.level)
        legible, outlines = list(map(not_, marks)), in_runs(numbers, [8] * len(texts))
        texts, numbers = [*compress(texts, legible)], [*chain(*compress(outlines, legible))]
        return PlainTexts(texts, numbers, self.level, len(legible) - len(texts))

    def _marked(self, texts: list[str]) -> list[Any]:
        """Whether each of these stripped texts is illegible."""
        if self.illegible:
            return [*map(self.illegible.search, texts)]
        return ["###" in text or text == "***" for text in texts]

    def transcribe_all(
        self, labels: Labels, rows: Iterable[Transcript], level: TextLevel | None = None
    ) -> None:
        for row in rows:
            legible = not (row.illegibility or row.ignore)
            self.transcribe(labels, str(row.transcription), row.points, legible, level)


def propose_level(proposal: Proposal, texts: Iterable[str]) -> None:
    """Set `level` by the texts' spaces, which lines often hold and words seldom do."""
    texts = [text for text in map(_as_written, texts) if text.strip("#* ")]
    spaced = sum(" " in text for text in texts) / max(len(texts), 1)
    if spaced >= 0.25:
        proposal.options["level"] = "line"
    elif texts and spaced <= 0.1 and not any(map(_UNSPACED_SCRIPTS.search, texts)):
        proposal.options["level"] = "word"
    else:
        proposal.unknown["level"] = "`word` or `line`: what each transcript covers"


def _as_written(text: str) -> str:
    """The text as a row would hold it, or nothing if it would be dropped."""
    try:
        return free_text(text)
    except Drop:
        return ""
