"""Turns a command's arguments into the sources to build, each with its jobs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import msgspec

from converters import engines, origins, sources
from converters.declaration import FILE_NAME, Declaration
from converters.io.folder import join
from converters.job import Job
from converters.survey import Selection, Skip, Survey, by_reason, data_root, declared
from corpus.errors import InputError, UsageError
from corpus.splits import SPLITS
from corpus.store import manifest
from corpus.store.manifest import Slice
from corpus.store.storage import Storage
from pipelines.options import BuildOptions
from pipelines.planning import benchmark_folders

if TYPE_CHECKING:
    from converters.autodetect.describe import Description


@dataclass(frozen=True)
class SourcePlan:
    """One source's part in a build."""

    declaration: Declaration
    data: str
    """Its data root."""
    base: str
    """Its own folder or file, from the data root. That is never written to."""
    selection: Selection
    whole: bool = True
    """False if the declaration describes only one file or one format of the dataset."""
    deferred: frozenset[tuple[str, str]] = frozenset()
    """The subsets and tasks that other sources give in its place."""
    awaits: frozenset[str] = frozenset()
    """The sources that are to replace some of its earlier rows."""
    earlier: tuple[Slice, ...] = ()
    """The slices that the corpus has under its name."""
    departed: tuple[Slice, ...] = ()
    """Those of `earlier` that leave the corpus even if they are not rebuilt."""
    note: str = ""
    """What the user should be told of how it is built."""
    named: bool = True
    """Whether the user asked for it by name."""
    survey: Survey | None = field(default=None, compare=False)

    @property
    def name(self) -> str:
        return self.declaration.name

    @property
    def jobs(self) -> tuple[Job, ...]:
        return self.selection.jobs

    @property
    def slices(self) -> list[tuple[str, str]]:
        """The task and split of each slice that it builds."""
        return list(dict.fromkeys((task, job.split) for job in self.jobs for task in job.tasks))

    def has_val(self) -> bool:
        """Whether its own files give a `val` split."""
        return self.survey is not None and _has_val(self.survey)

    def rebuilds(self, piece: Slice) -> bool:
        return piece.source == self.name and (piece.task, piece.split) in self.slices


@dataclass(frozen=True)
class Choice:
    """The sources that a command names or finds."""

    sources: tuple[SourcePlan, ...] = ()
    failures: Mapping[str, str] = field(default_factory=dict)
    """Why each of the others cannot be built."""
    absent: tuple[str, ...] = ()
    """The catalogue's sources that nobody named and that are not under the data root."""


def from_catalogue(names: Sequence[str], data: str | None, options: BuildOptions) -> Choice:
    """The named sources or, without names, all that lie under the data root."""
    engines.check(options.engines)
    root = data_root(data or _remembered_root(options.out, names))
    own = [match.captures[0] for match in root.match(f"*/{FILE_NAME}")]
    chosen, failures, absent = [], {}, []
    for name in dict.fromkeys(names or sorted({*sources.names(), *own})):
        try:
            survey = Survey(declared(root, name), root.data)
            if (
                options.commercial
                and survey.declaration.commercial != "yes"
                and not survey.absent()
            ):
                skip = Skip("", "it is not known to allow commercial use")
                chosen.append(
                    SourcePlan(survey.declaration, root.data, name, Selection(skips=(skip,)))
                )
            elif not survey.absent():
                if root.exists(join(name, FILE_NAME)):
                    # Detection takes long to import, and most sources have no file of their own.
                    from converters.autodetect.describe import require_own_classes

                    require_own_classes(root, name, survey.declaration)
                selection = _select(survey, options.splits or ("train",), options, bool(names))
                chosen.append(
                    SourcePlan(
                        survey.declaration,
                        root.data,
                        name,
                        selection,
                        named=bool(names),
                        survey=survey,
                    )
                )
            elif names:
                failures[name] = (
                    f"There is no {join(root.data, name)}. See `snvc download {name} --data ROOT`."
                )
            else:
                absent.append(name)
        except InputError as error:
            failures[name] = str(error)
    if not failures:
        _require_named_tasks(chosen, options)
    return Choice(tuple(chosen), failures, tuple(absent))


