"""COCO panoptic: JSON segments, and a PNG for each image whose colours are segment ids."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Raw

from converters.formats.base import INSTANCE_MASK_TASKS, Proposal
from converters.formats.coco.coco import Coco
from converters.formats.probing.coco import propose
from converters.io.folder import Folder
from converters.io.parsing import Flag, Id, parse_json
from converters.reading import coco
from converters.reading.base import Paths
from converters.reading.coco_annotations import Categories
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels
from converters.reading.mask_images import read_segment_ids
from corpus.errors import Drop, Unreadable
from corpus.masks.kinds import LabelMap


class Segment(msgspec.Struct):
    id: int
    category_id: Id
    iscrowd: Flag = None
    isthing: Flag = None


class Segments(coco.OfImage):
    file_name: str = ""
    segments_info: Raw = Raw(b"[]")


class CocoPanoptic(Coco):
    divisible = True
    preferred_for = frozenset({"semantic_seg", "panoptic_seg"})
    unused = frozenset(
        {"shapes", "label_field", "label", "box_order", "units", "joints", "crowd_classes"}
    )

    masks: Paths
    """The folders of the PNGs."""

    def expects(self) -> Sequence[Sequence[str]]:
        return [*super().expects(), [f"{directory or '.'}/" for directory in self.masks]]

    def offers(self) -> frozenset[str]:
        return INSTANCE_MASK_TASKS

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        return (found for found in propose(folder) if "masks" in found.options)

    def indexed(self) -> Any:
        return list[Segments]

    def attach(self, annotations: list[Segments], folder: Folder, index: Index) -> None:
        for segments in annotations:
            try:
                segments.file_name = folder.locate(self.masks, segments.file_name)
            except Drop:
                segments.file_name = ""
            index.attach(segments.join, segments, [segments.file_name])

    def annotate(
        self, labels: Labels, entry: IndexEntry, folder: Folder, known: Categories
    ) -> None:
        records = entry.attached(Segments)
        if any(other != records[0] for other in records[1:]):
            raise Unreadable("ambiguous_id", f"{entry.key} has several lists of segments")
        for record in records[:1]:
            if isinstance(record, Drop):
                raise Unreadable("label_broken", record.detail)
            if not record.file_name:
                raise Drop("path_outside_source", "its panoptic PNG")
            segments = parse_json(record.segments_info, list[Segment])
            add_segments(labels, folder, record.file_name, segments, known)


def add_segments(
    labels: Labels, folder: Folder, png: str, segments: list[Segment], known: Categories
) -> None:
    ids = read_segment_ids(folder, png)
    if ids.shape != (labels.height, labels.width):
        raise Drop("mask_size_mismatch", folder.link(png))
    label_map = LabelMap(lambda: ids)
    seen = set()
    for segment in segments:
        category = known.by_id.get(segment.category_id)
        if segment.id in seen:
            labels.drop("duplicate", f"segment {segment.id}")
        elif category is None:
            labels.drop("unknown_class", str(segment.category_id))
        else:
            mask = label_map.segment(segment.id)
            region = labels.add(str(category.name), mask=mask, crowd=bool(segment.iscrowd))
            if region and 0 in (category.isthing, segment.isthing):
                region.thing, region.stuff = False, True
        seen.add(segment.id)
    for value in label_map.values:
        if value and value not in seen:
            labels.lose(None, "unknown_value", f"segment {value}")
    labels.void(label_map)


FORMAT = CocoPanoptic
