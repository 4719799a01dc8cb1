"""nuImages: JSON tables of images, objects and surfaces, joined by tokens."""

import base64
import posixpath
from collections.abc import Iterator
from typing import TypeVar

import msgspec
from msgspec import Raw

from converters.formats.base import INSTANCE_MASK_TASKS, Proposal, split_of
from converters.formats.per_dataset import ImageRecord, PerDatasetFormat
from converters.io import json_stream
from converters.io.folder import Folder, join
from converters.io.parsing import parsing
from converters.reading.labels import Labels
from converters.reading.records import Malformed, parsed
from corpus.errors import Drop
from corpus.items.image import Box
from corpus.masks.kinds import Deferred, Mask, Rle

T = TypeVar("T")

_PEDESTRIANS = ("adult", "child", "construction_worker", "police_officer")
_NAMES = {f"human.pedestrian.{kind}": "pedestrian" for kind in _PEDESTRIANS} | {
    "human.pedestrian.personal_mobility": "personal mobility vehicle",
    "movable_object.pushable_pullable": "pushable object",
    "movable_object.trafficcone": "traffic cone",
    "vehicle.bus.bendy": "bus",
    "vehicle.bus.rigid": "bus",
    "vehicle.construction": "construction vehicle",
    "vehicle.ego": "ego vehicle",
    "vehicle.emergency.police": "police vehicle",
}
"""The classes that are not named by the last part of their dotted name."""


class Category(msgspec.Struct):
    token: str
    name: str


class Image(msgspec.Struct, gc=False):
    token: str
    filename: str
    is_key_frame: bool
    width: float | None = None
    height: float | None = None


class Owners(msgspec.Struct, gc=False):
    sample_data_token: str | None = None
    category_token: str | None = None


class Runs(msgspec.Struct):
    size: tuple[int, int]
    counts: str


class Annotation(msgspec.Struct):
    bbox: Box | None = None
    """The box, hidden parts included. A surface has none."""
    mask: Runs | None = None


class Nuimages(PerDatasetFormat):
    """Reads a split's `object_ann.json`, given as `annotations`, and the tables beside it."""

    row = tuple[str | None, Raw]

    def offers(self) -> frozenset[str]:
        return INSTANCE_MASK_TASKS

    def image_records(self, folder: Folder, path: str) -> Iterator[ImageRecord]:
        def table(name: str, head: type[T]) -> Iterator[tuple[T, Raw]]:
            file = join(posixpath.dirname(path), f"{name}.json")
            with parsing(folder, file):
                for _, piece in json_stream.pieces(folder, file, self.encoding):
                    yield from json_stream.records(piece, head)

        names = {
            one.token: _NAMES.get(one.name, one.name.rpartition(".")[2])
            for one, _ in table("category", Category)
        }
        for image, _ in table("sample_data", Image):
            if image.is_key_frame:
                yield ImageRecord(image.filename, (), (image.width, image.height), image.token)
        for name in ("surface_ann", "object_ann"):
            for owners, raw in table(name, Owners):
                row = names.get(owners.category_token or ""), raw
                yield ImageRecord("", [row], id=owners.sample_data_token)

    def annotate(self, labels: Labels, rows: list[tuple[str | None, Raw]]) -> None:
        for name, raw in rows:
            found = parsed(raw, Annotation)
            surface = isinstance(found, Annotation) and not found.bbox
            if isinstance(found, Malformed):
                if not (rest := found.without("bbox", Annotation)):
                    labels.lose(name, found.reason, found.detail)
                    continue
                labels.repair("malformed_box_ignored", found.detail)
                found = rest
            mask = None
            if found.mask:
                mask = Deferred(_decoded, found.mask, labels.width, labels.height)
            if name is None:
                labels.drop("unknown_class")
            elif (region := labels.add(name, found.bbox, mask)) and surface:
                region.thing, region.stuff = False, True

    @classmethod
    def detect(cls, folder: Folder) -> Iterator[Proposal]:
        for path in folder.paths(["**/v1.0-*/object_ann.json"]):
            home, version = posixpath.split(posixpath.dirname(path))
            subset = "mini" if version.endswith("mini") else ""
            yield Proposal({"annotations": path, "images": home}, split_of(version), subset)


def _decoded(runs: Runs, width: int, height: int) -> Mask:
    if runs.size != (height, width):
        raise Drop("mask_size_mismatch", f"{runs.size[1]}x{runs.size[0]} on {width}x{height}")
    try:
        return Rle(base64.b64decode(runs.counts), width, height)
    except ValueError as error:
        raise Drop("malformed_mask", str(error)) from error


FORMAT = Nuimages
