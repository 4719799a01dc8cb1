"""ReCTS: a JSON file for each image, with its lines of text."""

import posixpath
import re
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Raw

from converters.formats.base import Proposal, split_of
from converters.formats.text.base import TextFormat, Transcript
from converters.io.folder import Folder, join
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels, well_formed
from converters.reading.paired import Pair, Paired
from converters.reading.records import parsed
from corpus.items.base import Item
from corpus.items.image import TextLevel

_SIGNATURE = re.compile(rb'(?s)"(?:lines|chars)"\s*:.*"transcription"')


class Page(msgspec.Struct):
    lines: list[Raw]


class Rects(TextFormat, Paired):
    level: TextLevel = "line"

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        labels = Labels.open(self, folder, pair.key, pair.image)
        lines = read_json(folder, pair.label, Page, self.encoding).lines
        rows = (parsed(line, Transcript) for line in lines)
        self.transcribe_all(labels, well_formed(labels, rows))
        yield labels.finish()

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        for images, _ in folder.match("**/img/"):
            top = posixpath.dirname(images)
            for pattern in (join(top, "gt_unicode/*.json"), join(top, "gt/*.json")):
                if any(_SIGNATURE.search(folder.head(one)) for one in folder.paths([pattern])[:5]):
                    yield Proposal({"images": f"{images}/*", "labels": pattern}, split_of(top))
                    break


FORMAT = Rects
