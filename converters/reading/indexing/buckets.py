"""Encoded values sorted into hash buckets, in bounded memory."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable
from typing import IO, Any
from zlib import crc32

import numpy as np

BUCKETS = 1024
SPILL_BYTES = 128 << 20
"""The memory at which values move to disk."""
RUN_BYTES = 2 << 20
"""The memory at which values are joined into a run, while the processor's cache still has them."""
_OBJECT_BYTES = 64
"""What Python spends on a value that waits for that, besides its content."""
_BUCKETS_PER_FILE = 32
"""Buckets in one spill file, which is deleted once read to free its disk and page cache."""

Parts = list[Any]
"""Buffers which, joined, are the content of some buckets."""


def bucket_of(join: str) -> int:
    """The bucket of an entry, and of the attachments that name it."""
    return crc32(join.encode()) % BUCKETS


def hashes_of(joins: Iterable[str]) -> list[int]:
    """What `Buckets.put_all` takes for `bucket_of` each join, without the time that calls take."""
    return [*map(crc32, map(str.encode, joins))]


class Buckets:
    """Keeps each bucket's values in the order in which they came, each followed by `end`."""

    def __init__(self, end: bytes) -> None:
        self._end = end
        self._values: Parts = []
        self._hashes: list[int] = []
        self._lengths: list[int] = []
        self._room = RUN_BYTES
        self._runs: list[tuple[memoryview, list[int]]] = []
        """Values in the order of their buckets, with the offset of each bucket."""
        self._spilled: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self._files: defaultdict[int, IO[bytes]] = defaultdict(tempfile.TemporaryFile)

    def put(self, hashed: int, value: bytes) -> None:
        """Add a value to the bucket `hashed % BUCKETS`."""
        self._values.append(value)
        self._hashes.append(hashed)
        self._lengths.append(length := len(value))
        self._room -= length + _OBJECT_BYTES
        if self._room < 0:
            self._end_run()

    def put_all(self, hashes: Iterable[int], values: Parts) -> None:
        self._values += values
        self._hashes += hashes
        self._lengths += (lengths := [*map(len, values)])
        self._room -= sum(lengths) + _OBJECT_BYTES * len(values)
        if self._room < 0:
            self._end_run()

    def take(self, numbers: range) -> Parts:
        """The content of some buckets. Take each once, in rising order."""
        if self._values:
            self._end_run()
        if not self._spilled and not self._files:
            return self._held(numbers)
        parts: Parts = []
        for number in numbers:
            group = number // _BUCKETS_PER_FILE
            for offset, length in self._spilled.pop(number, ()):
                self._files[group].seek(offset)
                parts.append(self._files[group].read(length))
            if (number + 1) % _BUCKETS_PER_FILE == 0 and group in self._files:
                self._files.pop(group).close()
            parts += self._held([number])
        return parts

    def close(self) -> None:
        for file in self._files.values():
            file.close()

    def _end_run(self) -> None:
        values, count = self._values, len(self._values)
        numbers = (np.fromiter(self._hashes, int, count) % BUCKETS).astype(np.uint16)
        lengths = np.fromiter(self._lengths, int, count) + len(self._end)
        offsets = np.bincount(numbers + 1, lengths, BUCKETS + 1).cumsum().astype(int)
        ordered = map(values.__getitem__, numbers.argsort(kind="stable").tolist())
        self._runs.append((memoryview(self._end.join([*ordered, b""])), offsets.tolist()))
        self._values, self._hashes, self._lengths, self._room = [], [], [], RUN_BYTES
        if sum(len(run) for run, _ in self._runs) >= SPILL_BYTES:
            self._spill()

    def _held(self, numbers: Iterable[int]) -> Parts:
        """What the runs have of some buckets."""
        runs = self._runs
        return [run[at[n] : at[n + 1]] for n in numbers for run, at in runs if at[n] < at[n + 1]]

    def _spill(self) -> None:
        for number in range(BUCKETS):
            if content := b"".join(self._held([number])):
                file = self._files[number // _BUCKETS_PER_FILE]
                self._spilled[number].append((file.tell(), file.write(content)))
        self._runs = []
