"""Fills the polygons of several items together, in a fraction of the time that each would take."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from corpus.errors import Drop
from corpus.masks.kinds import Mask, Outlined, Polygons

T = TypeVar("T")

_WAITING = 224
"""The most items and polygons, counted together, that wait for one fill."""


def filled(items: Iterable[T], wanted: Callable[[T], Iterable[Mask | None]]) -> Iterator[T]:
    """The same items, once the polygons among their `wanted` masks are filled.

    Only items with polygons and no pixels wait for the next, so little memory is held.
    """
    waiting: list[T] = []
    polygons: dict[Polygons, None] = {}
    for item in items:
        waiting.append(item)
        before, light = len(polygons), True
        for mask in wanted(item):
            try:
                found = mask and mask.parsed()
            except Drop:  # The task will meet it again, and count it.
                continue
            if isinstance(found, Polygons):
                polygons[found] = None
            elif found and not isinstance(found, Outlined):
                light = False
                break
        if not light or len(polygons) == before or len(waiting) + len(polygons) >= _WAITING:
            Polygons.fill(polygons)
            yield from waiting
            waiting, polygons = [], {}
    Polygons.fill(polygons)
    yield from waiting
