"""A mask image for each photo: class indices, colours, one object, or instance ids."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, Self

import msgspec
import numpy as np
from pydantic import Field, model_validator

from converters.formats.base import CLASS_MASK_TASKS, INSTANCE_MASK_TASKS, Proposal
from converters.formats.probing.masks import propose
from converters.io.folder import Folder
from converters.io.pictures import read_picture
from converters.reading import mask_classes
from converters.reading.base import Paths
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from converters.reading.mask_images import VOC_VOID, Ids, Kind, read_ids, resized
from converters.reading.paired import Pair, Paired
from corpus.errors import Drop, InputError, Unreadable
from corpus.items.base import Item
from corpus.masks.kinds import LabelMap

VOID = 255
_OBJECTS = 1 << 24
MOST_UNKNOWN = 256
"""The most values without a class. A mask with more is a photo, or has been smoothed."""


class Known(msgspec.Struct):
    names: dict[int, str | None]
    things: list[str]
    vocabulary: list[str]


class Masks(Paired):
    rank: ClassVar[int] = 1

    kind: Kind = "index"
    classes: list[str | None] | dict[str, str | None] = []
    """Names from 0 up, or by value or `R,G,B`. Null is unlabelled, as are 0 and 255 if absent."""
    background: int | None = 0
    """The value known to show none of the classes, unless the masks are panoptic. Evaluation
    passes over the other values that have no class."""
    class_file: Paths = []
    """A file that names the classes which `classes` does not."""
    class_offset: int = 0
    """What to add to a class's number in that file to get its value in the masks."""
    label: str = ""
    """The class of binary, alpha and instance masks. `{folder}` is the mask's folder's name."""
    threshold: int | None = None
    """The value above which a pixel is the object or, in a colour mask, a channel is fully on."""
    resize: bool = False
    """Whether masks may show the same view at another size."""
    instance_base: int | None = Field(None, gt=0)
    """The factor in a panoptic value, which is its class times this plus an instance number."""
    bare_below: int = 0
    """The limit under which a panoptic value is a class alone: stuff, or a crowd."""
    crowd_instance: int | None = None
    """The instance number that marks a crowd."""
    things: list[str] = []
    """The panoptic classes that have instances, beside those that `class_file` marks."""
    instances: Paths = []
    """Masks that number the objects of index or colour masks, as VOC's `SegmentationObject`."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        mask_classes.declared(self.classes)
        if self.kind == "panoptic" and not self.instance_base:
            raise ValueError("panoptic masks need an `instance_base`")
        if self.kind == "colour" and self.classes and isinstance(self.classes, list):
            raise ValueError("colour masks need `classes` by colour, such as {'255,0,0': car}")
        if self.instances and self.kind not in ("index", "colour"):
            raise ValueError("`instances` go with index or colour masks, which give their classes")
        if self.kind in ("binary", "alpha"):
            if not self.label:
                raise ValueError(f"{self.kind} masks need a `label`, the name of what they show")
        elif self.kind != "instance" and not (self.classes or self.class_file):
            raise ValueError(f"{self.kind} masks need `classes` or a `class_file`")
        return self

    def idle_options(self) -> Iterator[str]:
        if self.kind in ("index", "colour", "panoptic"):
            yield "label"
        if self.kind != "panoptic":
            yield from ("instance_base", "bare_below", "crowd_instance", "things")
        if self.kind == "colour" or not self.class_file:
            yield "class_offset"

    def expects(self) -> Sequence[Sequence[str]]:
        return [*super().expects(), *filter(None, [self.class_file, self.instances])]

    def offers(self) -> frozenset[str]:
        has_objects = self.instances or self.kind in ("instance", "panoptic")
        return INSTANCE_MASK_TASKS if has_objects else CLASS_MASK_TASKS

    def extra_files(self, pair: Pair, folder: Folder) -> Sequence[str]:
        captures = iter(pair.captures)
        for pattern in self.instances[:1]:
            path = posixpath.normpath(re.sub(r"\*+", lambda _: next(captures, ""), pattern))
            return list(filter(None, [folder.find(path.lstrip("/"))]))
        return ()

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        return propose(folder) if cls is Masks else ()

    def prepare(self, folder: Folder) -> Known:
        names: dict[int, str | None] = {}
        things = list(self.things)
        for path in folder.paths(self.class_file)[:1]:
            for place, one in enumerate(mask_classes.read_classes(folder, path, self.encoding)):
                value = (place if one.number is None else one.number) + self.class_offset
                if self.kind == "colour":
                    if one.colour is None:
                        raise InputError(f"{folder.link(path)} gives '{one.name}' no colour.")
                    value = one.colour
                name = None if mask_classes.UNLABELLED.fullmatch(one.name) else one.name
                if names.setdefault(value, name) != name:
                    both = f"'{names[value]}' and '{one.name}'"
                    raise InputError(f"{folder.link(path)} gives {both} the same value.")
                things += [one.name] * one.thing
        names |= mask_classes.declared(self.classes)
        return Known(names, things, self.class_names.of(filter(None, names.values())))

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        known = entry.shared(Known)
        labels, ids = self._open(pair, folder)
        base, names = self.instance_base, self.names(pair, entry, folder)
        if numbered := bool(self.instances and entry.files[2:]):
            ids, base = _with_objects(ids, folder, entry.files[2]), _OBJECTS
        label_map = LabelMap(lambda: ids)
        counted = {value // _OBJECTS for value in label_map.values if value % _OBJECTS}
        label = self.label.replace("{folder}", posixpath.dirname(pair.label).rpartition("/")[2])
        unknown = []
        for value in label_map.values:
            number, instance = value, None
            if base and value >= self.bare_below:
                number, instance = divmod(value, base)
            if number in names:
                name = names[number]
            elif self.kind in ("binary", "alpha", "instance"):
                name = label if number else None
            else:
                name = None
                if number not in (0, VOC_VOID if self.kind == "colour" else VOID):
                    unknown.append(mask_classes.spelled(number, self.kind == "colour"))
            if name is None or not (region := labels.add(name, mask=label_map.segment(value))):
                continue
            region.thing = self.kind == "instance"
            if self.kind == "panoptic":
                region.thing, region.stuff = name in known.things, name not in known.things
                region.crowd = region.thing and instance in (None, self.crowd_instance)
            elif numbered:
                region.thing, region.stuff = number in counted, number not in counted
                region.crowd = region.thing and not instance
        if len(unknown) > MOST_UNKNOWN:
            raise Unreadable("mask_not_flat", f"{folder.link(pair.label)}: too many values")
        for spelling in unknown:
            labels.drop("unknown_class", spelling)
        if self.background is None or self.kind == "panoptic":
            labels.void(label_map)
        else:
            labels.void(label_map, [self.background * (base or 1)])
        yield labels.finish(known.vocabulary)

    def names(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Mapping[int, str | None]:
        """The class of each value in this pair's mask."""
        return entry.shared(Known).names

    def _open(self, pair: Pair, folder: Folder) -> tuple[Labels, Ids]:
        picture = read_picture(folder, pair.image, None, self.orientation)
        ids = read_ids(folder, pair.label, self.kind, self.threshold)
        size = ids.shape[1], ids.shape[0]
        if size != picture.size:
            if size[::-1] == picture.size:  # The mask's size says which way EXIF is meant.
                picture = read_picture(folder, pair.image, size)
            elif self.resize:
                ids = resized(ids, *picture.size)
            else:
                sizes = f"{size[0]}x{size[1]}, but its image is {picture.width}x{picture.height}"
                raise Drop("mask_size_mismatch", f"{folder.link(pair.label)}: {sizes}")
        return Labels(self, pair.key, picture), ids


def _with_objects(classes: Ids, folder: Folder, path: str) -> Ids:
    """Each pixel's class times _OBJECTS, plus its object's number in the mask at `path`."""
    objects = read_ids(folder, path, "instance")
    if objects.shape != classes.shape:
        raise Drop("mask_size_mismatch", folder.link(path))
    void = VOC_VOID if objects.itemsize == 4 else VOID if objects.itemsize == 1 else 0
    both: Ids = classes.astype(np.int64) * _OBJECTS + np.where(objects == void, 0, objects)
    return both


FORMAT = Masks
