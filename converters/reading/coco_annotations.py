"""COCO's categories and annotations, with the variations that labelling tools write."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal

import msgspec
from msgspec import Raw

from converters.io.parsing import Flag, Id, identifier
from converters.reading.coordinates import turned
from converters.reading.indexing.entries import IndexEntry
from converters.reading.records import Malformed, parsed
from corpus.items.image import Box

_NUMBER = re.compile(r"0|[1-9]\d*")


class Category(msgspec.Struct):
    id: Id
    name: str | int
    keypoints: list[str | int] | None = None
    isthing: Flag = None
    type: Any = None
    """EntitySeg says `thing` or `stuff` here."""

    def __post_init__(self) -> None:
        if self.type == "stuff":
            self.isthing = False


class Categories(msgspec.Struct, dict=True):
    """A file's categories, and the names of the classes that its images were searched for."""

    listed: list[Category]
    vocabulary: list[str]

    @cached_property
    def by_id(self) -> dict[Id | None, Category]:
        """The categories under both spellings of each id, so that a look-up converts nothing."""
        found: dict[Id | None, Category] = {}
        for category in self.listed:
            name, category.name = identifier(category.id), str(category.name)
            found[name] = found[int(name) if _NUMBER.fullmatch(name) else name] = category
        return found

    @cached_property
    def things(self) -> dict[Id | None, str]:
        """The names of the categories that are not stuff, like `by_id`."""
        return {id: str(one.name) for id, one in self.by_id.items() if one.isthing in (None, True)}

    def names(self, ids: Iterable[Id]) -> list[str]:
        return [str(self.by_id[one].name) for one in ids if one in self.by_id]


class Annotation(msgspec.Struct, gc=False):
    category_id: Id | None = None
    bbox: list[float] | None = None
    segmentation: Raw = Raw()
    keypoints: list[float | list[float]] | None = None
    iscrowd: Flag = None
    ignore: Flag = None
    uncertain: Flag = None
    attributes: Raw = Raw()


class Plain(msgspec.Struct, gc=False, forbid_unknown_fields=True):
    """An annotation with a box, and with no field that gives it a special meaning."""

    category_id: Id
    bbox: Box
    iscrowd: Literal[0] = 0
    ignore: Literal[0] = 0


class Posed(Plain, kw_only=True):
    """A plain annotation with keypoints."""

    keypoints: list[float]


class CvatAttributes(msgspec.Struct, gc=False):
    """What CVAT adds to an annotation. It gives every shape `occluded`."""

    occluded: Any = None
    rotation: Any = None
    is_crowd: Any = None


def annotations_of(entry: IndexEntry, shape: type[Annotation]) -> Sequence[Annotation | Malformed]:
    """An entry's annotations, each with the mask that is its attachment's bulk."""
    annotations = entry.attached(shape)
    for annotation, mask in zip(annotations, entry.bulks(), strict=True):
        if not mask:
            continue
        if isinstance(annotation, Malformed):
            annotation.raw = b'%b,"segmentation":%b}' % (bytes(annotation.raw)[:-1], mask)
        else:
            annotation.segmentation = mask
    return annotations


@lru_cache(256)
def joint_names(listed: tuple[str | int, ...]) -> list[str]:
    """The joints' names as rows spell them. There are none if they are only numbered."""
    names = list(map(str, listed))
    return [] if all(map(str.isdigit, names)) else [name.replace("_", " ") for name in names]


def as_cvat_means(annotation: Annotation, box: Box | None) -> Box | None:
    """An annotation's box, turned as its attributes say. A brush mask ceases to be a crowd."""
    own = parsed(annotation.attributes, CvatAttributes)
    if isinstance(own, Malformed) or own.occluded is None:
        return box
    if annotation.iscrowd:  # CVAT writes that for every mask, whose box is upright already.
        annotation.iscrowd = own.is_crowd in (True, "true")
        return box
    return turned(box, own.rotation) if box and type(own.rotation) in (int, float) else box


def outline_in_pixels(segmentation: Raw, scale: tuple[float, float]) -> Raw:
    """A segmentation whose polygons are in other units, in pixels."""
    rings = parsed(segmentation or b"[]", list[list[float]])
    if isinstance(rings, Malformed):
        return segmentation
    rings = [[value * scale[n % 2] for n, value in enumerate(ring)] for ring in rings]
    return Raw(msgspec.json.encode(rings))
