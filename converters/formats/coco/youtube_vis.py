"""YouTube-VIS: COCO JSON whose images are videos, with a list of shapes for each object."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec import Raw

from converters.formats.base import Proposal
from converters.formats.coco.coco import Coco
from converters.formats.probing.coco import propose
from converters.io.folder import Folder
from converters.io.parsing import Flag, Id, identifier, parse_json
from converters.reading import coco
from converters.reading.indexing.index import Index

_NULL = Raw(b"null")


class Video(msgspec.Struct):
    id: Id
    file_names: list[str]
    width: float | None = None
    height: float | None = None


class ObjectTrack(msgspec.Struct):
    video_id: Id
    category_id: Id
    segmentations: list[Raw] = []
    bboxes: list[Raw] = []
    iscrowd: Flag = None


class YoutubeVis(Coco):
    """Reads each frame of each video as an image."""

    listing = "videos"
    unused = frozenset({"file_field", "only", "label_field", "joints"})

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        return propose(folder, cls.listing)

    def images_in(self, piece: bytes) -> list[coco.Image]:
        return [
            coco.Image(f"{identifier(video.id)}/{frame}", name, video.width, video.height)
            for video in parse_json(piece, list[Video])
            for frame, name in enumerate(video.file_names)
        ]

    def indexed(self) -> Any:
        return list[ObjectTrack]

    def attach(self, annotations: list[ObjectTrack], folder: Folder, index: Index) -> None:
        for track in annotations:
            common = {"category_id": track.category_id, "iscrowd": track.iscrowd}
            shapes = zip_longest(track.segmentations, track.bboxes, fillvalue=_NULL)
            for frame, (mask, box) in enumerate(shapes):
                if mask != _NULL or box != _NULL:
                    annotation = common | {"segmentation": mask, "bbox": box}
                    index.attach(f"{identifier(track.video_id)}/{frame}", annotation)


FORMAT = YoutubeVis
