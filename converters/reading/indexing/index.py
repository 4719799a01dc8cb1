"""Splits a source into units in bounded memory.

Records go into buckets by a hash of their key, and a unit is a run of buckets. So an item stays
in its unit when others come and go, and a unit's payload changes only with its own inputs.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from math import sqrt
from typing import NamedTuple

import msgspec
from msgspec import Raw
from xxhash import xxh3_64_intdigest

from converters.io.folder import Folder
from converters.origins import Sightings
from converters.reading.indexing.assumptions import Assumptions
from converters.reading.indexing.attachments import Attachments, Collector
from converters.reading.indexing.buckets import BUCKETS, Buckets, Parts, bucket_of
from converters.reading.indexing.entries import loss_of, pack
from converters.reading.indexing.witnesses import Sampler
from corpus.errors import Absent, Drop

UNIT_COST = 1024
_MANY_ITEMS = 16_384
"""The source size beyond which units grow with its square root, so that shards stay few."""
_STRIDE = 633
"""The step between the buckets of a name's groups: the golden section, for an even spread."""
_LONG_ENTRY, _FEW_FRAMES = 64, 4096
"""A job of so few frames, in entries that average so many, has a unit for each bucket in use."""

_encode = msgspec.json.Encoder().encode


class Unit(NamedTuple):
    """One worker's share of an index: `size` items, in a payload that `unpack` decodes."""

    name: str
    size: int
    payload: bytes


class Bucket(msgspec.Struct, array_like=True, gc=False):
    """What the index of one excerpt holds in one bucket."""

    size: int
    entries: list[memoryview]
    heads: list[memoryview]
    bulks: list[memoryview]
    """With `heads`, its `Attachments`."""
    refused: list[str]
    """The joins of the entries that were not admitted."""
    firsts: dict[str, str | None]


def unit_count(items: int, cost: float) -> int:
    count, each = 1, UNIT_COST * sqrt(max(items / _MANY_ITEMS, 1))
    while count < BUCKETS and count * each < cost:
        count *= 2
    return count


