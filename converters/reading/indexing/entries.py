"""The entries of an index, as a worker unpacks them from a unit."""

from collections import defaultdict, deque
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
"""The byte after an attachment's header and after its record. No JSON holds it."""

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
    attachments: Sequence[bytes] = ()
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
        found: list[T] = list_decoder(shape)(b"[%b]" % b",".join(self.attachments))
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


class Header(msgspec.Struct, array_like=True, gc=False):
    """An attachment's header: what `Index.attach` was given, besides the record."""

    join: str
    stamps: tuple[str | None, ...] = ()
    files: tuple[str, ...] = ()


def attachments_in(pieces: Sequence[bytes]) -> Iterable[tuple[Header, bytes]]:
    """Attachments, from their bytes split at each END. Their records are not parsed."""
    return zip(_headers(pieces[:-1:2]), pieces[1::2], strict=True)


def _headers(written: Iterable[bytes]) -> list[Header]:
    return list_decoder(Header)(b"[%b]" % b",".join(written))


def unpack(payload: bytes) -> tuple[list[IndexEntry], dict[str, int]]:
    """A unit's entries by key, and how many attachments name each entry that does not exist."""
    pieces = payload.split(END)
    shared, entries = decoder(tuple[Raw, list[IndexEntry | None]]).decode(pieces.pop(0))
    attached: defaultdict[str, list[bytes]] = defaultdict(list)
    files: dict[str, list[tuple[str, str | None]]] = {}
    written, records = pieces[:-1:2], pieces[1::2]
    distinct = dict.fromkeys(written)
    headers = dict(zip(distinct, _headers(distinct), strict=True))
    homes = {text: attached[header.join] for text, header in headers.items()}
    deque(map(list.append, map(homes.__getitem__, written), records), 0)
    if any(header.files for header in headers.values()):
        for header in map(headers.__getitem__, written):
            files.setdefault(header.join, []).extend(zip(header.files, header.stamps, strict=True))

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
