"""Work items, the small descriptions of work that Beam carries, and which of them a build needs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from converters.io.excerpts import Excerpt
from converters.io.folder import Folder
from converters.job import Job
from corpus.errors import InputError
from corpus.splits import Split
from corpus.store.manifest import Settings
from corpus.store.working import Working
from pipelines.planning.plan import BuildPlan
from pipelines.planning.sources import SourcePlan
from pipelines.workspace import checkpoints, integrity
from pipelines.workspace.hashing import digest
from pipelines.workspace.index_cache import CachedIndex, CachedUnit, IndexCache
from pipelines.workspace.merges import Merge

if TYPE_CHECKING:
    from converters.reconstruction import scene


class WorkItem(msgspec.Struct, frozen=True):
    """A piece of work that any worker can do, given only the two folders."""

    job: Job
    data: str
    out: str
    settings: Settings

    @property
    def name(self) -> str:
        """A name that is the same in every run."""
        return digest(self.job)

    @property
    def size(self) -> int:
        """Its share of the progress bar."""
        return 1

    @property
    def owner(self) -> str:
        """The name of what fails with it."""
        return self.job.source


class IndexWork(WorkItem, frozen=True):
    """Index one job, or only cut its files if they are large and it has an `attempt`."""

    attempt: str = ""
    """A name for this time that the job's indexing is shared out."""

    @property
    def name(self) -> str:
        return digest(self.job, self.attempt)


class ExcerptWork(IndexWork, frozen=True, kw_only=True):
    """Index one excerpt of a job's annotation files, which lie at `paths`."""

    number: int
    excerpt: Excerpt
    paths: list[str]

    @property
    def name(self) -> str:
        return digest(self.job, self.attempt, self.number)


class MergeWork(IndexWork, frozen=True, kw_only=True):
    """Check and hash some of a job's units, which lie in its indexed excerpts."""

    merge: Merge

    @property
    def name(self) -> str:
        return digest(self.job, self.attempt, self.merge.name)


class UnitWork(WorkItem, frozen=True):
    """Convert one unit of a job."""

    unit: CachedUnit
    checkpoints: dict[str, str]
    """The tasks to convert it for, each with the path of the checkpoint to write."""
    benchmarks: dict[str, str]
    """The benchmarks to keep out, each with the digest of its working file."""

    @property
    def name(self) -> str:
        return digest(self.job, self.unit, self.checkpoints)

    @property
    def size(self) -> int:
        return self.unit.size


class Share(NamedTuple):
    """The entries of one job that belong to a scene."""

    job: Job
    units: list[tuple[CachedUnit, list[str]]]
    """The units that hold them, each with their keys."""


class SceneWork(WorkItem, frozen=True):
    """Reconstruct the scenes of one sequence or video."""

    stem: str
    """The name of its record, with which the names of its scenes' folders start."""
    key: str
    split: Split
    note: str
    """Why it is not in its job's split, if it is not."""
    shares: list[Share]
    """Its frames, then any labels of their pictures."""
    fusion: "scene.Settings"
    engines: dict[str, str]
    about: dict[str, str]
    """What each scene records of its source."""
    recipe: str
    """A hash of all that goes into it."""

    @property
    def name(self) -> str:
        return digest(self.stem, self.recipe)

    @property
    def owner(self) -> str:
        return self.stem

    @property
    def origin(self) -> str:
        return "/".join(filter(None, (self.data, self.job.base, self.key)))


class ArchiveWork(msgspec.Struct, frozen=True):
    """List the members of one archive, which lies at `full` in the store of `data`."""

    data: str
    full: str
    stamp: str
    link: str
    out: str
    """The corpus to leave the result in. Empty if the worker shares the command's cache."""


Work = WorkItem | ArchiveWork


@dataclass(frozen=True)
class IndexedJob:
    """A job whose units are known."""

    job: Job
    index: CachedIndex
    benchmarks: dict[str, str]
    """The digest of each benchmark that can affect it."""
    checkpoints: dict[str, list[str]]
    """For each task, the path of each unit's checkpoint."""


@dataclass(frozen=True)
class IndexedSource:
    """A source whose jobs are all indexed."""

    source: SourcePlan
    jobs: tuple[IndexedJob, ...]
    pending: tuple[UnitWork, ...]
    """The units that have no checkpoint yet."""


def index_work(plan: BuildPlan, source: SourcePlan) -> list[IndexWork]:
    """The jobs that have no index, a stale one, or work left and no payloads."""
    folders = {job.base: Folder(source.data, job.base) for job in source.jobs}
    present = plan.out.sizes(Working.indexes(source.name))

    def is_ready(job: Job) -> bool:
        cache = IndexCache(plan.out, job, plan.options.limit)
        index = None if plan.options.force else cache.load()
        if index is None or not index.is_current(folders[job.base]):
            return False
        pending = _pending(plan, source, _indexed(plan, job, index))
        return cache.payloads in present or next(pending, None) is None

    shared = source.data, plan.out.url, plan.options.settings
    return [IndexWork(job, *shared) for job in source.jobs if not is_ready(job)]


def unit_work(plan: BuildPlan, source: SourcePlan) -> IndexedSource:
    """The units that are still to be converted, once the source is indexed."""
    jobs = []
    for job in source.jobs:
        if (index := IndexCache(plan.out, job, plan.options.limit).load()) is None:
            raise InputError("Its index vanished during the build. Run again.")
        if plan.screens(source.name):
            plan.benchmarks.require_whole(index.origins)
        jobs.append(_indexed(plan, job, index))
    pending = (work for job in jobs for work in _pending(plan, source, job))
    return IndexedSource(source, tuple(jobs), tuple(pending))


def _indexed(plan: BuildPlan, job: Job, index: CachedIndex) -> IndexedJob:
    affecting = plan.benchmarks.affecting(index.origins) if plan.screens(job.source) else {}
    settings = plan.options.settings
    paths = {t: checkpoints.paths(job, t, settings, index.units, affecting) for t in job.tasks}
    return IndexedJob(job, index, affecting, paths)


def _pending(plan: BuildPlan, source: SourcePlan, indexed: IndexedJob) -> Iterator[UnitWork]:
    paths = [path for each in indexed.checkpoints.values() for path in each]
    found = checkpoints.load(plan.out, source.name, [] if plan.options.force else paths)
    shards = {path: checkpoint.shards for path, checkpoint in found.items()}
    whole = integrity.whole(plan.out, source.name, (one for own in shards.values() for one in own))
    done = {path for path, own in shards.items() if all(one.path in whole for one in own)}
    shared = indexed.job, source.data, plan.out.url, plan.options.settings
    for number, unit in enumerate(indexed.index.units):
        own = {task: each[number] for task, each in indexed.checkpoints.items()}
        if left := {task: path for task, path in own.items() if path not in done}:
            yield UnitWork(*shared, unit, left, indexed.benchmarks)
