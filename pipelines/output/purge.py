"""Takes benchmark images out of slices that were built before their ids were known."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from converters import origins
from corpus.store.manifest import Decontamination, Shard, Slice
from corpus.store.storage import Storage
from pipelines.output.rewrite import without
from pipelines.workspace import originals
from pipelines.workspace.benchmarks import Benchmarks

_PATHS = ["id", "images.list.element.path"]


class _Names(NamedTuple):
    """What tells where a row's images come from."""

    paths: list[str]
    declared: tuple[str, ...]


def purged(storage: Storage, piece: Slice, gathered: Benchmarks) -> Slice:
    """An earlier slice without the images of today's benchmarks. Changed shards are staged anew."""
    if (screening := piece.screening) is None:
        return piece
    if screening.patterns != origins.digest():
        screening = _sighted_again(storage, piece, screening)
    done, current = screening.benchmarks, gathered.affecting(screening.origins)
    new = [name for name, digest in current.items() if done.get(name) != digest]
    exclusions, removed, shards = gathered.exclusions(new), Counter(piece.removed), []
    for shard in piece.shards:
        rows = _names(storage, piece, shard, screening) if new else ()
        refusals = [exclusions.refusals([paths], declared)[0] for paths, declared in rows]
        removed.update(refusal.reason for refusal in refusals if refusal)
        gone = np.array([refusal is not None for refusal in refusals], bool)
        shards += without(storage, piece, shard, gone) if gone.any() else [shard]
    screening = screening.model_copy(update={"benchmarks": done | current})
    changes = {"screening": screening, "removed": dict(removed), "shards": tuple(shards)}
    return piece.model_copy(update=changes)


def _sighted_again(storage: Storage, piece: Slice, screening: Decontamination) -> Decontamination:
    """The record with the origins that a later snvc has learnt to recognise."""
    declared = sorted({origin for own in screening.declared.values() for origin in own})
    sightings = origins.Sightings(declared)
    for shard in piece.shards:
        for names in _names(storage, piece, shard, screening):
            sightings.add(names.paths)
    seen = tuple(sorted({*screening.origins, *sightings.origins()}))
    return screening.model_copy(update={"origins": seen, "patterns": origins.digest()})


def _names(
    storage: Storage, piece: Slice, shard: Shard, screening: Decontamination
) -> Iterator[_Names]:
    import pyarrow.parquet as pq

    declared = screening.declared
    with originals.opened(storage, piece, shard) as file:
        for batch in pq.ParquetFile(file).iter_batches(columns=_PATHS):
            for row in batch.to_pylist():
                scope = next((one for one in declared if row["id"].startswith(f"{one}/")), "")
                # An id starts with the source, split and task, which are no part of a path.
                key = row["id"].partition(f"/{piece.split}/{piece.task}")[2].partition("/")[2]
                paths = [key, *(image["path"] or "" for image in row["images"])]
                yield _Names(paths, declared.get(scope, ()))
