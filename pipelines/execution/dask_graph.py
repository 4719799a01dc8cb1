"""The graph that Dask gets for a Beam pipeline: one task for each work item."""

from typing import Any

from dask.bag.core import optimize
from dask.task_spec import Alias


def fused(graph: Any, keys: Any, **options: Any) -> dict[Any, Any]:
    """Dask's own optimisation of a bag, without the alias that it leaves for each fused task.

    An alias takes the place of the item that should wait on a worker, which then stands idle.
    """
    tasks: dict[Any, Any] = optimize(graph, keys, **options)
    for key, task in list(tasks.items()):
        if isinstance(task, Alias):
            tasks[key] = tasks.pop(task.target).substitute({}, key=key)
    return tasks
