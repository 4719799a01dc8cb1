"""Feeds items to one task, and counts what it writes and drops."""

from bisect import insort
from collections.abc import Iterable, Sequence
from typing import Any

from corpus import tasks
from corpus.errors import Absent, Drop, Unlabelled, Unreadable
from corpus.items.base import Item
from corpus.items.geometry import FrameWindow
from corpus.items.prebuilt import PrebuiltSample
from corpus.sample import Sample
from corpus.tally import Event, Tally
from corpus.tasks.base import MAX_RESPONSE, MAX_WHOLE_RESPONSE, Context
from corpus.tasks.prepared import Prepared
from templates import picker

_UNUSABLE, _BARE = Unlabelled("no_usable_annotation"), Unlabelled("no_annotation")
_NO_ITEM = Item(key="")


class TaskRun:
    """One task's samples, tally and events. `scope` (source, subset and split) starts every id."""

    def __init__(
        self,
        task: str,
        scope: str,
        seed: int = 0,
        embed_images: bool = False,
        training: bool = True,
        templates: picker.Replacements | None = None,
        max_side: int | None = None,
    ) -> None:
        self.task = tasks.get(task)
        self.events: list[Event] = []
        self._tally, self._counted = Tally(), 0
        self._scope, self._seed = scope, seed
        self._embed_images, self._training = embed_images, training
        self._longest = MAX_RESPONSE if training else MAX_WHOLE_RESPONSE
        self._max_side = max_side
        self._pools = picker.fillable(task, templates or {})

    @property
    def tally(self) -> Tally:
        """The counts so far. Events are counted only now, in one loop."""
        self._tally.record(self.events[self._counted :])
        self._counted = len(self.events)
        return self._tally

    def feed(self, *items: Item) -> Sequence[Sample]:
        """The samples of a batch: all of each item's or, if it fails part way, none."""
        context, prepared = self._prepare(items)
        if isinstance(prepared, Prepared) and self._cannot_fail(items, prepared):
            return self._count_together(prepared)
        return [sample for _, own in self._convert(items, context, prepared) for sample in own]

    def by_item(self, items: Sequence[Item]) -> list[tuple[Item, list[Sample]]]:
        """What `feed` gives, with the item that each run of samples comes from."""
        return self._convert(items, *self._prepare(items))

    def _prepare(self, items: Sequence[Item]) -> tuple[Context, Iterable[Any]]:
        task, reads = self.task, self.task.reads
        context = Context(
            self._scope,
            task.name,
            self._seed,
            _NO_ITEM,
            self._embed_images,
            self._pools,
            self._training,
            self._longest,
            self._max_side,
            self.events,
        )
        wanted = [item for item in items if isinstance(item, reads)]
        return context, task.prepare(wanted, context) if wanted else ()

    def _cannot_fail(self, items: Sequence[Item], prepared: Prepared) -> bool:
        """Whether every item has its samples, and no picture has yet to be loaded for a shard."""
        if self._embed_images or prepared.broken or len(prepared.items) < len(items):
            return False
        return all(item.picture.fingerprint for item in prepared.items)

    def _count_together(self, prepared: Prepared) -> Sequence[Sample]:
        items, tally = prepared.items, self._tally
        counts = [*map(self.task.annotations, items)]
        for item, count, rows, events in zip(
            items, counts, prepared.rows, prepared.events, strict=True
        ):
            if item.notes:
                self._count_notes(item)
            self.events += events
            if not rows:
                self._skip_unused(item, count)
        self._count_written(len(items) - prepared.rows.count(0))
        tally.rows_written += len(prepared.samples)
        tally.annotations_read += sum(counts)
        tally.annotations_written += sum(prepared.kept)
        return prepared.samples

    def _convert(
        self, items: Sequence[Item], context: Context, prepared: Iterable[Any]
    ) -> list[tuple[Item, list[Sample]]]:
        task, tally, events, reads = self.task, self._tally, self.events, self.task.reads
        made, shares = [], iter(prepared)
        for item in items:
            if isinstance(item, reads):
                annotations, make = task.annotations(item), task.samples
                context.prepared = next(shares)
            elif isinstance(item, PrebuiltSample) and item.task == task.name:
                annotations, make = 1, _as_given
            else:
                continue
            if item.notes:
                self._count_notes(item)

            context.item, context.kept, count, before = item, 0, item.count, len(events)
            try:
                own = [*make(item, context)]
            except Drop as drop:
                del events[before:], context.skipped[:]
                self.lose_annotations(item.key, drop.reason, annotations)
                self.skip(item.key, drop, count)
                continue
            made.append((item, own))
            tally.rows_written += len(own)
            tally.annotations_read += annotations
            tally.annotations_written += context.kept
            if context.skipped:
                for key, skipped in context.skipped:
                    self.skip(key, skipped)
                    count -= 1
                context.skipped.clear()
            # A window's frames are skipped one by one. The rest may serve another's view sets.
            if own or isinstance(item, FrameWindow):
                self._count_written(count)
            else:
                self._skip_unused(item, annotations)
        context.masks.flush()
        return made

    def _count_notes(self, item: Item) -> None:
        for action, reason, detail in item.notes:
            if action == "dropped":
                self.lose_annotations(item.key, reason, 1, detail)
            else:
                self.events.append(Event("repaired", reason, item.key, detail, 1))

    def _count_written(self, items: int) -> None:
        self._tally.items_read += items
        self._tally.items_written += items

    def _skip_unused(self, item: Item, annotations: int) -> None:
        self.skip(item.key, _UNUSABLE if annotations or item.notes else _BARE, item.count)

    def skip(self, key: str, drop: Drop, items: int = 1) -> None:
        """Count items that gave no sample."""
        tally, reason = self._tally, drop.reason
        tally.items_read += items
        if isinstance(drop, Unreadable):
            tally.items_unreadable += items
        if isinstance(drop, (Absent, Unlabelled)):
            reasons = tally.absent if isinstance(drop, Absent) else tally.unlabelled
            if reason not in reasons:
                insort(reasons, reason)
        self.events.append(Event("item_dropped", reason, drop.key or key, drop.detail, items))

    def lose_annotations(self, key: str, reason: str, count: int, detail: str = "") -> None:
        """Count annotations that reached no item."""
        if count:
            self._tally.annotations_read += count
            self.events.append(Event("annotation_dropped", reason, key, detail, count))


def _as_given(item: Any, context: Context) -> Iterable[Sample]:
    """The sample of a PrebuiltSample."""
    context.keep()
    draft = context.draft(item.variant)
    yield draft.sample(item.human, item.gpt, item.images, item.targets, **item.meta)
