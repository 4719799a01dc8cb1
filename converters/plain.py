"""Reads a batch's plain images as columns: those whose annotations `Labels` would all keep.

It has no rule of its own. `Labels` clips a shape, and an image in any doubt is left to `read`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from converters.io.folder import Folder, length_of
from converters.io.pictures import read_picture
from converters.reading.base import Format
from converters.reading.coordinates import in_pixels, scale_for
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels, pairs
from converters.reading.plain import PlainBoxes, PlainTexts
from corpus.codec import coordinates
from corpus.errors import Drop
from corpus.items.base import Note
from corpus.items.picture import Picture
from corpus.items.plain import BoxedImage, PlainImage, PosedImage, Screenshot, TextImage

Given = TypeVar("Given", bound=PlainBoxes | PlainTexts)
Reals = NDArray[np.float64]

_WEIGHTS = np.sqrt([2, 3, 5, 7])
"""Those under which different boxes hardly ever have one sum."""
_ILLEGIBLE = Note("dropped", "illegible")


def plain_images(
    kind: type[PlainImage], reader: Format, folder: Folder, entries: Sequence[IndexEntry]
) -> dict[str, PlainImage]:
    """The item of each of these entries that is plain, by the entry's `join`."""
    batch = _KINDS[kind](reader)
    hook, orientation = getattr(reader, batch.hook), reader.orientation
    paired = (entry for entry in entries if len(entry.files) == 2)
    folder.hold({one.files[1]: length_of(stamp) for one in paired if (stamp := one.stamps[1])})
    for entry in entries:
        try:
            if (given := hook(entry, folder)) and (labels := batch.labels(given)) is not None:
                picture = read_picture(folder, entry.files[0], given.size, orientation)
                batch.add(entry.join, given, batch.item(entry.key, picture, labels, given))
        except (Drop, msgspec.DecodeError):
            continue
    return batch.finish()


class _Batch(ABC, Generic[Given]):
    """The images that may be plain, which `finish` checks together."""

    hook: str
    """The reader's method that gives their annotations."""

    def __init__(self, reader: Format) -> None:
        self._reader, self._class_name = reader, reader.class_names.__getitem__
        self._joins: list[str] = []
        self._first: Any = None
        """The first image's annotations, whose order and units are those of all."""
        self._numbers = bytearray()
        self._items: list[Any] = []
        self._doubtful: set[int] = set()

    def labels(self, given: Given) -> list[str] | None:
        """An item's `labels`. None, or a Drop, leaves it to `read`."""
        return list(given.names)

    @abstractmethod
    def item(self, key: str, picture: Picture, labels: list[str], given: Given) -> PlainImage:
        """An image's item, still without its arrays."""

    def add(self, join: str, given: Given, item: PlainImage) -> None:
        self._joins.append(join)
        self._first = self._first or given
        self._numbers += coordinates.packed(given.numbers)
        self._items.append(item)

    def finish(self) -> dict[str, PlainImage]:
        if not (items := self._items):
            return {}
        counts = [len(item.labels) for item in items]
        images = np.arange(len(items)).repeat(counts)
        sizes = coordinates.extents(counts, [item.picture.size for item in items])[:, 0]
        with np.errstate(all="ignore"):
            corners = self._corners(np.frombuffer(self._numbers), sizes)
            self._doubtful.update(images[_twins(corners, images)].tolist())
            odd = np.flatnonzero(~self._inside(corners, sizes))
        for row, image, own in zip(odd, images[odd].tolist(), corners[odd].tolist(), strict=True):
            rules = Labels(self._reader, items[image].key, items[image].picture)
            try:
                corners[row] = self._clipped(rules, own)
                items[image].notes += tuple(rules.item.notes)
            except Drop:
                self._doubtful.add(image)
        lengths = (np.array(counts) * corners[:1].nbytes).tolist()
        for item, own in zip(items, coordinates.in_runs(corners.tobytes(), lengths), strict=True):
            item.corners = own
        found = enumerate(zip(self._joins, items, strict=True))
        return {join: item for image, (join, item) in found if image not in self._doubtful}

    def _corners(self, numbers: Reals, sizes: Reals) -> Reals:
        """A row of pixels for each annotation, given the size of each one's image."""
        first, columns = self._first, numbers.reshape(len(sizes), 4).T
        return np.stack(in_pixels(columns, first.order, scale_for(first.units, *sizes.T)), axis=1)

    def _inside(self, corners: Reals, sizes: Reals) -> NDArray[np.bool_]:
        """Whether each needs no clipping."""
        (x0, y0, x1, y1), (width, height) = corners.T, sizes.T
        inside: NDArray[np.bool_] = _within(x0, x1, width) & _within(y0, y1, height)
        return inside

    def _clipped(self, rules: Labels, corners: Any) -> Any:
        return rules.clipped(corners)


