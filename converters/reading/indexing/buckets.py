"""Encoded values sorted into hash buckets, in bounded memory."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable
from itertools import repeat
from typing import IO, Any, NamedTuple

import numpy as np

BUCKETS = 1024
SPILL_BYTES = 64 << 20
"""The memory at which values move to disk."""
RUN_BYTES = 2 << 20
"""The memory at which values are joined into a run, while the processor's cache still has them."""
_OBJECT_BYTES = 64
"""What Python spends on a value that waits for that, besides its content."""
_BUCKETS_PER_FILE = 32
"""Buckets in one spill file, which is deleted once read to free its disk and page cache."""

Parts = list[Any]
"""Buffers which, joined, are entries that each end with a comma, or attachments."""


class Content(NamedTuple):
    """What some buckets hold, and how many items or attachments that is."""

    parts: Parts
    total: int


class Buckets:
    """Keeps each bucket's values in the order in which they came."""

    def __init__(self) -> None:
        self._values: list[bytes] = []
        self._hashes: list[int] = []
        self._counts: list[int] = []
        self._waiting = 0
        self._runs: list[tuple[memoryview, list[int]]] = []
        """Values in the order of their buckets, with the offset of each bucket."""
        self._totals = np.zeros(BUCKETS, int)
        self._spilled: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self._files: defaultdict[int, IO[bytes]] = defaultdict(tempfile.TemporaryFile)

    def put(self, hashed: int, value: bytes, count: int) -> None:
        """Add `count` items or attachments to the bucket `hashed % BUCKETS`."""
        self._values.append(value)
        self._hashes.append(hashed)
        self._counts.append(count)
        self._waiting += len(value) + _OBJECT_BYTES
        if self._waiting >= RUN_BYTES:
            self._end_run()

    def put_all(self, hashes: Iterable[int], values: list[bytes]) -> None:
        """`put` values that each count as one."""
        self._values += values
        self._hashes += hashes
        self._counts += repeat(1, len(values))
        self._waiting += sum(map(len, values)) + _OBJECT_BYTES * len(values)
        if self._waiting >= RUN_BYTES:
            self._end_run()

    def take(self, numbers: range) -> Content:
        """The content of some buckets. Take each once, in rising order."""
        if self._values:
            self._end_run()
        parts: Parts = []
        for number in numbers:
            group = number // _BUCKETS_PER_FILE
            for offset, length in self._spilled.pop(number, ()):
                self._files[group].seek(offset)
                parts.append(self._files[group].read(length))
            if (number + 1) % _BUCKETS_PER_FILE == 0 and group in self._files:
                self._files.pop(group).close()
            parts += self._held(number)
        return Content(parts, int(self._totals[numbers.start : numbers.stop].sum()))

    def close(self) -> None:
        for file in self._files.values():
            file.close()

    def _end_run(self) -> None:
        values, numbers = self._values, (np.array(self._hashes) % BUCKETS).astype(np.uint16)
        lengths = np.fromiter(map(len, values), int, len(values))
        offsets = np.bincount(numbers + 1, lengths, BUCKETS + 1).cumsum().astype(int)
        np.add.at(self._totals, numbers, self._counts)
        content = b"".join(map(values.__getitem__, numbers.argsort(kind="stable").tolist()))
        self._runs.append((memoryview(content), offsets.tolist()))
        self._values, self._hashes, self._counts, self._waiting = [], [], [], 0
        if sum(len(run) for run, _ in self._runs) >= SPILL_BYTES:
            self._spill()

    def _held(self, number: int) -> Parts:
        """What the runs have of a bucket."""
        after = number + 1
        return [run[at[number] : at[after]] for run, at in self._runs if at[number] < at[after]]

    def _spill(self) -> None:
        for number in range(BUCKETS):
            if content := b"".join(self._held(number)):
                file = self._files[number // _BUCKETS_PER_FILE]
                self._spilled[number].append((file.tell(), file.write(content)))
        self._runs = []