def from_description(described: "Description", options: BuildOptions) -> Choice:
    """The user's own dataset, whose folder is its data root."""
    data = described.data
    declaration, note = _with_benchmarks_as_tests(described.declaration, data, options)
    survey = Survey(declaration, data, "")
    try:
        selection = _select(survey, options.splits or SPLITS, options, True)
    except _Unbuildable as error:
        moved = note and "test" not in (options.splits or SPLITS)
        return Choice(failures={declaration.name: note if moved else str(error)})
    jobs = (
        msgspec.structs.replace(j, origin=j.origin + origins.above(data)) for j in selection.jobs
    )
    selection = replace(selection, jobs=tuple(jobs))
    source = SourcePlan(
        declaration, data, described.file, selection, described.whole, note=note, survey=survey
    )
    _require_named_tasks([source], options)
    return Choice((source,))


def _with_benchmarks_as_tests(
    declaration: Declaration, data: str, options: BuildOptions
) -> tuple[Declaration, str]:
    if not benchmark_folders.as_tests(declaration, data, ())[1]:
        return declaration, ""
    out = Storage(options.out)
    old = manifest.load(out) if out.read(manifest.FILE_NAME) else manifest.Manifest()
    if options.keeps_all_benchmarks(old, declaration.name):
        return declaration, ""
    return benchmark_folders.as_tests(declaration, data, options.kept_benchmarks(old))


class _Unbuildable(InputError):
    """A source that was asked for by name cannot give what was asked."""


def _select(survey: Survey, splits: Sequence[str], options: BuildOptions, named: bool) -> Selection:
    if options.holdout and "val" in splits and not _has_val(survey):
        splits = (*(split for split in splits if split != "val"), "train")  # It gives both.
    selection = survey.select(splits, options.tasks, options.engines)
    incomplete = {skip.task for skip in selection.skips if skip.incomplete} - selection.tasks
    if named and (incomplete.intersection(options.tasks or ()) or not selection.jobs):
        reasons = "; ".join(by_reason(selection.skips))
        raise _Unbuildable(f"Cannot build {reasons}." if reasons else _why_nothing(survey, splits))
    if not options.tasks:
        return selection
    # That a source has no such labels at all is not news.
    expected = [skip for skip in selection.skips if skip.task in survey.declaration.tasks]
    return replace(selection, skips=tuple(expected))


def _why_nothing(survey: Survey, splits: Sequence[str]) -> str:
    own = dict.fromkeys(split for part in survey.declaration.parts for split in part.splits)
    if own.keys().isdisjoint(splits):
        return (
            f"It has no {' or '.join(splits)} split, only {' and '.join(own)}. To read it as that, "
            f"put it in a folder named {splits[0]}, or declare it with `splits: [{splits[0]}]`."
        )
    return "Its labels give no task. To make labels by a model, see --engine."


def _has_val(survey: Survey) -> bool:
    declared = any("val" in part.splits for part in survey.declaration.parts)
    return declared and not survey.select(["val"], ()).absent_splits


def _require_named_tasks(chosen: Sequence[SourcePlan], options: BuildOptions) -> None:
    for task in options.tasks or ():
        if not any(task in source.selection.tasks for source in chosen):
            reasons = [
                f" {source.name}: {skip.why}."
                for source in chosen
                for skip in source.selection.skips
                if skip.task == task
            ]
            raise InputError(f"No source here has labels for {task}.{''.join(reasons[:5])}")


def _remembered_root(out: str, names: Sequence[str]) -> str:
    known = manifest.data_roots(Storage(out))
    roots = {known[name] for name in names if name in known} or set(known.values())
    if len(roots) != 1:
        raise UsageError("Give --data ROOT: the folder that holds each source under its name.")
    return roots.pop()
