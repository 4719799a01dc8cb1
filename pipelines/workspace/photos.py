"""The photos that a shard's rows show, known by their fingerprints.

A photo is an input image of the dataset's own, as opposed to a visual prompt that snvc drew.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from corpus import images, tasks
from corpus.errors import SnvcError, Violation
from corpus.loader.links import Links
from corpus.sample import StoredImage
from corpus.store.manifest import Shard, Slice
from corpus.store.storage import Storage
from corpus.store.working import Working
from pipelines.workspace import originals

T = TypeVar("T")
R = TypeVar("R")
Hashes = NDArray[np.uint64]
Placed = tuple[Slice, Shard]

HASHES_IN_MEMORY = 1 << 22
THREADS = 4
_OF_SEVERAL_PHOTOS = {*tasks.FAMILIES["multi-view"], *tasks.FAMILIES["spatial"]}
_NONE = "0" * 16


class _Meta(msgspec.Struct, gc=False):
    sizes: list[msgspec.Raw] = []
    fingerprints: list[str | None] = []


class Shown(NamedTuple):
    """Photos in a shard: for each, its row, its place among the row's images, and a hash."""

    rows: NDArray[np.int64]
    slots: NDArray[np.int64]
    hashes: Hashes

    def where(self, chosen: NDArray[Any]) -> "Shown":
        return Shown(self.rows[chosen], self.slots[chosen], self.hashes[chosen])


class Photos:
    """The photos of a corpus's shards. With `save`, working files keep their fingerprints."""

    def __init__(self, storage: Storage, links: Links, save: bool = True) -> None:
        self._storage, self._links, self._save = storage, links, save
        self.unreachable: set[str] = set()
        """The sources with linked photos that have no fingerprint, and could not be read."""

    def fingerprints(self, placed: Placed) -> Hashes:
        """The distinct fingerprints in a shard, sorted."""
        piece, shard = placed
        path = Working.fingerprints(shard.sha256)
        saved = self._storage.read(path) or b""
        if saved and saved[:8] == _checksum(saved[8:]):
            return np.frombuffer(saved, "<u8", offset=8)
        found = np.unique(self.shown(placed).hashes)
        if self._save and piece.source not in self.unreachable:
            content = found.astype("<u8").tobytes()
            self._storage.write(path, _checksum(content) + content, durable=False)
        return found

    def batches(self, shards: Sequence[Placed]) -> Iterator[tuple[Sequence[Placed], Hashes]]:
        """Runs of shards whose fingerprints fit in memory together, and those, sorted."""
        start, held, count = 0, [], 0
        for end, found in enumerate(in_threads(self.fingerprints, shards), 1):
            held.append(found)
            count += len(found)
            if count >= HASHES_IN_MEMORY or end == len(shards):
                yield shards[start:end], np.sort(np.concatenate(held))
                start, held, count = end, [], 0

    def shown(self, placed: Placed) -> Shown:
        """Every photo of every row, with its fingerprint."""
        piece = placed[0]
        most = None if piece.task in _OF_SEVERAL_PHOTOS else 1
        counts, marks = list[int](), bytearray()
        with self._opened(placed) as file:
            for batch in file.iter_batches(8192, columns=["meta"], use_threads=False):
                each = [(m.fingerprints or [None] * len(m.sizes))[:most] for m in _metas(batch[0])]
                counts += map(len, each)
                marks += bytes.fromhex("".join([one or _NONE for own in each for one in own]))
        rows = np.repeat(np.arange(len(counts)), counts)
        slots = np.arange(len(rows)) - np.searchsorted(rows, rows)
        hashes = np.frombuffer(marks, ">u8").astype(np.uint64)
        # Rows of the first release, and images that have no file, carry no fingerprint.
        lacking = np.flatnonzero(hashes == 0)
        hashes[lacking] = self.hashed(
            placed, Shown(rows, slots, hashes).where(lacking), fingerprint
        )
        if not hashes.all():
            self.unreachable.add(piece.source)
        return Shown(rows, slots, hashes).where(hashes != 0)

    def hashed(self, placed: Placed, shown: Shown, function: Callable[[bytes], int]) -> Hashes:
        """A hash of each of these photos' whole files, or 0 where a linked one cannot be read."""
        found: list[int] = []
        linked: dict[str | None, int] = {}
        for image in self.images(placed, shown):
            if image.bytes is None and image.path not in linked:
                content = self.content(placed[0].source, image)
                linked[image.path] = 0 if content is None else function(content)
            found.append(linked[image.path] if image.bytes is None else function(image.bytes))
        return np.array(found, np.uint64)

    def images(self, placed: Placed, shown: Shown) -> Iterator[StoredImage]:
        """These photos as they are stored. They must be in the order of their rows."""
        from corpus.store.schema import batches

        if not len(shown.rows):
            return
        with self._opened(placed) as file:
            end = 0
            for group in range(file.num_row_groups):
                start, end = end, end + file.metadata.row_group(group).num_rows
                own = shown.where((start <= shown.rows) & (shown.rows < end))
                if len(own.rows):
                    table = file.read_row_group(group, ["images"], use_threads=False)
                    parts = batches(table, (own.rows - start).tolist())
                    rows = (row for part in parts for row in part.to_pylist())
                    for row, slot, mark in zip(rows, own.slots, own.hashes.tolist(), strict=True):
                        image = row["images"][slot]
                        yield StoredImage(image["bytes"], image["path"], text_of(mark))

    def paths(self, placed: Placed, shown: Shown) -> list[str]:
        """The paths of these photos. Embedded bytes are not read."""
        with self._opened(placed) as file:
            table = file.read(["images.list.element.path"], use_threads=False)
        lists = table["images"].combine_chunks()
        paths = lists.values.field("path").to_pylist()
        starts = np.frombuffer(lists.offsets.buffers()[1], np.int32)[shown.rows + lists.offset]
        return [paths[at] or "" for at in (starts + shown.slots).tolist()]

    def content(self, source: str, image: StoredImage) -> bytes | None:
        """A photo's bytes. None if it is linked, and its file is gone or has changed."""
        try:
            return image.bytes or self._links.read(source, image)
        except (SnvcError, Violation):
            return None

    def tidy(self, shards: Iterable[Shard]) -> None:
        """Remove the saved fingerprints of all other shards."""
        current = {Working.fingerprints(shard.sha256) for shard in shards}
        self._storage.remove(self._storage.sizes(Working.FINGERPRINTS).keys() - current)

    @contextmanager
    def _opened(self, placed: Placed) -> Iterator[Any]:
        from corpus.store.schema import open_shard

        with originals.opened(self._storage, *placed) as file:
            yield open_shard(file)


