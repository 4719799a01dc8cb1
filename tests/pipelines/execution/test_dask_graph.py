import dask
import dask.bag

from pipelines.execution import dask_graph


def test_each_item_is_one_task():
    bag = dask.bag.from_sequence(range(-5, 0), partition_size=1).map(abs).map(str)
    with dask.config.set(bag_optimize=dask_graph.fused):
        (optimised,) = dask.optimize(bag)
    assert len(optimised.dask) == 5
    assert optimised.compute(scheduler="sync") == ["5", "4", "3", "2", "1"]
