"""Keeps what was loaded or worked out for a frame, for other tasks and for the next window."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Shelf(Generic[T]):
    """One kind of value for the frames of a sequence, by position, within a budget of bytes.

    A value that does not fit is not kept. Evicting another would not help, since every task
    passes over the frames in order.
    """

    def __init__(self, budget: int) -> None:
        self._room, self._sequence, self._first = budget, "", 0
        self._kept: dict[int, tuple[T, int]] = {}

    def advance(self, sequence: str, first: int) -> None:
        """Forget other sequences, and the frames before the position `first`."""
        passed = range(self._first, first) if sequence == self._sequence else list(self._kept)
        for position in passed:
            if position in self._kept:
                self._room += self._kept.pop(position)[1]
        self._sequence, self._first = sequence, first

    def get(
        self, sequence: str, position: int, make: Callable[[], T], size: Callable[[T], int]
    ) -> T:
        """A frame's value, which `make` gives if it was not kept."""
        current = sequence == self._sequence and position >= self._first
        if current and position in self._kept:
            return self._kept[position][0]
        value = make()
        if current and (length := size(value)) <= self._room:
            self._room -= length
            self._kept[position] = value, length
        return value


class FrameCache:
    """The shelves that a reader's windows share. No sample may depend on what they hold."""

    def __init__(self) -> None:
        self._shelves: dict[str, Shelf[Any]] = {}

    def shelf(self, kind: str, budget: int) -> Shelf[Any]:
        """The shelf for one kind of value, such as depth or a task's views."""
        if kind not in self._shelves:
            self._shelves[kind] = Shelf(budget)
        return self._shelves[kind]
