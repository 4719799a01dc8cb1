"""Child processes that cannot outlive their parent, even after `kill -9`."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Self

from corpus.parallel import when_closed

ENVIRONMENT = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
"""A child's variables, unless the user has set them. With a process on each core, threads inside
the numeric libraries would only compete."""


class Child:
    """A Python module run as the head of its own process group. The module must call `adopt`."""

    def __init__(self, module: str, *arguments: str) -> None:
        self.connection, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        handles = theirs.fileno(), lifeline
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *map(str, handles), *arguments],
            stdin=subprocess.DEVNULL,
            pass_fds=handles,
            process_group=0,
            env=ENVIRONMENT
            | os.environ
            | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        theirs.close()
        os.close(lifeline)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        os.close(self._lifeline)
        self.connection.close()
        self.process.wait()


def adopt() -> Connection:
    """Tie a child's life to its parent's, and return the connection between them."""
    watch_parent()
    return Connection(int(sys.argv[1]))


def watch_parent() -> None:
    """End this process group when the parent ends. Call it again after a fork."""
    when_closed(int(sys.argv[2]), lambda: os.killpg(0, signal.SIGKILL))
