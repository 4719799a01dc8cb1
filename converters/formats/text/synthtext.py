"""SynthText's `gt.mat`: for each image, its words' corners and its text."""

import re
from collections.abc import Iterator

import numpy as np

from converters.formats.per_dataset import ImageRecord, PerDatasetFormat
from converters.formats.text.base import TextFormat
from converters.io.folder import Folder
from converters.io.matlab import read_matlab, variables_of
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from converters.reading.plain import PlainTexts
from corpus.errors import Drop, Unreadable
from corpus.items.image import TextLevel

_VARIABLES = ("imnames", "wordBB", "txt")
"""The variables to read: not `charBB`, which is most of the file."""

Word = tuple[str, list[float]]


class Synthtext(TextFormat, PerDatasetFormat):
    level: TextLevel = "word"

    row = Word
    signature = re.compile(rb"^MATLAB 5")
    suffixes = ("gt.mat",)

    @classmethod
    def fits(cls, folder: Folder, path: str) -> bool:
        # Many datasets call their MATLAB file so, and its variables' names are compressed.
        return super().fits(folder, path) and "wordBB" in variables_of(folder, path)

    def image_records(self, folder: Folder, path: str) -> Iterator[ImageRecord | Drop]:
        columns = [np.ravel(one) for one in read_matlab(folder, path, _VARIABLES)]
        for names, corners, texts in zip(*columns, strict=True):
            name, words, boxes = str(names[0]), " ".join(texts).split(), np.size(corners) / 8
            if len(words) == boxes:
                # MATLAB writes 2 x 4 x N, and drops the last axis when there is one word.
                outlines = np.reshape(corners, (2, 4, -1)).T.reshape(-1, 8).tolist()
                yield ImageRecord(name, list(zip(words, outlines, strict=True)))
            else:
                yield Unreadable("label_broken", f"{len(words)} words, {boxes:g} boxes", name)

    def annotate(self, labels: Labels, rows: list[Word]) -> None:
        for text, outline in rows:
            self.transcribe(labels, text, outline)

    def plain_texts(self, entry: IndexEntry, folder: Folder) -> PlainTexts:
        rows = entry.all_attached(tuple[str, list[float]])
        numbers = [number for _, outline in rows for number in outline]
        return self.quadrangles([text for text, _ in rows], numbers)


FORMAT = Synthtext
