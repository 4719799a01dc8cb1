"""VSI-Bench's scene metadata: oriented boxes by class, in metres with Z up, and no frames."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import msgspec
import numpy as np
from msgspec import Raw

from converters.formats.base import Proposal
from converters.io.folder import Folder
from converters.io.parsing import parse_json
from converters.reading.base import Format, Paths
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.scenes3d import Objects
from corpus.errors import Drop
from corpus.items.boxes import OrientedBox
from corpus.items.scene3d import Instance, Scene3D

_FARTHEST = 1e9
"""The largest coordinate, in metres. Sums and products of larger ones may not be finite."""


class Box(msgspec.Struct, rename="camel"):
    centroid: tuple[float, float, float]
    axes_lengths: tuple[float, float, float]
    normalized_axes: list[float]


class Room(msgspec.Struct):
    room_size: float | None = None
    object_counts: dict[str, int] = {}
    object_bbox: dict[str, list[Raw]] = {}
    object_bboxes: dict[str, list[Raw]] = {}
    """The name of `object_bbox` in VLM-3R's files."""


class Vsibench(Format):
    annotations: Paths

    def expects(self) -> Sequence[Sequence[str]]:
        return [self.annotations]

    def offers(self) -> frozenset[str]:
        return frozenset({"spatial_qa"})

    def index(self, folder: Folder, index: Index) -> None:
        for path in (path for pattern in self.annotations for path in folder.paths([pattern])):
            for scene, raw in read_json(folder, path, dict[str, Raw], self.encoding).items():
                index.add(scene, raw, cost=8)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Scene3D]:
        room, objects = entry.record(Room), Objects(self, entry.key)
        boxes = room.object_bbox or room.object_bboxes
        for name, listed in boxes.items():
            for raw in listed:
                objects.add(name, partial(_instance, raw))
        for name, count in room.object_counts.items():
            if count != len(set(map(bytes, boxes.get(name, ())))):
                objects.doubt([name])
        if room.room_size and 0 < room.room_size < np.inf:
            objects.scene.floor_area = room.room_size
        yield objects.scene

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        files = folder.paths(["*.json", "*/*.json", "*/*/*.json"])
        if found := [path for path in files[:100] if b'"axesLengths"' in folder.head(path)]:
            yield Proposal({"annotations": found}, "test")


def _instance(raw: Raw, label: str) -> Instance:
    try:
        given = parse_json(raw, Box)
        axes = np.reshape(given.normalized_axes, (3, 3))
    except (ValueError, msgspec.ValidationError) as error:
        raise Drop("malformed_annotation", f"{label}: {error}") from error
    box = OrientedBox(np.array(given.centroid), np.array(given.axes_lengths), axes)
    if not all((np.abs(part) < _FARTHEST).all() for part in box):
        raise Drop("box_not_finite")
    if box.size.min() < 0 or not box.size.any():
        raise Drop("box_empty")
    if not np.allclose(axes @ axes.T, np.eye(3), atol=0.02):
        raise Drop("box_axes_skewed")
    return Instance(label, box)


FORMAT = Vsibench
