"""YOLO: one text file for each image, whose rows are boxes, polygons or poses in fractions."""

from collections.abc import Iterator, Sequence
from functools import reduce
from math import inf
from operator import iadd
from typing import Any, Literal

import msgspec
from pydantic import Field

from converters.formats.base import BOX_TASKS, INSTANCE_MASK_TASKS, Proposal
from converters.formats.probing.yolo import LARGEST, Description, propose, read_description
from converters.io.folder import Folder
from converters.io.parsing import floats, read_text
from converters.reading.base import Paths
from converters.reading.coordinates import BoxOrder, in_pixels
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels, pairs
from converters.reading.paired import Pair, Paired
from converters.reading.plain import PlainBoxes
from corpus.errors import InputError, Unreadable
from corpus.items.base import Item
from corpus.items.image import Point, around
from corpus.masks.kinds import Polygons

_decode_boxes = msgspec.json.Decoder(list[tuple[int, float, float, float, float]]).decode


class Classes(msgspec.Struct):
    names: dict[int, str]
    vocabulary: list[str]
    joints: dict[int, list[str]]


class Yolo(Paired):
    version = 2

    names: Paths = []
    """The file of class names: YAML, or one name on each line."""
    classes: list[str] | dict[int, str] = []
    """The class names themselves, in place of that file."""
    joints: list[str] = []
    """Names for the keypoints of pose rows, where the YAML file has no `kpt_names`."""
    polygons: Literal["masks", "boxes"] = "masks"
    """What polygon rows become. Use `boxes` where they are the corners of rotated boxes."""
    box_order: BoxOrder = "cxcywh"
    extra_columns: int = Field(0, ge=0)
    """How many numbers end each row that are no coordinates, such as a track's id."""
    orientation: Literal["stored", "upright"] = "upright"

    def expects(self) -> Sequence[Sequence[str]]:
        return [*super().expects(), *filter(None, [self.names])]

    def offers(self) -> frozenset[str]:
        return (INSTANCE_MASK_TASKS if self.polygons == "masks" else BOX_TASKS) | {"keypoint"}

    def not_labels(self, folder: Folder) -> Sequence[str]:
        return folder.paths(self.names)

    def prepare(self, folder: Folder) -> Classes:
        paths = folder.paths(self.names)
        found = read_description(folder, paths[0], self.encoding) if paths else Description([])
        listed = self.classes or found.names
        names = listed if isinstance(listed, dict) else dict(enumerate(listed))
        if not names:
            raise InputError("YOLO rows only number their classes. Declare `names` or `classes`.")
        joints = {number: self.joints or found.kpt_names.get(number, []) for number in names}
        if found.kpt_shape and any(len(one) != found.kpt_shape[0] for one in joints.values()):
            raise InputError(
                f"{folder.link(paths[0])} has {found.kpt_shape[0]} keypoints. "
                "Declare their names, in order, as `joints`."
            )
        return Classes(names, self.class_names.of(names.values()), joints)

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        classes = entry.shared(Classes)
        labels = Labels.open(self, folder, pair.key, pair.image)
        lines = read_text(folder, pair.label, self.encoding).splitlines()
        rows, broken, extra = 0, [], self.extra_columns
        for number, fields in enumerate(map(str.split, lines), 1):
            if fields:
                rows += 1
                try:
                    row = floats(fields[: max(len(fields) - extra, 1)] if extra else fields)
                    _check(row, classes)
                except ValueError as error:
                    broken.append(f"line {number}: {error}")
                    name = classes.names.get(int(fields[0])) if fields[0].isdecimal() else None
                    labels.lose(name, "malformed_annotation", broken[-1])
                else:
                    self._add(labels, classes, row)
        if broken and len(broken) == rows:
            raise Unreadable("label_broken", f"{folder.link(pair.label)}: {broken[0]}")
        yield labels.finish(classes.vocabulary)

    def plain_boxes(self, entry: IndexEntry, folder: Folder) -> PlainBoxes | None:
        text = read_text(folder, entry.files[1], self.encoding)
        if self.extra_columns or "," in text or "[" in text:
            return None
        # As JSON, the rows are checked and parsed in a third of the time.
        rows = "],[".join(filter(None, map(str.strip, text.splitlines()))).replace(" ", ",")
        numbers: list[Any] = reduce(iadd, _decode_boxes(f"[[{rows}]]") if rows else (), [])
        try:
            names = [*map(entry.shared(Classes).names.__getitem__, numbers[::5])]
        except KeyError:
            return None
        del numbers[::5]
        return PlainBoxes(names, numbers, self.box_order, "fractions")

    def _add(self, labels: Labels, classes: Classes, row: list[float]) -> None:
        number: Any = row[0]  # 1.0 finds the key 1.
        size = labels.width, labels.height
        if (name := classes.names.get(number)) is None:
            labels.drop("unknown_class", f"{number:g}")
        elif len(row) == 5:
            labels.add(name, in_pixels(row[1:], self.box_order, size))
        elif joints := classes.joints[number]:
            box = in_pixels(row[1:5], self.box_order, size)
            labels.add(name, box, keypoints=_joints(joints, row[5:], labels))
        else:
            corners = [(x * size[0], y * size[1]) for x, y in pairs(row[1:])]
            mask = Polygons([[v for corner in corners for v in corner]], *size)
            labels.add(name, around(corners), mask if self.polygons == "masks" else None)

    @classmethod
    def detect(cls, folder: Folder) -> Iterator[Proposal]:
        return propose(folder)


def _check(row: list[Any], classes: Classes) -> None:
    """Raise ValueError unless a row's numbers are a box, a polygon or a pose."""
    if (joints := classes.joints.get(row[0])) is None:
        if not row[0].is_integer():
            raise ValueError(f"{row[0]:g} is not the number of a class")
        return
    count = len(row)
    if count != 5 and not (
        count - 5 in (2 * len(joints), 3 * len(joints)) if joints else count > 5 and count % 2
    ):
        raise ValueError(f"{count} numbers are no box, polygon or pose")
    if LARGEST < max(row[1:5] if joints else row[1:]) < inf:
        raise ValueError("expected fractions of the image's size")


def _joints(names: list[str], values: list[float], labels: Labels) -> dict[str, Point | None]:
    step = len(values) // len(names)
    flags = values[2::3] if step == 3 else [1.0] * len(names)
    return {
        name.replace("_", " "): (x * labels.width, y * labels.height)
        if flag > 0 and (x > 0 or y > 0)
        else None
        for name, x, y, flag in zip(names, values[::step], values[1::step], flags, strict=True)
    }


FORMAT = Yolo
