"""The whole published corpus, worked out from each task's measured rate and size."""

from collections.abc import Iterator, Mapping
from math import ceil, prod
from typing import NamedTuple

from benchmarks.drawn import LARGE, SMALL
from converters import sources
from converters.reading.indexing.index import unit_count
from corpus import tasks
from corpus.images import shrunk
from corpus.items.geometry import ViewSampling
from corpus.store.shards import SHARD_BYTES

SIZES = {
    "sa1b": (2250, 1500),
    "scenenet": (320, 240),
    "tartanair": (640, 480),
    "taskonomy": (512, 512),
}
"""The image sizes, where known, of the sources that decide the total. Others count as large."""
TRAINER_SIDE = 1024
"""The longest side that the SenseNova trainer uses."""
_MULTI_VIEW = ("point_map", "camera_pose")


class Cost(NamedTuple):
    """The CPU time and the stored size of one row."""

    seconds: float
    bytes: float


class Share(NamedTuple):
    task: str
    rows: float
    seconds: float
    bytes: float
    shards: int


def shares(costs: Mapping[tuple[str, str], Cost], max_side: int | None = None) -> Iterator[Share]:
    """The cost of each published task of each source.

    `costs` are by task and size name, and were measured with `max_side`.
    """
    for name in sources.names():
        published = sources.get(name).published
        items = max(published.values(), default=0)
        real = SIZES.get(name, (LARGE.width, LARGE.height))
        size = SMALL if prod(real) <= SMALL.width * SMALL.height else LARGE
        for task, frames in published.items():
            rows = frames / (ViewSampling().frames_per_set if task in _MULTI_VIEW else 1)
            side = max_side if tasks.get(task).scales else None
            pixels = [prod(shrunk(one, side or max(one))) for one in (real, size[1:3])]
            growth = max(pixels[0] / pixels[1], 1)
            seconds, stored = (rows * growth * each for each in costs[task, size.name])
            # An upper bound: every unit ends with a shard that is not full.
            shards = unit_count(items, items) + ceil(stored / SHARD_BYTES)
            yield Share(task, rows, seconds, stored, shards)


def table(costs: Mapping[tuple[str, str], Cost], max_side: int | None = None) -> Iterator[str]:
    groups: dict[str, list[Share]] = {
        name: [] for name in ("`normal`", "`point_map`", "`depth`", "The rest", "All")
    }
    for share in shares(costs, max_side):
        groups.get(f"`{share.task}`", groups["The rest"]).append(share)
        groups["All"].append(share)
    yield "| Tasks | Million rows | Core-hours | TB | Shards, at most |"
    yield "|---|--:|--:|--:|--:|"
    for name, group in groups.items():
        rows, seconds, stored, shards = map(sum, zip(*(one[1:] for one in group), strict=True))
        figures = f"{rows / 1e6:.1f} | {seconds / 3600:.0f} | {stored / 1e12:.1f}"
        yield f"| {name} | {figures} | {round(shards, -2):,} |"
