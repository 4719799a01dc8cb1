"""The steps of work, such as indexing a job and converting a unit, and what failures mean."""

import errno
import time
import traceback
from collections.abc import Callable, Sequence
from functools import partial

import msgspec

from converters.conversion import Conversion
from converters.io.folder import Folder
from converters.job import Refusal
from converters.reading.indexing.entries import IndexEntry
from corpus.errors import Drop, SnvcError
from corpus.files import faults, tables
from corpus.files.members import Archive
from corpus.files.store import Store
from corpus.store.storage import Storage
from corpus.store.working import Working
from pipelines.execution.tuning import tune
from pipelines.planning.work import (
    ArchiveWork,
    ExcerptWork,
    IndexWork,
    MergeWork,
    SceneWork,
    UnitWork,
)
from pipelines.workspace import benchmarks, checkpoints, member_tables
from pipelines.workspace.index_cache import IndexCache
from pipelines.workspace.index_excerpts import ExcerptFiles, forget_listings

RETRY_PAUSES = (0.2, 1.0, 4.0, 15.0)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


def index(work: IndexWork) -> str:
    """Index a job, or do a part of that. Returns why its source fails, or nothing."""
    with member_tables.in_use(work.out):
        return _attempt(partial(_index, work))


def list_members(work: ArchiveWork) -> None:
    """Make an archive's member table. If that fails, whoever needs it tries again and says why."""
    archive = Archive(Store(work.data), work.full, work.stamp, work.link)

    def step() -> None:
        tables.table(archive)
        if work.out:
            member_tables.keep(Storage(work.out), [archive])

    _attempt(step)


def convert(work: UnitWork | SceneWork, trace: Refusal | None = None) -> str:
    """Convert a unit, or reconstruct a scene. Returns why its owner fails, or nothing.

    With `trace`, entries are read one at a time. It is told of each first, and may refuse it.
    """
    with member_tables.in_use(work.out):
        if isinstance(work, SceneWork):
            from pipelines.execution import scenes

            return _attempt(partial(scenes.write, work, trace))
        return _attempt(partial(_convert, work, trace))


def _attempt(step: Callable[[], None]) -> str:
    """Run a step, and again while storage fails. Raises only if the output has no room."""
    pauses = list(RETRY_PAUSES)
    tune()
    while True:
        try:
            step()
        except SnvcError as error:
            return str(error)
        except Exception as error:
            if getattr(error, "errno", None) in _NO_ROOM:
                raise
            if faults.is_denied(error):
                return faults.explained(error)
            if not faults.is_fault(error):
                return f"snvc has a bug; please report this.\n{traceback.format_exc()}"
            if not pauses:
                return f"Storage kept failing: {error}. Run again to go on from here."
            time.sleep(pauses.pop(0))
        else:
            return ""


def _index(work: IndexWork) -> None:
    out = Storage(work.out)
    files = ExcerptFiles(out, work.job, work.data, work.attempt)
    if isinstance(work, ExcerptWork):
        files.index(work.number, work.excerpt, work.paths)
        return
    forget_listings()
    if isinstance(work, MergeWork):
        files.merge(work.merge)
    elif not (work.attempt and files.cut()):
        IndexCache(out, work.job, work.settings.limit).make(work.data)


def _convert(work: UnitWork, trace: Refusal | None) -> None:
    from corpus.store.shards import ShardWriter  # A command that only indexes needs no Arrow.

    out, settings = Storage(work.out), work.settings
    payload = IndexCache(out, work.job, settings.limit).payload(work.unit)
    job = msgspec.structs.replace(work.job, tasks=tuple(work.checkpoints))
    engine_cache = f"{out.url}/{Working.ENGINES}"
    conversion = Conversion(job, settings, engine_cache)
    folder = Folder(work.data, job.base, cache=engine_cache)
    exclusions = benchmarks.load(work.out, work.benchmarks)
    stem = "-".join(filter(None, (job.subset, work.unit.name)))
    writers = {
        task: ShardWriter(
            out, (job.source, task, job.split), job.subset, stem, settings.embed_images
        )
        for task in job.tasks
    }

    def refusal(entries: Sequence[IndexEntry]) -> Sequence[Drop | None]:
        drops = (
            job.refusals(exclusions, folder, entries) if work.benchmarks else [None] * len(entries)
        )
        return trace(entries) if trace and not any(drops) else drops

    try:
        for task, samples in conversion.samples(folder, payload, refusal, one_by_one=bool(trace)):
            writers[task].add(samples)
        for task, writer in writers.items():
            run, usage = conversion.runs[task], conversion.usage[task]
            checkpoints.write(out, work.checkpoints[task], run, writer.finish(), usage)
    finally:
        for writer in writers.values():
            writer.abandon()
