"""Draws sets of nearby views from a sequence, the same however it is cut into windows.

The sequence is divided into as many equal stretches as it gives sets. Each set has a random
position in its stretch, and belongs to the window that has that position in focus. Each further
view of a set overlaps one that the set already has.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import Generic, TypeVar

from corpus.errors import Drop, Violation
from corpus.items.frame_cache import Shelf
from corpus.items.geometry import MAX_VIEWS, Frame, FrameWindow
from corpus.items.picture import Picture
from corpus.sample import Row, Sample
from corpus.tasks.base import Context, Draft, Task
from corpus.tasks.multiview.overlap import Sight

ViewT = TypeVar("ViewT")

_KEPT_BYTES = 640 << 20
"""The memory for prepared views: 800 point maps of linked images, the catalogue's widest reach."""
_SIGHT_BYTES = 32 << 20


def _stretches(window: FrameWindow) -> Iterator[tuple[int, range]]:
    """The number and positions of each stretch that overlaps the frames in focus."""
    length = window.length or window.count
    sets = window.sampling.count(length)
    for number in range(window.start * sets // max(length, 1), sets):
        stretch = range(number * length // sets, (number + 1) * length // sets)
        if stretch.start >= window.start + window.count:
            return
        yield number, stretch


def _around(position: int, reach: int) -> range:
    return range(position - reach, position + reach + 1)


def _common(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


class ViewSetTask(Task[FrameWindow], Generic[ViewT]):
    """A task on sets of views. Each frame counts as one item, kept if a set can draw on it."""

    reads = FrameWindow

    @abstractmethod
    def view(self, frame: Frame, picture: Picture, window: FrameWindow, training: bool) -> ViewT:
        """What the task needs of a frame. Raises Drop if the frame cannot be a view."""

    @abstractmethod
    def sight(self, frame: Frame, view: ViewT, window: FrameWindow) -> Sight:
        """What a frame sees, given its `view`."""

    def size(self, view: ViewT) -> int:
        """The bytes that a prepared view holds, where that matters."""
        return 0

    def fits(self, first: ViewT, other: ViewT) -> bool:
        return True

    @abstractmethod
    def sample(
        self, draft: Draft, pictures: Sequence[Picture], views: Sequence[ViewT], window: FrameWindow
    ) -> Sample: ...

    def annotations(self, item: FrameWindow) -> int:
        return item.count

    def samples(self, item: FrameWindow, context: Context) -> Iterable[Sample]:
        everything = (*item.before, *item.frames, *item.after)
        frames = dict(enumerate(everything, item.start - len(item.before)))
        at_hand = range(item.start - len(item.before), item.start + item.count + len(item.after))
        reach = item.sampling.reach
        shelf: Shelf[tuple[Picture, ViewT] | Drop] = item.cache.shelf(self.name, _KEPT_BYTES)
        sights: Shelf[Sight] = item.cache.shelf(f"{self.name} sight", _SIGHT_BYTES)

        def sight(position: int, view: ViewT) -> Sight:
            make = partial(self.sight, frames[position], view, item)
            return sights.get(item.sequence, position, make, attrgetter("nbytes"))

        def prepared(position: int) -> tuple[Picture, ViewT] | Drop:
            make = partial(self._prepare, frames[position], item, context)
            return shelf.get(item.sequence, position, make, self._bytes_of)

        def usable(positions: Iterable[int]) -> Iterator[tuple[int, Picture, ViewT]]:
            for position in positions:
                if not isinstance(found := prepared(position), Drop):
                    yield position, *found

        def sample_of(draft: Draft, found: Sequence[tuple[int, Picture, ViewT]]) -> Sample | None:
            if len(found) < 2:
                return None
            positions, pictures, views = zip(*found, strict=True)
            sample = self.sample(draft, pictures, views, item)
            sample.frames = [frames[position].key for position in positions]
            return sample

        def fixed_set(draft: Draft, position: int, stretch: range) -> Sample | None:
            found = list(usable(stretch))
            found[1:] = [one for one in found[1:] if self.fits(found[0][2], one[2])]
            return sample_of(draft, found)

        def drawn_set(draft: Draft, position: int, stretch: range) -> Sample | None:
            near = _common(at_hand, _around(position, reach))
            starts = sorted(_common(near, stretch), key=lambda at: abs(at - position))
            if not (found := list(islice(usable(starts), 1))):
                return None
            first, _, origin = found[0]
            wanted = draft.between(2, max(2, min(MAX_VIEWS, item.length or item.count)))
            others = list(_common(near, _around(first, item.sampling.span(wanted))))
            others.remove(first)
            fitting = (one for one in usable(draft.shuffled(others)) if self.fits(origin, one[2]))
            seen = [sight(first, origin)]
            # Reading depth empties the processor's caches, so all that is sure to be needed is
            # read before any is compared.
            while more := list(islice(fitting, wanted - len(found))):
                for one, own in [(one, sight(one[0], one[2])) for one in more]:
                    if any(map(own.overlaps, seen)):
                        found.append(one)
                        seen.append(own)
            return sample_of(draft, found)

        view_set, sets = fixed_set if item.sampling.fixed else drawn_set, {}
        for number, stretch in _stretches(item):
            draft = context.draft(key=str(number), of=item.sequence)
            position = draft.choice(stretch)
            sets[position] = (draft, position, stretch)

        for position, frame in enumerate(item.frames, item.start):
            for kept in (shelf, sights):
                kept.advance(item.sequence, position - reach)
            outcome = prepared(position)
            if position in sets:
                if sample := view_set(*sets[position]):
                    yield sample
                elif not isinstance(outcome, Drop):
                    outcome = Drop("too_few_views", "no view near it overlaps it, and has moved")
            if isinstance(outcome, Drop):
                context.skip(frame.key, outcome)
            else:
                context.keep()

    def _prepare(
        self, frame: Frame, window: FrameWindow, context: Context
    ) -> tuple[Picture, ViewT] | Drop:
        try:
            picture = frame.picture()
            view = self.view(frame, picture, window, context.training)
            return context.require(picture), view
        except Drop as drop:
            return drop.with_traceback(None)

    def _bytes_of(self, prepared: tuple[Picture, ViewT] | Drop) -> int:
        return 0 if isinstance(prepared, Drop) else prepared[0].held + self.size(prepared[1])


def check_view_count(row: Row, answered: int) -> None:
    if not 2 <= len(row.images) <= MAX_VIEWS:
        raise Violation("image_count", f"a set has 2 to {MAX_VIEWS} views, not {len(row.images)}")
    if answered != len(row.images):
        raise Violation("image_count", f"the response covers {answered} of {len(row.images)} views")
