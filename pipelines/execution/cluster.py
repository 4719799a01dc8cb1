"""The default runner's process: a private Dask cluster on loopback, and Beam's driver.

It imports Beam once and then forks, so that workers, and those that replace them, start at once.
"""

import asyncio
import gc
import logging
import multiprocessing
import os
import socket
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from multiprocessing.connection import Connection, Pipe, wait
from multiprocessing.process import BaseProcess
from typing import Any

from corpus.errors import SnvcError
from pipelines.execution import children, tls
from pipelines.execution.runners import DaskRunner, hush_beam, in_thread
from pipelines.execution.tuning import preload

_HOST = "127.0.0.1"
_MAX_REPLACEMENTS = 1000
_PRELOADED = (
    "pipelines.execution.transforms",
    "corpus.store.shards",
    "apache_beam.runners.dask.dask_runner",
    "dask.bag",
)
_UNUSED = frozenset(
    (
        "IPython",
        "apache_beam.io.gcp",
        "boto3",
        "bson",
        "dill",
        "google.cloud",
        "jinja2",
        "pandas",
        "pymongo",
    )
)
_CONFIG = {
    "distributed.scheduler.allowed-failures": 20,
    "distributed.scheduler.http.routes": [],
    # An idle worker soon takes the unit that waits behind a busy one.
    "distributed.scheduler.work-stealing-interval": "100ms",
    "distributed.scheduler.worker-ttl": None,
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
}


def main() -> None:
    """Start the scheduler and the workers, and replace each worker that dies."""
    parent, workers = children.adopt(), int(sys.argv[3])
    gc.disable()
    hush_beam()
    _preload()
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    _configure()
    gc.freeze()
    gc.enable()

    ours, theirs = Pipe()
    driver = _fork(_drive, parent, theirs)
    parent.close()
    theirs.close()
    address = ours.recv()
    crew = [_fork(_work, address) for _ in range(workers)]
    for _ in range(_MAX_REPLACEMENTS):
        ended = wait([process.sentinel for process in (driver, *crew)])
        if driver.sentinel in ended:
            break
        crew = [_fork(_work, address) if one.sentinel in ended else one for one in crew]
    os.killpg(0, 9)


def _preload() -> None:
    """Import what workers need, without the optional libraries that take Beam a third longer."""
    sys.meta_path.insert(0, hider := _Hider())
    logging.disable(logging.WARNING)  # Beam says that it misses them.
    preload(*_PRELOADED)
    import_module("pyarrow").array([])  # Arrow looks for pandas only once.
    logging.disable(logging.NOTSET)
    sys.meta_path.remove(hider)


class _Hider:
    """A finder of modules that makes those in _UNUSED seem not to be installed."""

    def find_spec(self, name: str, *_: object) -> None:
        if name in _UNUSED:
            raise ModuleNotFoundError(name=name)


def _configure() -> None:
    """Set Dask up, and fill the caches that each fork would otherwise fill for itself."""
    import dask
    from distributed.versions import get_versions
    from tornado.iostream import SSLIOStream

    dask.config.set(_CONFIG | tls.settings())
    get_versions()
    with socket.socket() as unused:
        SSLIOStream(unused)  # The first one reads all the system's certificates.


def _fork(function: Callable[..., None], *arguments: Any) -> BaseProcess:
    def run() -> None:
        children.watch_parent()
        function(*arguments)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    return process


def _listening() -> dict[str, Any]:
    return {"host": _HOST, "port": 0, "protocol": "tls", "dashboard_address": f"{_HOST}:0"}


def _drive(parent: Connection, supervisor: Connection) -> None:
    from distributed import Scheduler

    sys.meta_path.insert(0, _Hider())
    sending = threading.Lock()

    def run(runner: DaskRunner, number: int, work: list[Any]) -> None:
        problem = None
        try:
            runner.run(work)
        except SnvcError as error:
            problem = str(error)
        with sending:
            parent.send((number, problem))

    def serve(address: str) -> None:
        runner = DaskRunner(address)
        while True:
            in_thread(run, runner, *parent.recv())

    async def schedule() -> None:
        async with Scheduler(dashboard=False, **_listening()) as scheduler:
            supervisor.send(scheduler.address)
            try:
                await asyncio.to_thread(serve, scheduler.address)
            except (EOFError, ConnectionError):
                os._exit(0)

    asyncio.run(schedule())


def _work(address: str) -> None:
    from distributed import Worker

    async def work() -> None:
        async with Worker(address, nthreads=1, memory_limit=0, **_listening()) as worker:
            await worker.finished()

    asyncio.run(work())


if __name__ == "__main__":
    main()
