"""Looks through a shard's text without its images, and fetches rows by their numbers."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any

import pyarrow.compute as pc

from corpus.loader.shard import opened_shard
from corpus.sample import Row
from corpus.store.schema import batches, to_rows, well_formed
from corpus.store.storage import Storage

_TURNS = "conversations.list.element.value"


def texts(storage: Storage, path: str, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Some text columns of each row group, as Arrow arrays by name. `gpt` is the response."""
    stored = [_TURNS if name == "gpt" else name for name in columns]
    with opened_shard(storage, path, images=False) as file:
        for group in range(file.num_row_groups):
            table = file.read_row_group(group, stored, use_threads=False)
            found = {name: table[name].combine_chunks() for name in table.column_names}
            if "gpt" in columns:
                found["gpt"] = pc.list_element(found.pop("conversations"), 1).field("value")
            yield found


def rows_at(storage: Storage, path: str, numbers: Sequence[int]) -> Iterator[Row]:
    """The rows with these numbers in a shard, in stored order."""
    with opened_shard(storage, path, images=True) as file:
        sizes = (file.metadata.row_group(n).num_rows for n in range(file.num_row_groups))
        starts = list(accumulate(sizes, initial=0))
        for group, run in groupby(sorted(numbers), lambda row: bisect_right(starts, row) - 1):
            table = file.read_row_group(group, use_threads=False)
            for batch in batches(table, [number - starts[group] for number in run]):
                yield from map(well_formed, to_rows(batch))
