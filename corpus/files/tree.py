"""The files under a root, with every zip and plain tar read as if unpacked where it lies."""

import os
import posixpath
import threading
from collections.abc import Iterable
from concurrent.futures import Future

from xxhash import xxh3_128

from corpus.errors import Drop
from corpus.files import tables
from corpus.files.faults import is_absent, is_denied
from corpus.files.index import MemberIndex
from corpus.files.listing import Listing, Mount
from corpus.files.members import IN_TAR, Archive, Member
from corpus.files.packed import Packed
from corpus.files.scans import Scan, recall, remember
from corpus.files.store import Store, concurrently, is_visible

CACHED_NAMES = 3_000_000
_NAMES_OF_A_LISTING = 20
"""What an empty listing weighs, in names."""
_MOST_SCANS_AHEAD = 256


class Tree:
    """A root's files, by their paths from it. The root may be an archive, or a folder in one.

    Threads may share a tree. A fork may not.
    """

    def __init__(self, url: str, sharing: tables.Sharing | None = None) -> None:
        self.url, self.store = url, Store(url)
        self.archives: dict[str, Archive] = {}
        """The archives that were looked into, by their links."""
        self._root = self.store.root
        self._sharing = sharing or tables.default_sharing()
        self._listings: dict[str, Listing] = {}
        self._indexes: dict[str, MemberIndex | None] = {}
        self._scans: dict[str, Future[Scan]] = {}
        self._names = 0
        self._lock = threading.RLock()
        self._outer = self._archive_around_root()
        self._any_archive = bool(self._outer)

    @property
    def archive(self) -> str | None:
        """The URL of the archive that the root is, or lies inside."""
        return self._outer and self.url.rstrip("/").removesuffix(self._outer[1]).rstrip("/")

    def exists(self) -> bool:
        """Whether the root is a folder, or can be read as one."""
        if self._outer:
            return bool(self.listing("").mounts)
        return self.store.kind(self._root) == "directory"

    def full(self, path: str) -> str:
        """A loose file's path in the store."""
        return f"{self._root}/{path}"

    def listing(self, directory: str) -> Listing:
        """A directory's files and folders. An absent directory is empty."""
        listing = self._listings.get(directory)
        if listing is None:
            with self._lock:
                listing = self._listings.get(directory) or self._list(directory)
                self._names += len(listing.loose) + _NAMES_OF_A_LISTING
                if self._names > CACHED_NAMES:
                    self.forget()
                self._listings[directory] = listing
        return listing

    def forget(self) -> None:
        """Let go of the listings."""
        self._listings, self._names = {}, 0

    def listed(self, directory: str) -> Listing | None:
        """A directory's listing, if it is at hand."""
        return self._listings.get(directory)

    def scan_ahead(self, directories: Iterable[str]) -> None:
        """Start to list directories that will probably be wanted."""
        with self._lock:
            for directory in directories:
                known = directory in self._listings or directory in self._scans
                full = self.full(directory)
                if not known and self._may_be_loose(directory) and not recall(self.store, full):
                    self._scans[directory] = self.store.scan_ahead(full)
            while len(self._scans) > _MOST_SCANS_AHEAD:
                self._scans.pop(next(iter(self._scans))).cancel()

    def packed(self, path: str, search: bool = True) -> Packed | None:
        """The member at a path, unless a loose file hides it. Raises Unreadable if it is refused.

        Without `search` no directory is listed, so None may only mean that none is known.
        """
        if not (search or self._any_archive):
            return None
        directory, _, name = path.rpartition("/")
        listing = self._listings.get(directory)
        if listing is None:
            if not search and self._may_be_loose(directory):
                return None
            listing = self.listing(directory)
        if name in listing.loose or not (found := listing.members(name)):
            return None
        return Packed(*found[0]) if len(found) == 1 else _agreed(found)

    def instead(self, path: str, error: OSError) -> Packed:
        """The member at a path whose loose file could not be read. Without one, raises `error`."""
        if is_absent(error) and (packed := self.packed(path)):
            return packed
        raise error

    def read(self, path: str, search: bool = True) -> bytes:
        """A file's bytes. Raises OSError as `open` does, and Unreadable for a damaged member.

        Without `search`, only the archives that are known so far are looked into.
        """
        if packed := self.packed(path, search=False):
            return packed.read()
        try:
            return self.store.read(self.full(path))
        except OSError as error:
            if not search:
                raise
            return self.instead(path, error).read()

    def _may_be_loose(self, directory: str) -> bool:
        """Whether a directory may exist outside archives, as far as the listings at hand tell."""
        while directory and not self._outer:
            directory, _, name = directory.rpartition("/")
            if above := self._listings.get(directory):
                return name in above.loose_folders or not _inside(above, name)
        return not self._outer

    def _list(self, directory: str) -> Listing:
        if directory != (plain := posixpath.normpath(f"./{directory}")) and directory:
            return self.listing("" if plain == "." else plain)
        if not directory and self._outer:
            return self._list_outer(*self._outer)
        mounts, problems = [], []
        if directory:
            parent, _, name = directory.rpartition("/")
            if not (self.store.local or parent in self._listings):
                self.scan_ahead([directory])  # While the folders above it are listed.
            above = self._listing_if_allowed(parent)
            mounts, problems = _inside(above, name), list(above.problems)
            # A disk may know the folder by another case, and a hidden one is in no listing.
            told = not self.store.local and parent in self._listings and is_visible(name)
            listed = name in above.loose_folders or name in above.loose
            if self._outer or (not listed and (mounts or told)):
                self._scans.pop(directory, None)
                return Listing({}, (), mounts, problems)
        files, folders = self._scan(directory)
        archives = []
        for name in sorted(filter(tables.is_archive, files)):
            link = posixpath.join(directory, name)
            files[name] = files[name] or self.store.stamp(self.full(link))
            archive = Archive(self.store, self.full(link), files[name], link)
            if self.store.local and not os.access(archive.full, os.R_OK):
                problems.append((archive, Drop("archive_broken", f"{link} may not be read")))
            else:
                archives.append(archive)
        if archives and directory not in self._indexes:
            self._indexes[directory] = self._index(archives, set(folders))
        if index := self._indexes.get(directory):
            mounts.append(Mount(index, ""))
            problems += index.problems
        return Listing(files, folders, mounts, problems, self.full(directory))

    def _scan(self, directory: str) -> Scan:
        full, begun = self.full(directory), self._scans.pop(directory, None)
        scan = recall(self.store, full) or (begun.result() if begun else self.store.scan(full))
        remember(self.store, full, scan)
        return scan

    def _listing_if_allowed(self, directory: str) -> Listing:
        """The listing of a folder on the way to another, which the user may only pass through."""
        try:
            return self.listing(directory)
        except Exception as error:
            if not is_denied(error):
                raise
        return Listing({}, ())

    def _list_outer(self, archive: Archive, inner: str) -> Listing:
        index = self._index([archive], set())
        assert index
        found = not inner or index.has_folder(*posixpath.split(inner))
        return Listing({}, (), [Mount(index, inner)] if found else [], index.problems)

    def _index(self, archives: list[Archive], folders: set[str]) -> MemberIndex | None:
        def is_unpacked(archive: Archive) -> bool:
            first = tables.first_file(archive)
            return bool(first and self.store.kind(f"{archive.full[:-4]}/{first}"))

        # Desktops unpack an archive into a folder of its name. Its files must not count twice.
        namesakes = [one for one in archives if posixpath.basename(one.full)[:-4] in folders]
        unpacked = dict(zip(namesakes, concurrently(is_unpacked, namesakes), strict=True))
        if not (archives := [one for one in archives if not unpacked.get(one)]):
            return None
        self._any_archive = True
        self.archives |= {one.link: one for one in archives}
        return MemberIndex(archives, self._sharing)

    def _archive_around_root(self) -> tuple[Archive, str] | None:
        """The archive that the root's own path leads into, and the rest of that path."""
        names = self._root.split("/")
        for count, name in enumerate(names, 1):
            if (
                tables.is_archive(name)
                and self.store.kind(full := "/".join(names[:count])) == "file"
            ):
                return Archive(self.store, full, self.store.stamp(full), name), "/".join(
                    names[count:]
                )
        return None


def _inside(listing: Listing, name: str) -> list[Mount]:
    """The folders of archives that a listing's subfolder stands for."""
    return [
        Mount(index, posixpath.join(folder, name))
        for index, folder in listing.mounts
        if index.has_folder(folder, name)
    ]


def _agreed(found: list[tuple[Archive, Member]]) -> Packed:
    """One of several members with one name, if they hold the same bytes."""
    first, *others = (Packed(*one) for one in found)
    for other in others:
        ours, theirs = first.member, other.member
        if ours.size != theirs.size:
            same = False
        elif IN_TAR in (ours.method, theirs.method):
            same = _hash(first) == _hash(other)
        else:
            same = ours.crc == theirs.crc
        if not same:
            problem = f"differs from that in {other.archive.link}; give each archive its own folder"
            raise first.refusal("member_ambiguous", problem)
    return first


def _hash(packed: Packed) -> bytes:
    total = xxh3_128()
    with packed.open() as file:
        while chunk := file.read(1 << 20):
            total.update(chunk)
    return total.digest()
