"""Tells whether a dataset is the one that the corpus already holds under its name."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from converters.io.folder import Folder, is_image, join, length_of
from converters.reading.indexing import witnesses
from corpus.store.manifest import Slice
from corpus.store.storage import Storage
from pipelines.workspace.shard_items import items_of

ENOUGH = 0.25
"""The share of a source's witnesses that another folder must hold to be a copy of it."""
_MOST_CANDIDATES = 2000


def is_same_dataset(
    storage: Storage, earlier: Sequence[Slice], data: str, base: str, earlier_data: str | None
) -> bool:
    """Whether the source in `base`, under the data root `data`, gave these slices.

    It may have been moved, rearranged or edited. `earlier_data` is the root of their build.
    """
    root, in_place = Folder(data), data == earlier_data
    known = witnesses.joined(piece.witnesses for piece in earlier)
    if not (known.inputs or known.documents):
        return in_place or _holds_linked_images(storage, earlier, root, base, earlier_data)
    telling = known.inputs or known.documents
    if in_place and not any(map(is_image, telling)):
        return any(map(root.exists, telling)) or _copies(root, base, telling) > 0
    if in_place:  # Its images may all have been saved anew, if its labels are as they were.
        return _copies(root, base, telling) > 0 or are_intact(root, known.labels | known.documents)
    return _copies(root, base, telling) >= ENOUGH * len(telling)


def are_intact(root: Folder, marks: Mapping[str, str]) -> bool:
    """Whether each of these witnesses is where it was, unchanged."""
    return witnesses.marks(root, marks) == marks


def _copies(root: Folder, base: str, marks: Mapping[str, str]) -> int:
    """How many of these witnesses the source holds, at their own paths or at any other."""
    found = witnesses.marks(root, marks)
    lost = [mark for path, mark in marks.items() if found[path] != mark]
    if len(marks) - len(lost) >= ENOUGH * len(marks):
        return len(marks) - len(lost)
    names = {path.rpartition("/")[2] for path in marks}
    alike = _files_as_long_as(root, base, set(map(length_of, lost)))
    candidates = sorted(alike, key=lambda path: path.rpartition("/")[2] not in names)
    elsewhere = set(witnesses.marks(root, candidates[:_MOST_CANDIDATES]).values())
    return len(marks) - sum(mark not in elsewhere for mark in lost)


def _files_as_long_as(root: Folder, base: str, lengths: set[int]) -> Iterator[str]:
    for directory in root.descend(base):
        listing = root.listing(directory)
        for name in listing.files:
            if length_of(listing.stamp(name) or "0") in lengths:
                yield join(directory, name)


def _holds_linked_images(
    storage: Storage, earlier: Sequence[Slice], root: Folder, base: str, earlier_data: str | None
) -> bool:
    """For slices of the first release, which name no witnesses: compare some of their images."""
    shards = [shard for piece in earlier for shard in piece.shards]
    paths = [item.path for item in islice(items_of(storage, shards), witnesses.COUNT) if item.path]
    if earlier_data:
        found = ((path, witnesses.mark(Folder(earlier_data), path)) for path in paths)
        if marks := {path: mark for path, mark in found if mark}:
            return _copies(root, base, marks) >= ENOUGH * len(marks)
    return sum(map(root.exists, paths)) >= ENOUGH * len(paths)
