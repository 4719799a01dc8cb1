"""Gathers a source's checkpoints into slices, and decides whether they may enter the corpus."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

from converters import origins
from converters.decontamination.benchmark import catalogue
from converters.io.folder import Folder
from converters.reading.indexing.witnesses import joined
from converters.survey import Skip
from corpus import tasks
from corpus.errors import InputError
from corpus.store.manifest import REVISION, Benchmark, Decontamination, Slice, Witnesses
from corpus.tally import Tally
from pipelines.options import BuildOptions
from pipelines.output import engine_work, failed_jobs, losses
from pipelines.planning import identity, release_duplicates
from pipelines.planning.plan import BuildPlan
from pipelines.planning.sources import SourcePlan
from pipelines.planning.work import IndexedJob, IndexedSource
from pipelines.workspace import checkpoints, integrity
from pipelines.workspace.checkpoints import Checkpoint
from templates.picker import SHARED


@dataclass(frozen=True)
class BuiltSource:
    """A source that is ready to be committed."""

    indexed: IndexedSource
    slices: tuple[Slice, ...]
    events: Mapping[tuple[str, str, str], bytes]
    """The gzipped drops and repairs of each slice, by its key."""
    skips: tuple[Skip, ...]
    """The tasks that nobody named and whose labels were all refused, and subsets without files."""
    failures: tuple[Skip, ...]
    """What was left out because it is broken, while the rest was built."""
    outdated: tuple[Slice, ...]
    """The earlier slices that stay, although some of their files have changed or gone."""
    work: tuple[engine_work.JobWork, ...]

    @property
    def source(self) -> SourcePlan:
        return self.indexed.source

    @property
    def removed(self) -> list[Slice]:
        """The earlier slices that leave the corpus with nothing in their place."""
        return [piece for piece in self.source.departed if not self.source.rebuilds(piece)]

    def replaces(self, piece: Slice) -> bool:
        return self.source.rebuilds(piece) or piece in self.source.departed


def assemble(plan: BuildPlan, indexed: IndexedSource) -> BuiltSource:
    """A converted source's slices. Raises InputError if the source fails."""
    paths = [path for one in indexed.jobs for each in one.checkpoints.values() for path in each]
    done = checkpoints.load(plan.out, indexed.source.name, paths)
    allowed = plan.options.max_error_rate
    made = [_slice(plan, indexed, done, *key) for key in indexed.source.slices]
    if lost := failed_jobs.of(indexed, done, [piece for piece, _ in made], allowed):
        indexed = failed_jobs.without(indexed, lost)
        made = [_slice(plan, indexed, done, *key) for key in indexed.source.slices]
        if not any(piece.rows for piece, _ in made):
            raise InputError(lost[0].why)
    source, slices = indexed.source, [piece for piece, _ in made]
    if source.named or not _is_all_benchmarks(slices):
        _require_rows(slices, plan.options)
    if not plan.options.force:
        failed_jobs.require_nothing_built_lost(indexed, lost, slices)
        _require_little_lost(plan, source, slices)
    empty = [one for one in slices if not one.rows and one.task in source.selection.optional]
    # A built-in list, or --holdout, may give a split that none of these files is in.
    empty += [s for s in slices if s.split != "train" and not s.tally.items_read and s not in empty]
    return BuiltSource(
        indexed,
        tuple(piece for piece in slices if piece not in empty),
        {piece.key: events for piece, events in made if piece not in empty},
        (*(skip for one in empty for skip in _refusal(one)), *(s for s in lost if s.incomplete)),
        (*(skip for skip in lost if not skip.incomplete), *failed_jobs.broken_files(indexed)),
        tuple(_outdated(source)),
        engine_work.of(indexed, done),
    )


