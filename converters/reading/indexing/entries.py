"""The entries of an index, as a worker unpacks them from a unit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise, repeat
from operator import attrgetter
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Raw

from converters.io.parsing import decoder, list_decoder
from converters.reading.indexing.attachments import END, Attachments, Bulks, Stamped, address_of
from converters.reading.indexing.buckets import Parts
from converters.reading.records import Malformed, parsed
from corpus.errors import Absent, Drop, Missing, Unlabelled, Unreadable

T = TypeVar("T")

_LENGTH_BYTES = 8
_DROPS = {kind.__name__: kind for kind in (Missing, Unreadable, Absent, Unlabelled, Drop)}


def loss_of(drop: Drop) -> tuple[str, str, str]:
    """A Drop as `IndexEntry.loss` stores it."""
    kind = next(name for name, kind in _DROPS.items() if isinstance(drop, kind))
    return kind, drop.reason, drop.detail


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
    common: Any = None
    attachments: Any = range(0)
    """The places of its attachments among those of its unit."""
    attached_json: bytes = b"[]"
    """An array of their records."""
    attached_files: Stamped = ()
    """The files that they name."""

    def record(self, shape: type[T]) -> T:
        """The `record` that `Index.add` was given, decoded as `shape`."""
        record: T = decoder(shape).decode(self.raw)
        return record

    def attached(self, shape: type[T]) -> list[T | Malformed]:
        """The records that `Index.attach` gave the entry, in order, each decoded as `shape`."""
        try:
            return [*self.all_attached(shape)]
        except msgspec.ValidationError:
            return [parsed(bytes(one), shape) for one in self.all_attached(Raw)]

    def all_attached(self, shape: type[T]) -> list[T]:
        """The same, if all fit `shape`. Else it raises msgspec's ValidationError."""
        found: list[T] = list_decoder(shape)(self.attached_json)
        return found

    def bulks(self) -> list[Raw]:
        """The JSON that `Index.attach_all` kept apart from each record. It may be empty."""
        return self.common[Bulks].at(self.attachments) if self.attachments else []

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


def pack(shared: bytes, entries: Parts, attachments: Attachments) -> bytes:
    """A unit's payload. Each of its `entries` ends with a comma."""
    heads, bulks = attachments
    length = sum(map(len, heads)).to_bytes(_LENGTH_BYTES)
    return b"".join((b"[", shared, b",[", *entries, b"null]]", END, length, *heads, *bulks))


def unpack(payload: bytes) -> tuple[list[IndexEntry], dict[str, int]]:
    """A unit's entries by key, and how many attachments name each entry that does not exist."""
    end = payload.index(END)
    shared, entries = decoder(tuple[Raw, list[IndexEntry | None]]).decode(payload[:end])
    common: dict[Any, Any] = {Raw: shared}
    first: dict[str, IndexEntry] = {}
    for entry in entries[:-1]:
        entry.common = common
        if (earlier := first.setdefault(entry.join, entry)) is entry:
            continue
        if (entry.raw, entry.files) == (earlier.raw, earlier.files):
            entry.loss = "Drop", "listed_twice", ""
        else:
            detail = f"'{entry.join}' names two items"
            entry.loss = earlier.loss = "Unreadable", "ambiguous_id", detail

    heads = end + 1 + _LENGTH_BYTES
    bulks = heads + int.from_bytes(payload[end + 1 : heads])
    orphans = Counter[str]()
    if heads < bulks:
        common[Bulks] = Bulks(payload, bulks, _hand_out(payload[heads : bulks - 1], first, orphans))
    return sorted(entries[:-1], key=attrgetter("key")), orphans


def _hand_out(heads: bytes, entries: Mapping[str, IndexEntry], orphans: Counter[str]) -> Any:
    """Give each entry its attachments. Returns their stored places, in the entries' order."""
    fields = heads.split(END)
    addresses, records = fields[::2], fields[1::2]
    numbers = {msgspec.json.encode(join): number for number, join in enumerate(entries, 1)}
    owners = np.fromiter(map(numbers.get, addresses, repeat(0)), int, len(addresses))
    named: defaultdict[str, list[tuple[str, str | None]]] = defaultdict(list)
    for place in np.flatnonzero(owners == 0).tolist():
        join, files = address_of(addresses[place])
        if join in entries:
            owners[place] = numbers[msgspec.json.encode(join)]
            entries[join].attached_files = own = named[join]
            own += files
        else:
            orphans[join] += 1
    order = owners.argsort(kind="stable")
    records = [*map(records.__getitem__, order.tolist())]
    ends = np.bincount(owners, minlength=len(entries) + 1).cumsum().tolist()
    for entry, (start, end) in zip(entries.values(), pairwise(ends), strict=True):
        entry.attachments = range(start, end)
        entry.attached_json = b"[%b]" % b",".join(records[start:end])
    return order
