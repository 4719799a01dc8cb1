"""LabelMe: one JSON file of shapes for each image, which it may also hold."""

import base64
import re
from collections.abc import Iterable, Iterator, Sequence
from math import cos, dist, sin, tau
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Raw

from converters.formats.base import INSTANCE_MASK_TASKS, Proposal
from converters.formats.probing.pairs import find_pairs
from converters.io.folder import Folder
from converters.io.parsing import Id, parse_json, parsing
from converters.io.pictures import Size, embedded_picture, opened
from converters.reading.base import Paths
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels
from converters.reading.paired import Pair, Paired
from converters.reading.records import Malformed, parsed
from corpus.errors import Drop, Missing, Unreadable
from corpus.items.base import Item
from corpus.items.image import Point, TextLevel, around
from corpus.masks.kinds import Bitmap, Deferred, Mask, Patch, Polygons, Union

_BOXES = ("rectangle", "oriented_rectangle", "rotation")
_CIRCLE = [(cos(tau * step / 64), sin(tau * step / 64)) for step in range(64)]
_NUMBER = re.compile(r"(?<=\D)[\s_-]*\d+$")


class Shape(msgspec.Struct, gc=False):
    label: str | int
    points: list[Point]
    shape_type: str | None = None
    group_id: Id | None = None
    description: str | None = None
    mask: str | None = None

    def outline(self) -> list[Point]:
        kind, points = self.shape_type or "polygon", self.points
        if kind in ("rectangle", "mask") and len(points) == 2:  # Dragged from any corner.
            x0, y0, x1, y1 = around(points)
            return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        if kind == "circle" and len(points) == 2:
            (x, y), radius = points[0], dist(*points)
            return [(x + radius * across, y + radius * down) for across, down in _CIRCLE]
        if kind != "polygon" and kind not in _BOXES:
            raise Drop("shape_has_no_area", kind)
        if len(points) < 3:
            raise Drop("bad_polygon", str(self.label))
        return points


class Document(msgspec.Struct, rename="camel"):
    shapes: list[Raw]
    image_path: str | None = None
    image_data: Raw = Raw(b"null")
    image_width: float | None = None
    image_height: float | None = None

    @property
    def size(self) -> Size | None:
        width, height = self.image_width, self.image_height
        return None if width is None or height is None else (width, height)


class Labelme(Paired):
    images: Paths = []
    """The images' pattern. Leave it out to use the image inside each label file."""
    orientation: Literal["stored", "upright"] = "upright"
    text: TextLevel | None = None
    """`word` or `line` if the shapes are text, not objects."""
    text_field: Literal["label", "description"] = "label"
    numbered: bool = False
    """Whether labels end in an instance number, as `table2` does."""
    ignore: list[str] = ["__ignore__", "_background_", "###"]
    """Labels of areas that are not objects."""

    def expects(self) -> Sequence[Sequence[str]]:
        return list(filter(None, super().expects()))

    def offers(self) -> frozenset[str]:
        return frozenset({"ocr"}) if self.text else INSTANCE_MASK_TASKS

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        return [found.proposal for found in find_pairs(folder, "*.json", _has_image, bool)]

    def index(self, folder: Folder, index: Index) -> None:
        if self.images:
            super().index(folder, index)
            return
        for match in next(filter(None, (list(folder.match(one)) for one in self.labels)), []):
            index.add(match.key, [], (match.path, match.path))

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        document = read_json(folder, pair.label, Document, self.encoding)
        if self.images:
            labels = Labels.open(self, folder, pair.key, pair.image, document.size)
        elif bytes(document.image_data) == b"null":
            raise Missing("image_missing", f"{folder.link(pair.label)} has no `imageData`")
        else:
            with parsing(folder, pair.label):
                content = base64.b64decode(parse_json(document.image_data, str))
            name = folder.link(pair.label)
            picture = embedded_picture(content, name, document.size, self.orientation)
            labels = Labels(self, pair.key, picture)

        objects: dict[Any, tuple[str, list[tuple[Shape, list[Point]]]]] = {}
        ignored = []
        for number, raw in enumerate(document.shapes):
            shape = parsed(raw, Shape)
            if isinstance(shape, Malformed):
                labels.lose(self._name(shape.field("label")), shape.reason, shape.detail)
                continue
            name = str(getattr(shape, self.text_field) or "")
            try:
                if name in self.ignore:
                    ignored.append((name, shape))
                elif self.text:
                    labels.text(name, shape.outline(), self.text)
                elif shape.shape_type == "point" and len(shape.points) == 1:
                    labels.add(self._name(name), point=shape.points[0])
                else:
                    part = shape, shape.outline()
                    which = number if shape.group_id is None else (shape.label, shape.group_id)
                    objects.setdefault(which, (self._name(name), []))[1].append(part)
            except Drop as drop:
                labels.lose(self._name(name), drop.reason, drop.detail)
        for name, parts in objects.values():
            _add(labels, name, parts)
        for name, area in ignored:
            self._ignore(labels, name, area)
        yield labels.finish()

    def _name(self, label: object) -> str:
        """A shape's class. Empty if its label cannot be read."""
        name = str(label) if isinstance(label, str | int) else ""
        return _NUMBER.sub("", name) if self.numbered else name

    def _ignore(self, labels: Labels, name: str, shape: Shape) -> None:
        if self.text or name == "_background_" or not shape.points:
            labels.drop("ignore_region")
        else:
            labels.add("", around(shape.points), crowd=True)


def _add(labels: Labels, name: str, parts: list[tuple[Shape, list[Point]]]) -> None:
    """Add the shapes of one group as one object. A rectangle never becomes a mask."""
    drawn = [(shape, outline) for shape, outline in parts if shape.shape_type not in _BOXES]
    mask = Deferred(_mask, drawn, labels.width, labels.height) if drawn else None
    loose = any(shape.mask for shape, _ in drawn)  # A bitmap's corners need not be tight.
    box = None if loose else around([at for _, outline in parts for at in outline])
    labels.add(name, box, mask)


def _mask(parts: list[tuple[Shape, list[Point]]], width: int, height: int) -> Mask:
    rings = [[v for point in outline for v in point] for shape, outline in parts if not shape.mask]
    if len(rings) == len(parts):
        return Polygons(rings, width, height)
    union = Union(width, height)
    if rings:
        union.add(Polygons(rings, width, height))
    for shape in (shape for shape, _ in parts if shape.mask):
        try:
            left, top = (round(value) for value in around(shape.points)[:2])
            with opened(base64.b64decode(shape.mask or ""), "a shape's mask") as image:
                pixels = np.asarray(image.convert("L")) > 0
        except (ValueError, IndexError, OverflowError, Unreadable) as error:
            raise Drop("malformed_mask", str(error)) from error
        rows = slice(max(-top, 0), max(height - top, 0))
        columns = slice(max(-left, 0), max(width - left, 0))
        union.add(Bitmap(Patch.around(pixels[rows, columns], max(left, 0), max(top, 0))))
    spans = union.spans()
    return Bitmap(Patch(*spans.box[:2], spans.pixels(spans.box)))


def _has_image(folder: Folder, path: str) -> bool | None:
    """Whether a label file holds its image; None for a file that is not LabelMe's."""
    if not re.search(rb'"(?:shapes|imageData)"', folder.head(path)):
        return None
    members = read_json(folder, path, dict[str, Raw])
    if "shapes" not in members:
        return None
    return len(members.get("imageData", b"")) > len("null")


FORMAT = Labelme
