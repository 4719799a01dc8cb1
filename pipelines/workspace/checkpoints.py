"""Checkpoints: records that one task of one unit is done, named by all that went into it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from isal import igzip

from converters.conversion import route_of
from converters.engines.usage import Usage
from converters.job import Job
from corpus import tasks
from corpus.store.manifest import Settings, Shard
from corpus.store.storage import Storage
from corpus.store.working import Working
from corpus.tally import Tally
from corpus.tasks.run import TaskRun
from pipelines.workspace.hashing import digest
from pipelines.workspace.index_cache import CachedUnit, job_digest
from templates import picker


class Checkpoint(msgspec.Struct):
    """What one task made of one unit."""

    tally: Tally
    events: bytes
    """Its drops and repairs as a gzip member, so that those of many units can simply be joined."""
    written: list[dict[str, Any]]
    engines: dict[str, Usage] = {}
    """The work of each engine that had any, by its spec."""

    @property
    def shards(self) -> list[Shard]:
        return [Shard.model_validate(shard) for shard in self.written]


def paths(
    job: Job,
    task: str,
    settings: Settings,
    units: Sequence[CachedUnit],
    benchmarks: Mapping[str, str],
) -> list[str]:
    """The path of each unit's checkpoint. `benchmarks` has the digests of those kept out."""
    recipe = digest(
        job_digest(job),
        tasks.get(task).version,
        picker.source(task),
        picker.replacing(task, settings.templates),
        settings.seed,
        settings.embed_images,
        settings.max_side if tasks.get(task).scales else None,
        route_of(job, task).fingerprint,
        benchmarks,
    )
    folder = Working.checkpoints(job.source, task, job.split)
    return [f"{folder}/{digest(recipe, unit.name, unit.digest)}" for unit in units]


def write(
    out: Storage, path: str, run: TaskRun, shards: list[Shard], engines: dict[str, Usage]
) -> None:
    """Record that a task has finished a unit and staged these shards."""
    events = igzip.compress(msgspec.json.Encoder().encode_lines(run.events), 1, mtime=0)
    checkpoint = Checkpoint(run.tally, events, [shard.model_dump() for shard in shards], engines)
    # Not synced: losing it or its shards, which are checked by hash, only means writing them again.
    out.write(path, msgspec.msgpack.encode(checkpoint), durable=False)


def load(out: Storage, source: str, wanted: Sequence[str]) -> dict[str, Checkpoint]:
    """The checkpoints at those of the wanted paths that exist and can be read."""
    present = out.sizes(Working.checkpoints(source))
    wanted, found = [path for path in wanted if path in present], {}
    for path, content in zip(wanted, out.read_all(wanted) if wanted else (), strict=True):
        with suppress(msgspec.DecodeError):
            found[path] = msgspec.msgpack.decode(content, type=Checkpoint)
    return found
