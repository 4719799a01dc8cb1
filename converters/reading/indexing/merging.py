"""Merges the indexes of a job's excerpts into the units that indexing it whole would give."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw

from converters.io.parsing import decoder
from converters.reading.indexing.attachments import Attachments
from converters.reading.indexing.buckets import BUCKETS
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Bucket, Index, Unit, unit_count, unit_of


class Disagreement(Exception):
    """The excerpts cannot be merged, so the job must be indexed in one piece."""


class Outline(msgspec.Struct):
    """An excerpt's index without its records."""

    size: int
    cost: float
    shared: bytes
    shared_elsewhere: bool
    names: bytes
    facts: dict[str, bool]

    @classmethod
    def of(cls, index: Index) -> "Outline":
        made = index.assumptions
        assumed = made.shared_elsewhere, made.names, made.facts
        return cls(index.size, index.cost, index.shared, *assumed)


def shared_value(outlines: Sequence[Outline]) -> bytes:
    """The job's value of `Index.share`. Raises Disagreement if an excerpt assumed wrongly."""
    hashes = np.sort(np.frombuffer(b"".join(one.names for one in outlines), "<u8"))
    held = {fact for one in outlines for fact, here in one.facts.items() if here}
    sure = [one for one in outlines if not one.shared_elsewhere]
    values = {one.shared for one in sure or outlines}
    unproved = any(fact not in held for one in outlines for fact in one.facts)
    if len(values) > 1 or unproved or (hashes[1:] == hashes[:-1]).any():
        raise Disagreement
    return values.pop()


def units_needed(outlines: Sequence[Outline], repeated: int) -> int:
    """How many units the job has, if `repeated` of its items are an earlier excerpt's too."""
    size, cost = sum(one.size for one in outlines), sum(one.cost for one in outlines)
    return unit_count(size - repeated, cost - repeated)


class Merger:
    """Makes a run of a job's `count` units from each excerpt's buckets for that run."""

    def __init__(self, shared: bytes, count: int, numbers: range) -> None:
        self._shared, self._count, self._numbers = shared, count, numbers
        self.repeated = 0
        """The items that were left out because an earlier excerpt has them."""

    def units(self, excerpts: Sequence[Sequence[Bucket]]) -> Iterator[Unit | None]:
        """Each unit, or None for an empty one. Raises Disagreement."""
        width = BUCKETS // self._count
        for place, number in enumerate(self._numbers):
            run = range(place * width, (place + 1) * width)
            buckets = [one for n in run for one in self._once([each[n] for each in excerpts])]
            entries = [part for one in buckets for part in one.entries]
            heads = [part for one in buckets for part in one.heads]
            attached = Attachments(heads, [part for one in buckets for part in one.bulks])
            if refused := {join for one in buckets for join in one.refused}:
                attached = attached.among(refused, False)
            size = sum(one.size for one in buckets)
            yield unit_of(number, self._count, size, self._shared, entries, attached)

    def _once(self, buckets: list[Bucket]) -> list[Bucket]:
        """One bucket of every excerpt, without the entries that `Assumptions.first` rules out."""
        marks: dict[str, str | None] = {}
        for bucket in buckets:
            if again := bucket.firsts.keys() & marks.keys():
                if any(marks[one] is None or marks[one] != bucket.firsts[one] for one in again):
                    raise Disagreement
                self._remove(bucket, again)
            marks |= bucket.firsts
        return buckets

    def _remove(self, bucket: Bucket, joins: set[str]) -> None:
        text = b"[%bnull]" % b"".join(bucket.entries)
        entries = decoder(list[IndexEntry | None]).decode(text)[:-1]
        gone = [entry for entry in entries if entry.join in joins]
        if len({entry.join for entry in gone}) < len(gone):  # Which of them is the repeat?
            raise Disagreement
        raws: list[Any] = decoder(list[Raw]).decode(text)[:-1]
        kept = (raw for entry, raw in zip(entries, raws, strict=True) if entry.join not in joins)
        bucket.entries = [memoryview(b"".join(part for raw in kept for part in (raw, b",")))]
        size = sum(entry.size for entry in gone)
        bucket.size, self.repeated = bucket.size - size, self.repeated + size
