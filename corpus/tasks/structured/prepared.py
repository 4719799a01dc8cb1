"""The base of the tasks that make a whole batch's samples in `prepare`, and count them later."""

from collections.abc import Iterable, Sequence

import msgspec

from corpus.errors import Unreadable
from corpus.items.image import ImageItem
from corpus.sample import Sample
from corpus.tally import Event
from corpus.tasks.base import Context
from corpus.tasks.structured.base import StructuredTask

Drops = Sequence[tuple[str, int, str]]
"""The reason, number of regions and class of each drop."""


class Prepared(msgspec.Struct, gc=False):
    """What a task has made of one item of a batch, and has yet to count."""

    samples: list[Sample]
    kept: int
    drops: Drops = ()
    events: Sequence[Event] = ()
    """Drops and repairs that a Context has already recorded."""


class PreparedTask(StructuredTask):
    """A task whose `prepare` gives a Prepared, or an Unreadable, for each item."""

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        prepared: Prepared | Unreadable = context.prepared
        if isinstance(prepared, Unreadable):
            raise prepared
        if prepared.samples:
            context.require(item.picture)
            context.keep(prepared.kept)
        for reason, regions, label in prepared.drops:
            context.drop(reason, regions, label)
        context.events += prepared.events
        return prepared.samples
