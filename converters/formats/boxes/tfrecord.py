"""The TFRecord files of TensorFlow's Object Detection API: each record has an image and boxes."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from io import SEEK_END
from typing import Any, BinaryIO

from converters.formats.base import BOX_TASKS, Proposal, split_of, subset_of
from converters.formats.contents import contents_of
from converters.io.folder import Folder, join
from converters.io.parsing import parsing
from converters.io.pictures import embedded_picture
from converters.reading.base import Format, Paths
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels
from converters.reading.protobuf import message_type, parse_message
from corpus.errors import Drop, InputError, Missing, Unreadable
from corpus.items.base import Item

_MESSAGES = {
    "Texts": "1 value bytes[]",
    "Floats": "1 value float[]",
    "Integers": "1 value int64[]",
    "Feature": "1 texts Texts, 2 floats Floats, 3 integers Integers",
    "Entry": "1 key string, 2 value Feature",
    "Features": "1 feature Entry[]",
    "Example": "1 features Features",
}
_NAME = re.compile(r"(?i)(.*\.(?:tf)?(?:records?|rec))(-\d+-of-\d+)?")
_LENGTH, _CHECKSUM = 8, 4
"""The bytes of a record's length, and of the checksums that follow it and the data."""
_BATCH = 32
_SIDES = ("xmin", "ymin", "xmax", "ymax")

Features = dict[str, list[Any]]


class Tfrecord(Format):
    annotations: Paths
    """The uncompressed record files."""
    classes: dict[int, str] = {}
    """Names for the class numbers, in place of any in the records."""

    def expects(self) -> Sequence[Sequence[str]]:
        return [self.annotations]

    def offers(self) -> frozenset[str]:
        return BOX_TASKS

    def index(self, folder: Folder, index: Index) -> None:
        for path in folder.paths(self.annotations):
            with parsing(folder, path), folder.open(path) as file:
                spans = list(_spans(file))
            for first in range(0, len(spans), _BATCH):
                batch = spans[first : first + _BATCH]
                index.add(f"{path}:{first}", (first, batch), (path,), size=len(batch))

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Item | Drop]:
        path, (first, spans) = entry.files[0], entry.record(tuple[int, list[tuple[int, int]]])
        with folder.open(path) as file:
            for number, span in enumerate(spans[: entry.size], first):
                key = f"{path}:{number}"
                try:
                    with parsing(folder, key):
                        item = self._item(_features(file, *span), key, folder.link(key))
                except Drop as drop:
                    drop.key = key
                    yield drop
                else:
                    yield item

    def _item(self, features: Features, key: str, name: str) -> Item:
        if not (encoded := features.get("image/encoded")):
            raise Missing("image_missing", f"{name} has no image bytes")
        size = (*features.get("image/width", ()), *features.get("image/height", ()))
        declared = (size[0], size[1]) if len(size) == 2 and all(size) else None
        labels = Labels(self, key, embedded_picture(encoded[0], name, declared, self.orientation))
        sides = [features.get(f"image/object/bbox/{side}", []) for side in _SIDES]
        names = [text.decode(self.encoding) for text in features.get("image/object/class/text", ())]
        classes: Sequence[str | None] = names
        if self.classes:
            classes = list(map(self.classes.get, features.get("image/object/class/label", ())))
        elif sides[0] and not names:
            raise InputError(f"{name} only numbers its classes. Name them as `classes`.")
        flags = features.get("image/object/is_crowd") or features.get("image/object/group_of")
        crowds = flags or [0] * len(classes)
        if len({len(one) for one in (*sides, classes, crowds)}) > 1:
            raise Unreadable("label_broken", f"{name}: its lists of objects differ in length")
        width, height = labels.width, labels.height
        for label, crowd, x0, y0, x1, y1 in zip(classes, crowds, *sides, strict=True):
            if label is None:
                labels.drop("unknown_class")
            else:
                box = x0 * width, y0 * height, x1 * width, y1 * height
                labels.add(label, box, crowd=bool(crowd))
        return labels.finish()

    @classmethod
    def guess(cls, folder: Folder) -> Iterator[Proposal]:
        # Not in `detect`: records are made from loose files, and those would be read twice.
        sets: dict[str, str] = {}
        for directory, names in contents_of(folder).files.items():
            for found in filter(None, map(_NAME.fullmatch, names)):
                pattern = join(directory, found[1] + ("-*" if found[2] else ""))
                sets.setdefault(pattern, join(directory, found[0]))
        for pattern, path in sets.items():
            if features := _first_with_boxes(folder, path):
                subset = subset_of(posixpath.splitext(pattern)[0])
                proposal = Proposal({"annotations": pattern}, split_of(pattern), subset)
                if not features.get("image/object/class/text"):
                    proposal.unknown["classes"] = "names for the class numbers, as in {1: car}"
                if features.get("image/object/mask"):
                    proposal.omitted = "its masks, since only boxes are read from records"
                yield proposal


def _spans(file: BinaryIO) -> Iterator[tuple[int, int]]:
    """The start and length of each record's data. Raises ValueError."""
    end, place = file.seek(0, SEEK_END), 0
    while place < end:
        file.seek(place)
        length, start = int.from_bytes(file.read(_LENGTH), "little"), place + _LENGTH + _CHECKSUM
        if not length or (place := start + length + _CHECKSUM) > end:
            raise ValueError("it is cut off, compressed or no TFRecord file")
        yield start, length


def _features(file: BinaryIO, start: int, length: int) -> Features:
    file.seek(start)
    example = parse_message(_example_type(), file.read(length), "a tf.train.Example")
    return {
        one.key: [*one.value.texts.value, *one.value.floats.value, *one.value.integers.value]
        for one in example.features.feature
    }


def _first_with_boxes(folder: Folder, path: str) -> Features | None:
    with suppress(ValueError), folder.open(path) as file:
        for _, span in zip(range(_BATCH), _spans(file), strict=False):
            if (features := _features(file, *span)).get("image/object/bbox/xmin"):
                return features
    return None


@cache
def _example_type() -> Any:
    return message_type("Example", _MESSAGES)


FORMAT = Tfrecord
