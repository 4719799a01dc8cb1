"""COCO's records and masks, for every format that builds on them."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Raw

from converters.io.folder import Folder
from converters.io.folder import join as join_path
from converters.io.parsing import Flag, Id, decoder, identifier
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels, from_xywh
from converters.reading.records import Malformed, parsed
from corpus.errors import Absent, Drop
from corpus.items.image import Region
from corpus.masks.kinds import Deferred, Mask, Outlined, Polygons, Rle, Union
from corpus.masks.spans import Spans

_NO_MASK = tuple(map(Raw, (b"", b"[]", b"[[]]", b"null", b"{}", b'""')))
_PHOTO = re.compile(r"(?:.*/)?(?:COCO_(?:train|val)2014_)?(\d{12}\.jpg)")


class Image(msgspec.Struct, omit_defaults=True, gc=False):
    id: Id
    file_name: str = ""
    width: float | None = None
    height: float | None = None
    neg_category_ids: list[Id] | None = None
    not_exhaustive_category_ids: list[Id] = []

    @property
    def size(self) -> tuple[float, float] | None:
        return None if self.width is None or self.height is None else (self.width, self.height)


class OfImage(msgspec.Struct, gc=False):
    """The one field of an annotation that indexing needs."""

    image_id: Id | None = None

    @property
    def join(self) -> str:
        """The id under which the annotation is attached to its image's index entry."""
        return "" if self.image_id is None else identifier(self.image_id)


class _Shapes(msgspec.Struct, gc=False):
    bbox: list[float] | None = None
    segmentation: Raw = Raw()
    iscrowd: Flag = None


class _Runs(msgspec.Struct):
    size: tuple[int, int]
    counts: str | list[int]


_decode_segmentation = decoder(list[list[float] | _Runs] | _Runs).decode


class _Joined(Outlined):
    """Several run-length masks of one object."""

    def __init__(self, parts: Sequence[Mask], width: int, height: int) -> None:
        self._parts, self._size = parts, (width, height)

    def spans(self) -> Spans:
        union = Union(*self._size)
        for part in self._parts:
            try:
                union.add(part)
            except Drop as drop:
                if drop.reason != "empty_mask":
                    raise
        if not union.area():
            raise Drop("empty_mask")
        return union.spans()


def parse_mask(segmentation: Raw, width: int, height: int) -> Mask:
    """The mask of a COCO `segmentation`, polygons or RLE, on an image of this size."""
    found: Any
    try:
        found = _decode_segmentation(segmentation)
    except msgspec.ValidationError as error:
        try:  # Some tools write a single ring without the list around it.
            found = [decoder(list[float]).decode(segmentation)]
        except msgspec.ValidationError:
            raise Drop("malformed_mask", str(error)) from error
    parts: list[Any] = [found] if isinstance(found, _Runs) else found
    if _Runs not in map(type, parts):
        return Polygons(parts, width, height)
    masks = [_part(part, width, height) for part in parts]
    return masks[0] if len(masks) == 1 else _Joined(masks, width, height)


def _part(part: _Runs | list[float], width: int, height: int) -> Mask:
    if not isinstance(part, _Runs):
        return Polygons([part], width, height)
    if part.size != (height, width):
        raise Drop("mask_size_mismatch", f"{part.size[1]}x{part.size[0]} on {width}x{height}")
    return Rle(part.counts, width, height)


def mask_of(segmentation: Raw, width: int, height: int) -> Mask | None:
    """A lazy mask, parsed only if a task asks; None for an absent or empty `segmentation`."""
    if len(segmentation) < 40 and Raw(b"".join(bytes(segmentation).split())) in _NO_MASK:
        return None
    return Deferred(parse_mask, segmentation, width, height)


def target(labels: Labels, annotation: Raw) -> Region:
    """The nameless region of a COCO annotation. Raises Drop, as `Labels.target` does."""
    shapes = parsed(annotation, _Shapes)
    if isinstance(shapes, Malformed):
        rest = shapes.without("bbox", _Shapes)
        if not (rest and mask_of(rest.segmentation, labels.width, labels.height)):
            raise shapes
        labels.repair("malformed_box_ignored", shapes.detail)
        shapes = rest
    mask = mask_of(shapes.segmentation, labels.width, labels.height)
    if shapes.bbox and len(shapes.bbox) != 4:
        if not mask:
            raise Drop("malformed_annotation", f"a box of {len(shapes.bbox)} numbers")
        labels.repair("malformed_box_ignored", f"{len(shapes.bbox)} numbers")
        shapes.bbox = None
    box = from_xywh(*shapes.bbox) if shapes.bbox else None
    return labels.target(box, mask, crowd=bool(shapes.iscrowd))


def locate(folder: Folder, directories: Sequence[str], name: str) -> str:
    """An image's path, as `Folder.locate` finds it, under COCO's name of 2014 or of 2017."""
    path = folder.locate(directories, name)
    if not folder.exists(path) and (photo := _PHOTO.fullmatch(name)):
        for prefix in ("", "COCO_train2014_", "COCO_val2014_"):
            if folder.exists(renamed := folder.locate(directories, prefix + photo[1])):
                return renamed
    return path


class ImageAdder:
    """Adds image records to an index, keyed by file name and joined by id."""

    def __init__(
        self,
        folder: Folder,
        index: Index,
        directories: Sequence[str],
        respell: Callable[[str], str] = str,
        partial_download: bool = False,
    ) -> None:
        self._folder, self._index = folder, index
        self._respell, self._partial_download = respell, partial_download
        self._directories = folder.expanded(directories)
        self._ids: dict[str, str] = {}

    @property
    def names(self) -> Iterable[str]:
        """The file names so far, each once."""
        return self._ids.keys()

    def add(self, image: Image) -> None:
        join, name = identifier(image.id), self._respell(image.file_name)
        key = name if self._ids.setdefault(name, join) == join else f"{name}@{join}"
        try:
            path = self._path(name)
        except Drop as drop:
            self._index.add(key, join=join, lost=drop)
        else:
            self._index.add(key, image, (path,), join=join)

    def _path(self, name: str) -> str:
        if "/" not in name and ":" not in name and "\\" not in name:
            prefix, names = self._usual
            if name in names:  # Where `locate` would look first, at several times the cost.
                return prefix + name
        path = locate(self._folder, self._directories, name)
        if self._partial_download and not self._folder.exists(path):
            raise Absent("image_not_downloaded", name)
        return path

    @cached_property
    def _usual(self) -> tuple[str, Container[str]]:
        """How the paths in the first directory start, and the names of its files."""
        prefix = join_path(self._directories[0], "")
        return prefix, self._folder.listing(prefix[:-1] or prefix).files
