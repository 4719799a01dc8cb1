"""The Beam transforms. Workers exchange nothing: each reads its inputs and writes whole files."""

import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.runner import PipelineState

from pipelines.execution import steps, worker
from pipelines.planning.work import ArchiveWork, IndexWork, SceneWork, UnitWork, Work

_CANCEL_SECONDS = 600


class _Call(beam.DoFn):  # type: ignore[misc]
    """Calls a function. `beam.Map` wraps it in code that Dask would pickle anew for each item."""

    def __init__(self, function: Callable[[Any], None]) -> None:
        self._function = function

    def process(self, work: Any) -> None:
        self._function(work)


class IndexArchives(beam.PTransform):  # type: ignore[misc]
    """Lists the members of the archive of each ArchiveWork, and leaves its table."""

    def expand(self, work: Any) -> Any:
        return work | beam.ParDo(_Call(steps.list_members))


class IndexSources(beam.PTransform):  # type: ignore[misc]
    """Indexes the job of each IndexWork, and leaves the result in the index cache."""

    def expand(self, work: Any) -> Any:
        return work | beam.ParDo(_Call(worker.index_job))


class ConvertUnits(beam.PTransform):  # type: ignore[misc]
    """Converts the unit of each UnitWork, and leaves staged shards and checkpoints."""

    def expand(self, work: Any) -> Any:
        return work | beam.ParDo(_Call(worker.convert_unit))


class ReconstructScenes(ConvertUnits):
    """Reconstructs the scenes of each SceneWork, and leaves their folders."""


_STEPS = {
    ArchiveWork: IndexArchives,
    IndexWork: IndexSources,
    UnitWork: ConvertUnits,
    SceneWork: ReconstructScenes,
}


def pipeline_of(work: Sequence[Work], arguments: Sequence[str], reshuffle: bool) -> Any:
    """The Beam pipeline for work items of one kind.

    `reshuffle` is for the runners that would otherwise give all the items to one worker.
    """
    pipeline = beam.Pipeline(options=PipelineOptions(["--no_pipeline_type_check", *arguments]))
    step = next(step for kind, step in _STEPS.items() if isinstance(work[0], kind))
    _ = pipeline | "WorkItems" >> beam.Create(work, reshuffle=reshuffle) | step()
    return pipeline


def priorities(work: Sequence[Work], earlier: int) -> Callable[[Any], int]:
    """Dask's priority for a task's key: indexing first, then in order after `earlier` items."""
    return partial(_priority, (1 << 30) * isinstance(work[0], IndexWork) - earlier)


def _priority(highest: int, key: Any) -> int:
    place: int = key[1] if isinstance(key, tuple) else 0
    return highest - place


def run(work: Sequence[Work], arguments: Sequence[str], reshuffle: bool) -> None:
    """Run `pipeline_of` the work, and wait for it. If that is interrupted, its job is cancelled."""
    interrupt = signal.getsignal(signal.SIGINT)
    result = pipeline_of(work, arguments, reshuffle).run()
    if signal.getsignal(signal.SIGINT) != interrupt:
        # Beam's own handler would stop the job server, through which the job is cancelled.
        signal.signal(signal.SIGINT, interrupt)
    if hasattr(result, "client"):  # The DaskRunner leaves its client open.
        with closing(result.client):
            result.wait_until_finish()
        return
    try:
        result.wait_until_finish()
    except BaseException:
        _cancel(result)
        raise


def _cancel(result: Any) -> None:
    """Stop a job that runs elsewhere, and wait for that: it must not outlive the build's lock."""
    with suppress(Exception):  # Its runner cannot be reached, or cannot cancel.
        if not PipelineState.is_terminal(result.state):
            print("Cancelling the job. Interrupt again to stop waiting.", file=sys.stderr)
            result.cancel()
        deadline = time.monotonic() + _CANCEL_SECONDS
        while time.monotonic() < deadline:
            if PipelineState.is_terminal(result.state):
                return
            time.sleep(1)
    print("The job may still be running. Cancel it before you build again.", file=sys.stderr)
