"""The base of formats with one label file for each image."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, repeat
from operator import itemgetter
from typing import NamedTuple

import msgspec

from converters.io.folder import IMAGE_SUFFIXES, Folder, fold, is_image
from converters.io.parsing import read_lines
from converters.io.sorting import in_sorted_order
from converters.reading.base import Format, Paths
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from corpus.errors import Absent, Drop, InputError, Missing, Unreadable
from corpus.items.base import Item


class _File(msgspec.Struct, gc=False):
    """An image or a label, with what its pattern's wildcards stood for."""

    path: str
    key: str
    captures: tuple[str, ...]


_Group = tuple[str, list[_File], list[_File]]
"""A key in folded form, its images and its labels."""
_Found = tuple[str, bool, str, str, tuple[str, ...]]
"""A key in folded form, whether the file is an image, and the fields of a _File."""


class Pair(NamedTuple):
    """An image and its label file, under the key that their wildcards give."""

    key: str
    image: str
    label: str
    captures: list[str]
    """What the wildcards of `labels` stood for."""


class Paired(Format):
    """A format whose image and label file belong together when their patterns' wildcards agree.

    A subclass defines `offers` and `read_pair`, and `detect` if `snvc convert` is to find it.
    """

    images: Paths
    """The images' pattern, such as `images/**/*`. Without an extension it matches every kind."""
    labels: Paths
    """The label files' pattern, such as `labels/**/*.txt`."""
    ids: Paths = []
    """Lists of the keys or folders to read, one on each line, as a split list gives them."""
    by_name: bool = False
    """Whether only the last wildcards have to agree, whichever folders the files lie in."""
    skip: re.Pattern[str] | None = None
    """A regular expression that is found in the keys to leave out, such as stray copies."""

    @abstractmethod
    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterable[Item | Drop]:
        """The items of one `pair`, whose paths are in `folder`. Raise Drop to leave it out.

        `entry.shared` gives the value of `prepare`, and `entry.files[2:]` are the `extra_files`.
        """

    def prepare(self, folder: Folder) -> object:
        """A small value that every pair needs, such as class names. It runs once, when indexing."""
        return None

    def extra_files(self, pair: Pair, folder: Folder) -> Sequence[str]:
        """The further files that `read_pair` opens for `pair`."""
        return ()

    def id_lists(self, folder: Folder) -> list[str]:
        return folder.paths(self.ids)

    def not_labels(self, folder: Folder) -> Sequence[str]:
        """Files that may lie among the labels and look like them, such as a list of classes."""
        return ()

    def expects(self) -> Sequence[Sequence[str]]:
        images = [one if is_image(one) else f"{one}.*" for one in self.images]
        return [images, self.labels, *filter(None, [self.ids])]

    def index(self, folder: Folder, index: Index) -> None:
        index.share(self.prepare(folder))
        groups = self._by_key(folder, {*self.not_labels(folder), *self.id_lists(folder)})
        if self.ids or self.id_lists(folder):
            known = {group[0]: group for group in groups}
            groups = (known.get(name, (name, [], [])) for name in self._listed(folder, set(known)))
        for name, image, label in _told_apart(groups):
            if index.full:
                return
            key = (image or label)[0].key if image or label else name
            if self.skip and self.skip.search(key):
                index.add(key, lost=Drop("skipped_by_name"))
            elif not image:
                index.add(key, lost=Missing("image_missing", f"for {_names(folder, label, key)}"))
            elif not label:
                index.add(key, lost=Absent("label_file_absent", _names(folder, image, key)))
            elif len(image) + len(label) > 2:
                rivals = _names(folder, image + label, key)
                index.add(key, lost=Unreadable("ambiguous_pair", rivals))
            else:
                pair = Pair(key, image[0].path, label[0].path, list(label[0].captures))
                files = (pair.image, pair.label, *self.extra_files(pair, folder))
                index.add(key, pair.captures, files)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterable[Item | Drop]:
        image, label = entry.files[:2]
        return self.read_pair(Pair(entry.key, image, label, entry.record(list[str])), entry, folder)

    def _by_key(self, folder: Folder, not_labels: set[str]) -> Iterator[_Group]:
        """Each key in order, with its images and labels. Sorting keeps memory bounded."""
        labels = _matches(folder, self.labels, (), self.by_name)
        images = _matches(folder, self.images, IMAGE_SUFFIXES, self.by_name)
        found: Iterable[_Found] = chain(labels, images)
        if any(map(_may_fit_images, self.labels)):
            found = _without_masks(found)
        for name, same in groupby(in_sorted_order(found), itemgetter(0)):
            kinds: tuple[list[_File], list[_File]] = [], []
            for _, is_photo, path, key, captures in same:
                kinds[is_photo].append(_File(path, key, captures))
            label, image = kinds
            if label and label[0].path in not_labels:
                label = []
            if image or label:
                yield name, image, label

    def _listed(self, folder: Folder, known: set[str]) -> list[str]:
        paths = self.id_lists(folder)
        lines = [line for path in paths for _, line in read_lines(folder, path, self.encoding)]
        listed = {_key_on(fold(line).replace("\\", "/"), known) for line in lines}
        if folders := listed - known:  # A line may name a whole sequence.
            inner = {key for key in known if key.partition("/")[0] in folders}
            listed = listed - {key.partition("/")[0] for key in inner} | inner
        if listed and not listed & known:
            raise InputError(f"{folder.link(paths[0])} names none of the files {self.images[0]}.")
        return sorted(listed)


