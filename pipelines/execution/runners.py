"""Where work runs: on a local cluster, an existing one, this process, or any Beam runner."""

import logging
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from corpus.errors import SnvcError
from pipelines.execution.children import Child

if TYPE_CHECKING:
    from pipelines.planning.work import Work

T = TypeVar("T")
_ENDED = "The run stopped: the local cluster ended"


class Runner(Protocol):
    """Something that runs work items."""

    @property
    def local(self) -> bool:
        """Whether its workers are on this machine."""

    @property
    def parallel(self) -> bool:
        """Whether it has several workers, so that it pays to share out one file."""

    @property
    def overlaps(self) -> bool:
        """Whether threads may call `run` at once, and their runs then share the workers."""

    def warm(self) -> None:
        """Get ready in the background, because there will be work."""

    def run(self, work: "Sequence[Work]") -> None:
        """Run work items of one kind to their end. Raises SnvcError if the runner fails.

        Given none, it only waits until it is ready.
        """

    def stop(self) -> None:
        """End the runs that other threads wait for."""


class BeamRunner:
    """A Beam runner whose driver is this process."""

    overlaps = False

    def __init__(self, arguments: tuple[str, ...], local: bool = False) -> None:
        self.arguments, self.local, self.parallel = arguments, local, not local

    @staticmethod
    def in_process(*arguments: str) -> "BeamRunner":
        """The runner for `--workers 1`. With several processes, it would hang when one dies."""
        return BeamRunner(("--runner=FnApiRunner", *arguments), local=True)

    def warm(self) -> None:
        pass

    def run(self, work: "Sequence[Work]") -> None:
        try:
            if work:
                self._run(work)
        except Exception as error:
            raise SnvcError(f"The run stopped: {error}") from error

    def stop(self) -> None:
        pass

    def _run(self, work: "Sequence[Work]") -> None:
        from pipelines.execution import transforms

        transforms.run(work, self.arguments, reshuffle=self.parallel)


class DaskRunner(BeamRunner):
    """The runner for the Dask scheduler at an address, with a task for each work item."""

    overlaps = True

    def __init__(self, address: str, *arguments: str) -> None:
        runner = "--runner=apache_beam.runners.dask.dask_runner.DaskRunner"
        own = runner, f"--dask_client_address={address}", "--dask_partition_size=1"
        super().__init__((*own, *arguments))
        self._starting, self._clients, self._sent = threading.Lock(), list[Any](), 0

    def stop(self) -> None:
        with self._starting:
            while self._clients:  # The scheduler drops the tasks of a client that has left.
                self._clients.pop().close()

    def _run(self, work: "Sequence[Work]") -> None:
        with self._starting:  # Beam builds one pipeline at a time.
            import dask

            from pipelines.execution import dask_graph, transforms

            pipeline = transforms.pipeline_of(work, self.arguments, reshuffle=False)
            priority = transforms.priorities(work, self._sent)
            with dask.annotate(priority=priority), dask.config.set(bag_optimize=dask_graph.fused):
                result = pipeline.run(test_runner_api=False)  # Dask needs no portable form.
            self._sent += len(work)
            self._clients.append(client := result.client)
        try:
            # Beam's own wait would depend on the newest client, which may be another run's.
            client.gather(result.futures)
        finally:
            with self._starting:
                if client in self._clients:
                    self._clients.remove(client)
                    client.close()


class LocalCluster:
    """The default runner: a private Dask cluster in a child process, started on first use."""

    local = parallel = overlaps = True

    def __init__(self, workers: int, exits: ExitStack) -> None:
        self._workers, self._running = workers, exits.enter_context(ExitStack())
        self._child: Child | None = None
        self._sending = threading.Lock()
        self._runs: list[Future[str | None]] = []

    def warm(self) -> None:
        if self._child is None:
            child = Child("pipelines.execution.cluster", str(self._workers))
            self._child = self._running.enter_context(child)
            # The thread has a handle of its own, which leaving the child does not close under it.
            in_thread(self._follow, Connection(os.dup(child.connection.fileno())))

    def run(self, work: "Sequence[Work]") -> None:
        ended = Future[str | None]()
        with self._sending:
            self.warm()
            assert self._child
            self._runs.append(ended)
            try:
                self._child.connection.send((len(self._runs) - 1, list(work)))
            except OSError as error:
                raise SnvcError(_ENDED) from error
        if problem := ended.result():
            raise SnvcError(problem)

    def stop(self) -> None:
        self._running.close()

    def _follow(self, connection: Connection) -> None:
        with connection, suppress(EOFError, OSError):
            while True:
                number, problem = connection.recv()
                self._runs[number].set_result(problem)
        with self._sending:  # A later run fails as it is sent.
            for run in self._runs:
                if not run.done():
                    run.set_result(_ENDED)


def in_thread(function: Callable[..., T], *arguments: Any) -> "Future[T]":
    """Call a function in a thread that does not keep an interrupted command from ending."""
    future = Future[T]()

    def call() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return future


def hush_beam() -> None:
    """Hide Beam's warnings about connectors that we do not use. For our own processes only."""
    logging.getLogger().addFilter(_is_relevant)


def _is_relevant(record: logging.LogRecord) -> bool:
    return "/apache_beam/io/" not in record.pathname
