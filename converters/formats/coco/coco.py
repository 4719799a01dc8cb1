"""COCO JSON: instances, keypoints, LVIS, and the exports of labelling tools."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Annotated, Any, ClassVar, Literal

import msgspec
from msgspec import Raw

from converters.declaration import ONE_OR_MORE
from converters.formats.base import BOX_TASKS, INSTANCE_MASK_TASKS, Proposal
from converters.formats.probing.coco import propose
from converters.io import json_stream
from converters.io.cutting import cut_json
from converters.io.excerpts import Excerpt
from converters.io.folder import Folder
from converters.io.parsing import Id, identifier, parse_json, parsing
from converters.reading import coco
from converters.reading.base import Format, Paths
from converters.reading.coco_annotations import (
    Annotation,
    Categories,
    Category,
    Plain,
    Posed,
    annotations_of,
    as_cvat_means,
    joint_names,
    outline_in_pixels,
)
from converters.reading.coordinates import BoxOrder, Units, in_pixels, scale_of
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels
from converters.reading.plain import PlainBoxes, PlainPoses
from converters.reading.records import Malformed
from corpus.errors import InputError
from corpus.items.base import Item
from corpus.items.image import Point

_SHAPE_FIELDS = {"boxes": "bbox", "masks": "segmentation", "keypoints": "keypoints"}
_ABSENT = Raw()
"""The default of an indexed field. msgspec omits only this very object, not an equal one."""


class Coco(Format):
    version = 4
    divisible = True
    listing: ClassVar[str] = "images"
    """The member that lists the images."""

    annotations: Paths
    """The JSON files. Every file that matches is read, as one dataset."""
    images: Paths = [""]
    """The folders that file names start from. `*` stands for every subfolder."""
    shapes: list[Literal["boxes", "masks", "keypoints"]] = ["boxes", "masks"]
    """What to take from each annotation."""
    file_field: str = "file_name"
    """The field of an image record that names its file, such as `coco_url`."""
    path_parts: int | None = None
    """Keep only this many of the last parts of that name."""
    only: dict[str, str] = {}
    """Values that an image record must have, where one file holds several splits."""
    partial_download: bool = False
    """Whether images are fetched one by one, so that an absent one is counted but is no error."""
    name_field: str = "name"
    """The field of a category that names it."""
    label_field: str | None = None
    """A field of the annotation that names its class, in place of `category_id`."""
    label: str | None = None
    """The class of every annotation, where the file has no categories."""
    box_order: BoxOrder = "xywh"
    units: Units = "pixels"
    joints: list[str] | None = None
    """Names for the first keypoints, in place of the category's. With none, none is read."""
    crowd_classes: list[str] = []
    """Classes that mark areas to ignore."""
    unused_classes: list[str] = []
    """Listed categories that were never looked for, so are not known to be absent."""
    class_suffix: Annotated[list[str], ONE_OR_MORE] = []
    """Endings to take off the names of classes."""

    def expects(self) -> Sequence[Sequence[str]]:
        return [self.annotations, [f"{directory or '.'}/" for directory in self.images]]

    def offers(self) -> frozenset[str]:
        tasks = {"boxes": BOX_TASKS, "masks": INSTANCE_MASK_TASKS, "keypoints": {"keypoint"}}
        return frozenset(task for shape in self.shapes for task in tasks[shape])

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        return (found for found in propose(folder) if "masks" not in found.options)

    def excerpts(self, folder: Folder) -> list[Excerpt]:
        paths = [] if self.only else folder.paths(self.annotations)
        return cut_json(folder, paths, self.encoding, self._member_of)

    def _member_of(self, record: dict[str, Any]) -> str | None:
        if "image_id" in record and record.keys() & {*_SHAPE_FIELDS.values(), "segments_info"}:
            return "annotations"
        return self.listing if record.keys() >= {"id", self.file_field} else None

    def index(self, folder: Folder, index: Index) -> None:
        adder = coco.ImageAdder(folder, index, self.images, self._file_name, self.partial_download)
        categories: dict[str, Category] = {}
        shapes = {"annotations": self.indexed()}
        for path in folder.documents(self.annotations):
            members = set()
            with parsing(folder, path):
                others = self._other_images(folder, path)
                pieces = json_stream.pieces(folder, path, self.encoding, shapes, folder.excerpt)
                for member, piece in pieces:
                    members.add(member)
                    if member == "annotations":
                        if others:
                            piece = [one for one in piece if identifier(one.image_id) not in others]
                        self.attach(piece, folder, index)
                    elif member == self.listing:
                        for image in self.images_in(piece):
                            if not others or identifier(image.id) not in others:
                                adder.add(image)
                    elif member == "categories":
                        for category in self._categories_in(piece):
                            first = categories.setdefault(identifier(category.id), category)
                            if first.name != category.name:
                                both = f"'{first.name}' and '{category.name}'"
                                raise ValueError(f"category {category.id} is both {both}")
            if not index.assumptions.somewhere(f"{path} lists images", self.listing in members):
                lack = f"it has no `{self.listing}`"
                raise InputError(f"{folder.link(path)} is not COCO JSON: {lack}.")
        index.assumptions.alone(adder.names)
        index.assumptions.shared_elsewhere = not categories
        listed = sorted(categories.values(), key=lambda category: str(category.name))
        for category, suffix in product(listed, self.class_suffix):
            category.name = str(category.name).removesuffix(suffix)
        unsought = {*self.crowd_classes, *self.unused_classes}
        names = [str(one.name) for one in listed if one.name not in unsought]
        index.share(
            Categories(listed, [] if self.label_field or self.label else self.class_names.of(names))
        )

    def attach(self, annotations: list[Any], folder: Folder, index: Index) -> None:
        joins = []
        for one in annotations:
            image, one.image_id = one.image_id, None  # The join says it, and a None is not stored.
            joins.append(f"{image}" if type(image) is int else coco.OfImage(image).join)
        masks = [one.mask for one in annotations] if "masks" in self.shapes else None
        for one in annotations if masks else ():
            one.mask = _ABSENT
        index.attach_all(joins, annotations, masks)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        image, categories = entry.record(coco.Image), entry.shared(Categories)
        labels = Labels.open(self, folder, entry.key, entry.files[0], image.size)
        self.annotate(labels, entry, folder, categories)
        looked_for, partial = categories.vocabulary, image.not_exhaustive_category_ids
        if image.neg_category_ids is not None:  # LVIS says which classes each image lacks.
            absent = self.class_names.of(categories.names(image.neg_category_ids))
            looked_for = sorted({region.label for region in labels.item.regions}.union(absent))
        yield labels.finish(
            looked_for, self.class_names.of(categories.names(partial)) if partial else ()
        )

    def plain_boxes(self, entry: IndexEntry, folder: Folder) -> PlainBoxes | None:
        return self._boxes(entry, entry.all_attached(Plain))

    def plain_poses(self, entry: IndexEntry, folder: Folder) -> PlainPoses | None:
        annotations = entry.all_attached(Posed)
        if not (boxes := self._boxes(entry, annotations)) or self.joints == []:
            return None
        known, classes = entry.shared(Categories).by_id, {one.category_id for one in annotations}
        skeletons = {tuple(self._joint_names(known[one])) for one in classes} or {()}
        joints = skeletons.pop()
        keypoints: list[float] = []
        for annotation in annotations:
            if skeletons or not joints or len(annotation.keypoints) != 3 * len(joints):
                return None
            keypoints += annotation.keypoints
        if len(set(joints)) < len(joints):
            return None
        return PlainPoses(*msgspec.structs.astuple(boxes), joints=joints, keypoints=keypoints)

    def _boxes(self, entry: IndexEntry, annotations: Sequence[Plain]) -> PlainBoxes | None:
        if "boxes" not in self.shapes or self.label or self.label_field or self.crowd_classes:
            return None
        image, things = entry.record(coco.Image), entry.shared(Categories).things
        if image.not_exhaustive_category_ids:
            return None
        names = []
        numbers: list[float] = []
        for annotation in annotations:
            if annotation.category_id not in things:
                return None
            names.append(things[annotation.category_id])
            numbers += annotation.bbox
        return PlainBoxes(names, numbers, self.box_order, self.units, image.size)

    def annotate(
        self, labels: Labels, entry: IndexEntry, folder: Folder, known: Categories
    ) -> None:
        boxes, masks, keypoints, scaled, usual, renamed, crowds = self._settings
        scale = scale_of(self.units, labels) if scaled else (1.0, 1.0)
        categories, add = known.by_id, labels.add
        for annotation in annotations_of(entry, self._annotation):
            problem, box, mask, joints = "", None, None, None
            if isinstance(annotation, Malformed):
                problem, annotation = annotation.detail, self._remains(annotation)
            category = categories.get(annotation.category_id)
            if renamed and (self.label or annotation.category_id):
                category = Category(0, self.label or str(annotation.category_id))
            if category is None:
                if annotation.category_id is None:
                    reason = "malformed_annotation" if problem else "unknown_class"
                    labels.lose(None, reason, problem)
                else:
                    labels.drop("unknown_class", str(annotation.category_id))
                continue
            name: Any = category.name
            if boxes and (given := annotation.bbox):
                if len(given) != 4:
                    problem = problem or f"a box of {len(given)} numbers"
                elif usual:
                    x, y, width, height = given
                    box = x, y, x + width, y + height
                else:
                    box = in_pixels(given, self.box_order, scale)
            if masks:
                outline = annotation.segmentation
                outline = outline_in_pixels(outline, scale) if scaled else outline
                mask = coco.mask_of(outline, labels.width, labels.height)
            if keypoints and annotation.keypoints:
                joints = self._joints(annotation.keypoints, category, scale)
            if annotation.attributes:
                box = as_cvat_means(annotation, box)
            if not box:
                if not (mask or joints):
                    if problem or boxes or masks or joints is not None:
                        reason = "malformed_annotation" if problem else "no_shape"
                        labels.lose(name, reason, problem)
                    else:
                        labels.drop("no_shape")  # Like a pose with no labelled joint.
                    continue
                if problem and boxes:
                    labels.repair("malformed_box_ignored", problem)
            crowd = bool(annotation.iscrowd or annotation.ignore or annotation.uncertain)
            if crowds and name in crowds:  # Such an area may hold objects of any class.
                name, crowd = "", True
            region = add(name, box, mask, None, joints, crowd)
            if category.isthing is not None and region and not category.isthing:
                region.thing, region.stuff = False, True

    @cached_property
    def _settings(self) -> tuple[bool, bool, bool, bool, bool, bool, list[str]]:
        """What `annotate` asks of the options, worked out once."""
        scaled = self.units != "pixels"
        return (
            "boxes" in self.shapes,
            "masks" in self.shapes,
            "keypoints" in self.shapes and self.joints != [],
            scaled,
            self.box_order == "xywh" and not scaled,
            bool(self.label or self.label_field),
            self.crowd_classes,
        )

    def _remains(self, broken: Malformed) -> Annotation:
        """What can be read of a malformed annotation: all but one shape, or only its class."""
        if rest := broken.without("bbox", self._annotation):
            return rest
        if rest := broken.without("keypoints", self._annotation):
            rest.keypoints = [0.0]  # Too few, as `_joints` will find.
            return rest
        category = broken.field(self.label_field or "category_id")
        return Annotation(category if isinstance(category, int | float | str) else None)

    def images_in(self, piece: bytes) -> list[coco.Image]:
        images = parse_json(piece, list[coco.Image])
        if self.file_field != "file_name":
            for image, fields in zip(images, parse_json(piece, list[dict[str, Any]]), strict=True):
                image.file_name = str(fields.get(self.file_field, ""))
        return images

    def _categories_in(self, piece: bytes) -> list[Category]:
        listed = parse_json(piece, list[Category])
        if self.name_field != "name":
            for one, fields in zip(listed, parse_json(piece, list[dict[str, Any]]), strict=True):
                one.name = str(fields.get(self.name_field) or one.name)
        return listed

    def _other_images(self, folder: Folder, path: str) -> set[str]:
        """The ids of the images that `only` leaves out, which may follow their annotations."""
        others = set()
        for member, piece in json_stream.pieces(folder, path, self.encoding) if self.only else ():
            for image in parse_json(piece, list[dict[str, Any]]) if member == self.listing else ():
                if lacking := [field for field in ("id", *self.only) if field not in image]:
                    raise ValueError(f"an image has no `{lacking[0]}`")
                if any(str(image[field]) != value for field, value in self.only.items()):
                    others.add(identifier(image["id"]))
        return others

    def indexed(self) -> Any:
        """The type that `attach` takes: only the fields that `annotate` reads, left as JSON."""
        unread = {name for shape, name in _SHAPE_FIELDS.items() if shape not in self.shapes}
        read = {field.encode_name for field in msgspec.structs.fields(self._annotation)} - unread
        names = {
            "mask" if name == "segmentation" else f"field{number}": name
            for number, name in enumerate(sorted(read))
        }
        fields = [("image_id", Id | None, None), *((field, Raw, _ABSENT) for field in names)]
        shape = msgspec.defstruct("Unparsed", fields, rename=names, omit_defaults=True, gc=False)
        return list[shape]  # type: ignore[valid-type]

    @cached_property
    def _annotation(self) -> type[Annotation]:
        if self.label_field is None:
            return Annotation
        field: Any = ("category_id", str | None, msgspec.field(default=None, name=self.label_field))
        return msgspec.defstruct("Annotation", [field], bases=(Annotation,))  # type: ignore[return-value]

    def _file_name(self, name: str) -> str:
        if self.path_parts is None:
            return name
        return posixpath.join(*name.replace("\\", "/").split("/")[-self.path_parts :])

    def _joint_names(self, category: Category) -> list[str]:
        return joint_names(tuple(self.joints or category.keypoints or ()))

    def _joints(
        self, values: list[Any], category: Category, scale: tuple[float, float]
    ) -> dict[str, Point | None]:
        """An annotation's joints by name. Empty if they cannot be read."""
        try:
            sum(values)  # Far quicker than asking each for its type.
        except TypeError:  # A list for each joint.
            if not all(type(joint) is list and len(joint) == 3 for joint in values):
                return {}
            values = [value for joint in values for value in joint]
        across, down = scale
        names = self._joint_names(category)
        if not names:
            raise InputError(
                f"The keypoints of '{category.name}' have no names. Declare them as `joints`."
            )
        if len(values) % 3 or len(values) < 3 * len(names):
            return {}
        numbers = iter(values)
        return {
            name: (x * across, y * down) if visible > 0.0 and (x > 0.0 or y > 0.0) else None
            for name, x, y, visible in zip(names, numbers, numbers, numbers, strict=False)
        }


FORMAT = Coco
