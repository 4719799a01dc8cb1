"""Gets a tree's files and listings for a reader: at once from a warm disk, else ahead of need."""

import io
import os
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import BinaryIO

from converters.io.prefetch import LARGEST, Pending, Plan, Prefetcher, kind_of
from corpus.errors import Drop
from corpus.files.listing import Listing, is_packed
from corpus.files.members import IN_TAR
from corpus.files.pace import Pace
from corpus.files.packed import Packed
from corpus.files.store import Span, in_background, length_of
from corpus.files.streams import open_file
from corpus.files.tree import Tree
from corpus.images import HEAD_BYTES, PNG, TAIL_BYTES

PNG_TAIL_BYTES = 80 << 10
"""How much of a PNG's end is read: enough for EXIF and XMP that follow its pixels."""
SMALL = 1 << 20
"""The size up to which one request for a whole file beats two for its ends."""
_CHECKED_BYTES = 64 << 10
"""The size up to which a member is always read whole, and so held against its checksum."""
LISTINGS_AHEAD = 32
_MANY_SIBLINGS = 8
_FEW_FILES = 64
_MOST_RUNS, _RUN_FILES = 16, 64
_MOST_GUESSES = 200_000
_BYTES_OF_A_NAME = 2000
"""What listing one name is worth in bytes read, when a listing is timed."""

Ends = tuple[bytes, bytes, int]
"""A file's head, its tail and its length."""


@dataclass
class _Run:
    """The reads that nobody announced, of the files with one suffix in one folder."""

    latest: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    plan: Plan = field(default_factory=Plan)


