"""One worker's job: every rule that a single shard can break."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from corpus.errors import Violation
from corpus.loader.links import Link, Links, needs_of
from corpus.loader.shard import row_kinds
from corpus.sample import Row
from corpus.store.manifest import Shard, Slice, require_listed
from corpus.store.schema import SCHEMA, batches, open_shard, to_rows, well_formed
from corpus.store.storage import Storage
from corpus.validation.findings import Finding, Report
from corpus.validation.ids import hashed
from corpus.validation.rows import RowChecker, all_trainable

_Entry = tuple[int, str | None, Row | Violation, bool]
"""A row's number and id, the row, and whether it is known to be trainable."""


class ShardJob(NamedTuple):
    url: str
    slice: Slice
    """The shard's slice, without its list of shards."""
    shard: Shard
    chosen: frozenset[int] | None
    """The rows to check; None means all."""
    links: Links | None


def check_shard(job: ShardJob) -> tuple[Report, bytes]:
    """A shard's findings, and the hashes of its ids."""
    report, path = Report(), job.shard.path
    with _local_copy(Storage(job.url), path) as content:
        if hashlib.file_digest(content, "sha256").hexdigest() != job.shard.sha256:
            message = "its SHA-256 is not the manifest's"
            report.add(Finding(path, None, "shard_altered", message))
        elif content.tell() != job.shard.bytes:
            message = f"it has {content.tell():,} bytes, not {job.shard.bytes:,}"
            report.add(Finding(path, None, "manifest", message))
        try:
            with _parsing():
                _check_schema(pq.read_schema(content))
                file = open_shard(content)
            return report, _check_table(file, job, report)
        except Violation as violation:
            report.add(Finding(path, None, violation.rule, violation.message))
            return report, b""


def _check_table(file: Any, job: ShardJob, report: Report) -> bytes:
    path, rows = job.shard.path, file.metadata.num_rows
    if rows != job.shard.rows:
        message = f"it has {rows:,} rows, and the manifest says {job.shard.rows:,}"
        report.add(Finding(path, None, "manifest", message))
    if not rows or not file.metadata.row_group(0).num_rows:
        raise Violation("schema", "it starts with no rows, which `datasets` cannot load")
    with _parsing():
        variants, imageless = row_kinds(file)
    counted = Counter(variants.tolist()), Counter(variants[imageless].tolist())
    if counted != (job.shard.variants, job.shard.without_images):
        report.add(Finding(path, None, "manifest", "its rows by variant are not the manifest's"))
    checker, hashes = RowChecker(job.slice, job.links), list[bytes]()
    found = _entries(file, job.chosen, hashes)
    for number, name, row, trainable in job.links.fetching(found, _needs) if job.links else found:
        report.rows_checked += 1
        try:
            checker.check(well_formed(row), trainable)
        except Violation as violation:
            report.add(Finding(path, number, violation.rule, violation.message, name))
    return b"".join(hashes)


def _entries(file: Any, wanted: frozenset[int] | None, hashes: list[bytes]) -> Iterator[_Entry]:
    """The wanted rows. The hashes of all rows' ids are added to `hashes`."""
    start = 0
    for group in range(file.num_row_groups):
        count = file.metadata.row_group(group).num_rows
        numbers = range(start, start + count)
        chosen = numbers if wanted is None else sorted(wanted.intersection(numbers))
        with _parsing():
            table = file.read_row_group(group, None if chosen else ["id"], use_threads=False)
            names = table["id"].to_pylist()
            hashes.append(hashed(names))
            waiting = iter(chosen)
            for rows in map(to_rows, batches(table, [number - start for number in chosen])):
                trainable = all_trainable([row for row in rows if isinstance(row, Row)])
                for row, number in zip(rows, waiting, strict=False):
                    yield number, names[number - start], row, trainable
        start += count


def _needs(entry: _Entry) -> tuple[list[Link], int]:
    return needs_of(entry[2]) if isinstance(entry[2], Row) else ([], 0)


def _check_schema(schema: Any) -> None:
    if schema.names != SCHEMA.names:
        raise Violation("schema", f"its columns are {', '.join(schema.names)}")
    for found, expected in zip(schema, SCHEMA, strict=True):
        if not found.equals(expected):
            raise Violation("schema", f"{found.name} is {found.type}, not nullable {expected.type}")
    if b"huggingface" not in (schema.metadata or {}):
        raise Violation("schema", "it lacks the metadata with which `datasets` decodes images")


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise Violation("shard_unreadable", str(error).strip()) from error


@contextmanager
def _local_copy(storage: Storage, path: str) -> Iterator[Any]:
    """A shard as an open file. A remote one is fetched once, for both its hash and its rows."""
    try:
        if storage.local:
            with open(storage.full(path), "rb") as file:
                yield file
        else:
            with tempfile.NamedTemporaryFile(prefix="snvc-") as copy:
                storage.fs.get_file(storage.full(path), copy.name)
                yield copy.file
    except FileNotFoundError:
        require_listed(storage, path)
        raise
