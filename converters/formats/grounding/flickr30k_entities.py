"""Flickr30k Entities: captions with bracketed phrases, and an XML file of each phrase's boxes."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

from converters.formats.base import Proposal
from converters.formats.probing.pairs import containing, find_pairs
from converters.io.folder import Folder, join
from converters.io.parsing import parsing, read_lines
from converters.reading.documents import read_xml
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from converters.reading.paired import Pair, Paired
from corpus.errors import Drop
from corpus.items.base import Item
from corpus.items.image import Expression, Region

_PHRASE = re.compile(r"\[/EN#(\d+)/\S*\s+([^\]]*)\]")
_SIDES = "width", "height"


class Flickr30kEntities(Paired):
    """Makes a referring expression of each distinct phrase. `labels` are the sentence files."""

    rank = -1  # Its XML files alone would pass for VOC.

    boxes: str = "Annotations"
    """The folder of the XML files."""

    def expects(self) -> Sequence[Sequence[str]]:
        return [*super().expects(), [f"{self.boxes}/*.xml"]]

    def offers(self) -> frozenset[str]:
        return frozenset({"referring"})

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        for proposal, sentences, _ in find_pairs(
            folder, "*.txt", containing(re.compile(rb"\[/EN#"))
        ):
            home = posixpath.dirname(sentences)
            proposal.options["boxes"] = join(home, "Annotations")
            yield proposal

    def extra_files(self, pair: Pair, folder: Folder) -> Sequence[str]:
        stem = posixpath.splitext(posixpath.basename(pair.label))[0]
        return [folder.locate([self.boxes], f"{stem}.xml")]

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        root = read_xml(folder, entry.files[2], self.encoding)
        with parsing(folder, entry.files[2]):
            width, height = (float(root.findtext(f"size/{side}") or 0) for side in _SIDES)
        labels = Labels.open(self, folder, pair.key, pair.image, (width, height))
        chains: dict[str, list[Element]] = {}
        for entity in root.iterfind("object"):
            for name in entity.iterfind("name"):
                chains.setdefault((name.text or "").strip(), []).extend(entity.iterfind("bndbox"))

        phrases: dict[str, list[tuple[str, str]]] = {}
        for _, line in read_lines(folder, pair.label, self.encoding):
            for chain, words in _PHRASE.findall(line):
                phrases.setdefault(" ".join(words.lower().split()), []).append((chain, words))
        for key, ((chain, words), *others) in phrases.items():
            try:
                # Out of its sentence, "a man" that stands for two people picks out neither.
                if any(chains.get(other) != chains.get(chain) for other, _ in others):
                    raise Drop("ambiguous_phrase", words)
                if not chains.get(chain):
                    raise Drop("no_box", words)
                regions = [_region(labels, box) for box in chains[chain]]
            except Drop as drop:
                labels.drop(drop.reason, drop.detail, 1 + len(others))
            else:
                labels.drop("duplicate", words, len(others))
                labels.expression(Expression(key, words, regions))
        yield labels.finish()


def _region(labels: Labels, box: Element) -> Region:
    try:
        x0, y0, x1, y1 = (float(box.findtext(tag, "")) for tag in ("xmin", "ymin", "xmax", "ymax"))
    except ValueError as error:
        raise Drop("malformed_annotation", str(error)) from error
    return labels.target((x0 - 1, y0 - 1, x1, y1))  # The first and last pixel, counted from 1.


FORMAT = Flickr30kEntities
