"""The entries of an index, as a worker unpacks them from a unit."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

import msgspec
from msgspec import Raw

from converters.io.parsing import decoder, list_decoder
from converters.reading.records import Malformed, parsed
from corpus.errors import Absent, Drop, Missing, Unlabelled, Unreadable

T = TypeVar("T")

END = b"\0"
"""The byte between a payload's JSON and its attachments. No JSON holds it."""

_DROPS = {kind.__name__: kind for kind in (Missing, Unreadable, Absent, Unlabelled, Drop)}


def loss_of(drop: Drop) -> tuple[str, str, str]:
    """A Drop as `IndexEntry.loss` stores it."""
    kind = next(name for name, kind in _DROPS.items() if isinstance(drop, kind))
    return kind, drop.reason, drop.detail


class Attachment(msgspec.Struct, array_like=True, gc=False):
    """One record that was attached to an entry, as JSON.

    Attachments are stored as MessagePack, whose lengths let a worker skip a bulk unread.
    """

    join: str
    record: bytes
    packed_bulk: Raw = Raw()
    stamps: tuple[str | None, ...] = ()
    files: tuple[str, ...] = ()

    @classmethod
    def of(cls, join: str, record: object, bulk: bytes = b"") -> "Attachment":
        """An attachment that is held in memory, as a worker would unpack it."""
        return cls(join, msgspec.json.encode(record), Raw(msgspec.msgpack.encode(bulk)))

    @property
    def bulk(self) -> Raw:
        """The JSON that `Index.attach_all` kept apart from the record. It may be empty."""
        return self.packed_bulk and Raw(_decode_bulk(self.packed_bulk))


_decode_attachments = msgspec.msgpack.Decoder(list[Attachment]).decode
_decode_bulk = msgspec.msgpack.Decoder(bytes).decode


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
    attachments: Sequence[Attachment] = ()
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
            return [parsed(one.record, shape) for one in self.attachments]

    def all_attached(self, shape: type[T]) -> list[T]:
        """The same, if all fit `shape`. Else it raises msgspec's ValidationError."""
        records = b",".join([one.record for one in self.attachments])
        found: list[T] = list_decoder(shape)(b"[%b]" % records)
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


def array_header(count: int) -> bytes:
    """MessagePack's header for an array of `count` values."""
    return b"\xdd" + count.to_bytes(4)


def attachments_in(array: bytes | memoryview) -> list[Attachment]:
    return _decode_attachments(array) if array else []


def unpack(payload: bytes) -> tuple[list[IndexEntry], dict[str, int]]:
    """A unit's entries by key, and how many attachments name each entry that does not exist."""
    end = payload.index(END)
    shared, entries = decoder(tuple[Raw, list[IndexEntry | None]]).decode(payload[:end])
    attached: defaultdict[str, list[Attachment]] = defaultdict(list)
    files: defaultdict[str, list[tuple[str, str | None]]] = defaultdict(list)
    for one in attachments_in(memoryview(payload)[end + 1 :]):
        attached[one.join].append(one)
        if one.files:
            files[one.join] += zip(one.files, one.stamps, strict=True)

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
