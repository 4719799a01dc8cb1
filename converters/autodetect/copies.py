"""Finds the images that are copies of one another, in folders that repeat their names."""

import posixpath
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from heapq import nsmallest
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from converters.formats.contents import contents_of, stem_of
from converters.io.folder import Folder, length_of
from converters.io.pictures import opened, read_picture
from converters.reading.indexing.witnesses import mark
from corpus.errors import Drop

_PROBES, _CONFIRMED = 3, 5
_FEW_NAMESAKES = 8
"""Up to this many images of one name are compared by their pixels, and more by their bytes."""
_SIDE = 32


def originals(folder: Folder, directories: Collection[str]) -> dict[str, str]:
    """For each image of these folders that has copies among them, the one that stands for all.

    Two folders hold copies if a few of the images whose names they share are the same picture.
    """
    contents, first = contents_of(folder), dict[str, str]()

    def root(path: str) -> str:
        while first.setdefault(path, path) != path:
            path = first[path]
        return path

    @cache
    def by_stem(directory: str) -> dict[str, str]:
        return {stem_of(path): path for path in contents.images.get(directory, ())}

    pictures, tried = _Pictures(folder), set[frozenset[str]]()
    for directory in sorted(directories) if len(directories) > 1 else ():
        for other in _suspects(folder, by_stem(directory), directories, pictures):
            if (pair := frozenset((directory, other))) not in tried:
                tried.add(pair)
                ours, theirs = by_stem(directory), by_stem(other)
                twins = [(path, theirs[stem]) for stem, path in ours.items() if stem in theirs]
                spread = twins[:: len(twins) // _CONFIRMED + 1]
                if sum(pictures.are_alike(*twin) for twin in spread) >= 0.75 * len(spread):
                    for twin in twins:
                        low, high = sorted(map(root, twin))
                        first[high] = low
    return {path: root(path) for path in list(first)}


def _suspects(
    folder: Folder, images: dict[str, str], directories: Collection[str], pictures: "_Pictures"
) -> Iterator[str]:
    """The other folders that have a copy of one of a few of these images."""
    contents = contents_of(folder)
    repeated = (stem for stem in images if len(contents.by_stem[stem]) > 1)
    for stem in nsmallest(_PROBES, repeated, lambda one: crc32(one.encode(errors="replace"))):
        own = images[stem]
        for path in contents.namesakes(stem, own):
            other = posixpath.dirname(path)
            is_other = other != posixpath.dirname(own) and other in directories
            if is_other and pictures.are_alike(own, path):
                yield other


class _Pictures:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._thumbnail = folder, cache(self._shrunk)

    def are_alike(self, one: str, other: str) -> bool:
        folder = self._folder
        lengths = {length_of(folder.stamp(path) or "0") for path in (one, other)}
        if len(lengths) == 1 and mark(folder, one) == mark(folder, other):
            return True
        if len(contents_of(folder).by_stem[stem_of(one)]) <= _FEW_NAMESAKES:
            with suppress(Drop):  # An export script may have saved them anew.
                if read_picture(folder, one).size == read_picture(folder, other).size:
                    difference = np.abs(self._thumbnail(one) - self._thumbnail(other))
                    return bool(difference.max() <= 6 and self._thumbnail(one).std() > 6)
        return False

    def _shrunk(self, path: str) -> NDArray[np.int16]:
        with opened(self._folder.read(path), path) as image:
            image.draft("L", (8 * _SIDE, 8 * _SIDE))
            small = image.convert("L").resize((_SIDE, _SIDE), Image.Resampling.BOX)
            return np.asarray(small, np.int16)
