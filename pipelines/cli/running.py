"""Picks a build's runner from `--workers`, `--scheduler` and the arguments for Beam."""

import atexit
import gc
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from converters import engines
from corpus.errors import UsageError
from pipelines.cli.options import available_cores
from pipelines.execution.runners import BeamRunner, DaskRunner, LocalCluster, Runner, hush_beam
from pipelines.execution.tuning import preload, tune

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


@contextmanager
def runner_for(
    out: str,
    specs: tuple[str, ...] = (),
    workers: int | None = None,
    scheduler: str | None = None,
    beam: tuple[str, ...] = (),
    data: str | None = None,
) -> Iterator[Runner]:
    """The runner for a build from `data` into `out` with the engines in `specs`.

    For a new corpus, a local cluster starts at once, while the command is still importing.
    """
    with _runner(out, specs, workers, scheduler, beam, data) as runner:
        from corpus.files import scans
        from corpus.store.storage import absolute
        from pipelines.execution.archives import indexed_by

        with indexed_by(runner, out), scans.remembered(absolute(out)):
            yield runner


def default_workers(specs: tuple[str, ...], data: str | None) -> int:
    """The size of a local cluster, if `--workers` does not give it."""
    cores = available_cores()
    if data and "://" in data and not specs:
        # A unit begins with a wait for its first files, in which another worker can use the core.
        return cores + -(-cores // 2)
    return engines.workers(specs, cores)


@contextmanager
def _runner(
    out: str,
    specs: tuple[str, ...],
    workers: int | None,
    scheduler: str | None,
    beam: tuple[str, ...],
    data: str | None,
) -> Iterator[Runner]:
    named = any(argument.partition("=")[0] == "--runner" for argument in beam)
    if sum(map(bool, (scheduler, named, workers))) > 1:
        raise UsageError("Give only one of --workers, --scheduler and Beam's --runner.")
    hush_beam()
    if named:
        yield BeamRunner(beam)
    elif scheduler:
        yield DaskRunner(scheduler, *beam)
    elif workers == 1:
        yield BeamRunner.in_process(*beam)
    elif beam:
        raise UsageError("Arguments after -- go to Beam, and need its --runner among them.")
    else:
        # The command only indexes and commits. It needs no threads in NumPy, and makes few cycles.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        tune()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
        with ExitStack() as exits:
            cluster = LocalCluster(workers or default_workers(specs, data), exits)
            if "://" not in out and not os.path.exists(f"{out}/manifest.json"):
                cluster.warm()
            preload("pipelines.build")
            yield cluster
