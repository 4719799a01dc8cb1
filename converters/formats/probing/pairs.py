"""Finds the folders that hold one label file for each image, and the images that go with them."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Generic, NamedTuple, TypeVar

from converters.formats.base import (
    Proposal,
    drop_needless_subsets,
    named_split,
    split_of,
    subset_of,
)
from converters.formats.contents import ancestors, contents_of
from converters.formats.probing.images import likeliest
from converters.io.folder import Folder, fold, join, length_of
from converters.io.patterns import Match
from corpus.errors import Drop, InputError

T = TypeVar("T")

_SAMPLED = 24
_SEPARATE = 3
"""The most sibling folders that are proposed one by one, since they may be splits."""


class Found(NamedTuple, Generic[T]):
    proposal: Proposal
    directory: str
    """The folder of the label files."""
    seen: list[T]
    """What `sniff` gave for some of the label files."""


def find_pairs(
    folder: Folder,
    name: str,
    sniff: Callable[[Folder, str], T | None],
    alone: Callable[[T], bool] | None = None,
) -> list[Found[T]]:
    """A proposal for each folder, or tree of folders, in which most files like `name` fit.

    `sniff` gives None for a file in another format. Labels without images are passed over,
    unless they can stand `alone`. If only broken files are found, the first is raised.
    """
    folders: list[tuple[str, list[str], list[T]]] = []
    problems: list[Exception] = []
    candidates = _candidates(folder, name)
    folder.will_sample(one.path for _, matches, places in candidates if places for one in matches)
    for directory, matches, places in candidates:
        if places:
            seen = list(_sniffed(folder, matches, sniff, problems))
            fits = 2 * len(seen) >= len(matches)
        else:  # A large file with no image of its name describes a whole dataset.
            small = [one for one in matches[:3] if alone and _size(folder, one.path) < 1 << 25]
            seen = list(_sniffed(folder, small, sniff, []))
            fits = all(alone and alone(one) for one in seen)
        if seen and fits:
            folders.append((directory, places, seen))
    if problems and not folders:
        raise problems[0]

    found = []
    for directory, places, seen in gathered(folders):
        options = {"labels": join(directory, name)}
        proposal = Proposal(options, split_of(directory), subset_of(directory))
        if places:
            proposal.options = {"images": join(places[0], "*")} | proposal.options
        if len(places) > 1:
            proposal.unknown["images"] = f"the images of {directory}: in {' or '.join(places)}"
        found.append(Found(proposal, directory.removesuffix("**").rstrip("/"), seen))
    drop_needless_subsets([one.proposal for one in found])
    return found


def gathered(
    folders: Iterable[tuple[str, list[str], list[T]]],
) -> Iterator[tuple[str, list[str], list[T]]]:
    """Folders of labels, each with its images' folders, where many siblings become one `**`."""
    trees: dict[tuple[str, str | None], list[tuple[str, list[str], list[T]]]] = {}
    for directory, places, seen in folders:
        tops = _tops(directory, places[0] if places else None)
        trees.setdefault(tops, []).append((directory, places, seen))
    above_others = {one for top, _ in trees for one in islice(ancestors(top), 1, None)}
    for (top, images_top), members in trees.items():
        if len(members) > _SEPARATE and top not in above_others:
            places = [] if images_top is None else [join(images_top, "**")]
            yield join(top, "**"), places, [one for *_, seen in members for one in seen]
        else:
            yield from members


def containing(signature: re.Pattern[bytes]) -> Callable[[Folder, str], bool | None]:
    """A `sniff` for files in which `signature` is found."""
    return lambda folder, path: bool(signature.search(folder.read(path))) or None


def nearby(folder: Folder, directory: str, patterns: Sequence[str]) -> Iterator[str]:
    """The files that match in a folder and in each above it, nearest first."""
    for home in ancestors(directory):
        for pattern in patterns:
            yield from folder.paths([join(home, pattern)])


def are_other_splits(labels: str, images: str) -> bool:
    """Whether two paths name different splits, whose files can only be alike by chance."""
    return len({named_split(labels), named_split(images)} - {None, "trainval"}) > 1


def _size(folder: Folder, path: str) -> int:
    return length_of(folder.stamp(path) or "0")


def _candidates(folder: Folder, name: str) -> list[tuple[str, list[Match], list[str]]]:
    """Each folder that has files like `name`: a sample of them, and their images' folders."""
    contents, ending = contents_of(folder), name.rpartition("*")[2].lower()
    if (_candidates, name) not in contents.memo:
        directories = contents.ending_in((ending,))
        found = [(directory, *_paired(folder, directory, name)) for directory in directories]
        contents.memo[_candidates, name] = found
    return list(contents.memo[_candidates, name])


def _paired(folder: Folder, directory: str, name: str) -> tuple[list[Match], list[str]]:
    contents, matches = contents_of(folder), list(folder.match(join(directory, name)))
    named = [match for match in matches if fold(match.key) in contents.by_stem] or matches
    step = len(named) // _SAMPLED + 1
    spread = chain.from_iterable(named[start::step] for start in range(step))
    sample = list(islice((one for one in spread if _size(folder, one.path) > 5), _SAMPLED))
    held = Counter(
        home
        for match in sample
        for home in set(map(posixpath.dirname, contents.namesakes(fold(match.key), match.path)))
        if not are_other_splits(directory, home)
    )
    return sample, likeliest(held, join(directory, name))


def _sniffed(
    folder: Folder,
    matches: list[Match],
    sniff: Callable[[Folder, str], T | None],
    problems: list[Exception],
) -> Iterator[T]:
    for match in matches:
        try:
            if (seen := sniff(folder, match.path)) is not None:
                yield seen
        except (Drop, InputError) as problem:
            problems.append(problem)


def _tops(labels: str, images: str | None) -> tuple[str, str | None]:
    """Both folders without the subfolders that they have in common, up to a split's folder."""
    while labels:
        above, name = posixpath.split(labels)
        if named_split(name):
            break
        if images is not None:
            if name != posixpath.basename(images):
                break
            images = posixpath.dirname(images)
        labels = above
    return labels, images
