"""SA-1B: beside each image, a JSON file of masks that have no class names."""

import re
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Raw

from converters.formats.base import Proposal
from converters.formats.probing.pairs import containing, find_pairs
from converters.io.folder import Folder
from converters.reading import coco
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from converters.reading.paired import Pair, Paired
from corpus.errors import Drop
from corpus.items.base import Item

_SIGNATURE = re.compile(rb'"(?:predicted_iou|stability_score)"\s*:')


class Size(msgspec.Struct):
    width: float
    height: float


class Masks(msgspec.Struct):
    image: Size
    annotations: list[Raw]


class Sa1b(Paired):
    def offers(self) -> frozenset[str]:
        return frozenset({"interactive_seg"})

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        return (found.proposal for found in find_pairs(folder, "*.json", containing(_SIGNATURE)))

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        masks = read_json(folder, pair.label, Masks, self.encoding)
        size = masks.image.width, masks.image.height
        labels = Labels.open(self, folder, pair.key, pair.image, size)
        for annotation in masks.annotations:
            try:
                labels.item.regions.append(coco.target(labels, annotation))
            except Drop as drop:
                labels.drop(drop.reason, drop.detail)
        yield labels.finish()


FORMAT = Sa1b