def _told_apart(groups: Iterable[_Group]) -> Iterator[_Group]:
    """The groups, in which case counts only if it alone tells two images apart."""
    for name, image, label in groups:
        keys = sorted({match.key for match in image}) if len(image) > 1 else ()
        if len(keys) > 1 and all(match.key in keys for match in label):
            for key in keys:
                yield key, [m for m in image if m.key == key], [m for m in label if m.key == key]
        else:
            yield name, image, label


def _key_on(line: str, known: set[str]) -> str:
    """The key on a split list's line, which may add folders, an extension or further columns."""
    for text in (line, line.split()[0]):
        for name in (text, text.rpartition(".")[0]):
            parts = name.split("/")
            for start in range(len(parts)):
                if (key := "/".join(parts[start:])) in known:
                    return key
    return line


def _matches(
    folder: Folder, patterns: list[str], suffixes: Sequence[str], by_name: bool
) -> Iterator[_Found]:
    """What the first pattern that matches anything finds. With `suffixes`, they are images."""
    for pattern in patterns:
        paths, any_type = None, not suffixes and pattern.endswith("*")
        for paths, each in folder.match_columns(pattern, suffixes):
            captures = [one[-1:] for one in each] if by_name else each
            keys = ["/".join(filter(None, one)) for one in captures]
            names = [*map(fold, keys)]
            if any_type:  # A mask of any image type, or with no extension.
                names = [one.rpartition(".")[0] if is_image(one) else one for one in names]
            yield from zip(names, repeat(bool(suffixes)), paths, keys, captures)
        if paths:
            return


def _may_fit_images(pattern: str) -> bool:
    ending = pattern.rpartition("*")[2].lower()
    return is_image(ending) or any(suffix.endswith(ending) for suffix in IMAGE_SUFFIXES)


def _without_masks(matches: Iterable[_Found]) -> Iterator[_Found]:
    """The matches, without images that are labels too: a mask beside its photo fits both."""
    label = None
    for path, is_photo, match in in_sorted_order((one[2], one[1], one) for one in matches):
        if not (is_photo and path == label):
            yield match
        label = label if is_photo else path


def _names(folder: Folder, matches: list[_File], otherwise: str) -> str:
    return ", ".join(folder.link(match.path) for match in matches) or otherwise
