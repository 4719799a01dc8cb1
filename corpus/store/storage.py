"""A folder that we write to, local or in an object store. Files appear whole or not at all."""

import os
import posixpath
import tempfile
import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, BinaryIO

from fsspec.asyn import sync

from corpus.errors import SnvcError
from corpus.files import faults
from corpus.files.store import Store, concurrently
from corpus.store.working import Working

_ABSENT = (FileNotFoundError, NotADirectoryError)
_REQUESTS, _LOCAL_REQUESTS = 64, 8
"""How many files are moved or deleted at once, in an object store and on a disk."""


def absolute(url: str | os.PathLike[str]) -> str:
    """A path or URL in a form that means the same in another process."""
    url = os.fspath(url)
    return url.rstrip("/") if "://" in url else os.path.abspath(os.path.expanduser(url))


class Storage:
    def __init__(self, url: str | os.PathLike[str]) -> None:
        self.url = absolute(url)
        self.store = Store(self.url)
        self.root, self.local = self.store.root, self.store.local

    @property
    def fs(self) -> Any:
        return self.store.fs

    def full(self, path: str) -> str:
        return f"{self.root}/{path}"

    def open(self, path: str) -> BinaryIO:
        file: BinaryIO = self.fs.open(self.full(path))
        return file

    def read(self, path: str, start: int | None = None, end: int | None = None) -> bytes | None:
        try:
            if self.local and start is None and end is None:  # fsspec takes twice as long.
                with open(self.full(path), "rb", buffering=0) as file:
                    return file.read()
            content: bytes = self.fs.cat_file(self.full(path), start=start, end=end)
        except _ABSENT:
            return None
        except Exception as error:
            if not self.local and faults.is_denied(error):
                raise SnvcError(faults.explained(error)) from error
            raise
        return content

    def read_all(self, paths: Sequence[str]) -> list[bytes]:
        """The contents of several files, read concurrently where the store allows."""
        found: list[bytes | Exception] = self.fs.cat_ranges(list(map(self.full, paths)), 0, None)
        for content in found:
            if isinstance(content, Exception):
                raise content
        return [content for content in found if isinstance(content, bytes)]

    def sizes(self, directory: str) -> dict[str, int]:
        """The size of every file under a folder, by its path in this storage."""
        found = self.fs.find(self.full(directory).rstrip("/"), detail=True)
        start = len(self.root.lstrip("/")) + 1
        return {path.lstrip("/")[start:]: info["size"] for path, info in found.items()}

    def scratch(self) -> str:
        """A new local path, from which `keep` can take a file in."""
        directory = self.full(Working.SCRATCH) if self.local else tempfile.gettempdir()
        _make(directory)
        return os.path.join(directory, f"snvc-{uuid.uuid4().hex}")

    def keep(self, scratch: str, path: str, durable: bool = True) -> None:
        if not self.local:
            self.fs.put_file(scratch, self.full(path))
            os.unlink(scratch)
            return
        if durable:
            _sync(scratch)
        _make(posixpath.dirname(self.full(path)))
        os.replace(scratch, self.full(path))

    def write(self, path: str, content: bytes, durable: bool = True) -> None:
        if not self.local:
            self.fs.pipe_file(self.full(path), content)
            return
        scratch = self.scratch()
        with open(scratch, "wb") as file:
            file.write(content)
        self.keep(scratch, path, durable)

    def update(self, path: str, content: bytes) -> None:
        """Write a file, unless it already holds this."""
        if self.read(path) != content:
            self.write(path, content)

    def sync(self, paths: Iterable[str]) -> None:
        """Wait until files that were not kept as `durable` are on the disk."""
        if self.local:
            concurrently(_sync, map(self.full, paths), _LOCAL_REQUESTS)

    def move(self, moves: dict[str, str], durable: bool = False) -> None:
        """Move files. Whenever this stops, each is at its old path, its new one, or both."""
        if not moves:
            return
        if not self.local:
            concurrently(self._move, moves.items(), _REQUESTS)
            return
        for old, new in moves.items():
            self.keep(self.full(old), new, durable)
        for directory in {posixpath.dirname(new) for new in moves.values()}:
            _sync(self.full(directory))

    def remove(self, paths: Iterable[str]) -> None:
        """Delete files, and then the folders of `data/` that this leaves empty.

        Working folders stay, because another worker may be about to move a file into one.
        """
        paths = list(paths)
        concurrently(self._remove, paths, _LOCAL_REQUESTS if self.local else _REQUESTS)
        for directory in {posixpath.dirname(path) for path in paths} if self.local else ():
            with suppress(OSError):
                while directory.startswith("data/"):
                    os.rmdir(self.full(directory))
                    directory = posixpath.dirname(directory)

    def _move(self, paths: tuple[str, str]) -> None:
        """Move one object. Where a store cannot rename, only those in passage exist twice."""
        old, new = map(self.full, paths)
        if self.store.asynchronous:
            with suppress(FileNotFoundError):  # So says a server that lacks Google's `moveTo`.
                sync(self.fs.loop, self.fs._mv_file, old, new)
                return
        self.fs.cp_file(old, new)
        self.fs.rm_file(old)

    def _remove(self, path: str) -> None:
        with suppress(*_ABSENT):
            self.fs.rm_file(self.full(path))


def _make(directory: str) -> None:
    if not os.path.isdir(directory):  # One request to a mount, where `makedirs` takes three.
        os.makedirs(directory, exist_ok=True)


def _sync(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
