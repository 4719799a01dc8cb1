"""The polygon JSON of Cityscapes and IDD, where each object covers those before it."""

from collections.abc import Iterator

import msgspec
import numpy as np
from PIL import Image, ImageDraw

from converters.formats.base import INSTANCE_MASK_TASKS
from converters.io.folder import Folder
from converters.io.parsing import Flag
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from converters.reading.paired import Pair, Paired
from corpus.items.base import Item
from corpus.masks.kinds import LabelMap
from corpus.masks.polygons import packed

GROUP = "group"


class Object(msgspec.Struct):
    label: str
    polygon: list[tuple[float, float]] = []
    deleted: Flag = None


class Document(msgspec.Struct, rename="camel"):
    objects: list[Object]
    img_width: float = 0
    img_height: float = 0


class CityscapesPolygons(Paired):
    things: list[str]
    """Classes with instances. With `group` after it, such a name is a crowd."""
    stuff: list[str] = []
    void: list[str] = []
    """Classes that cover what is behind them, and stay unlabelled."""
    transparent: list[str] = []
    """Classes that are not painted, such as licence plates in Cityscapes."""

    def offers(self) -> frozenset[str]:
        return INSTANCE_MASK_TASKS

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        document = read_json(folder, pair.label, Document, self.encoding)
        size = document.img_width, document.img_height
        labels = Labels.open(self, folder, pair.key, pair.image, size)
        canvas = Image.new("I", (labels.width, labels.height))
        pen, painted = ImageDraw.Draw(canvas), []
        for one in document.objects:
            if one.deleted or one.label in self.transparent:
                continue
            ring = [value for point in one.polygon for value in point]
            if packed(ring):
                painted.append(one.label)
                pen.polygon(ring, fill=len(painted))  # Pillow's fill, as in the development kits.
            else:
                labels.lose(one.label.removesuffix(GROUP), "bad_polygon", one.label)

        label_map = LabelMap(lambda: np.asarray(canvas))
        named = {*self.things, *self.stuff, *self.void}
        for value, label in enumerate(painted, 1):
            name = label if label in named else label.removesuffix(GROUP)
            if name in self.void:
                continue
            if name not in named:
                labels.drop("unknown_class", label)
            elif value not in label_map.extents:
                labels.drop("hidden", label)
            elif region := labels.add(name, mask=label_map.segment(value)):
                region.thing, region.stuff = name in self.things, name not in self.things
                region.crowd = region.thing and name != label
        labels.void(label_map)
        yield labels.finish(self.class_names.of([*self.things, *self.stuff]))


FORMAT = CityscapesPolygons
