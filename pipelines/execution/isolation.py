"""Runs a unit in a process of its own, to find and leave out the items that crash a decoder."""

import signal
from collections import Counter
from collections.abc import Sequence
from multiprocessing.connection import Connection

from converters.reading.indexing.entries import IndexEntry
from corpus.errors import Drop, Unreadable
from pipelines.execution import children, steps
from pipelines.planning.work import SceneWork, UnitWork

MAX_CRASHING_ITEMS = 32
_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGFPE, signal.SIGILL)


def convert_apart(work: UnitWork | SceneWork) -> str:
    """Convert a unit in a child process. Returns why its source fails, or nothing.

    An item that has crashed the child twice is left out.
    """
    crashes: Counter[str] = Counter()
    kills = 0
    while True:
        blamed = {key for key, count in crashes.items() if count > 1}
        if len(blamed) > MAX_CRASHING_ITEMS or "" in blamed:
            return f"A decoder keeps crashing, on {', '.join(sorted(blamed)[-3:]) or 'start'}."
        with children.Child("pipelines.execution.isolation") as child:
            key, problem = _follow(child.connection, work, blamed)
            if problem is not None:
                return problem
            status = child.process.wait()
        if -status in _CRASHES:
            crashes[key] += 1
        elif (kills := kills + 1) > 1:
            return f"A worker keeps dying at {key} (status {status}). It may be out of memory."


def _follow(
    connection: Connection, work: UnitWork | SceneWork, blamed: set[str]
) -> tuple[str, str | None]:
    """The key of the last item that the child began, and its result if it lived to give one."""
    key = ""
    try:
        connection.send((work, blamed))
        while True:
            kind, value = connection.recv()
            if kind == "result":
                return key, value
            key = value
    except (EOFError, ConnectionError):
        return key, None


def _child() -> None:
    connection = children.adopt()
    work, blamed = connection.recv()

    def trace(entries: Sequence[IndexEntry]) -> list[Drop | None]:
        (entry,) = entries
        connection.send(("item", entry.key))
        return [Unreadable("decoder_crash") if entry.key in blamed else None]

    try:
        problem = steps.convert(work, trace)
    except OSError as error:
        problem = str(error)
    connection.send(("result", problem))


if __name__ == "__main__":
    _child()