def _slice(
    plan: BuildPlan, indexed: IndexedSource, done: Mapping[str, Checkpoint], task: str, split: str
) -> tuple[Slice, bytes]:
    """One slice, and its events. `done` has the source's checkpoints by their paths."""
    name = indexed.source.name
    own = [one for one in indexed.jobs if task in one.job.tasks and one.job.split == split]
    jobs, paths = [one.job for one in own], [path for one in own for path in one.checkpoints[task]]
    found = [done[path] for path in paths if path in done]
    shards = tuple(shard for checkpoint in found for shard in checkpoint.shards)
    if len(found) < len(paths) or not integrity.are_stored(plan.out, name, shards):
        raise InputError(f"Some shards of {task} vanished during the build. Run again.")
    engines = tuple(sorted({spec for checkpoint in found for spec in checkpoint.engines}))
    given = {one: own for one, own in plan.options.templates.items() if one in (task, SHARED)}
    max_side = plan.options.max_side if tasks.get(task).scales else None
    settings = {"engines": engines, "templates": given, "max_side": max_side}
    decontaminated = split == "train" and plan.screens(name)
    piece = Slice(
        source=name,
        task=task,
        split=split,
        settings=plan.options.settings.model_copy(update=settings),
        revision=REVISION,
        witnesses=joined(Witnesses(**one.index.witnesses) for one in own),
        subsets=tuple(sorted({job.subset for job in jobs})),
        jobs=tuple(
            job.recipe | ({"relabelled": [task]} if task in job.relabelled else {}) for job in jobs
        ),
        same_as={job.subset: ref for job in jobs if (ref := release_duplicates.original_of(job))},
        screening=_decontamination(plan, own) if decontaminated else None,
        tally=reduce(add, (checkpoint.tally for checkpoint in found), Tally()),
        shards=shards,
    )
    return piece, b"".join(checkpoint.events for checkpoint in found)


def _decontamination(plan: BuildPlan, jobs: Sequence[IndexedJob]) -> Decontamination:
    seen = tuple(sorted({origin for one in jobs for origin in one.index.origins}))
    declared = {one.job.scope: one.job.origin for one in jobs if one.job.origin}
    benchmarks = plan.benchmarks.affecting(seen)
    return Decontamination(
        origins=seen, declared=declared, benchmarks=benchmarks, patterns=origins.digest()
    )


def _is_all_benchmarks(slices: Sequence[Slice]) -> bool:
    """Whether a source's items were all a benchmark's, which is no fault of the source."""
    reasons = {reason for piece in slices for reason in piece.tally.items_dropped}
    return bool(reasons) and reasons <= set(map(Benchmark.reason, catalogue()))


def _require_rows(slices: Sequence[Slice], options: BuildOptions) -> None:
    for task in options.tasks or (None,):
        asked = [piece for piece in slices if task in (None, piece.task)]
        if asked and not any(piece.rows for piece in asked):
            causes = failed_jobs.causes(reduce(add, (piece.tally for piece in asked)))
            raise InputError(f"It yields no {f'{task} ' if task else ''}samples.{causes}")


def _require_little_lost(plan: BuildPlan, source: SourcePlan, slices: Sequence[Slice]) -> None:
    root = Folder(source.data)
    for piece in source.earlier:
        # An edited description that no longer names a split shows that it left on purpose.
        documents = {at: mark for at, mark in piece.witnesses.documents.items() if root.exists(at)}
        unexplained = piece in source.departed and identity.are_intact(root, documents)
        if source.rebuilds(piece) or unexplained:
            peers = [one for one in slices if one.task == piece.task]
            losses.require_little_lost(plan.out, piece, peers, root)


def _outdated(source: SourcePlan) -> Iterator[Slice]:
    root = Folder(source.data)
    for piece in source.earlier:
        marks = piece.witnesses.inputs | piece.witnesses.labels | piece.witnesses.documents
        stays = not (source.rebuilds(piece) or piece in source.departed)
        if stays and not identity.are_intact(root, marks):
            yield piece


def _refusal(piece: Slice) -> list[Skip]:
    """Why a slice is empty, unless that is only because its items have no such labels."""
    tally = piece.tally
    reasons = [reason for reason in tally.items_dropped if reason not in tally.unlabelled]
    whys = (f"{reason}, such as {tally.examples[reason][0]}" for reason in reasons[:1])
    return [Skip(piece.task, why, split=piece.split) for why in whys]
