"""Instruction wordings. `pools/<task>.yaml` maps each pool's name to its templates."""

from functools import cache
from pathlib import Path
from string import Formatter

import yaml

SHARED = "shared"
"""The file of the pools that any task may draw on."""

Pools = dict[str, list[str]]
Replacements = dict[str, Pools]
"""A user's pools, by the name of their file."""


def source(task: str) -> bytes:
    """The YAML of a task's pools and the shared ones, so that a build can tell when it changes."""
    folder = Path(__file__).parent / "pools"
    return b"\n".join((folder / f"{name}.yaml").read_bytes() for name in (task, SHARED))


@cache
def pools(task: str) -> Pools:
    loaded: Pools = yaml.safe_load(source(task))
    return loaded


def replacing(task: str, replacements: Replacements) -> Pools:
    """The user's pools that a task draws on in place of its own."""
    return replacements.get(SHARED, {}) | replacements.get(task, {})


def fillable(task: str, replacements: Replacements) -> Pools:
    """A task's pools, or the user's, in the form that `template % slots` fills: twice as fast."""
    chosen = pools(task) | replacing(task, replacements)
    return {name: list(map(_printf, templates)) for name, templates in chosen.items()}


@cache
def _printf(template: str) -> str:
    pieces = Formatter().parse(template)
    return "".join(
        text.replace("%", "%%") + (f"%({slot})s" if slot else "") for text, slot, *_ in pieces
    )
