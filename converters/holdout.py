"""Chooses the items that `--holdout` moves to `val`, by a hash of what they must stay with."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from xxhash import xxh3_64_intdigest

from converters import origins
from converters.io.folder import Folder
from converters.job import Admits, Job, Lost, Refusal
from converters.origins import Sightings
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from corpus.errors import Drop
from corpus.images import fingerprint
from corpus.items.base import Item
from corpus.items.geometry import FrameWindow
from corpus.items.image import ImageItem
from corpus.items.plain import PlainImage
from corpus.items.prebuilt import PrebuiltSample

_PLACES = ("scannet", "hypersim", "taskonomy", "kitti", "nyuv2")
"""The origins in which one place has several sequences."""
_ROBOFLOW = re.compile(r"(.+)_(?:jpe?g|png|bmp|webp)\.rf\.\w+", re.I)
_SUFFIX = re.compile(r"\.(?:jpe?g|png|bmp|webp|tiff?)$", re.I)
_NAMED_FRAME = re.compile(r"(.*?)(?:(?<![a-z])frame|[._](?:mp4|mov|avi|mkv|webm))[._ -]?\d+", re.I)
_NUMBERED_FRAME = re.compile(r"\d{3,8}")
_PLAIN_FOLDER = re.compile(
    r"(?:(?:jpeg)?images?|imgs?|photos|data|train(?:ing)?|obj|\d{4}|[_ -])*", re.I
)
"""A folder that holds a dataset's images, and so is no video's."""


class HeldOutJob(Job, frozen=True, kw_only=True):
    """One side of a training split: `val` has the share that is held out, and `train` the rest."""

    holdout: float

    @property
    def recipe(self) -> dict[str, Any]:
        return super().recipe | {"holdout": self.holdout}

    def admission(self, folder: Folder) -> Admits:
        return Job.admission(msgspec.structs.replace(self, split="train"), folder)

    def index(
        self,
        folder: Folder,
        limit: int | None = None,
        sightings: Sightings | None = None,
        admits: Admits = None,
    ) -> Index:
        training = msgspec.structs.replace(self, split="train")
        return Job.index(training, folder, limit, sightings, admits)

    def items(
        self,
        folder: Folder,
        entries: list[IndexEntry],
        refusal: Refusal | None = None,
        step: int = 1,
        plain: type[PlainImage] | None = None,
    ) -> Iterator[Item | Lost]:
        if self.reader().footage:  # An entry is a whole video, and slow to read.
            yield from super().items(folder, [e for e in entries if self._takes(e.key)], refusal)
            return
        for item in super().items(folder, entries, refusal, step, plain):
            if not isinstance(item, Lost):
                if self._takes(group_of(item, self.origin)):
                    yield item
            elif self.split == "train":  # It belongs to no group, and is counted once.
                yield item

    def _takes(self, group: str) -> bool:
        return is_held_out(group, self.holdout) == (self.split == "val")


def is_held_out(name: str, share: float) -> bool:
    """Whether the group of this name is among the share that goes to `val`."""
    return xxh3_64_intdigest(name.encode()) < share * 2**64


def group_of(item: Item, declared: Sequence[str]) -> str:
    """A name that an item shares with those of its scene, of its video, and with its copies."""
    if isinstance(item, ImageItem):
        picture = item.picture
    elif isinstance(item, PrebuiltSample) and item.images:
        picture = item.images[0]
    else:
        name = item.sequence if isinstance(item, FrameWindow) else item.key
        return _place(name, declared) or name
    if name := _place(picture.path or "", declared) or _by_name(item.key):
        return name
    try:
        return picture.fingerprint or fingerprint(picture.content())
    except Drop:  # Its task will count it.
        return item.key


def _place(path: str, declared: Sequence[str]) -> str:
    return next((" ".join(found) for found in origins.ids([path], declared, _PLACES)), "")


def _by_name(key: str) -> str:
    """A frame's video, or an augmented copy's original. Empty if the key tells neither."""
    folder, _, stem = _SUFFIX.sub("", key).rpartition("/")
    original = _ROBOFLOW.fullmatch(stem)
    stem = original[1] if original else stem
    if frame := _NAMED_FRAME.fullmatch(stem):
        return f"video {folder}/{frame[1]}"
    if original:
        return f"original {stem}"
    inner = [part for part in folder.split("/") if part]
    if _NUMBERED_FRAME.fullmatch(stem) and not all(map(_is_plain, inner)):
        return folder
    return ""


def _is_plain(folder: str) -> bool:
    return not folder.isdigit() and bool(_PLAIN_FOLDER.fullmatch(folder))
