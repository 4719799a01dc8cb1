"""Splits a source into units in bounded memory.

Records go into buckets by a hash of their key, and a unit is a run of buckets. So an item stays
in its unit when others come and go, and a unit's payload changes only with its own inputs.
"""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import chain
from math import sqrt
from operator import attrgetter
from typing import IO, Any, NamedTuple, TypeVar
from zlib import crc32

import msgspec
from msgspec import Raw
from xxhash import xxh3_64_intdigest

from converters.io.folder import Folder
from converters.io.parsing import decoder
from converters.origins import Sightings
from converters.reading.assumptions import Assumptions
from converters.reading.witnesses import Sampler
from corpus.errors import Absent, Drop, Missing, Unlabelled, Unreadable

T = TypeVar("T")

BUCKETS = 1024
UNIT_COST = 1024
_MANY_ITEMS = 16_384
"""The source size beyond which units grow with its square root, so that shards stay few."""
_STRIDE = 633
"""The step between the buckets of a name's groups: the golden section, for an even spread."""
_LONG_ENTRY, _FEW_FRAMES = 64, 4096
"""A job of so few frames, in entries that average so many, has a unit for each bucket in use."""
SPILL_BYTES = 1 << 16
"""The size at which a bucket moves to disk."""
_BUCKETS_PER_FILE = 32
"""Buckets in one spill file, which is deleted once read to free its disk and page cache."""

_encode_into = msgspec.json.Encoder().encode_into
_list: Any = list
_decode_list: Callable[[Any], Callable[[bytes], Any]] = cache(lambda of: decoder(_list[of]).decode)
Parts = list[Any]
"""Buffers which, joined, are JSON values that each end with a comma."""
_DROPS = {kind.__name__: kind for kind in (Missing, Unreadable, Absent, Unlabelled, Drop)}


def _kind_of(drop: Drop) -> str:
    return next(name for name, kind in _DROPS.items() if isinstance(drop, kind))


class Malformed(Drop):
    """A record that does not fit its type, with its JSON, so that a reader can save a part."""

    def __init__(self, raw: Raw | bytes, problem: Exception) -> None:
        super().__init__("malformed_annotation", str(problem))
        self.raw = raw

    def field(self, key: str | int) -> Any:
        """One member or element of the record, of whatever type. None if there is none."""
        try:
            return msgspec.json.decode(self.raw)[key]
        except (msgspec.DecodeError, LookupError, TypeError):
            return None

    def without(self, key: str, shape: type[T]) -> T | None:
        """The record without one member, if that is all that is wrong with it."""
        try:
            members = decoder(dict[str, Raw]).decode(self.raw)
            del members[key]
            record: T = decoder(shape).decode(msgspec.json.encode(members))
        except (msgspec.DecodeError, KeyError):
            return None
        return record


def parsed(raw: Raw | bytes, shape: type[T]) -> T | Malformed:
    """One annotation, decoded from its JSON."""
    try:
        record: T = decoder(shape).decode(raw)
    except msgspec.DecodeError as error:
        return Malformed(raw, error)
    return record


class IndexEntry(msgspec.Struct, array_like=True, gc=False):
    """What `Index.add` was given, as `Format.read` receives it."""

    join: str
    key: str
    size: int
    """How many of its items to read: fewer than were added only under `--limit`."""
    files: list[str]
    stamps: list[str | None]
    raw: Raw
    loss: tuple[str, str, str] | None = None
    """The class, reason and detail of the Drop that stands in for reading it."""
    attachments: Sequence[Raw] = ()
    common: Any = None
    attached_files: Sequence[tuple[str, str | None]] = ()
    """The path and stamp of each file that its attachments name."""

    def record(self, shape: type[T]) -> T:
        """The `record` that `Index.add` was given, decoded as `shape`."""
        record: T = decoder(shape).decode(self.raw)
        return record

    def attached(self, shape: type[T]) -> list[T | Malformed]:
        """The records that `Index.attach` gave the entry, in order, each decoded as `shape`."""
        try:
            return [*self.all_attached(shape)]
        except msgspec.ValidationError:
            return [parsed(raw, shape) for raw in self.attachments]

    def all_attached(self, shape: type[T]) -> list[T]:
        """The same, if all fit `shape`. Else it raises msgspec's ValidationError."""
        found: list[T] = _decode_list(shape)(b"[%b]" % b",".join(self.attachments))
        return found

    def shared(self, shape: type[T]) -> T:
        """The value of `Index.share` as `shape`. A unit decodes it once, so it may cache things."""
        if shape not in self.common:
            self.common[shape] = decoder(shape).decode(self.common[Raw])
        value: T = self.common[shape]
        return value

    def drop(self) -> Drop | None:
        """The Drop that stands in for reading the entry, if there is one."""
        if self.loss is None:
            return None
        kind, reason, detail = self.loss
        return _DROPS[kind](reason, detail)


