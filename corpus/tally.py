"""Counts of what was read, written, dropped and repaired."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

import msgspec

Outcome = Literal["item_dropped", "annotation_dropped", "repaired"]
EXAMPLES_PER_REASON = 3


class Event(msgspec.Struct, array_like=True, frozen=True, gc=False):
    outcome: Outcome
    reason: str
    key: str
    detail: str
    times: int


class Tally(msgspec.Struct):
    """The counts of one slice. For items and for annotations, read equals written plus dropped."""

    items_read: int = 0
    items_written: int = 0
    items_unreadable: int = 0
    """How many of the dropped items have missing or broken files."""
    items_dropped: dict[str, int] = {}
    annotations_read: int = 0
    annotations_written: int = 0
    annotations_dropped: dict[str, int] = {}
    repairs: dict[str, int] = {}
    examples: dict[str, list[str]] = {}
    """A few item keys for each reason, with details."""
    rows_written: int = 0
    absent: list[str] = []
    """The reasons in `items_dropped` that mean that a file is not there."""
    unlabelled: list[str] = []
    """The reasons in `items_dropped` that mean that an item has no labels for the task."""

    def record(self, events: Iterable[Event]) -> None:
        outcomes = {
            "item_dropped": self.items_dropped,
            "annotation_dropped": self.annotations_dropped,
            "repaired": self.repairs,
        }
        for event in events:
            counts, reason = outcomes[event.outcome], event.reason
            if reason in counts:
                counts[reason] += event.times
            else:
                counts[reason] = event.times
                self.examples.setdefault(reason, [])
            if len(examples := self.examples[reason]) < EXAMPLES_PER_REASON:
                example = f"{event.key}: {event.detail}" if event.detail else event.key
                if example not in examples:
                    examples.append(example)

    def __add__(self, other: "Tally") -> "Tally":
        def both(mine: dict[str, int], theirs: dict[str, int]) -> dict[str, int]:
            return dict(sorted((Counter(mine) + Counter(theirs)).items()))

        examples = {
            reason: [*self.examples.get(reason, ()), *other.examples.get(reason, ())]
            for reason in sorted(self.examples.keys() | other.examples.keys())
        }
        return Tally(
            self.items_read + other.items_read,
            self.items_written + other.items_written,
            self.items_unreadable + other.items_unreadable,
            both(self.items_dropped, other.items_dropped),
            self.annotations_read + other.annotations_read,
            self.annotations_written + other.annotations_written,
            both(self.annotations_dropped, other.annotations_dropped),
            both(self.repairs, other.repairs),
            {reason: keys[:EXAMPLES_PER_REASON] for reason, keys in examples.items()},
            self.rows_written + other.rows_written,
            sorted({*self.absent, *other.absent}),
            sorted({*self.unlabelled, *other.unlabelled}),
        )