def _metas(column: Any) -> list[_Meta]:
    """An Arrow array of JSON objects, decoded from its buffer in one go."""
    _, offsets, text = column.buffers()
    ends = np.frombuffer(offsets, np.int32)[[column.offset, column.offset + len(column)]]
    return msgspec.json.Decoder(_Meta).decode_lines(memoryview(text)[ends[0] : ends[1]])


def fingerprint(content: bytes) -> int:
    """A file's fingerprint, as a number."""
    return int(images.fingerprint(content), 16)


def text_of(mark: int) -> str | None:
    """A fingerprint as rows store it."""
    return f"{mark:016x}" if mark else None


def numbers_of(marks: Iterable[str]) -> Hashes:
    """Fingerprints as rows store them, as sorted numbers."""
    return np.sort(np.array([int(mark, 16) for mark in marks], np.uint64))


def among(values: Hashes, ordered: Hashes) -> NDArray[np.bool_]:
    """Whether each value is in a sorted array."""
    if not len(ordered):
        return np.zeros(len(values), bool)
    found: NDArray[np.bool_] = ordered.take(np.searchsorted(ordered, values), mode="clip") == values
    return found


def in_threads(
    function: Callable[[T], R], jobs: Iterable[T], threads: int = THREADS
) -> Iterator[R]:
    """The results in order, a few ahead at a time. Threads hide the wait for storage."""
    waiting = iter(jobs)
    with ThreadPoolExecutor(threads) as pool:
        while some := list(islice(waiting, 8 * threads)):
            yield from pool.map(function, some)


def _checksum(content: bytes) -> bytes:
    return xxh3_64_intdigest(content).to_bytes(8)
