"""Supervisely's image projects: `meta.json`, and datasets of `img/` and `ann/` folders."""

import base64
import posixpath
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Raw

from converters.formats.base import Proposal, drop_needless_subsets, split_of, subset_of
from converters.formats.per_dataset import StatedSize
from converters.formats.probing.pairs import nearby
from converters.formats.tools.base import Shape, ShapeFormat
from converters.io.folder import Folder, is_image, join
from converters.io.image_names import ImageFinder
from converters.io.parsing import Id
from converters.io.pictures import opened
from converters.reading.base import Paths
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels, well_formed
from converters.reading.records import parsed
from converters.reading.shapes import ImageSize, Painted, corners, placed, turned
from corpus.errors import Absent, Drop, Missing, Unreadable
from corpus.images import MAX_PIXELS
from corpus.items.base import Item
from corpus.items.image import Point, around
from corpus.masks.kinds import Patch

_SIGNATURE = re.compile(rb'(?s)^(?=.*"objects"\s*:\s*\[)(?=.*"(?:classTitle|size)"\s*:)')
_SPLIT_TAG = re.compile(r"(?i)train(?:ing)?|val(?:id|idation)?|test")
_SAMPLED = 50

Joints = dict[str, dict[str, str]]
"""For each class of skeletons, the name of each node's key."""


class Tag(msgspec.Struct):
    name: str
    value: Any = None


class Rings(msgspec.Struct):
    exterior: list[Point]
    interior: list[list[Point]] = []


class Bitmap(msgspec.Struct):
    data: str
    origin: Point


class Node(msgspec.Struct):
    loc: Point
    disabled: bool = False


class Figure(msgspec.Struct, rename="camel"):
    class_title: str
    geometry_type: str = ""
    points: Rings | list[Point] | None = None
    angle: float = 0
    parts: list[Rings] = []
    bitmap: Bitmap | None = None
    nodes: dict[str, Node] | None = None
    instance: Id | None = None
    tags: list[Tag | str] = []
    nn_created: bool = False
    nn_updated: bool = False


class Annotation(msgspec.Struct):
    objects: list[Raw]
    size: StatedSize | None = None
    tags: list[Tag | str] = []


class Class(msgspec.Struct):
    title: str
    shape: str = ""
    geometry_config: dict[str, Any] | None = None


class Meta(msgspec.Struct):
    classes: list[Class] = []
    tags: list[Tag] = []


class Known(msgspec.Struct):
    """What `meta.json` says of each class."""

    shapes: dict[str, str] = {}
    joints: Joints = {}


