"""SN-VC-50M's finished rows: JSON lines of text that name a source image and a target file."""

import re
import struct
from collections.abc import Iterator
from typing import Self

import msgspec
from pydantic import field_validator, model_validator
from xxhash import xxh3_64_hexdigest

from converters.formats.released.base import ReleaseFormat
from converters.io.folder import Folder
from converters.io.pictures import read_picture
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from corpus import tasks
from corpus.codec import markup, png
from corpus.errors import Absent, Drop, Unreadable, Violation
from corpus.images import DECODER_ERRORS, PNG, Size
from corpus.items.base import ANNOTATIONS, Note
from corpus.items.geometry import same_shape
from corpus.items.picture import Picture
from corpus.items.prebuilt import PrebuiltSample
from corpus.sample import Row, StoredImage
from corpus.text import require_trainable

_WITH_TARGET = ("panoptic_seg", "gcg_seg", "depth", "normal")
_TARGET_COST = 4
_TASK_PREFIX = re.compile(r"<task:\s*[^>]+>:\s*")
"""A mark for the authors' loader, which never lets a model see it."""


class Turn(msgspec.Struct, rename={"speaker": "from"}, gc=False):
    speaker: str
    value: str


class Record(msgspec.Struct, gc=False):
    image: str | list[str]
    """The image's path or, for depth and normals, the image's and then the target's."""
    conversations: tuple[Turn, Turn]
    seg: str | None = None


class Released(ReleaseFormat):
    version = 2

    task: str
    variant: str = ""
    labels_from: str = ANNOTATIONS
    partial_download: bool = False
    """Whether images are fetched a few at a time, so that an absent one is no error."""

    @field_validator("task")
    @classmethod
    def _released_task(cls, task: str) -> str:
        if task not in (known := (*tasks.FAMILIES["structured"], *_WITH_TARGET)):
            raise ValueError(f"choose one of {', '.join(known)}")
        return task

    @model_validator(mode="after")
    def _known_variant(self) -> Self:
        if self.variant and self.variant not in tasks.get(self.task).variants:
            raise ValueError(f"{self.task} has no variant '{self.variant}'")
        return self

    def offers(self) -> frozenset[str]:
        return frozenset({self.task})

    def index(self, folder: Folder, index: Index) -> None:
        images, assets = self.finders(folder)
        targets = int(self.task in _WITH_TARGET)
        for record in self.records(folder, Record):
            if index.full:
                break
            if isinstance(record, Drop):
                index.add(record.key or "", lost=record)
                continue
            names = [record.image] if isinstance(record.image, str) else record.image
            names, (human, gpt) = [*names, *filter(None, [record.seg])], record.conversations
            texts = human.value, gpt.value
            # The records' own ids are positions, or absent, and an image may have many rows.
            digest = xxh3_64_hexdigest(msgspec.json.encode((texts, names)))
            key = f"{names[0] if names else ''}@{digest}"
            try:
                if len(names) != 1 + targets or (human.speaker, gpt.speaker) != ("human", "gpt"):
                    needs = f"one image, {targets} target(s), and a human and a gpt turn"
                    raise Unreadable("label_broken", f"{self.task} needs {needs}")
                files = [images.find(self.image_name(names[0])), *map(assets.find, names[1:])]
                if self.partial_download and not folder.exists(files[0]):
                    raise Absent("image_not_downloaded", names[0])
            except Drop as drop:
                if index.room is None or isinstance(drop, Unreadable):  # --limit counts rows.
                    index.add(key, lost=drop)
            else:
                index.add(key, texts, files, cost=1 + _TARGET_COST * targets)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[PrebuiltSample]:
        human, gpt = entry.record(tuple[str, str])
        picture = read_picture(folder, entry.files[0], None, self.orientation)
        targets, notes = [], []
        for path in entry.files[1:]:
            target, link = folder.read(path), folder.link(path)
            if not target.startswith(PNG) or len(target) < 24:
                raise Unreadable("target_broken", f"{link}: not a PNG")
            size = struct.unpack_from(">II", target, 16)
            if not all(size):
                raise Unreadable("target_broken", f"{link}: it has no pixels")
            if size != picture.size:
                picture = _facing(size, picture, folder, entry.files[0])
            if size != picture.size:
                target = _resized(target, picture.size, link)
                notes.append(Note("repaired", "target_resized", "from {}x{}".format(*size)))
            targets.append(target)
        item = PrebuiltSample(
            key=entry.key,
            labels_from=self.labels_from,
            task=self.task,
            variant=self.variant,
            notes=notes,
            human=_TASK_PREFIX.sub("", human),
            gpt=gpt,
            images=[picture],
            targets=targets,
        )
        _check(item)
        yield _trainable(item)


def _facing(size: Size, picture: Picture, folder: Folder, path: str) -> Picture:
    """The picture, turned by its EXIF tag if need be, that has a target's shape. Raises Drop."""
    turned = picture.height, picture.width
    if size != turned and same_shape(size, picture.size):
        return picture
    return read_picture(folder, path, turned if same_shape(size, turned) else size)


def _resized(target: bytes, size: Size, link: str) -> bytes:
    """A target at its image's size. The authors' trainer resizes the two apart; others do not."""
    try:
        pixels = png.decode(target, "RGB", size)
    except DECODER_ERRORS as error:
        raise Unreadable("target_broken", f"{link}: {error}") from error
    grey = pixels[..., :1]
    return png.encode(grey[..., 0] if (pixels == grey).all() else pixels)


def _check(item: PrebuiltSample) -> None:
    """Raise Unreadable for a row that `snvc validate` would refuse, since it cannot be mended."""
    from corpus.validation.rows import check_content

    row = Row(
        id=item.key,
        source="",
        task=item.task,
        variant=item.variant,
        split="",
        images=[StoredImage(None, image.path) for image in item.images],
        targets=list(item.targets),
        human=item.human,
        gpt=item.gpt,
        labels_from=item.labels_from,
        meta={"sizes": [list(image.size) for image in item.images]},
    )
    try:
        check_content(row)
    except Violation as violation:
        raise Unreadable(f"breaks_{violation.rule}", violation.message) from violation


def _trainable(item: PrebuiltSample) -> PrebuiltSample:
    """The row with an area for each shape that rounding has flattened. Raises Drop."""
    require_trainable(item.human + item.gpt)
    for tag in dict.fromkeys(markup.without_area(item.gpt)):
        wider = markup.widened(tag)
        item.human, item.gpt = item.human.replace(tag, wider), item.gpt.replace(tag, wider)
        item.notes.append(Note("repaired", "shape_widened", tag))
    return item


FORMAT = Released
