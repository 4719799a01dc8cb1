"""Attachments: the records of a large file, which an index brings to their entries.

They are stored as two runs of JSON values. The heads have each one's address and its record, and
the bulks a long value that few workers ask for. So no Python object stands for an attachment.
An address is the entry's join or, if the attachment names files, the join and those files.
"""

from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Raw
from numpy.typing import NDArray

from converters.reading.indexing.buckets import Buckets, Parts, bucket_of, hashes_of

END = b"\0"
"""The byte after each value. No JSON holds it."""

_MANY = 64
"""The number of records in one call from which their bulks are not copied."""

Stamped = Sequence[tuple[str, str | None]]
"""The paths and stamps of some files."""

_encode = msgspec.json.Encoder().encode
_decode_address = msgspec.json.Decoder(str | tuple[str, list[tuple[str, str | None]]]).decode


class Attachments(NamedTuple):
    """The attachments in some buckets."""

    heads: Parts
    bulks: Parts

    def among(self, joins: Container[str], wanted: bool) -> "Attachments":
        """Those whose joins are among `joins` or, unless those are `wanted`, all others."""
        fields, bulks = (b"".join(parts).split(END)[:-1] for parts in self)
        kept = [(address_of(one)[0] in joins) == wanted for one in fields[::2]]
        heads = map(END.join, zip(fields[::2], fields[1::2], strict=True))
        return Attachments(*([one + END for one in compress(run, kept)] for run in (heads, bulks)))


def address_of(field: bytes) -> tuple[str, Stamped]:
    """An attachment's join, and the files that it names."""
    found = _decode_address(field)
    return (found, ()) if isinstance(found, str) else found


class Collector:
    """Puts attachments into the buckets of their joins."""

    def __init__(self) -> None:
        self._heads, self._bulks = Buckets(END), Buckets(END)

    def add(self, join: str, records: Iterable[object], files: Stamped = ()) -> None:
        """Add records of one entry, which each name these files."""
        if encoded := [*map(_encode, records)]:
            start, bucket = _encode((join, files) if files else join) + END, bucket_of(join)
            self._heads.put(bucket, start + (END + start).join(encoded))
            self._bulks.put(bucket, END * (len(encoded) - 1))

    def add_all(
        self, joins: Sequence[str], records: Iterable[object], bulks: Iterable[Raw] | None
    ) -> None:
        hashes = hashes_of(joins)
        heads = zip(map(_encode, joins), map(_encode, records), strict=True)
        self._heads.put_all(hashes, [*map(END.join, heads)])
        if bulks is None:
            self._bulks.put_all(hashes, [b""] * len(joins))
        else:  # A Raw keeps all the text around it in memory, which is much if records are few.
            self._bulks.put_all(hashes, [*(map(bytes, bulks) if len(joins) < _MANY else bulks)])

    def take(self, numbers: range) -> Attachments:
        return Attachments(self._heads.take(numbers), self._bulks.take(numbers))

    def close(self) -> None:
        self._heads.close()
        self._bulks.close()


class Bulks:
    """The bulks that lie in `content` from `start` on, in another `order`."""

    def __init__(self, content: bytes, start: int, order: NDArray[np.intp]) -> None:
        self._content, self._start, self._order = content, start, order

    def at(self, places: range) -> list[Raw]:
        content, (starts, ends) = self._content, self._edges
        return [Raw(content[starts[place] : ends[place]]) for place in places]

    @cached_property
    def _edges(self) -> tuple[list[int], list[int]]:
        ends = np.flatnonzero(np.frombuffer(self._content, np.uint8, offset=self._start) == 0)
        if len(ends) != len(self._order):
            raise ValueError("an attachment's bulk is not JSON")
        edges = np.append(0, ends + 1) + self._start
        return edges[self._order].tolist(), (edges[self._order + 1] - 1).tolist()
