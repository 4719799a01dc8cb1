"""Scalabel JSON, as BDD100K has it: frames with boxes, curved outlines or run-length masks."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal

import msgspec
import numpy as np
from msgspec import Raw

from converters.formats.base import BOX_TASKS, INSTANCE_MASK_TASKS, Proposal
from converters.formats.per_dataset import ImageRecord, PerDatasetFormat, StatedSize, sampled_rows
from converters.io import json_stream
from converters.io.folder import Folder, join
from converters.io.json_stream import record_of
from converters.io.parsing import Flag, parse_json
from converters.reading import coco
from converters.reading.labels import Labels
from corpus.errors import Drop
from corpus.items.image import Point
from corpus.masks.kinds import Deferred, Mask, Polygons

_BDD_THINGS = ["bicycle", "bus", "car", "caravan", "motorcycle", "person", "rider", "trailer"]
_BDD_THINGS += ["train", "truck"]
_ALONG = np.linspace(0, 1, 17)[1:-1, None]
_BEZIER = np.hstack([[1, 3, 3, 1][n] * (1 - _ALONG) ** (3 - n) * _ALONG**n for n in range(4)])
_NULL = Raw(b"null")


class Frame(msgspec.Struct, rename="camel"):
    name: str | None = None
    video_name: str | None = None
    frame_index: int | None = None
    size: StatedSize | None = None
    labels: list[Raw] | None = None
    objects: list[Raw] = []
    """The name of `labels` in the release of 2018, which has a file for each image."""


class Corners(msgspec.Struct, gc=False):
    x1: float
    y1: float
    x2: float
    y2: float


class Attributes(msgspec.Struct, gc=False):
    crowd: Flag = None
    ignored: Flag = None


class Label(msgspec.Struct, gc=False):
    category: str
    attributes: Attributes | None = None
    box2d: Corners | None = None
    poly2d: Raw = _NULL
    rle: Raw = _NULL


class Outline(msgspec.Struct):
    vertices: list[Point]
    types: str = ""
    closed: bool = True

    def ring(self) -> list[float]:
        """The outline as flat x and y. Two vertices of type C are the controls of a cubic curve."""
        points, place, count = self.vertices[:1], 1, len(self.vertices)
        while place < count:
            if self.types[place : place + 2] == "CC":
                controls = [self.vertices[(place + step) % count] for step in range(-1, 3)]
                points += [*(_BEZIER @ controls).tolist(), controls[3]]
                place += 3
            else:
                points.append(self.vertices[place])
                place += 1
        return [value for point in points for value in point]


class Scalabel(PerDatasetFormat):
    shapes: list[Literal["boxes", "masks"]] = ["boxes"]
    things: list[str] = []
    """Classes whose masks are single objects even without a box. Others are areas of a class."""
    crowd_classes: list[str] = []

    row = Label
    class_field = "category"
    box_field = "box2d"
    signature = re.compile(rb'(?s)^(?=.*"category"\s*:)(?=.*"(?:box2d|poly2d|rle)"\s*:)')

    def offers(self) -> frozenset[str]:
        return INSTANCE_MASK_TASKS if "masks" in self.shapes else BOX_TASKS

    def image_records(self, folder: Folder, path: str) -> Iterator[ImageRecord | Drop]:
        pieces = json_stream.pieces(folder, path, self.encoding)
        lists = (parse_json(piece, list[Raw]) for key, piece in pieces if key in ("", "frames"))
        for number, raw in enumerate((raw for raws in lists for raw in raws), 1):
            frame = record_of(raw, Frame, f"{path}:{number}")
            if isinstance(frame, Drop):
                yield frame
                continue
            name = frame.name or posixpath.basename(path).rpartition(".")[0]
            if frame.video_name and frame.frame_index is not None and "/" not in name:
                name = join(frame.video_name, name)
            size = frame.size or StatedSize()
            yield ImageRecord(name, frame.labels or frame.objects, (size.width, size.height))

    def annotate(self, labels: Labels, rows: list[Label]) -> None:
        for row in rows:
            box = mask = None
            if "boxes" in self.shapes and (corners := row.box2d):  # It includes its last pixel.
                box = corners.x1, corners.y1, corners.x2 + 1, corners.y2 + 1
            if "masks" in self.shapes:
                mask = _mask(row, labels.width, labels.height)
            name = "" if row.category in self.crowd_classes else row.category
            marked = row.attributes and (row.attributes.crowd or row.attributes.ignored)
            crowd = bool(marked) or row.category in self.crowd_classes
            if region := labels.add(name, box, mask, crowd=crowd):
                region.thing = bool(row.box2d) or row.category in self.things

    def add_options(self, proposal: Proposal, sample: list[ImageRecord], folder: Folder) -> None:
        rows, path = sampled_rows(sample, Label), self.annotations[0]
        if 2 * sum(_mask(row, 1, 1) is not None for row in rows) > len(rows):
            proposal.options["shapes"] = ["boxes", "masks"]
        if re.search("(?:pan|ins)_seg", path):
            proposal.options["things"] = _BDD_THINGS
        # BDD100K has some images twice: among the 100k for boxes, and the 10k for masks.
        if "images" in proposal.unknown:
            usual = "10k" if "masks" in proposal.options.get("shapes", ()) else "100k"
            homes = folder.paths([f"**/images/{usual}/{proposal.split}/"])
            if len(homes) == 1 and folder.exists(join(homes[0], sample[0].image)):
                proposal.options["images"] = homes
                del proposal.unknown["images"]


def _mask(row: Label, width: int, height: int) -> Mask | None:
    if row.rle != _NULL:
        return coco.mask_of(row.rle, width, height)
    return Deferred(_filled, row.poly2d, width, height) if len(row.poly2d) > 4 else None


def _filled(raw: Raw, width: int, height: int) -> Mask:
    try:
        outlines = parse_json(raw, list[Outline])
    except msgspec.ValidationError as error:
        raise Drop("malformed_mask", str(error)) from error
    return Polygons([outline.ring() for outline in outlines if outline.closed], width, height)


FORMAT = Scalabel