def stamped_files(entries: Sequence[IndexEntry]) -> Iterable[tuple[str, str | None]]:
    """Every file that reading these entries may open, in order, with its stamp."""
    if any(entry.attached_files for entry in entries):
        each = ((*zip(one.files, one.stamps, strict=True), *one.attached_files) for one in entries)
        return chain.from_iterable(each)
    paths = [path for entry in entries for path in entry.files]
    return zip(paths, [stamp for entry in entries for stamp in entry.stamps], strict=True)


class Unit(NamedTuple):
    """One worker's share of an index: `size` items, in a payload that `unpack` decodes."""

    name: str
    size: int
    payload: bytes


class Bucket(msgspec.Struct, array_like=True, gc=False):
    """What the index of one excerpt holds in one bucket."""

    size: int
    entries: list[memoryview]
    attachments: list[memoryview]
    refused: list[str]
    """The joins of the entries that were not admitted."""
    firsts: dict[str, str | None]


def unit_count(items: int, cost: float) -> int:
    count, each = 1, UNIT_COST * sqrt(max(items / _MANY_ITEMS, 1))
    while count < BUCKETS and count * each < cost:
        count *= 2
    return count


class _Buckets:
    """Lists of comma-terminated JSON values, which move to disk as they grow."""

    def __init__(self) -> None:
        self._open = [bytearray() for _ in range(BUCKETS)]
        self._spilled: list[list[tuple[int, int]]] = [[] for _ in range(BUCKETS)]
        self._files: defaultdict[int, IO[bytes]] = defaultdict(tempfile.TemporaryFile)

    def put(self, values: Iterable[tuple[Any, ...]], into: int | None = None) -> None:
        """Append values to bucket `into`, or else each to the bucket of its first element."""
        buckets = self._open
        for value in values:
            number = crc32(value[0].encode()) % BUCKETS if into is None else into
            bucket = buckets[number]
            _encode_into(value, bucket, -1)
            bucket += b","
            if len(bucket) > SPILL_BYTES:
                file = self._files[number // _BUCKETS_PER_FILE]
                self._spilled[number].append((file.tell(), file.write(bucket)))
                bucket.clear()

    def take(self, numbers: range) -> Parts:
        """Remove and return the content of some buckets. Take each once, in rising order."""
        parts: Parts = []
        for number in numbers:
            group = number // _BUCKETS_PER_FILE
            for offset, length in self._spilled[number]:
                self._files[group].seek(offset)
                parts.append(self._files[group].read(length))
            if (number + 1) % _BUCKETS_PER_FILE == 0 and group in self._files:
                self._files.pop(group).close()
            parts.append(self._open[number])
            self._open[number] = bytearray()
        return parts

    def close(self) -> None:
        for file in self._files.values():
            file.close()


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
        self._entries, self._attachments = _Buckets(), _Buckets()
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
        loss = lost and (_kind_of(lost), lost.reason, lost.detail)
        bucket = _bucket_of(join) if group is None else _bucket_of_group(*group)
        self._entries.put(((join, key, size, files, stamps, record, loss),), bucket)
        self._count += 1
        self._sizes[bucket] += size
        self.size += size
        self.cost += size if cost is None else cost

    def attach(self, join: str, record: object, files: Sequence[str] = ()) -> None:
        """Give `record`, and any `files` that it names, to the entry that `join` names.

        The entry may be added before or after. A record whose entry never comes is counted.
        """
        stamps = list(map(self._folder.stamp, files)) if files else files
        self._attachments.put(((join, record, stamps, files) if files else (join, record),))

    def attach_all(self, records: Iterable[tuple[str, object]]) -> None:
        """Attach pairs of a join and a record, in less time than `attach` takes."""
        self._attachments.put(records)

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
                if self.full or self._refused:
                    joins = self._joins if self.full else self._refused
                    attached = attached_to(attached, joins, self.full)
                size = sum(self._sizes[bucket] for bucket in run)
                if unit := unit_of(number, count, size, self.shared, entries, attached):
                    yield unit

    def buckets(self) -> Iterator[Bucket]:
        """Every bucket in order, in place of `units`, if this is the index of an excerpt."""
        buckets = [Bucket(size, [], [], [], {}) for size in self._sizes]
        for join in self._refused:
            buckets[_bucket_of(join)].refused.append(join)
        for join, mark in self.assumptions.firsts.items():
            buckets[_bucket_of(join)].firsts[join] = mark
        with closing(self._entries), closing(self._attachments):
            for number, bucket in enumerate(buckets):
                run = range(number, number + 1)
                entries, attached = self._entries.take(run), self._attachments.take(run)
                yield msgspec.structs.replace(bucket, entries=entries, attachments=attached)


def unit_of(
    number: int, count: int, size: int, shared: bytes, entries: Parts, attached: Parts
) -> Unit | None:
    """The unit that holds these contents of its buckets, unless they are empty."""
    if not (any(entries) or any(attached)):
        return None
    parts = (b"[", shared, b",[", *entries, b"null],[", *attached, b"null]]")
    return Unit(f"{number:04d}-of-{count:04d}", size, b"".join(parts))


def attached_to(parts: Parts, joins: Container[str], wanted: bool) -> Parts:
    """The attachments whose joins are among `joins` or, unless those are `wanted`, all others."""
    text = b"[%bnull]" % b"".join(parts)
    attachments = decoder(list[_Attachment | None]).decode(text)[:-1]
    pairs = zip(attachments, decoder(list[Raw]).decode(text), strict=False)
    return [part for one, raw in pairs if (one.join in joins) == wanted for part in (raw, b",")]


def _bucket_of_group(name: str, number: int, quarter: int) -> int:
    # Groups are few and their names alike, which a CRC would crowd together.
    return ((xxh3_64_intdigest(name.encode()) + number * _STRIDE) % BUCKETS) ^ quarter


def _bucket_of(join: str) -> int:
    return crc32(join.encode()) % BUCKETS


class _Attachment(msgspec.Struct, array_like=True, gc=False):
    join: str
    raw: Raw
    stamps: tuple[str | None, ...] = ()
    files: tuple[str, ...] = ()


def unpack(payload: bytes) -> tuple[list[IndexEntry], dict[str, int]]:
    """A unit's entries by key, and how many attachments name each entry that does not exist."""
    shape = tuple[Raw, list[IndexEntry | None], list[_Attachment | None]]
    shared, entries, attachments = decoder(shape).decode(payload)
    attached: defaultdict[str, list[Raw]] = defaultdict(list)
    files: dict[str, list[tuple[str, str | None]]] = {}
    for attachment in attachments[:-1]:
        attached[attachment.join].append(attachment.raw)
        if attachment.files:
            named = zip(attachment.files, attachment.stamps, strict=True)
            files.setdefault(attachment.join, []).extend(named)

    common = {Raw: shared}
    first: dict[str, IndexEntry] = {}
    for entry in entries[:-1]:
        entry.common = common
        earlier = first.setdefault(entry.join, entry)
        if earlier is entry:
            entry.attachments = attached.pop(entry.join, ())
            if files:
                entry.attached_files = files.get(entry.join, ())
        elif (entry.raw, entry.files) == (earlier.raw, earlier.files):
            entry.loss = "Drop", "listed_twice", ""
        else:
            detail = f"'{entry.join}' names two items"
            entry.loss = earlier.loss = "Unreadable", "ambiguous_id", detail
    orphans = {join: len(records) for join, records in attached.items()}
    return sorted(entries[:-1], key=attrgetter("key")), orphans
