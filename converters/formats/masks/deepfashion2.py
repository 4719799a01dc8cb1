"""DeepFashion2: a JSON file for each image, with a garment under `item1`, `item2` and so on."""

import re
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Raw

from converters.formats.base import INSTANCE_MASK_TASKS, Proposal
from converters.formats.probing.pairs import containing, find_pairs
from converters.io.folder import Folder
from converters.reading import coco
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels, well_formed
from converters.reading.paired import Pair, Paired
from converters.reading.records import parsed
from corpus.items.base import Item
from corpus.items.image import Box

_SIGNATURE = re.compile(rb'"item1"\s*:')


class Garment(msgspec.Struct):
    category_name: str
    bounding_box: Box | None = None
    segmentation: Raw = Raw()


class Deepfashion2(Paired):
    def offers(self) -> frozenset[str]:
        return INSTANCE_MASK_TASKS

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        return (found.proposal for found in find_pairs(folder, "*.json", containing(_SIGNATURE)))

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        members = read_json(folder, pair.label, dict[str, Raw], self.encoding)
        labels = Labels.open(self, folder, pair.key, pair.image)
        keys = [key for key in members if re.fullmatch(r"item\d+", key)]
        rows = (parsed(members[key], Garment) for key in sorted(keys, key=lambda key: int(key[4:])))
        for garment in well_formed(labels, rows, "category_name", "bounding_box", Garment):
            mask = coco.mask_of(garment.segmentation, labels.width, labels.height)
            labels.add(garment.category_name, garment.bounding_box, mask)
        yield labels.finish()


FORMAT = Deepfashion2
