"""Writes a slice's predicted boxes and masks as COCO results, with the source's own ids."""

import os
from collections.abc import Iterable, Sequence
from typing import IO, Any

import fsspec
import msgspec
import numpy as np

from converters.io.parsing import Id
from converters.job import Job
from converters.reading.indexing.entries import IndexEntry
from corpus.codec import legend
from corpus.tasks.metric import Detection

TASKS = ("bbox", "layout", "panoptic_seg", "semantic_seg", "visual_prompt", "referring_seg")
"""The tasks whose answers are objects of the source's classes. One file takes the first."""


class CocoPart:
    """One worker's results, a line for each.

    A source that is not COCO JSON has no such ids, and gets its items' keys and its classes' names.
    """

    def __init__(self, file: IO[bytes], job: Job, entries: Sequence[IndexEntry]) -> None:
        from converters.formats.coco.coco import Coco
        from converters.reading import coco
        from converters.reading.coco_annotations import Categories

        self._file = file
        self._images: dict[str, Id] = {}
        self._classes: dict[str, Id] | None = None
        readable = [entry for entry in entries if not entry.loss]
        if isinstance(reader := job.reader(), Coco) and readable and not reader.label_field:
            self._images = {entry.key: entry.record(coco.Image).id for entry in readable}
            listed = reversed(readable[0].shared(Categories).listed)
            named = [
                (name, one.id) for one in listed for name in reader.class_names.of([str(one.name)])
            ]
            self._classes = {_in_legend(name): number for name, number in named} | dict(named)

    def add(self, key: str, row_id: str, detections: Iterable[Detection]) -> None:
        for label, box, mask in detections:
            category = label if self._classes is None else self._classes.get(label)
            if category is None or not (box or (mask is not None and mask.any())):
                continue
            shapes: dict[str, Any] = {}
            if box:
                shapes["bbox"] = [box[0], box[1], box[2] - box[0], box[3] - box[1]]
            else:
                from pycocotools import mask as coco_mask

                runs = coco_mask.encode(np.asfortranarray(mask, np.uint8))
                shapes["bbox"] = coco_mask.toBbox(runs).tolist()
                shapes["segmentation"] = {"size": runs["size"], "counts": runs["counts"].decode()}
            ids = {"image_id": self._images.get(key, key), "category_id": category}
            self._file.write(
                msgspec.json.encode(ids | shapes | {"score": 1.0, "row": row_id}) + b"\n"
            )


def _in_legend(name: str) -> str:
    return name if "<" in name or ">" in name else legend.class_label(name)


def join(parts: Iterable[os.PathLike[str]], url: str) -> bool:
    """Write the workers' lines as one JSON list, and tell whether there were any."""
    filesystem, path = fsspec.url_to_fs(url)
    filesystem.makedirs(os.path.dirname(path), exist_ok=True)
    with filesystem.open(path, "wb") as out:
        separator = b""
        out.write(b"[")
        for part in parts:
            with open(part, "rb") as lines:
                for line in lines:
                    out.write(separator + line.rstrip())
                    separator = b",\n"
        out.write(b"]\n")
    return bool(separator)