class _Boxes(_Batch[PlainBoxes]):
    hook = "plain_boxes"

    def labels(self, given: PlainBoxes) -> list[str] | None:
        labels = [*map(self._class_name, given.names)]
        return labels if all(labels) else None

    def item(self, key: str, picture: Picture, labels: list[str], given: Any) -> PlainImage:
        return BoxedImage(key=key, picture=picture, labels=labels)


class _Poses(_Boxes):
    hook = "plain_poses"

    def __init__(self, reader: Format) -> None:
        super().__init__(reader)
        self._keypoints: list[bytes] = []

    def add(self, join: str, given: Any, item: PlainImage) -> None:
        super().add(join, given, item)
        self._keypoints.append(coordinates.packed(given.keypoints))

    def item(self, key: str, picture: Picture, labels: list[str], given: Any) -> PlainImage:
        return PosedImage(key=key, picture=picture, labels=labels, joints=given.joints)

    def finish(self) -> dict[str, PlainImage]:
        every = self._items
        for count, run in groupby(range(len(every)), lambda image: len(every[image].joints)):
            images = list(run)
            items = [every[image] for image in images]
            counts = [len(item.labels) for item in items]
            sizes = coordinates.extents(counts, [item.picture.size for item in items])
            numbers = np.frombuffer(b"".join([self._keypoints[image] for image in images]))
            x, y, flags = numbers.reshape(len(sizes), count, 3).transpose(2, 0, 1)
            width, height = sizes.transpose(2, 0, 1)
            across, down = scale_for(self._first.units, width, height)
            with np.errstate(all="ignore"):
                x, y, labelled = x * across, y * down, flags != 0
                meant = (flags > 0) & (x + y > 0)  # Some tools flag the joints that they lack.
            inside = (x >= 0) & (x <= width) & (y >= 0) & (y <= height)
            unsure = (labelled & ~(meant & inside)).any(axis=1)
            self._doubtful.update(np.repeat(images, counts)[unsure].tolist())
            points = np.stack([np.where(labelled, one, np.nan) for one in (x, y)], axis=2)
            for item, own in zip(items, coordinates.in_runs(points, counts), strict=True):
                item.points = own
        return super().finish()


class _Elements(_Batch[PlainBoxes]):
    hook = "plain_elements"

    def item(self, key: str, picture: Picture, labels: list[str], given: Any) -> PlainImage:
        return Screenshot(key=key, picture=picture, labels=labels)


class _Texts(_Batch[PlainTexts]):
    hook = "plain_texts"

    def item(self, key: str, picture: Picture, labels: list[str], given: PlainTexts) -> PlainImage:
        notes = (_ILLEGIBLE,) * given.illegible
        return TextImage(key=key, notes=notes, picture=picture, labels=labels, level=given.level)

    def _corners(self, numbers: Reals, sizes: Reals) -> Reals:
        return numbers.reshape(len(sizes), 8)

    def _inside(self, corners: Reals, sizes: Reals) -> NDArray[np.bool_]:
        points = np.ascontiguousarray(corners.T).reshape(4, 2, -1)
        inside: NDArray[np.bool_] = _within(points.min(0), points.max(0), sizes.T).all(axis=0)
        return inside

    def _clipped(self, rules: Labels, corners: Any) -> Any:
        return np.ravel(rules.outline(pairs(corners)))


_KINDS: dict[type[PlainImage], Callable[[Format], _Batch[Any]]] = {
    BoxedImage: _Boxes,
    PosedImage: _Poses,
    Screenshot: _Elements,
    TextImage: _Texts,
}


def _within(low: Reals, high: Reals, extents: Reals) -> Any:
    return (low >= 0) & (low < high) & (high <= extents)


def _twins(corners: Reals, images: NDArray[np.intp]) -> NDArray[np.intp]:
    """The shapes that may be the same as another on their image."""
    marks = sum(side * weight for side, weight in zip(corners.T, _WEIGHTS, strict=False)) + images
    order = marks.argsort()
    same = np.flatnonzero(np.diff(marks[order]) == 0)
    return np.concatenate((order[same], order[same + 1]))
