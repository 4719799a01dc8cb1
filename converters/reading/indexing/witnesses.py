"""Witnesses: a few files of a dataset, by which a later build knows whether it is the same one."""

import heapq
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from zlib import crc32

import msgspec

from converters.io.folder import Folder, is_image
from corpus import images
from corpus.errors import Drop
from corpus.store.manifest import Witnesses

COUNT = 12
"""How many items, and how many files that describe many items, are kept for each job."""
_WHOLE_BYTES = 4 << 20
"""The length above which only a file's ends are hashed."""


def mark(folder: Folder, path: str) -> str | None:
    """A file's length and fingerprint, as `length:hash`. None if there is no such file."""
    with suppress(Drop):
        head, tail, length = folder.ends(path)
        ends_suffice = head.startswith((images.JPEG, images.PNG))
        if ends_suffice or (length > _WHOLE_BYTES and not is_image(path)):
            return f"{length}:{images.fingerprint_of_ends(head, tail, length)}"
        return f"{length}:{images.fingerprint(folder.read(path))}"
    return None


def marks(folder: Folder, paths: Collection[str]) -> dict[str, str | None]:
    """The `mark` of each of these files."""
    folder.will_read(paths)
    return {path: mark(folder, path) for path in paths}


Pick = tuple[int, tuple[str, ...]]
"""The negated hash of an item's key, and its first files."""


class Sampler:
    """Picks the same items of a job in every build: those whose keys have the lowest hashes."""

    def __init__(self) -> None:
        self.picks: list[Pick] = []

    def add(self, key: str, files: Sequence[str]) -> None:
        heap, rank = self.picks, -crc32(key.encode())
        has_room = len(heap) < COUNT
        if (has_room or rank >= heap[0][0]) and (pick := (rank, tuple(files[:2]))) not in heap:
            (heapq.heappush if has_room else heapq.heappushpop)(heap, pick)


class Candidates(msgspec.Struct):
    """The files that may become a job's witnesses, from indexing it or one of its excerpts."""

    picks: list[Pick]
    documents: list[str]
    marks: dict[str, str | None]

    @classmethod
    def of(cls, sampler: Sampler, folder: Folder) -> "Candidates":
        """`folder` is the one that watched the indexing."""
        documents = _first_documents(path for path in folder.opened if not is_image(path))
        paths = {*documents, *(path for _, files in sampler.picks for path in files)}
        return cls(sampler.picks, documents, marks(folder, sorted(paths)))


def witnesses_among(several: Sequence[Candidates], folder: Folder) -> Witnesses:
    """A job's witnesses, which are the same however it was cut into excerpts."""
    picks = heapq.nlargest(COUNT, {pick for one in several for pick in one.picks})
    known = {path: mark for one in several for path, mark in one.marks.items()}

    def linked(paths: Iterable[str]) -> dict[str, str]:
        return {folder.link(path): one for path in sorted(paths) if (one := known[path])}

    return Witnesses(
        inputs=linked(files[0] for _, files in picks),
        labels=linked(path for _, files in picks for path in files[1:]),
        documents=linked(_first_documents({path for one in several for path in one.documents})),
    )


def _first_documents(paths: Iterable[str]) -> list[str]:
    return heapq.nsmallest(COUNT, paths, lambda path: (crc32(path.encode()), path))


def joined(several: Iterable[Witnesses]) -> Witnesses:
    """The witnesses of several jobs or slices as one."""
    inputs, labels, documents = (dict[str, str]() for _ in range(3))
    for one in several:
        inputs |= one.inputs
        labels |= one.labels
        documents |= one.documents
    return Witnesses(inputs=inputs, labels=labels, documents=documents)
