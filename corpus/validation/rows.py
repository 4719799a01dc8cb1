"""The rules of one row."""

import io
from functools import lru_cache
from typing import Annotated

import msgspec
from PIL import ExifTags, Image

from corpus import tasks
from corpus.errors import Violation
from corpus.items.picture import DECODER_ERRORS
from corpus.reading.links import Links, confined
from corpus.sample import Row

_Side = Annotated[int, msgspec.Meta(gt=0)]
_RECENT = 32
"""Neighbouring rows share their inputs, which are then decoded once."""


class _Meta(msgspec.Struct):
    sizes: list[tuple[_Side, _Side]]


class RowChecker:
    def __init__(self, key: tuple[str, str, str], links: Links | None) -> None:
        """`key` is the source, task and split that the manifest gives the rows."""
        self._key, self._links = key, links
        self._embedded_size = lru_cache(_RECENT)(_decoded_size)
        self._linked_size = lru_cache(_RECENT)(self._size_at)

    def check(self, row: Row) -> None:
        if (row.source, row.task, row.split) != self._key:
            found = f"{row.source}/{row.task}/{row.split}"
            raise Violation("manifest", f"a row of {found} is listed under {'/'.join(self._key)}")
        if not (row.id and row.human and row.gpt and row.labels_from):
            raise Violation("schema", "the id, a turn or labels_from is empty")
        _check_markers(row)
        sizes = _sizes(row)
        if row.task in tasks.NAMES:
            try:
                tasks.get(row.task).check(row)
            except Violation:
                raise
            except (*DECODER_ERRORS, LookupError, TypeError, ArithmeticError) as error:
                raise Violation("grammar", f"the row does not decode: {error!r}") from error
        for number, (image, size) in enumerate(zip(row.images, sizes, strict=True)):
            if image.bytes is not None:
                actual = self._embedded_size(image.bytes, f"image {number}")
            else:
                actual = self._linked_size(confined(image.path)) or size
            if actual != size:
                message = "{} is {}x{}, not {}x{}".format(image.path or "an image", *actual, *size)
                raise Violation("image_size", message)

    def _size_at(self, path: str) -> tuple[int, int] | None:
        return _decoded_size(self._links.read(self._key[0], path), path) if self._links else None


def _check_markers(row: Row) -> None:
    if (markers := row.human.count("<image>")) != len(row.images):
        raise Violation("image_count", f"{markers} <image> for {len(row.images)} input image(s)")
    if (markers := row.gpt.count("<image>") + row.gpt.count("<SEG>")) != len(row.targets):
        raise Violation("image_count", f"{markers} marker(s) for {len(row.targets)} target(s)")


def _sizes(row: Row) -> list[tuple[int, int]]:
    try:
        sizes = msgspec.convert(row.meta, _Meta).sizes
    except msgspec.ValidationError as error:
        raise Violation("meta", f"'sizes' is missing or malformed: {error}") from error
    if len(sizes) != len(row.images):
        raise Violation("meta", f"{len(sizes)} size(s) for {len(row.images)} image(s)")
    return sizes


def _decoded_size(content: bytes, name: str) -> tuple[int, int]:
    try:
        image = Image.open(io.BytesIO(content))
        size = image.size
        image.draft("L", (1, 1))  # A JPEG is still parsed to its end.
        image.load()
        turned = image.getexif().get(ExifTags.Base.Orientation) in range(2, 9)
    except DECODER_ERRORS as error:
        raise Violation("image_broken", f"{name} does not decode: {error}") from error
    if turned:
        raise Violation("image_rotated", f"{name} has a rotation tag, which only some readers obey")
    return size