class Fetcher:
    """Reads a tree by paths from its root. It raises what `Tree.read` does."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.pace = tree, Pace(tree.store.asynchronous)
        self._stamps: dict[str, str | None] = {}
        self._any_packed = False
        self._prefetcher = Prefetcher()
        self._plan: Plan | None = None
        self._guesses = Plan()
        """The files that are alone of their kind in a folder, as a sequence's poses are."""
        self._runs: dict[tuple[str, str], _Run] = {}
        self._shapes: dict[tuple[str, str], str] = {}

    def expect(self, stamps: dict[str, str | None]) -> None:
        """Take the files that may be read next, in order, in place of any that were expected."""
        if self._plan:
            self._prefetcher.abandon(self._plan)
        self._stamps, self._plan = stamps, None
        self._any_packed = is_packed(" ".join(filter(None, stamps.values())))

    def listing(self, directory: str) -> Listing:
        if self.pace.slow:
            self._guess_listings(directory)
        began = perf_counter()
        listing = self.tree.listing(directory)
        self.pace.note(began, _BYTES_OF_A_NAME * (len(listing.loose) + len(listing.loose_folders)))
        if self.pace.slow and not listing.on_disk and len(listing.files) <= _FEW_FILES:
            self._guess_files(directory, listing)
        return listing

    def glimpse(self, directory: str) -> Iterable[str]:
        """The names of a few files in a directory of a warm disk, which may have millions."""
        if self.pace.slow or self.tree.listed(directory):
            return ()
        began = perf_counter()
        names = self.tree.store.glimpse(self.tree.full(directory))
        self.pace.note(began)
        return names

    def list_ahead(self, directories: Iterable[str]) -> None:
        """Start on some directories that are about to be listed."""
        if self.pace.slow:
            self.tree.scan_ahead(directories)

    def read(self, path: str) -> bytes:
        if self.pace.slow:
            found = self._take(path, whole=True)
            return found if type(found) is bytes else self._prefetcher.keep(path, self._read(path))
        began = perf_counter()
        content = self._read(path)
        self.pace.note(began, len(content))
        return content

    def open(self, path: str) -> BinaryIO:
        if self._is_fetched_whole(path):
            return io.BytesIO(self.read(path))
        if packed := self._packed(path):
            return packed.open()
        try:
            return open_file(self.tree.store, self.tree.full(path), self._size(path))
        except OSError as error:
            return self._instead(path, error).open()

    def is_zipped(self, path: str) -> bool:
        packed = self._packed(path)
        return packed is not None and packed.member.method != IN_TAR

    def ends(self, path: str, tail: bool) -> Ends:
        """A file's head, tail and length. Without `tail`, the head may stand for the whole file."""
        if not self.pace.slow:
            began = perf_counter()
            ends = self._ends(path, tail)
            self.pace.note(began, ends[2] if self.tree.archives else 0)
            return ends
        found = self._take(path, whole=False)
        if found is None and not self.tree.store.local and self._is_fetched_whole(path):
            found = self._prefetcher.keep(path, self._read(path))
        return _ends_of(found) if isinstance(found, bytes) else found or self._ends(path, tail)

    def quick_ends(self, paths: Sequence[str], head: int) -> Iterator[Ends | None]:
        """The `ends` of files, for as long as they are loose on a warm disk. None for a failure.

        Slow storage gives none, but starts on them while the reader waits for its labels.
        """
        pace, tree = self.pace, self.tree
        if pace.slow and paths:
            self._begin(paths[0], whole=False)
        if not paths or not tree.store.local or tree.archives or self._any_packed:
            return
        # The path to the folder that they share is walked only once.
        shared = os.path.commonprefix(paths)  # noqa: RUF071 (It is cut at a slash.)
        shared = shared[: shared.rfind("/") + 1]
        try:
            folder = os.open(tree.full(shared), os.O_RDONLY)
        except OSError:  # Whoever reads a file then meets the error, where it is understood.
            return
        try:
            for path in paths:
                if pace.slow:
                    return
                began = perf_counter()
                try:
                    ends = _local_ends(path.removeprefix(shared).lstrip("/"), True, head, folder)
                except OSError:
                    ends = None
                pace.note(began)
                yield ends
        finally:
            os.close(folder)

    def _read(self, path: str) -> bytes:
        if packed := self._packed(path):
            return packed.read()
        try:
            return self.tree.store.read(self.tree.full(path))
        except OSError as error:
            return self._instead(path, error).read()

    def _ends(self, path: str, tail: bool) -> Ends:
        if not (packed := self._packed(path)):
            store, full = self.tree.store, self.tree.full(path)
            try:
                if store.local:
                    return _local_ends(full, tail)
                return _file_ends(open_file(store, full, self._size(path)), tail)
            except OSError as error:
                packed = self._instead(path, error)
        return _packed_ends(packed, tail)

    def _packed(self, path: str) -> Packed | None:
        """The member at a path, if its stamp or the listings at hand show one."""
        if path not in self._stamps:
            return self.tree.packed(path, search=False)
        stamp = self._stamps[path]
        return self.tree.packed(path) if stamp and is_packed(stamp) else None

    def _instead(self, path: str, error: OSError) -> Packed:
        if path in self._stamps:  # No archive has it, so a large folder need not be listed.
            raise error
        return self.tree.instead(path, error)

    def _size(self, path: str) -> int | None:
        stamp = self._stamps.get(path)
        if stamp is None:
            directory, _, name = path.rpartition("/")
            stamp = listing.stamp(name) if (listing := self.tree.listed(directory)) else None
        return None if stamp is None else length_of(stamp)

    def _is_fetched_whole(self, path: str) -> bool:
        size = self._size(path) if self.pace.slow else None
        return size is not None and size <= (LARGEST if path in self._stamps else SMALL)

    def _take(self, path: str, whole: bool) -> bytes | Ends | None:
        self._begin(path, whole)
        found: bytes | Ends | None = self._prefetcher.take(path)
        return found

    def _begin(self, path: str, whole: bool) -> None:
        if self._plan is None:
            self._plan = Plan.of({at: length_of(one) for at, one in self._stamps.items() if one})
        plan = self._plan
        if path not in self._stamps:
            plan = self._guesses if path in self._guesses.places else self._run_through(path)
        self._prefetcher.begin(path, whole, plan, self._start)

    def _start(self, paths: Sequence[str], whole: bool) -> list[Pending | None]:
        store, started = self.tree.store, dict[str, Pending]()
        wanted: list[tuple[str, Span, Packed | None]] = []
        for path in paths:
            try:
                packed = self._packed(path)
            except Drop:  # The reader meets it again, if it wants this file.
                continue
            full = self.tree.full(path)
            if store.local and not whole:  # A mount charges by the byte, not by the request.
                ends = partial(_packed_ends, packed) if packed else partial(_local_ends, full)
                started[path] = Pending(in_background(ends, True))
            else:
                wanted.append((path, packed.span if packed else Span(full), packed))
        futures = store.fetch([span for _, span, _ in wanted])
        for (path, _, packed), future in zip(wanted, futures, strict=True):
            started[path] = Pending(future, packed.read if packed else None)
        return [started.get(path) for path in paths]

    def _guess_files(self, directory: str, listing: Listing) -> None:
        if len(self._guesses.places) > _MOST_GUESSES:
            self._prefetcher.abandon(self._guesses)
            self._guesses = Plan()
        kinds = {name: kind_of(name) for name in listing.files}
        alike = Counter(kinds.values())
        for name, kind in kinds.items():
            if alike[kind] == 1 and (size := length_of(listing.stamp(name) or "0")) <= SMALL:
                self._guesses.add(f"{directory}/{name}" if directory else name, size, kind)

    def _run_through(self, path: str) -> Plan:
        """After three files at even steps through a folder, the files that go on from them."""
        directory, _, name = path.rpartition("/")
        listing, suffix = self.tree.listed(directory), name[name.rfind(".") :]
        if listing is None or listing.on_disk:
            return Plan()
        if len(self._runs) > _MOST_RUNS:
            self._runs.clear()
        run = self._runs.setdefault((directory, suffix), _Run())
        run.latest = [*run.latest[-2:], name]
        if path in run.plan.places or len(set(run.latest)) < 3:
            return run.plan
        run.names = run.names or sorted(one for one in listing.files if one.endswith(suffix))
        first, second, third = (bisect_left(run.names, one) for one in run.latest)
        if (step := third - second) == second - first > 0:
            self._prefetcher.abandon(run.plan)
            run.plan = Plan()
            for one in run.names[third::step][:_RUN_FILES]:
                if (size := length_of(listing.stamp(one) or "0")) <= SMALL:
                    run.plan.add(path.removesuffix(name) + one, size, suffix)
        return run.plan

    def _guess_listings(self, directory: str) -> None:
        """After `a/1/rgb` and `a/2/rgb`, start on `a/3/rgb` and those that follow it."""
        if len(self._shapes) > _MOST_GUESSES:
            self._shapes.clear()
        names = directory.split("/")
        for level in range(max(len(names) - 3, 0), len(names)):
            above, name, below = names[:level], names[level], names[level + 1 :]
            shape = "/".join(above), "/".join(below)
            parent = self.tree.listed(shape[0])
            if self._shapes.setdefault(shape, name) == name or not parent:
                continue
            # A few siblings, or the sources under a data root, may well be huge and unwanted.
            if below or (above and len(parent.folders) > _MANY_SIBLINGS):
                after = bisect_right(parent.folders, name)
                siblings = parent.folders[after : after + LISTINGS_AHEAD]
                self.list_ahead("/".join((*above, one, *below)) for one in siblings)


