"""`python -m benchmarks [TASK]...`: each task's speed beside its floor, as Markdown."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import click

from benchmarks.stages import STAGES
from corpus.tasks import NAMES, get
from pipelines.execution.children import ENVIRONMENT

if TYPE_CHECKING:
    from benchmarks.measure import Result
    from benchmarks.projection import Cost

_SIZES = ("small", "large")
_STAGES = {
    "build": "Building: native files to committed shards",
    "validate": "Validating, without linked images",
    "read": "Reading through `corpus.open`, with linked images",
}
_NOTE = """Samples per second of CPU time, in one process, without start-up. Small images are
640×480 with 7 objects on average; large ones are 2048×1536 with 40. Cost is the time as a multiple
of the floor's, which benchmarks/floors.py defines."""


def table(results: Sequence["Result"], stage: str) -> Iterator[str]:
    """A row for each task and format, with the sizes side by side."""
    sizes = list(dict.fromkeys(result.size for result in results))
    more = ["Floor", "Cost", *["Bytes each"] * (stage == "build")]
    figures = [name for size in sizes for name in (f"{size.title()}: samples/s", *more)]
    yield f"| Task | Format | {' | '.join(figures)} |"
    yield "|---|---|" + "--:|" * len(figures)
    rows: dict[tuple[str, str], list[str]] = {}
    for result in results:
        actual, floor = getattr(result, stage)
        cells = [f"{result.samples / seconds:,.0f}" for seconds in (actual, floor)]
        cells += f"{actual / floor:.1f}×", f"{result.bytes / result.samples:,.0f}"
        rows.setdefault((result.task, result.source), []).extend(cells[: 1 + len(more)])
    for (task, source), cells in rows.items():
        yield f"| `{task}` | `{source}` | {' | '.join(cells)} |"


def breakdown(results: Sequence["Result"], size: str) -> Iterator[str]:
    """Each stage of a build, as a multiple of the whole floor."""
    yield f"| Task | Format | {' | '.join(STAGES)} | Costliest function |"
    yield "|---|---|" + "--:|" * len(STAGES) + "---|"
    for result in (one for one in results if one.size == size):
        shares, name, its_share = result.profile
        cost = result.build.actual / result.build.floor
        cells = " | ".join(f"{shares[stage] * cost:.1f}" for stage in STAGES)
        yield f"| `{result.task}` | `{result.source}` | {cells} | `{name}`, {its_share:.0%} |"


def _costs(results: Sequence["Result"]) -> dict[tuple[str, str], "Cost"]:
    """The cost of a row, by task and size. The first format of a task is its commonest."""
    from benchmarks.projection import Cost

    return {
        (one.task, one.size): Cost(one.build.actual / one.samples, one.bytes / one.samples)
        for one in reversed(results)
    }


def _section(title: str, lines: Iterable[str]) -> None:
    click.echo("\n".join(["", f"### {title}", "", *lines]))


@click.command(context_settings={"show_default": True})
@click.argument("tasks", nargs=-1, type=click.Choice(NAMES), metavar="[TASK]...")
@click.option("--size", "sizes", type=click.Choice(_SIZES), multiple=True, default=_SIZES)
@click.option("--scale", type=click.FloatRange(0, 10), default=1.0, help="Times as many images.")
@click.option("--repeats", type=click.IntRange(1), default=3, help="The best time counts.")
def main(tasks: tuple[str, ...], sizes: tuple[str, ...], scale: float, repeats: int) -> None:
    """Measure the named tasks, or all, on generated inputs."""
    from benchmarks import projection
    from benchmarks.measure import results

    found = []
    for result in results(tasks or NAMES, sizes, scale, repeats):
        click.echo(f"{result.task} from {result.source}, {result.size}", err=True)
        found.append(result)
    click.echo(_NOTE)
    for stage, title in _STAGES.items():
        _section(title, table(found, stage))
    for size in sizes:
        _section(f"Where a build's time goes, in floors: {size}", breakdown(found, size))
    if len(costs := _costs(found)) == len(NAMES) * len(_SIZES):
        _section("The full corpus: a projection", projection.table(costs))
        side, dense = projection.TRAINER_SIDE, [name for name in NAMES if get(name).scales]
        costs |= _costs(list(results(dense, ["large"], scale, repeats, side)))
        _section(f"The same with `--max-side {side}`", projection.table(costs, side))


if __name__ == "__main__":
    if ENVIRONMENT.keys() - os.environ.keys():  # A worker's settings, which are read at start-up.
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], ENVIRONMENT | os.environ)
    main()
