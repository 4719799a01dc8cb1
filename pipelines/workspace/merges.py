"""Where the units of a job that was indexed in excerpts lie: in the same buckets of each."""

from collections.abc import Iterator
from itertools import pairwise

import msgspec

from converters.reading.indexing.buckets import BUCKETS
from converters.reading.indexing.index import Bucket, Unit
from converters.reading.indexing.merging import Merger
from corpus.files.store import Span
from corpus.store.storage import Storage


class Merge(msgspec.Struct, frozen=True):
    """A run of a job's `total` units, from the `first` on."""

    folder: str
    """The folder of the excerpts' files."""
    first: int
    total: int
    shared: bytes
    offsets: list[list[int]]
    """For each excerpt, where each of the units starts in its file, and where the last ends."""

    @property
    def name(self) -> str:
        return f"{self.first}-of-{self.total}.merged"

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + len(self.offsets[0]) - 1)

    def of_each(self) -> Iterator["Merge"]:
        """The merge that makes each unit alone."""
        spans = zip(*map(pairwise, self.offsets), strict=True)
        for number, own in zip(self.numbers, spans, strict=True):
            yield Merge(self.folder, number, self.total, self.shared, list(map(list, own)))

    def run(self, out: Storage) -> tuple[list[Unit | None], int]:
        """Each unit, or None for an empty one, and how many items were left out as repeats.

        Raises Disagreement.
        """
        spans = [
            Span(out.full(buckets_of(self.folder, excerpt)), offsets[0], offsets[-1])
            for excerpt, offsets in enumerate(self.offsets)
        ]
        count = len(self.numbers) * BUCKETS // self.total
        excerpts = [_buckets(future.result(), count) for future in out.store.fetch(spans)]
        merger = Merger(self.shared, self.total, self.numbers)
        return list(merger.units(excerpts)), merger.repeated


def buckets_of(folder: str, excerpt: int) -> str:
    """The path of the file with an excerpt's buckets."""
    return f"{folder}/{excerpt}.buckets"


def _buckets(content: bytes, count: int) -> list[Bucket]:
    array = b"\xdd" + count.to_bytes(4)  # MessagePack's header for so many values.
    return msgspec.msgpack.decode(array + content, type=list[Bucket])
