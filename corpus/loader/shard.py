"""Reads one visit's rows, holding one row group at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from corpus.errors import SnvcError, Violation
from corpus.files.streams import open_file
from corpus.loader.sampler import Visit
from corpus.rng import Rng
from corpus.sample import Row
from corpus.store import manifest
from corpus.store.schema import SCHEMA, batches, open_shard, to_rows, well_formed
from corpus.store.storage import Storage

_PATHS = "images.list.element.path"
_TEXT = [_PATHS, *(name for name in SCHEMA.names if name not in ("images", "targets"))]


class Reading(NamedTuple):
    """The settings with which a reader takes rows from each shard."""

    seed: int
    epoch: int
    images: bool
    without_images: bool
    ordered: bool = False
    """Whether rows come as stored. The seed still chooses what a cap or a weight keeps."""

    def generator(self, name: str) -> np.random.Generator:
        return np.random.default_rng(Rng(self.seed, name).bits())


def row_kinds(file: Any) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Each row's variant, and whether it has no input image."""
    table = file.read(["variant", _PATHS], use_threads=False)
    lengths = table["images"].combine_chunks().value_lengths().to_pylist()
    return np.array(table["variant"].to_pylist(), object), np.array(lengths) == 0


def rows_of(storage: Storage, visit: Visit, reading: Reading) -> Iterator[Row]:
    with opened_shard(storage, visit.lots[0].path, reading.images) as file:
        yield from _rows(file, visit, reading)


@contextmanager
def opened_shard(storage: Storage, path: str, images: bool) -> Iterator[Any]:
    """A shard's ParquetFile, to read with or without `images`. A failure becomes SnvcError."""
    try:
        with _opened(storage, path, images) as content:
            yield open_shard(content)
    except (OSError, pa.ArrowException, Violation) as error:
        manifest.require_listed(storage, path)
        raise SnvcError(
            f"Cannot read {storage.url}/{path} ({error}). Run snvc validate."
        ) from error


def _opened(storage: Storage, path: str, images: bool) -> Any:
    if images and not storage.local:  # A group's small columns then share a request.
        return open_file(storage.store, storage.full(path), ahead=1 << 20)
    # Read-ahead would fetch the image bytes that a text-only reader skips.
    return storage.fs.open(storage.full(path), cache_type="none")


def _rows(file: Any, visit: Visit, reading: Reading) -> Iterator[Row]:
    sizes = [file.metadata.row_group(n).num_rows for n in range(file.num_row_groups)]
    starts = np.cumsum([0, *sizes]).tolist()
    groups = np.repeat(np.arange(len(sizes)), sizes)
    held, table = None, None
    for numbers in _rounds(_times_drawn(file, visit, reading), groups, visit, reading):
        for run in np.split(numbers, np.flatnonzero(np.diff(groups[numbers])) + 1):
            group = int(groups[run[0]])
            if group != held:
                table = None  # Let go before the next one is decoded.
                columns = None if reading.images else _TEXT
                held, table = group, file.read_row_group(group, columns, use_threads=False)
            assert table is not None
            for batch in batches(table, (run - starts[group]).tolist()):
                yield from map(well_formed, to_rows(batch))


def _times_drawn(file: Any, visit: Visit, reading: Reading) -> NDArray[np.int64]:
    variants, imageless = row_kinds(file)
    wanted = reading.without_images | ~imageless
    times = np.zeros(len(variants), np.int64)
    for lot in visit.lots:
        rows = np.flatnonzero((variants == lot.cell.variant) & wanted)
        if len(rows) != lot.rows:
            raise Violation("manifest", "its rows are not those that the manifest counts")
        usable = reading.generator(f"{lot.path} {lot.cell.variant}").permutation(rows)[: lot.usable]
        rounds, rest = divmod(lot.draws, lot.usable)
        times[usable] = rounds
        times[np.roll(usable, -lot.first)[:rest]] += 1
    return times


def _rounds(
    times: NDArray[np.int64], groups: NDArray[Any], visit: Visit, reading: Reading
) -> Iterator[NDArray[Any]]:
    """The visit's row numbers. No row comes again before all have come, group by group."""
    sizes = len(times) - np.bincount(times).cumsum()[:-1]
    ends = sizes.cumsum()
    for number in range(ends.searchsorted(visit.span.start, "right"), len(ends)):
        start = int(ends[number] - sizes[number])
        if start >= visit.span.stop:
            return
        rows = np.flatnonzero(times > number)
        if not reading.ordered:
            generator = reading.generator(f"{visit.lots[0].path} {reading.epoch} {number}")
            rows = generator.permutation(rows)
            rows = rows[generator.permutation(groups[-1] + 1)[groups[rows]].argsort(kind="stable")]
        yield rows[max(visit.span.start - start, 0) : visit.span.stop - start]
