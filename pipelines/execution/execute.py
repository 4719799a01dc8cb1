"""Carries out a plan: indexes each source if it needs that, then converts its pending units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from corpus.store.storage import Storage
from pipelines.execution import indexing
from pipelines.execution.dispatch import Rounds, run_chains
from pipelines.execution.runners import Runner
from pipelines.planning.plan import BuildPlan
from pipelines.planning.sources import SourcePlan
from pipelines.planning.work import IndexedSource, IndexWork, index_work, unit_work


@dataclass(frozen=True)
class Execution:
    """What came of a plan's work."""

    converted: Mapping[str, IndexedSource]
    """The sources that now have a checkpoint for every unit and task."""
    failures: Mapping[str, str]


def execute(plan: BuildPlan, runner: Runner) -> Execution:
    """Run a plan's work. It writes only working files, so the corpus is as it was."""
    indexed: dict[str, IndexedSource] = {}

    def chain(source: SourcePlan) -> Rounds:
        yield from indexing.rounds(plan.out, index_work(plan, source), runner.parallel)
        indexed[source.name] = unit_work(plan, source)
        yield indexed[source.name].pending

    chains = {name: chain(source) for name, source in plan.sources.items() if source.jobs}
    failures = run_chains(plan.out, runner, chains)
    converted = {name: indexed[name] for name in chains if name not in failures}
    return Execution(converted, {name: failures[name] for name in chains if name in failures})


def run_indexing(out: Storage, runner: Runner, work: Sequence[IndexWork]) -> dict[str, str]:
    """Index jobs. Returns the message of each source that failed."""
    sources = {one.owner: [w for w in work if w.owner == one.owner] for one in work}
    chains = {name: indexing.rounds(out, own, runner.parallel) for name, own in sources.items()}
    return run_chains(out, runner, chains)
