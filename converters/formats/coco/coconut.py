"""COCONut's L and XL parts: panoptic PNGs named after the Objects365 images that they label."""

import re
from collections.abc import Iterator, Sequence

import msgspec

from converters.formats.base import INSTANCE_MASK_TASKS
from converters.formats.coco.coco_panoptic import Segment, add_segments
from converters.io import json_stream
from converters.io.folder import Folder, join
from converters.io.parsing import Id, parse_json, parsing
from converters.reading import coco
from converters.reading.base import Format, Paths
from converters.reading.coco_annotations import Categories, Category
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels
from corpus.errors import Missing
from corpus.items.base import Item

_NAME = re.compile(r"objects365_v\d_\d+")


class Record(coco.OfImage):
    """An image's record or its segments'. Either may give the name, in any of three fields."""

    id: Id | None = None
    file_name: str | None = None
    object365_file_name: str | None = None
    object365_name: str | None = None
    segments_info: msgspec.Raw = msgspec.Raw(b"[]")

    @property
    def name(self) -> str | None:
        found = _NAME.search(f"{self.object365_file_name} {self.object365_name} {self.file_name}")
        return found[0] if found else None


class Coconut(Format):
    annotations: Paths
    """The JSON file of L, whose categories serve XL too."""
    masks: Paths
    """The folders of the PNGs of L."""
    extra: Paths = []
    """The folder of XL, with `panseg` and `panseg_info`. Read if it is there."""
    images: Paths
    """Patterns that match the photos."""

    def expects(self) -> Sequence[Sequence[str]]:
        return [self.annotations, [f"{one}/" for one in self.masks], self.images]

    def offers(self) -> frozenset[str]:
        return INSTANCE_MASK_TASKS

    def index(self, folder: Folder, index: Index) -> None:
        paths = folder.paths(self.images)
        photos = {found[0]: path for path in paths if (found := _NAME.search(path))}
        added = set()

        def add(name: str, segments: object, *files: str) -> None:
            if name in photos:
                index.add(name, segments, (photos[name], *files))
            else:
                index.add(name, lost=Missing("image_missing", f"{name}.jpg"))
            added.add(name)

        names: dict[Id | None, str | None] = {}
        path, categories = folder.paths(self.annotations)[0], []
        with parsing(folder, path):
            for member, piece in json_stream.pieces(folder, path, self.encoding):
                if member == "images":
                    names |= {one.id: one.name for one in parse_json(piece, list[Record])}
                elif member == "categories":
                    categories += parse_json(piece, list[Category])
            for member, piece in json_stream.pieces(folder, path, self.encoding):
                for one in parse_json(piece, list[Record]) if member == "annotations" else ():
                    if name := one.name or names.get(one.image_id):
                        add(name, one.segments_info, folder.locate(self.masks, f"{name}.png"))
                    else:
                        index.add(one.join, lost=Missing("image_missing", one.join))
        index.share(Categories(categories, self.class_names.of(str(c.name) for c in categories)))

        for home in folder.paths(f"{one}/" for one in self.extra):
            for info, (name,) in folder.match(join(home, "panseg_info/*.json")):
                if name not in added:  # A few are in both parts, and the authors keep those of L.
                    add(name, None, join(home, f"panseg/{name}.png"), info)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        photo, png, *info = entry.files
        labels, known = Labels.open(self, folder, entry.key, photo), entry.shared(Categories)
        if info:
            segments = read_json(folder, info[0], list[Segment], self.encoding)
        else:
            segments = entry.record(list[Segment])
        add_segments(labels, folder, png, segments, known)
        yield labels.finish(known.vocabulary)


FORMAT = Coconut