def _tail_bytes(head: bytes) -> int:
    return PNG_TAIL_BYTES if head.startswith(PNG) else TAIL_BYTES


def _ends_of(content: bytes) -> Ends:
    head = content[:HEAD_BYTES]
    return head, head if len(head) < HEAD_BYTES else content[-_tail_bytes(head) :], len(content)


def _local_ends(path: str, tail: bool, most: int = HEAD_BYTES, folder: int | None = None) -> Ends:
    descriptor = os.open(path, os.O_RDONLY, dir_fd=folder)  # Thrice as fast as open().
    try:
        head = os.read(descriptor, most)
        if not tail or len(head) < most:
            return head, head, len(head)
        count, size = _tail_bytes(head), os.lseek(descriptor, 0, os.SEEK_END)
        return head, os.pread(descriptor, count, max(size - count, 0)), size
    finally:
        os.close(descriptor)


def _packed_ends(packed: Packed, tail: bool) -> Ends:
    size = packed.member.size
    if size > _CHECKED_BYTES and packed.archive.store.local and not packed.compressed:
        part = packed.parts()
        head = part(0, HEAD_BYTES)
        count = min(_tail_bytes(head), size)
        return head, part(size - count, count), size
    if size <= (LARGEST if tail else SMALL):
        return _ends_of(packed.read())
    return _file_ends(packed.open(), tail)


def _file_ends(file: BinaryIO, tail: bool) -> Ends:
    with file:
        head = file.read(HEAD_BYTES)
        if not tail or len(head) < HEAD_BYTES:
            return head, head, len(head)
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - _tail_bytes(head), 0))
        return head, file.read(), size
