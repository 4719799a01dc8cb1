"""One filesystem, local or remote, that is safe to use from threads and after a fork."""

import asyncio
import os
import posixpath
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import islice
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

import fsspec
from fsspec import asyn
from fsspec.implementations.local import LocalFileSystem

from corpus.errors import UsageError
from corpus.files.faults import is_absent

T = TypeVar("T")
R = TypeVar("R")

THREADS = 32
"""How many blocking requests are made at once."""
_S3_CONNECTIONS = 100
"""As many as gcsfs keeps. The client's own default is 10."""
_TIMED, _SLOW_STAT_SECONDS = 7, 0.0001
_GLIMPSED = 16
_CLUTTER = frozenset({"__MACOSX", "Thumbs.db", "desktop.ini"})

Stamps = dict[str, str]
"""Each file's stamp by its name. On a disk it is empty at first, since asking for it is costly."""


class Span(NamedTuple):
    """A range of a file's bytes, or all of them."""

    full: str
    start: int | None = None
    end: int | None = None


def is_visible(name: str) -> bool:
    """Whether a name is neither hidden nor an operating system's clutter."""
    return name[0] != "." and name not in _CLUTTER


def length_of(stamp: str) -> int:
    """The bytes in the file that has this stamp."""
    return int(stamp.partition(":")[0])


