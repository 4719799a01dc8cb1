"""Hands work items to a runner, each as soon as those that it needs are done."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from threading import Event

from corpus.errors import SnvcError
from corpus.store.storage import Storage
from pipelines.execution.reports import Reports
from pipelines.execution.runners import Runner, in_thread
from pipelines.planning.plan import for_each
from pipelines.planning.work import IndexWork, MergeWork, WorkItem
from pipelines.workspace.hashing import digest

Rounds = Iterator[Sequence[WorkItem]]
"""A chain of work. The next round is asked for once all the items of the last have succeeded."""

_MOST_RUNS, _PAUSE = 8, 0.5
"""Starting a run takes time, so rounds that become due within a pause start as one."""
_HEAD_START = 0.25
"""The seconds for which the command works alone: a short round ends before a run could start."""


def dispatch(out: Storage, runner: Runner, work: Sequence[WorkItem]) -> dict[str, str]:
    """Run work items of one kind. Returns the message of each owner that failed."""
    return run_chains(out, runner, {"": iter([work])})


def run_chains(out: Storage, runner: Runner, chains: Mapping[str, Rounds]) -> dict[str, str]:
    """Run each owner's chain to its end. Returns the message of each owner that failed.

    If the runner's runs cannot overlap, all indexing comes before any other work.
    """
    with Reports(out, eager=runner.overlaps and len(chains) > 1) as reports:
        runs, due = _Runs(runner, reports), list(chains)
        try:
            while due or runs:
                rounds, refused = for_each({name: chains[name] for name in due}, _next_round)
                reports.failures |= refused
                for name, work in rounds.items():
                    reports.expect(name, work)
                    runs.add(work)
                runs.advance()
                due = reports.take_finished()
        except SnvcError as error:
            raise SnvcError(f"{error}\nFinished work is kept: run again to go on.") from error
        finally:
            if runs:
                runner.stop()
    return reports.failures


def _next_round(chain: Rounds) -> Sequence[WorkItem]:
    return next(filter(None, chain), ())


class _Runs:
    """The work that waits for a run, and the runs under way. True while there is any."""

    def __init__(self, runner: Runner, reports: Reports) -> None:
        self._runner, self._reports = runner, reports
        self._indexing: list[IndexWork] = []
        self._others: list[WorkItem] = []
        self._open: dict[Future[None], Sequence[WorkItem]] = {}
        self._jobs: set[str] = set()
        """The jobs that have come to be indexed."""

    def __bool__(self) -> bool:
        return bool(self._indexing or self._others or self._open)

    def add(self, work: Sequence[WorkItem]) -> None:
        for item in work:
            if isinstance(item, IndexWork):
                self._indexing.append(item)
                self._jobs.add(digest(item.job))
            else:
                self._others.append(item)

    def advance(self) -> None:
        """Start what can start, and wait until a run ends or for a pause."""
        started = []
        if self._indexing and len(self._open) < _MOST_RUNS:
            indexing, self._indexing = self._indexing, []
            alone = len(self._jobs) == 1 and self._runner.local
            started.append(self._take_part(indexing) if alone else self._start(indexing))
        if self._others and len(self._open) < _MOST_RUNS and (self._runner.overlaps or not started):
            # With the largest first, the workers end together.
            others, self._others = sorted(self._others, key=lambda item: -item.size), []
            self._start(others)
        for run in wait(self._open, _PAUSE, FIRST_COMPLETED).done:
            run.result()
            self._reports.close(self._open.pop(run))

    def _start(self, work: Sequence[WorkItem]) -> Future[None]:
        if self._runner.overlaps:
            run = in_thread(self._runner.run, work)
        else:  # In this thread, which is the one that hears Ctrl-C.
            self._runner.run(work)
            run = _ended()
        self._open[run] = work
        return run

    def _take_part(self, work: Sequence[IndexWork]) -> Future[None]:
        """Index a build's only job here, and leave to the workers what remains when they are up."""
        runner, left, done = self._runner, deque(work[1:]), Event()
        runner.warm()

        def hand_over() -> None:
            done.wait(_HEAD_START)
            runner.run([])
            runner.run(list(_taken(left)))

        run = in_thread(hand_over) if left and runner.overlaps else _ended()
        self._open[run] = work
        # A merge mostly reads and writes, which two threads can do at once.
        beside = in_thread(_index_all, _taken(left)) if isinstance(work[0], MergeWork) else _ended()
        _index_all(itertools.chain(work[:1], _taken(left)))
        beside.result()
        done.set()
        return run


def _index_all(work: Iterable[IndexWork]) -> None:
    from pipelines.execution import worker

    for item in work:
        worker.index_job(item)


def _taken(queue: deque[IndexWork]) -> Iterator[IndexWork]:
    """Items from a queue that another thread takes from too."""
    with suppress(IndexError):
        while True:
            yield queue.popleft()


def _ended() -> Future[None]:
    run = Future[None]()
    run.set_result(None)
    return run
