"""Reads a batch's plain images as columns: those in which `Labels` would find nothing to note.

It only selects. An image in any doubt is left to its reader's `read`, which has the rules.
"""

from collections.abc import Iterable, Sequence
from itertools import compress

import msgspec
import numpy as np
from numpy.typing import NDArray

from converters.io.folder import Folder
from converters.io.pictures import read_picture
from converters.reading.base import Format
from converters.reading.coordinates import in_pixels, scale_for
from converters.reading.index import IndexEntry
from converters.reading.labels import ROUNDING
from corpus.codec import coordinates
from corpus.errors import Drop
from corpus.items.image import BoxedImage

Numbers = NDArray[np.float64]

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
    sizes = coordinates.extents(counts, [item.picture.size for item in items])[:, 0]
    with np.errstate(all="ignore"):
        given = coordinates.flat_array(numbers).reshape(len(sizes), 4)
        pixels = np.stack(in_pixels(given.T, order, scale_for(units, *sizes.T)), axis=1)
        corners = pixels.clip(0, np.tile(sizes, 2))
        plain = _are_plain(pixels, corners, counts)
    for item, own in zip(items, coordinates.in_runs(corners, counts), strict=True):
        item.corners = own
    return dict(compress(zip(joins, items, strict=True), plain))


def _are_plain(pixels: Numbers, clipped: Numbers, counts: Sequence[int]) -> list[bool]:
    """For each image, whether its boxes have area, lie inside it and all differ."""
    images = np.arange(len(counts)).repeat(counts)
    plain = np.ones(len(counts), bool)
    plain[images[np.nonzero(~(abs(pixels - clipped) <= ROUNDING))[0]]] = False
    plain[images[np.nonzero(clipped[:, :2] >= clipped[:, 2:])[0]]] = False
    marks = sum(side * weight for side, weight in zip(clipped.T, _WEIGHTS, strict=True)) + images
    order = marks.argsort()
    twins = np.flatnonzero(np.diff(marks[order]) == 0)
    plain[images[order[twins]]] = plain[images[order[twins + 1]]] = False
    return list(plain.tolist())