def local_stamp(status: os.stat_result) -> str:
    # Tools that edit a file can keep its modification time, but not its change time.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def local_stamps(directory: str, names: Sequence[str]) -> list[str]:
    """The stamps of some files in a folder, asked for at once if each is a trip over a network."""
    descriptor = os.open(directory, os.O_RDONLY)  # The folder's own path is then walked only once.

    def stamps(some: Sequence[str]) -> list[str]:
        return [local_stamp(os.stat(name, dir_fd=descriptor)) for name in some]

    def seconds(name: str) -> float:
        began = perf_counter()
        stamps([name])
        return perf_counter() - began

    try:
        few = len(names) <= 2 * _TIMED
        if few or sorted(map(seconds, names[:_TIMED]))[_TIMED // 2] <= _SLOW_STAT_SECONDS:
            return stamps(names)
        step = len(names) // THREADS + 1
        shares = (names[start : start + step] for start in range(0, len(names), step))
        return [stamp for share in concurrently(stamps, shares) for stamp in share]
    finally:
        os.close(descriptor)


def concurrently(function: Callable[[T], R], items: Iterable[T], threads: int = THREADS) -> list[R]:
    """The result of `function` for each item, from threads that share the waiting."""
    items = list(items)
    if len(items) < 2:
        return list(map(function, items))
    pool = ThreadPoolExecutor(min(threads, len(items)))
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


def in_background(function: Callable[..., R], *arguments: Any) -> Future[R]:
    """Start a request in a thread. It must not wait for another that was started this way."""
    return _pool(os.getpid()).submit(function, *arguments)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(THREADS)


class Store:
    """The filesystem of a path or URL. Its methods take full paths, which start with `root`."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._own = threading.local()
        self.local = isinstance(self.fs, LocalFileSystem)
        self.asynchronous: bool = self.fs.async_impl
        self.root: str = self._own.root.rstrip("/")

    def __reduce__(self) -> tuple[type["Store"], tuple[str]]:
        return Store, (self.url,)

    @property
    def fs(self) -> Any:
        """The fsspec filesystem. Some cannot be shared with a fork, and others with a thread."""
        own = self._own
        if getattr(own, "process", None) != os.getpid():
            own.fs, own.root = _connect(self.url)
            own.process = os.getpid()
        return own.fs

    def kind(self, full: str) -> str | None:
        """`file`, `directory` or None. Unlike fsspec's own tests, it hides no refusal."""
        try:
            if self.local:
                os.stat(full or "/")
                return "directory" if os.path.isdir(full or "/") else "file"
            return "directory" if self.fs.info(full or "/")["type"] == "directory" else "file"
        except OSError as error:
            if not is_absent(error):
                raise
        return None

    def stamp(self, full: str) -> str:
        """A file's length, a colon, and something that changes whenever the file does."""
        return local_stamp(os.stat(full)) if self.local else _remote_stamp(self.fs.info(full))

    def scan(self, full: str) -> tuple[Stamps, list[str]]:
        """A directory's visible files and folders. An absent directory is empty."""
        try:
            full = full.rstrip("/") or "/"
            return (
                _scan_local(full)
                if self.local
                else _sorted_out(full, self.fs.ls(full, detail=True))
            )
        except OSError as error:
            if not is_absent(error):
                raise
        return {}, []

    def glimpse(self, full: str) -> Stamps:
        """A few of the files that `scan` gives, if they can be had in less time."""
        with suppress(OSError):  # The scan will tell.
            return _scan_local(full, _GLIMPSED)[0] if self.local else {}
        return {}

    def scan_ahead(self, full: str) -> Future[tuple[Stamps, list[str]]]:
        """Start a `scan`. In an object store, one that is never wanted does not delay the exit."""
        if not self.asynchronous:
            return in_background(self.scan, full)
        fs, full = self.fs, full.rstrip("/") or "/"

        async def scan() -> tuple[Stamps, list[str]]:
            try:
                return _sorted_out(full, await fs._ls(full, detail=True))
            except OSError as error:
                if not is_absent(error):
                    raise
            return {}, []

        return asyncio.run_coroutine_threadsafe(scan(), fs.loop)

    def read(self, full: str, start: int | None = None, end: int | None = None) -> bytes:
        """A file, or its bytes from `start` to `end`, in one request."""
        if start is not None and start == end:  # An object store refuses an empty range.
            return b""
        if not self.local:
            content: bytes = self.fs.cat_file(full, start=start, end=end)
            return content
        descriptor = os.open(full, os.O_RDONLY)  # Twice as fast as open(), and that as fsspec.
        try:
            if start is not None and end is not None:
                return os.pread(descriptor, end - start, start)
            size = os.fstat(descriptor).st_size
            parts = [os.read(descriptor, size + 1)]
            if len(parts[0]) == size:  # It gave less than was asked for, and all that it has.
                return parts[0]
            while more := os.read(descriptor, 1 << 16):
                parts.append(more)
            return b"".join(parts)
        finally:
            os.close(descriptor)

    def fetch(self, spans: Sequence[Span]) -> list[Future[bytes]]:
        """Start to read these spans, all at once."""
        if not self.asynchronous:
            return [in_background(self.read, *span) for span in spans]
        fs, futures = self.fs, [Future[bytes]() for _ in spans]

        async def one(span: Span, future: Future[bytes]) -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(await fs._cat_file(span.full, start=span.start, end=span.end))
                except BaseException as error:
                    future.set_exception(error)

        async def every() -> None:
            await asyncio.gather(*map(one, spans, futures))

        if spans:  # Waking the loop costs more than a request, so it is woken once.
            asyncio.run_coroutine_threadsafe(every(), fs.loop)
        return futures


def _sorted_out(full: str, infos: list[dict[str, Any]]) -> tuple[Stamps, list[str]]:
    files: Stamps = {}
    folders = []
    for info in infos:
        path = info["name"].rstrip("/")
        name = posixpath.basename(path)
        if path.strip("/") == full.strip("/") or not name or not is_visible(name):
            continue
        if info["type"] == "directory":
            folders.append(name)
        else:
            files[name] = _remote_stamp(info)
    return files, folders


def _connect(url: str) -> tuple[Any, str]:
    scheme, options = url.partition("://")[0], dict[str, Any](use_listings_cache=False)
    if "://" in url and "::" not in scheme:
        try:
            fsspec.get_filesystem_class(scheme)
        except ValueError:
            raise UsageError(f"Cannot open {url}: no filesystem serves {scheme}://.") from None
        except ImportError as error:
            cure = "Install snvc with its `s3` extra" if scheme in ("s3", "s3a") else str(error)
            raise UsageError(f"Cannot open {url}. {cure.rstrip('.')}.") from None
        if scheme in ("s3", "s3a"):
            own = fsspec.config.conf.get("s3", {})
            pool = {"max_pool_connections": _S3_CONNECTIONS}
            options["config_kwargs"] = pool | own.get("config_kwargs", {})
            # To read one file in several parts, s3fs would first ask for each file's size.
            options["max_concurrency"] = own.get("max_concurrency", 1)
    if (thread := asyn.iothread[0]) and not thread.is_alive():
        asyn.reset_lock()  # This is a fork, in which older fsspec would wait for its parent's loop.
    fs, root = fsspec.url_to_fs(url, **options)
    return fs, root


def _remote_stamp(info: dict[str, Any]) -> str:
    changed = (info.get(key) for key in ("generation", "ETag", "mtime", "created"))
    return f"{info['size']}:{next(filter(None, changed), '')}"


def _scan_local(full: str, most: int | None = None) -> tuple[Stamps, list[str]]:
    files: Stamps = {}
    folders = []
    with os.scandir(full) as entries:  # fsspec's listing costs several times as much for each file.
        for entry in islice(entries, most):
            if not is_visible(name := entry.name) or (entry.is_symlink() and _dead_end(entry)):
                continue
            if entry.is_file():
                files[name] = ""
            elif entry.is_dir():
                folders.append(name)
    return files, folders


def _dead_end(entry: os.DirEntry[str]) -> bool:
    """Whether a link leads to itself, or to a folder that the path to it has passed through."""
    try:
        if not entry.is_dir():
            return False
    except OSError as error:
        if not is_absent(error):
            raise
        return True
    target, above = os.path.realpath(entry.path), entry.path
    while above != (above := os.path.dirname(above)):
        if os.path.commonpath([target, os.path.realpath(above)]) == target:
            return True
    return False
