"""The options that several commands share."""

import os
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from corpus import tasks
from corpus.splits import SPLITS
from pipelines.cli import keeping


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WithBeamArguments(click.Command):
    """A command that takes whatever follows `--` as its parameter `beam`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ours = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, keeping.spelt_out(self, ctx, args[:ours]))
        ctx.params["beam"] = tuple(args[ours + 1 :])
        return rest


def words(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(values).replace(",", " ").split()))


def _tasks(ctx: click.Context, _: Any, values: tuple[str, ...]) -> tuple[str, ...] | None:
    return tuple(map(tasks.known, words(values))) or None


def _splits(ctx: click.Context, option: Any, values: tuple[str, ...]) -> tuple[str, ...]:
    choice = click.Choice(SPLITS)
    return tuple(choice.convert(word, option, ctx) for word in words(values))


def _workers(default: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    text = f"Processes to use; 1 works in this one.  [default: {default}]"
    return click.option("--workers", type=click.IntRange(1), metavar="N", help=text)


workers = _workers("one for each core")


def _data_roots(ctx: click.Context, option: Any, values: tuple[str, ...]) -> dict[str, str] | None:
    roots: dict[str, str] = {}
    for value in values:
        named = None if os.path.exists(value) else re.fullmatch(r"([\w.+-]+)=(.+)", value)
        source, root = named.groups() if named else ("*", value)
        if roots.setdefault(source, root) != root:
            raise click.BadParameter("give one ROOT, and SOURCE=ROOT for each source elsewhere")
    return roots or None


def data_roots(purpose: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The `--data` option of the commands that read a corpus."""
    return click.option(
        "--data",
        multiple=True,
        callback=_data_roots,
        metavar="[SOURCE=]ROOT",
        help=f"The data root, the folder that holds several, or one source's root. {purpose}",
    )


commercial = click.option(
    "--commercial", is_flag=True, help="Only sources that are known to allow commercial use."
)


def filters(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose part of a corpus. Each value is some names, or None for all.

    `--commercial` narrows `source`, by the manifests of the corpora that are the arguments.
    """
    inner = command

    @wraps(inner)
    def narrowed(commercial: bool, **given: Any) -> None:
        if commercial:
            from corpus.loader.reader import for_commerce
            from corpus.store import manifest
            from corpus.store.storage import Storage

            urls = [given[name] for name in ("folder", "first", "second") if name in given]
            corpora = [manifest.load(Storage(url)) for url in urls]
            given["source"] = for_commerce(corpora, given["source"])
        inner(**given)

    command = commercial(narrowed)
    for flag, name in (("--split", "split"), ("--tasks", "task"), ("--sources", "source")):
        command = click.option(
            flag,
            name,
            multiple=True,
            callback=lambda ctx, option, values: words(values) or None,
            metavar="A,B",
            help="Only these.",
        )(command)
    return command


def _templates(ctx: click.Context, _: Any, folder: str | None) -> dict[str, Any]:
    if folder is None:
        return {}
    from pipelines.planning import templates

    return templates.load(folder)


chosen_tasks = click.option(
    "--tasks", multiple=True, callback=_tasks, metavar="A,B", help="Only these."
)
chosen_splits = click.option(
    "--split", "splits", multiple=True, callback=_splits, help="train, val or test; or several."
)

engines = click.option(
    "--engine", "engines", multiple=True, metavar="NAME[=MODEL]", help="Make labels by a model."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")

_DESCRIPTION = [
    click.option("--format", "format_name", metavar="F", help="The format, where several fit."),
    click.option("--source", metavar="NAME", help="Read it as this source of the catalogue."),
    click.option("--name", help="The source's name in the output.  [default: its folder's]"),
    click.option(
        "--data", metavar="DIR", help="What a declaration describes, if not its own folder."
    ),
]

_SHARED = [
    click.option("--out", required=True, metavar="DIR", help="The corpus to create or add to."),
    chosen_tasks,
    chosen_splits,
    click.option(
        "--limit",
        type=click.IntRange(1),
        metavar="N",
        help="A trial: only the first N items of each subset and split.",
    ),
    click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0, metavar="N"),
    click.option("--embed-images", is_flag=True, help="Copy source images into the shards."),
    click.option(
        "--max-side",
        type=click.IntRange(8),
        metavar="N",
        help="Scale depth and normal targets down to a long side of N pixels.",
    ),
    click.option(
        "--max-error-rate",
        type=click.FloatRange(0, 1),
        default=0.05,
        show_default=True,
        metavar="SHARE",
        help="A source fails when more of its items are unreadable.",
    ),
    engines,
    click.option(
        "--holdout",
        type=click.FloatRange(0, 1, max_open=True),
        metavar="SHARE",
        help="Make a val split of this share where the data has none. The corpus remembers it.",
    ),
    click.option(
        "--templates",
        type=click.Path(exists=True, file_okay=False),
        callback=_templates,
        metavar="DIR",
        help="Your own instruction pools, as TASK.yaml.",
    ),
    click.option(
        keeping.FLAG,
        multiple=True,
        callback=keeping.names,
        metavar="[A,B]",
        help="Let training rows show these benchmarks' images; without names, those of any. "
        "The corpus remembers it until you give `none`.",
    ),
    click.option(
        "--force",
        is_flag=True,
        help="Rebuild all, and replace a fuller build or another dataset.",
    ),
    _workers("one for each core; from a URL, half as many again"),
    scheduler,
]


def description(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say how to read the argument PATH."""
    for option in reversed(_DESCRIPTION):
        function = option(function)
    return function


def shared(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options of `build` and `convert`."""
    for option in reversed(_SHARED):
        function = option(function)
    return function
