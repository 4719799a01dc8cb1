"""A directory's files and folders: those that lie in it, and those that archives put there."""

import heapq
import os
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from xxhash import xxh3_64_intdigest, xxh3_128_hexdigest

from corpus.errors import Drop
from corpus.files.index import MemberIndex
from corpus.files.members import Archive, Member
from corpus.files.store import Stamps, local_stamp, local_stamps

MANY_MEMBERS = 500_000
"""The number of a folder's members above which their names are left on disk."""
_PACKED = ":@"


def fold(name: str) -> str:
    """The form in which names that Windows or macOS would take as one compare equal."""
    return (name if name.isascii() else unicodedata.normalize("NFC", name)).lower()


def is_packed(stamp: str) -> bool:
    """Whether a stamp is that of a file in an archive."""
    return _PACKED in stamp


class Mount(NamedTuple):
    """A folder inside some archives."""

    members: MemberIndex
    folder: str

    def stamps(self) -> Iterator[tuple[str, str]]:
        marks = self.members.marks
        for name, number, size in self.members.files(self.folder):
            yield name, f"{size}{_PACKED}{marks[number]}"


class Listing:
    """A directory's visible files and folders. A loose file hides a member of the same name."""

    def __init__(
        self,
        loose: Stamps,
        loose_folders: Collection[str],
        mounts: Sequence[Mount] = (),
        problems: Sequence[tuple[Archive, Drop]] = (),
        full: str = "",
    ) -> None:
        """`full` is the directory's path on its disk, if any of the `loose` stamps is empty."""
        self.full = full
        self.loose, self.loose_folders, self.mounts = loose, frozenset(loose_folders), mounts
        self.problems = problems
        """What could not be listed of the archives in this directory and in those above it."""

    @cached_property
    def files(self) -> Collection[str]:
        """The files' names. If they are very many, they come sorted and are not held in memory."""
        return self._stamps.keys()

    @cached_property
    def folders(self) -> list[str]:
        packed = (mount.members.folders(mount.folder) for mount in self.mounts)
        return sorted(self.loose_folders.union(*packed))

    @cached_property
    def on_disk(self) -> bool:
        """Whether the names are too many to hold."""
        return any(one.members.holds_over(one.folder, MANY_MEMBERS) for one in self.mounts)

    def stamp(self, name: str) -> str | None:
        """A file's length, a colon, and something that changes whenever the file does."""
        stamp = self._stamps.get(name)
        if stamp == "":
            stamp = self.loose[name] or local_stamp(os.stat(f"{self.full}/{name}"))
            self.loose[name] = stamp
        return stamp

    def unstamped(self) -> list[str]:
        """The loose files whose stamps the disk has yet to be asked for."""
        return [name for name, stamp in self.loose.items() if not stamp]

    def stamp_all(self, names: Sequence[str]) -> list[str]:
        """The stamps of some `unstamped` files, in less time than `stamp` takes."""
        stamps = local_stamps(f"{self.full}/", names) if names else []
        self.loose.update(zip(names, stamps, strict=True))
        return stamps

    def members(self, name: str) -> list[tuple[Archive, Member]]:
        """The members that would be unpacked to this name."""
        return [
            (index.archives[number], member)
            for index, folder in self.mounts
            for number, member in index.find(folder, name)
        ]

    @cached_property
    def digest(self) -> str:
        """A hash that changes whenever a name, a stamp or a problem does."""
        self.stamp_all(self.unstamped())
        total = 0
        for name, stamp in self.loose.items():  # A sum needs no order, and so no sorting.
            total += xxh3_64_intdigest(f"{name}/{stamp}".encode("utf-8", "surrogateescape"))
        lines = [str(total), *sorted(self.loose_folders)]
        lines += [mark for mount in self.mounts for mark in mount.members.marks]
        lines += [drop.detail for _, drop in self.problems]
        return xxh3_128_hexdigest("\n".join(lines).encode(errors="surrogateescape"))

    def spelling(self, name: str) -> str | None:
        """The name as it is stored, if it is here in just one spelling."""
        if name in self.files or name in self.folders:
            return name
        plain = fold(name)
        found = self._unfolded.get(plain, [])
        if plain in self.files or plain in self.folders:
            found = [*found, plain]
        return found[0] if len(found) == 1 else None

    @cached_property
    def _unfolded(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for several in (self.files, self.folders):
            for name in several:
                if (plain := fold(name)) != name:
                    names.setdefault(plain, []).append(name)
        return names

    @cached_property
    def _stamps(self) -> "Stamps | _StampsOnDisk":
        if not self.mounts:
            return self.loose
        if self.on_disk:
            return _StampsOnDisk(self.loose, self.mounts)
        stamps: dict[str, str] = {}
        for mount in self.mounts:
            for name, stamp in mount.stamps():
                stamps[name] = stamps.get(name, "") + stamp + " "
        return {**stamps, **self.loose}


class _StampsOnDisk(Mapping[str, str]):
    def __init__(self, loose: Stamps, mounts: Sequence[Mount]) -> None:
        self._loose, self._mounts = loose, mounts

    def __getitem__(self, name: str) -> str:
        if name in self._loose:
            return self._loose[name]
        stamp = "".join(
            f"{member.size}{_PACKED}{index.marks[number]} "
            for index, folder in self._mounts
            for number, member in index.find(folder, name)
        )
        if not stamp:
            raise KeyError(name)
        return stamp

    def __iter__(self) -> Iterator[str]:
        packed = (map(itemgetter(0), index.files(folder)) for index, folder in self._mounts)
        return (name for name, _ in groupby(heapq.merge(sorted(self._loose), *packed)))

    def __len__(self) -> int:
        return sum(1 for _ in self)
