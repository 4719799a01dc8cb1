"""Pascal VOC: one XML file for each image, with boxes or, from some tools, other shapes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from math import degrees
from typing import Literal
from xml.etree.ElementTree import Element

from converters.formats.base import BOX_TASKS, INSTANCE_MASK_TASKS, Proposal
from converters.formats.probing.coordinates import are_scores
from converters.formats.probing.pairs import find_pairs
from converters.io.folder import Folder
from converters.io.parsing import parsing
from converters.io.pictures import Size
from converters.reading.coordinates import Units, in_pixels, scale_of, turned
from converters.reading.documents import read_xml
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels, pairs
from converters.reading.paired import Pair, Paired
from corpus.items.base import Item
from corpus.items.image import Box, Point, around
from corpus.masks.kinds import Polygons

_COORDINATE = re.compile(r"[xy]\d*")
_ROTATION = re.compile(r"(?:^|,)\s*rotation=([^,]+)")
_SHAPES = ("bndbox", "robndbox", "polygon", "segm")
_SIDES = ("xmin", "ymin", "xmax", "ymax")
_FAIR1M = {
    "object_tag": "objects/object",
    "class_tag": "possibleresult/name",
    "corner_tag": "points/point",
}


class Voc(Paired):
    version = 2

    first_pixel: Literal[0, 1] = 0
    """The first pixel's number. With 1, a box includes its last pixel, as in Pascal's own files."""
    object_tag: str = "object"
    class_tag: str = "name"
    corner_tag: str | None = None
    """Elements that each hold `x,y`, in place of `bndbox`. The box is the one around them."""
    polygons: Literal["masks", "boxes"] = "boxes"
    """What an object's `polygon` gives: a mask and its box, or only the box."""
    units: Units = "pixels"

    def offers(self) -> frozenset[str]:
        return INSTANCE_MASK_TASKS if self.polygons == "masks" else BOX_TASKS

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        root = read_xml(folder, pair.label, self.encoding)
        with parsing(folder, pair.label):
            size = _size(root)
        labels = Labels.open(self, folder, pair.key, pair.image, size)
        across, down = scale_of(self.units, labels)
        for number, element in enumerate(root.findall(self.object_tag), 1):
            name = element.findtext(self.class_tag, "").strip()
            if element.findtext("deleted", "").strip() == "1":
                labels.drop("deleted", name)
                continue
            try:
                box, outline = self._shapes(element)
            except ValueError as error:
                labels.lose(name, "malformed_annotation", f"object {number}: {error}")
                continue
            mask = None
            if outline and self.polygons == "masks":
                ring = [value for x, y in outline for value in (x * across, y * down)]
                mask = Polygons([ring], labels.width, labels.height)
            labels.add(name, box and in_pixels(box, "xyxy", (across, down)), mask)
        yield labels.finish()

    def _shapes(self, element: Element) -> tuple[Box | None, list[Point]]:
        """An object's upright box, and its outline if it has one. Raises ValueError."""
        outline = [] if self.corner_tag else _corners(element.find("polygon"))
        if self.corner_tag:
            texts = [corner.text or "" for corner in element.findall(self.corner_tag)]
            values = [float(value) for text in texts for value in text.split(",")]
            box = around(pairs(values)) if values else None
        else:
            box = _box(element) or (around(outline) if outline else None)
        if box is None:
            return None, []
        x0, y0, x1, y1 = turned(box, _rotation(element))
        is_box = element.findtext("type") == "bounding_box"
        return (x0 - self.first_pixel, y0 - self.first_pixel, x1, y1), [] if is_box else outline

    @classmethod
    def detect(cls, folder: Folder) -> Iterator[Proposal]:
        for proposal, _, roots in find_pairs(folder, "*.xml", _annotation):
            objects = [element for root in roots for element in root.findall("object")]
            if any(root.find("objects/object/possibleresult") is not None for root in roots):
                proposal.options |= _FAIR1M
            elif all(one.find(shape) is None for one in objects for shape in _SHAPES):
                continue
            if all(root.findtext("source/annotation", "").startswith("PASCAL") for root in roots):
                proposal.options["first_pixel"] = 1
            _add_conventions(proposal, objects)
            yield proposal


def _box(element: Element) -> Box | None:
    if (rotated := element.find("robndbox")) is not None:  # roLabelImg's, with radians.
        *box, angle = [float(rotated.findtext(tag, "")) for tag in ("cx", "cy", "w", "h", "angle")]
        return turned(in_pixels(box, "cxcywh", (1, 1)), degrees(angle))
    if (sides := element.find("bndbox")) is None and (sides := element.find("segm/box")) is None:
        return None
    if sides.find("xmin") is None and (corners := _corners(sides)):
        return around(corners)
    x0, y0, x1, y1 = [float(sides.findtext(side, "")) for side in _SIDES]
    return x0, y0, x1, y1


def _corners(shape: Element | None) -> list[Point]:
    """The points of `x1, y1, x2...` as Roboflow writes them, or of LabelMe's `pt` elements."""
    if shape is None:
        return []
    found = [one for one in shape.iter() if _COORDINATE.fullmatch(one.tag)]
    across, down = ([float(one.text or "") for one in found if one.tag[0] == a] for a in "xy")
    return list(zip(across, down, strict=True))


def _rotation(element: Element) -> float:
    """The degrees by which CVAT turned a box, which its VOC and LabelMe files keep apart."""
    if (attributes := element.find("attributes")) is None:
        return 0
    inline = _ROTATION.search(attributes.text or "")
    text = inline[1] if inline else attributes.findtext("attribute[name='rotation']/value", "")
    with suppress(ValueError):  # A user's own attribute of that name may hold words.
        return float(text)
    return 0


def _add_conventions(proposal: Proposal, objects: list[Element]) -> None:
    values, scores = list[float](), list[float]()
    for element in objects:
        with suppress(ValueError):
            values += _box(element) or ()
            scores.append(float(element.findtext("score") or element.findtext("confidence") or 1))
        if element.find("polygon") is not None and element.findtext("type") != "bounding_box":
            proposal.options["polygons"] = "masks"
    if values and max(values) <= 1.5 and any(value % 1 for value in values):
        proposal.options["units"] = "fractions"
    proposal.scored = are_scores(scores)


def _annotation(folder: Folder, path: str) -> Element | None:
    return read_xml(folder, path) if b"<annotation" in folder.head(path) else None


def _size(root: Element) -> Size | None:
    size = root.find("size")
    if size is None:
        return None
    width, height = (size.findtext(side, "").strip() or "0" for side in ("width", "height"))
    return float(width), float(height)


FORMAT = Voc
