"""What can go wrong, from one item to a whole command."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


class SnvcError(Exception):
    """A failure that the user can mend. The message says where it lies and how to cure it."""


class UsageError(SnvcError):
    """The request itself is wrong; the command exits with status 2."""


class InputError(SnvcError):
    """A source's files cannot be converted as declared; that source fails."""


class Drop(Exception):
    """One item or annotation is left out. `reason` is a short, stable snake_case name."""

    def __init__(self, reason: str, detail: str = "", key: str | None = None) -> None:
        super().__init__(reason, detail, key)
        self.reason = reason
        self.detail = detail
        self.key = key

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


class Unlabelled(Drop):
    """An item has no labels of the kind that a task needs, which is not worth a user's notice."""


class Absent(Drop):
    """An item's file is not there, as is usual for some datasets."""


class Unreadable(Drop):
    """An item's file is missing or broken. These count towards a source's error rate."""


class Missing(Unreadable, Absent):
    """An item's file is not there, though it should be."""


class Violation(ValueError):
    """A stored row breaks the named rule."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(rule, message)
        self.rule = rule
        self.message = message

    def __str__(self) -> str:
        return f"{self.rule}: {self.message}"


def each_or_drop(find: Callable[[T], U], parts: Sequence[T]) -> list[U | Drop]:
    """What is found for each part of one item, or its Drop. A broken file is read only once."""
    found: list[U | Drop] = []
    for part in parts:
        try:
            found.append(find(part))
        except Unreadable as broken:
            return [broken] * len(parts)
        except Drop as drop:
            found.append(drop.with_traceback(None))
    return found
