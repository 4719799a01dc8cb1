"""Reads a batch's plain images as columns: those whose boxes `Labels` would all keep.

It has no rule of its own. `Labels` clips a box, and an image in any doubt is left to `read`.
"""

from collections.abc import Iterable

import msgspec
import numpy as np
from numpy.typing import NDArray

from converters.io.folder import Folder
from converters.io.pictures import read_picture
from converters.reading.base import Format
from converters.reading.coordinates import in_pixels, scale_for
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from corpus.codec import coordinates
from corpus.errors import Drop
from corpus.items.image import BoxedImage

_WEIGHTS = np.sqrt([2, 3, 5, 7])
"""Those under which different boxes hardly ever have one sum."""


def boxed_images(
    reader: Format, folder: Folder, entries: Iterable[IndexEntry]
) -> dict[str, BoxedImage]:
    """The item of each of these entries that is plain, by the entry's `join`."""
    joins, items, numbers = [], [], list[float]()
    plain_boxes, label_of = reader.plain_boxes, reader.class_names.__getitem__
    for entry in entries:
        try:
            boxes = plain_boxes(entry, folder)
            if not (boxes and all(labels := [*map(label_of, boxes.names)])):
                continue
            picture = read_picture(folder, entry.files[0], boxes.size, reader.orientation)
        except (Drop, msgspec.DecodeError):
            continue
        joins.append(entry.join)
        items.append(BoxedImage(key=entry.key, picture=picture, labels=labels))
        numbers += boxes.numbers
        order, units = boxes.order, boxes.units
    if not items:
        return {}

    counts = [len(item.labels) for item in items]
    images = np.arange(len(items)).repeat(counts)
    sizes = coordinates.extents(counts, [item.picture.size for item in items])[:, 0]
    with np.errstate(all="ignore"):
        given = coordinates.flat_array(numbers).reshape(len(sizes), 4)
        corners = np.stack(in_pixels(given.T, order, scale_for(units, *sizes.T)), axis=1)
        doubtful = set(images[_twins(corners, images)].tolist())
    low, high = corners[:, :2], corners[:, 2:]
    odd = np.flatnonzero(~((low >= 0) & (low < high) & (high <= sizes)).all(axis=1))
    for row, image, box in zip(odd, images[odd].tolist(), corners[odd].tolist(), strict=True):
        item = items[image]
        rules = Labels(reader, item.key, item.picture)
        try:
            corners[row] = rules.clipped(box)
            item.notes += rules.item.notes
        except Drop:
            doubtful.add(image)
    for item, own in zip(items, coordinates.in_runs(corners, counts), strict=True):
        item.corners = own
    return {joins[image]: item for image, item in enumerate(items) if image not in doubtful}


def _twins(corners: NDArray[np.float64], images: NDArray[np.intp]) -> NDArray[np.intp]:
    """The boxes that may be the same as another on their image."""
    marks = sum(side * weight for side, weight in zip(corners.T, _WEIGHTS, strict=True)) + images
    order = marks.argsort()
    same = np.flatnonzero(np.diff(marks[order]) == 0)
    return np.concatenate((order[same], order[same + 1]))
