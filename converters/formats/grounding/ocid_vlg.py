"""OCID-VLG: a list of expressions, each with a box and a value in its scene's instance map."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec

from converters.formats.base import Proposal, split_of
from converters.io import json_stream
from converters.io.folder import Folder
from converters.io.parsing import parsing
from converters.reading.base import Format, Paths
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels, from_xywh, well_formed
from converters.reading.mask_images import Ids, read_ids
from corpus.errors import Drop
from corpus.items.base import Item
from corpus.items.image import Box, Expression
from corpus.masks.kinds import LabelMap

_KINDS = "rgb", "seg_mask_instances_combi"


class _Head(msgspec.Struct):
    image_filename: str
    """The sequence's folder, a comma, and the frame's name."""


class Question(msgspec.Struct):
    question: str
    question_index: int
    answer: int
    box: Box | None = None


class OcidVlg(Format):
    annotations: Paths

    def expects(self) -> Sequence[Sequence[str]]:
        return [self.annotations]

    def offers(self) -> frozenset[str]:
        return frozenset({"referring", "referring_seg"})

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        """Propose only the usual version, since the others split the same scenes in other ways."""
        for path, (split,) in folder.match("refer/multiple/*_expressions.json"):
            yield Proposal({"annotations": path}, split_of(split))

    def index(self, folder: Folder, index: Index) -> None:
        path, added = folder.paths(self.annotations)[0], set()
        with parsing(folder, path):
            for member, piece in json_stream.pieces(folder, path, self.encoding):
                for head, raw in json_stream.records(piece, _Head) if member == "data" else ():
                    key = head.image_filename
                    if key not in added:
                        added.add(key)
                        _add(folder, index, key)
                    index.attach(key, raw)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        labels = Labels.open(self, folder, entry.key, entry.files[0])

        def instance_ids() -> Ids:
            ids = read_ids(folder, entry.files[1], "instance")
            if ids.shape != (labels.height, labels.width):
                raise Drop("mask_size_mismatch", folder.link(entry.files[1]))
            return ids

        instances, regions = LabelMap(instance_ids), {}
        for one in well_formed(labels, entry.attached(Question), None, "box", Question):
            if (target := (one.answer, one.box)) not in regions:
                mask = instances.segment(one.answer)
                regions[target] = [labels.target(one.box and from_xywh(*one.box), mask)]
            labels.expression(Expression(str(one.question_index), one.question, regions[target]))
        yield labels.finish()


def _add(folder: Folder, index: Index, key: str) -> None:
    sequence, _, frame = key.rpartition(",")
    try:
        files = [folder.locate([""], f"{sequence}/{kind}/{frame}") for kind in _KINDS]
    except Drop as drop:
        index.add(key, lost=drop)
    else:
        index.add(key, None, files)


FORMAT = OcidVlg