class Index:
    """Collects a job's entries. A record is anything that msgspec writes as JSON, or a `Raw`."""

    def __init__(
        self,
        folder: Folder,
        limit: int | None = None,
        sightings: Sightings | None = None,
        admits: Callable[[str], bool] | None = None,
        split: str = "",
    ) -> None:
        """`admits` tells by an entry's first file, or "" if it has none, whether it is wanted."""
        self.split = split
        """The split that the entries go to, where that is decided already."""
        self._admits, self._refused = admits, set[str]()
        self._folder, self._limit, self._sightings = folder, limit, sightings
        self._entries, self._attachments = Buckets(b","), Collector()
        self._sizes = [0] * BUCKETS
        self._joins: set[str] = set()  # Kept only under a limit.
        self._shared = b"null"
        self.cost, self._count = 0.0, 0
        self.sampler = Sampler()
        self.assumptions = Assumptions(folder.excerpt is not None)
        self.size = 0

    @property
    def full(self) -> bool:
        """Whether `--limit` is reached, after which entries are ignored and a reader may stop."""
        return self._limit is not None and self.size >= self._limit

    @property
    def room(self) -> int | None:
        """How many more items `--limit` allows; None without a limit."""
        return None if self._limit is None else self._limit - self.size

    def add(
        self,
        key: str,
        record: object = None,
        files: Sequence[str] = (),
        *,
        join: str | None = None,
        size: int = 1,
        cost: float | None = None,
        lost: Drop | None = None,
        group: tuple[str, int, int] | None = None,
    ) -> None:
        """Add an entry for `size` items, whose `read` gets `record` and opens only `files`.

        `key` is unique in the job, and `join` is what attachments call the entry, if not `key`.
        `cost` is its work in ordinary images, if not `size`. `lost` counts it as dropped without
        reading it. Entries of one `group`, a name, a number and a quarter from 0 to 3, share a unit
        and take no attachments. So do its four quarters, unless the job is very small or huge.
        """
        join = key if join is None else join
        # A fault that concerns no one image is every split's.
        admits = self._admits
        if admits and (files or isinstance(lost, Absent)) and not admits(files[0] if files else ""):
            self._refused.add(join)
            return
        if self._limit is not None:
            if self.full:
                return
            size = min(size, self._limit - self.size)
            self._joins.add(join)
        folder, stamps, names = self._folder, [], [key]
        for path in files:
            stamps.append(folder.stamp(path))
            names.append(folder.link(path))
        if stamps and stamps[0]:
            self.sampler.add(key, files)
        if self._sightings:
            self._sightings.add(names)
        loss = lost and loss_of(lost)
        bucket = bucket_of(join) if group is None else _bucket_of_group(*group)
        entry = _encode((join, key, size, files, stamps, record, loss))
        self._entries.put(bucket, entry)
        self._sizes[bucket] += size
        self._count += 1
        self.size += size
        self.cost += size if cost is None else cost

    def attach(self, join: str, record: object, files: Sequence[str] = ()) -> None:
        """Give `record`, and any `files` that it names, to the entry that `join` names.

        The entry may be added before or after. A record whose entry never comes is counted.
        """
        self._attachments.add(join, [record], [(path, self._folder.stamp(path)) for path in files])

    def attach_all(
        self, joins: Sequence[str], records: Iterable[object], bulks: Iterable[Raw] | None = None
    ) -> None:
        """Attach a record for each join, in less time than `attach` takes.

        Each may have a bulk: long JSON, such as a mask, that costs a worker only if it asks for it.
        """
        self._attachments.add_all(joins, records, bulks)

    def attach_many(self, join: str, records: Iterable[object]) -> None:
        """Attach records of one entry, in still less time."""
        self._attachments.add(join, records)

    def share(self, value: object) -> None:
        """Give every entry one small value, such as the class names, for `IndexEntry.shared`."""
        self._shared = msgspec.json.encode(value)

    @property
    def shared(self) -> bytes:
        """The JSON of what `share` was given."""
        return self._shared

    def units(self) -> Iterator[Unit]:
        count = unit_count(self.size, self.cost)
        if _LONG_ENTRY * self._count <= self.size and _LONG_ENTRY * 4 < self.cost <= _FEW_FRAMES:
            count = BUCKETS  # A few long sequences would leave most workers idle.
        width = BUCKETS // count
        with closing(self._entries), closing(self._attachments):
            for number in range(count):
                run = range(number * width, (number + 1) * width)
                entries, attached = self._entries.take(run), self._attachments.take(run)
                size = sum(self._sizes[run.start : run.stop])
                if self.full or self._refused:
                    joins = self._joins if self.full else self._refused
                    attached = attached.among(joins, self.full)
                if unit := unit_of(number, count, size, self.shared, entries, attached):
                    yield unit

    def buckets(self) -> Iterator[Bucket]:
        """Every bucket in order, in place of `units`, if this is the index of an excerpt."""
        buckets = [Bucket(size, [], [], [], [], {}) for size in self._sizes]
        for join in self._refused:
            buckets[bucket_of(join)].refused.append(join)
        for join, mark in self.assumptions.firsts.items():
            buckets[bucket_of(join)].firsts[join] = mark
        with closing(self._entries), closing(self._attachments):
            for number, bucket in enumerate(buckets):
                run = range(number, number + 1)
                entries, attached = self._entries.take(run), self._attachments.take(run)
                yield Bucket(bucket.size, entries, *attached, bucket.refused, bucket.firsts)


def unit_of(
    number: int, count: int, size: int, shared: bytes, entries: Parts, attached: Attachments
) -> Unit | None:
    """The unit that holds these contents of its buckets, unless they are empty."""
    if not (any(entries) or attached.heads):
        return None
    return Unit(f"{number:04d}-of-{count:04d}", size, pack(shared, entries, attached))


def _bucket_of_group(name: str, number: int, quarter: int) -> int:
    # Groups are few and their names alike, which a CRC would crowd together.
    return ((xxh3_64_intdigest(name.encode()) + number * _STRIDE) % BUCKETS) ^ quarter