class Supervisely(ShapeFormat):
    orientation: Literal["stored", "upright", "unknown"] = "upright"
    labels: Paths
    """The label files' pattern, such as `ds0/ann/*.json`. Their images are in `ds0/img`."""
    meta: Paths = []
    """The project's `meta.json`, which names the joints of skeletons."""
    section: str | None = None
    """Read only the images with this tag, such as `train`."""

    has_joints = True

    def expects(self) -> Sequence[Sequence[str]]:
        return list(filter(None, [self.labels, self.meta]))

    def index(self, folder: Folder, index: Index) -> None:
        index.share(self._known(folder))
        finder = ImageFinder(folder)
        for path in folder.paths(self.labels):
            directory, name = _images_of(path), posixpath.basename(path).rpartition(".")[0]
            key = join(directory, name)
            try:
                if self.section and not self._is_in_section(folder, path):
                    continue
                if not (image := finder.find([directory], name)):
                    raise Missing("image_missing", folder.link(key))
                index.add(key, None, (image, path))
            except Drop as drop:
                index.add(key, lost=drop)

    def _is_in_section(self, folder: Folder, path: str) -> bool:
        tags = _tags(read_json(folder, path, Annotation, self.encoding).tags)
        splits = {split_of(name) for name in tags if _SPLIT_TAG.fullmatch(name)}
        inside = (self.section or "").lower() in tags
        if inside and len(splits) > 1 and split_of(self.section or "") == "train":
            raise Absent("also_held_out", folder.link(path))
        return inside

    def _known(self, folder: Folder) -> Known:
        known = Known()
        for path in folder.paths(self.meta):
            for one in read_json(folder, path, Meta, self.encoding).classes:
                known.shapes[one.title] = one.shape
                nodes = (one.geometry_config or {}).get("nodes")
                if isinstance(nodes, dict) and all(isinstance(n, dict) for n in nodes.values()):
                    names = {key: str(node.get("label") or key) for key, node in nodes.items()}
                    known.joints[one.title] = names
        return known

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        annotation = read_json(folder, entry.files[1], Annotation, self.encoding)
        stated = annotation.size or StatedSize()
        size = (stated.width, stated.height) if stated.width and stated.height else None
        labels = Labels.open(self, folder, entry.key, entry.files[0], size)
        figures = (parsed(raw, Figure) for raw in annotation.objects)
        known, pixels = entry.shared(Known), (labels.width, labels.height)
        rows = well_formed(labels, figures, "classTitle")
        self.draw(labels, [self._shape(figure, known, pixels) for figure in rows])
        yield labels.finish()

    def _shape(self, figure: Figure, known: Known, size: ImageSize) -> Shape:
        shape, tags = _geometry(figure, known, size), _tags(figure.tags)
        shape.group = figure.instance
        score = tags.get("confidence")
        scored = isinstance(score, float) and score < 1
        shape.model_made = figure.nn_updated if figure.nn_created else scored
        texts = (str(tags[name]) for name in self.text_fields if tags.get(name) is not None)
        shape.text = next(texts, None)
        return shape

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        proposals: list[Proposal] = []
        for directory in folder.paths(["**/ann/"]):
            paths = folder.paths([pattern := join(directory, "*.json")])
            paths = paths[:: len(paths) // _SAMPLED + 1]
            has_images = paths and any(map(is_image, folder.listing(_images_of(paths[0])).files))
            if has_images and any(_SIGNATURE.search(folder.head(path)) for path in paths[:5]):
                proposals += cls._propose(folder, pattern, paths)
        drop_needless_subsets(proposals)
        return proposals

    @classmethod
    def _propose(cls, folder: Folder, pattern: str, paths: list[str]) -> Iterator[Proposal]:
        dataset, options = posixpath.dirname(posixpath.dirname(pattern)), {"labels": pattern}
        if meta := next(nearby(folder, dataset, ["meta.json"]), None):
            options["meta"] = meta
        reader, shapes, tags = cls.model_validate(options), [], set[str]()
        known, problems = reader._known(folder), []
        for path in paths:
            try:
                annotation = read_json(folder, path, Annotation)
            except Drop as drop:
                problems.append(drop)
            else:
                tags.update(_tags(annotation.tags))
                figures = (parsed(raw, Figure) for raw in annotation.objects)
                shapes += [
                    reader._shape(f, known, (1, 1)) for f in figures if isinstance(f, Figure)
                ]
        if problems and not shapes:
            raise problems[0]
        sections = [""]
        if any(map(_SPLIT_TAG.fullmatch, tags)):  # The sample may have missed a small split.
            files = (read_json(folder, path, Annotation) for path in folder.paths([pattern]))
            found = {name for file in files for name in _tags(file.tags)}
            sections = sorted(filter(_SPLIT_TAG.fullmatch, found))
        for section in sections if shapes else ():
            chosen = {"section": section} if section else {}
            proposal = Proposal(
                options | chosen, split_of(join(dataset, section)), subset_of(dataset)
            )
            reader.ask_about(proposal, shapes)
            yield proposal


def _images_of(path: str) -> str:
    return join(posixpath.dirname(posixpath.dirname(path)), "img")


def _tags(tags: list[Tag | str]) -> dict[str, Any]:
    named = (Tag(tag) if isinstance(tag, str) else tag for tag in tags)
    return {tag.name.lower(): tag.value for tag in named}


def _geometry(figure: Figure, known: Known, size: ImageSize) -> Shape:
    name, points = figure.class_title, figure.points
    rings = figure.parts or [points if isinstance(points, Rings) else Rings(points or [])]
    outline = [point for part in rings for point in part.exterior]
    match figure.geometry_type or known.shapes.get(name, ""):
        case "rectangle" | "oriented_bbox" if len(outline) == 2:
            x0, y0, x1, y1 = _extent(outline)
            centre = (x0 + x1) / 2, (y0 + y1) / 2
            return Shape(name, turned(corners(x0, y0, x1, y1), figure.angle, centre))
        case "polygon" | "multipolygon" if len(outline) > 2:
            return Shape(name, _through_far_edges(outline), Painted(partial(_filled, rings, size)))
        case "bitmap" | "alpha_mask" if figure.bitmap:
            return Shape(name, mask=Painted(partial(_decoded, figure.bitmap, size)))
        case "point" if len(outline) == 1:
            return Shape(name, points=outline)
        case "graph" if figure.nodes and figure.nodes.keys() <= known.joints.get(name, {}).keys():
            at = {key: node.loc for key, node in figure.nodes.items() if not node.disabled}
            return Shape(
                name, joints={joint: at.get(key) for key, joint in known.joints[name].items()}
            )
        case "line":
            return Shape(name, unread="shape_has_no_area")
    return Shape(name, unread="shape_not_read")


def _extent(points: list[Point]) -> tuple[float, float, float, float]:
    """The box of some points. Whole numbers name pixels, so it includes the last ones."""
    x0, y0, x1, y1 = around(points)
    last = all(float(value).is_integer() for point in points for value in point)
    return x0, y0, x1 + last, y1 + last


def _through_far_edges(outline: list[Point]) -> list[Point]:
    """An outline whose rightmost and lowest corners lie on the far edges of their pixels."""
    (*_, right, bottom), (*_, x1, y1) = around(outline), _extent(outline)
    return [(x1 if x == right else x, y1 if y == bottom else y) for x, y in outline]


def _filled(parts: list[Rings], size: ImageSize) -> Patch:
    """Polygons with holes, filled as Supervisely fills them: with the pixels of their edges."""
    import cv2  # Box builds do without OpenCV.

    x0, y0, x1, y1 = around([point for part in parts for point in part.exterior])
    rings = [ring for part in parts for ring in (part.exterior, *part.interior)]
    if not all(abs(value) < 1e6 for ring in rings for point in ring for value in point):
        raise Drop("bad_polygon")
    left, top = max(int(x0), 0), max(int(y0), 0)
    shape = max(min(int(y1) + 1, size[1]) - top, 1), max(min(int(x1) + 1, size[0]) - left, 1)
    pixels = np.zeros(shape, np.uint8)
    for part in parts:
        own = np.zeros_like(pixels)
        for number, ring in enumerate((part.exterior, *part.interior)):
            if ring:
                moved = (np.floor(ring) - (left, top)).astype(np.int32)
                cv2.fillPoly(own, [moved], (0,) if number else (1,))
        pixels |= own
    return placed(pixels > 0, left, top, size)


def _decoded(bitmap: Bitmap, size: ImageSize) -> Patch:
    """A mask from its PNG, which is in base64 and mostly also compressed with zlib."""
    try:
        content = base64.b64decode(bitmap.data)
        if not content.startswith(b"\x89PNG"):
            content = zlib.decompressobj().decompress(content, MAX_PIXELS)
        with opened(content, "a shape's bitmap") as image:
            plane = image.convert("RGBA").getchannel("A") if image.has_transparency_data else image
            values = np.asarray(plane.convert("L"))
        left, top = map(int, bitmap.origin)
    except (ValueError, OverflowError, zlib.error, Unreadable) as error:
        raise Drop("malformed_mask", str(error)) from error
    return placed(values > values.max() // 2, left, top, size)


FORMAT = Supervisely
