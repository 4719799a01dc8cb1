"""Finds the files that describe many images, and the folder that holds those images."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile
from operator import eq

from converters.formats.base import named_split, split_of
from converters.formats.contents import contents_of, stem_of
from converters.io.folder import Folder, fold, is_image

_FILES_PER_FOLDER = 40
"""A folder with more label files than this is sampled, since it may hold one for each image."""
_TRIED = 8
_IMAGE_FOLDER = re.compile("image|img|jpe?g|rgb|photo")


def annotation_files(
    folder: Folder, suffixes: tuple[str, ...], fits: Callable[[str], object]
) -> Iterator[list[str]]:
    """For each folder, its files that have one of these endings and that `fits` accepts."""
    contents = contents_of(folder)
    folders = contents.ending_in(suffixes).values()
    folder.will_sample(path for paths in folders for path in _tried(paths))
    for paths in folders:
        if len(paths) > _FILES_PER_FOLDER and not any(map(fits, _tried(paths))):
            paths = [path for path in paths if stem_of(path) not in contents.by_stem]
            paths = paths if len(paths) <= _FILES_PER_FOLDER else []
        if paths := list(filter(fits, paths)):
            yield paths


def _tried(paths: list[str]) -> list[str]:
    return paths[:: len(paths) // _TRIED] if len(paths) > _FILES_PER_FOLDER else paths


def homes_of(folder: Folder, names: Sequence[str], near: str, but: str | None = None) -> list[str]:
    """The likeliest folders, other than `but`, from which the file `near` names its images."""
    contents, held = contents_of(folder), Counter[str]()
    for name in dict.fromkeys(names):
        ending = "/" + fold(posixpath.normpath(name.replace("\\", "/")))
        if ending.startswith("/../"):  # Only the file's own folder makes sense of it.
            path = posixpath.normpath(posixpath.dirname(near) + ending)
            held.update([posixpath.dirname(near)] if folder.find(path) else [])
            continue
        stem = stem_of(ending) if is_image(ending) else posixpath.basename(ending)
        for path in contents.namesakes(stem, near):
            whole = f"/{fold(path)}"
            if (whole if is_image(ending) else whole.rpartition(".")[0]).endswith(ending):
                held["/".join(path.split("/")[: -ending.count("/")])] += 1
    return likeliest({home: count for home, count in held.items() if home != but}, near)


def likeliest(held: Mapping[str, int], labels: str) -> list[str]:
    """The folders that are most akin to the path `labels`, of those that hold most of its images.

    A folder that lacks a few is still likelier than a stranger whose frames are numbered alike.
    """
    most = max(held.values(), default=0)
    scores = {home: (*kinship(labels, home), n) for home, n in held.items() if 2 * n > most}
    best = max(scores.values(), default=None)
    return sorted(home for home, score in scores.items() if score == best)


def kinship(labels: str, images: str) -> tuple[bool, bool, int, bool, bool]:
    """A rank for how well a folder of images suits a label file, by their paths."""
    *ours, name = fold(labels).split("/")
    theirs = fold(images).split("/") if images else []
    shared = sum(sum(takewhile(bool, map(eq, ours[::way], theirs[::way]))) for way in (1, -1))
    return (
        named_split(images) in (None, named_split(labels)),
        split_of(labels) == split_of(images),
        shared + (ours == theirs),
        stem_of(name) in theirs,
        bool(_IMAGE_FOLDER.search(fold(images))),
    )
