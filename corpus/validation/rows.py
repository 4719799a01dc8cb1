"""The rules of one row."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated

import msgspec
from PIL import ExifTags

from corpus import tasks
from corpus.codec import markup, png
from corpus.errors import Drop, Violation
from corpus.images import DECODER_ERRORS, is_zero_filled, open_image
from corpus.loader.links import Links
from corpus.paths import confined
from corpus.sample import Row, StoredImage
from corpus.store.manifest import Slice
from corpus.tasks.base import MAX_RESPONSE, MAX_WHOLE_RESPONSE
from corpus.text import require_trainable

_Side = Annotated[int, msgspec.Meta(gt=0)]
_RECENT = 32
"""How many decoded sizes are remembered. Neighbouring rows share their inputs."""


class _Meta(msgspec.Struct):
    sizes: list[tuple[_Side, _Side]]


class RowChecker:
    """Checks the rows of one slice."""

    def __init__(self, piece: Slice, links: Links | None) -> None:
        self._slice, self._links = piece, links
        self._key = piece.key
        self._id_starts = lru_cache(_RECENT)(self._starts_of)
        self._embedded_size = lru_cache(_RECENT)(self._decoded_size)
        self._linked_size = lru_cache(_RECENT)(self._size_at)

    def check(self, row: Row, trainable: bool = False) -> None:
        """Raise Violation at the first rule that the row breaks.

        It is `trainable` if it was among rows that are `all_trainable`.
        """
        piece = self._slice
        if (row.source, row.task, row.split) != self._key:
            found = f"{row.source}/{row.task}/{row.split}"
            raise Violation("manifest", f"a row of {found} is listed under {'/'.join(piece.key)}")
        sizes = check_content(row)
        if piece.revision >= 1:
            _check_length(row)
            if not trainable:
                _check_trainable(row.human, row.gpt)
        if not row.id.startswith(starts := self._id_starts(row.variant)):
            raise Violation("id", f"an id of this slice and variant starts with {starts[0]}")
        for number, (image, size) in enumerate(zip(row.images, sizes, strict=True)):
            if image.bytes is not None:
                actual = self._embedded_size(image.bytes, f"image {number}")
            else:
                path = confined(image.path)
                if piece.settings.embed_images:
                    raise Violation("image_path", f"{path} is linked, in a slice that embeds all")
                if piece.revision >= 1 and not isinstance(image.fingerprint, str):
                    raise Violation("meta", f"the linked image {path} has no fingerprint")
                actual = self._linked_size(path, image.fingerprint) if self._links else size
            if actual != size:
                message = "{} is {}x{}, not {}x{}".format(image.path or "an image", *actual, *size)
                raise Violation("image_size", message)

    def _starts_of(self, variant: str) -> tuple[str, ...]:
        """How the ids of a variant may start. Raises Violation if the task has no such variant."""
        piece = self._slice
        # Rows of the published release may have no variant.
        checked = variant and piece.revision >= 1 and piece.task in tasks.NAMES
        if checked and variant not in tasks.get(piece.task).variants:
            raise Violation("variant", f"{piece.task} has no variant '{variant}'")
        task = f"{piece.task}.{variant}" if variant else piece.task
        return tuple(
            "/".join(filter(None, (piece.source, subset, piece.split, task))) + "/"
            for subset in piece.subsets or ("",)
        )

    def _size_at(self, path: str, fingerprint: str | None) -> tuple[int, int]:
        assert self._links
        image = StoredImage(None, path, fingerprint)
        return self._decoded_size(self._links.read(self._slice.source, image), path)

    def _decoded_size(self, content: bytes, name: str) -> tuple[int, int]:
        if prompt := png.inspect_spans(content):
            return prompt.size
        try:
            image = open_image(content)
            size = image.size
            image.draft("L", (1, 1))  # A JPEG is still parsed to its end.
            image.load()
            turned = image.getexif().get(ExifTags.Base.Orientation) in range(2, 9)
        except DECODER_ERRORS as error:
            raise Violation("image_broken", f"{name} does not decode: {error}") from error
        if self._slice.revision >= 1 and is_zero_filled(content):
            raise Violation("image_broken", f"{name} ends in zeros, where pixels should be")
        if turned:
            problem = "has a rotation tag, which only some readers obey"
            raise Violation("image_rotated", f"{name} {problem}")
        return size


def check_content(row: Row) -> list[tuple[int, int]]:
    """Check a row's turns and targets against its task, and return its inputs' sizes."""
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
    return sizes


def all_trainable(rows: Sequence[Row]) -> bool:
    """Whether no row has a flat shape or a trainer's token. One search of all is the quickest."""
    try:
        _check_trainable("", " ".join([row.human + row.gpt for row in rows]))
    except Violation:
        return False
    return True


def _check_length(row: Row) -> None:
    longest = MAX_RESPONSE if row.split == "train" else MAX_WHOLE_RESPONSE
    if len(row.gpt) > longest:
        message = f"the response has {len(row.gpt):,} characters, over {longest:,}"
        raise Violation("response_length", message)


def _check_trainable(human: str, gpt: str) -> None:
    if flat := markup.without_area(gpt):
        raise Violation("zero_area", f"{flat[0]} has no area")
    try:
        require_trainable(human + gpt)
    except Drop as drop:
        message = "a turn holds a trainer's own token or a control character"
        raise Violation("grammar", message) from drop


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
