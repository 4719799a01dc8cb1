"""Draws sets of nearby views from a sequence, the same however it is cut into windows.

The sequence is divided into as many equal stretches as it gives sets. Each set has a random
position in its stretch, and belongs to the window that has that position in focus.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from corpus.errors import Drop, Violation
from corpus.items.geometry import MAX_VIEWS, Frame, Scene
from corpus.items.picture import Picture
from corpus.sample import Row, Sample
from corpus.tasks.base import Context, Draft, Task

ViewT = TypeVar("ViewT")

_KEPT_BYTES = 640 << 20
"""Of prepared views. It holds 800 point maps of linked images: the catalogue's widest reach."""


def _stretches(scene: Scene) -> Iterator[tuple[int, range]]:
    """The number and positions of each stretch that overlaps the frames in focus."""
    length = scene.length or scene.count
    sets = scene.sampling.count(length)
    for number in range(scene.start * sets // max(length, 1), sets):
        stretch = range(number * length // sets, (number + 1) * length // sets)
        if stretch.start >= scene.start + scene.count:
            return
        yield number, stretch


class _Prepared(Generic[ViewT]):
    """A scene's views by position. Each is made once, also if the scene before needed it."""

    def __init__(self, task: "ViewSetTask[ViewT]", scene: Scene, context: Context) -> None:
        self._task, self._scene, self._context = task, scene, context
        everything = (*scene.before, *scene.frames, *scene.after)
        self.frames = dict(enumerate(everything, scene.start - len(scene.before)))
        self._kept: dict[int, tuple[tuple[Picture, ViewT] | Drop, int]] = {
            position: context.carried[frame.key]
            for position, frame in self.frames.items()
            if frame.key in context.carried
        }
        """Each with its size in bytes."""
        context.carried.clear()
        self._bytes = sum([size for _, size in self._kept.values()])

    def __call__(self, position: int) -> tuple[Picture, ViewT] | Drop:
        if position in self._kept:
            return self._kept[position][0]
        found, size = self._kept[position] = self._make(self.frames[position])
        self._bytes += size
        while self._bytes > _KEPT_BYTES:
            self.forget(min(self._kept))
        return found

    def forget(self, position: int) -> None:
        if position in self._kept:
            self._bytes -= self._kept.pop(position)[1]

    def hand_on(self) -> None:
        self._context.carried.update({self.frames[at].key: it for at, it in self._kept.items()})

    def _make(self, frame: Frame) -> tuple[tuple[Picture, ViewT] | Drop, int]:
        try:
            picture = frame.picture()
            view = self._task.view(frame, picture, self._scene)
            self._context.require(picture)
        except Drop as drop:
            return drop.with_traceback(None), 0
        return (picture, view), picture.held + self._task.size(view)


class ViewSetTask(Task[Scene], Generic[ViewT]):
    """Each frame is one item with one annotation, kept if view sets can draw on it."""

    reads = Scene

    @abstractmethod
    def view(self, frame: Frame, picture: Picture, scene: Scene) -> ViewT:
        """What the task needs of a frame. Raises Drop if the frame cannot be a view."""

    def size(self, view: ViewT) -> int:
        """In bytes, where that matters."""
        return 0

    def fits(self, first: ViewT, other: ViewT) -> bool:
        return True

    @abstractmethod
    def sample(
        self, draft: Draft, pictures: Sequence[Picture], views: Sequence[ViewT], scene: Scene
    ) -> Sample: ...

    def annotations(self, item: Scene) -> int:
        return item.count

    def samples(self, item: Scene, context: Context) -> Iterable[Sample]:
        prepared = _Prepared(self, item, context)
        frames = prepared.frames

        def usable(positions: Iterable[int]) -> Iterator[tuple[int, Picture, ViewT]]:
            for position in positions:
                if not isinstance(found := prepared(position), Drop):
                    yield position, *found

        def view_set(draft: Draft, position: int, stretch: range) -> Sample | None:
            reach = item.sampling.reach
            near = [at for at in range(position - reach, position + reach + 1) if at in frames]
            starts = sorted((at for at in near if at in stretch), key=lambda at: abs(at - position))
            if not (found := next(usable(starts), None)):
                return None
            first, pictures, views = found[0], [found[1]], [found[2]]
            wanted = draft.between(2, max(2, min(MAX_VIEWS, item.length or item.count)))
            others = [at for at in near if 0 < abs(at - first) <= item.sampling.spread * wanted]
            for _, picture, view in usable(draft.shuffled(others)):
                if self.fits(views[0], view):
                    pictures.append(picture)
                    views.append(view)
                    if len(views) == wanted:
                        break
            return self.sample(draft, pictures, views, item) if len(views) > 1 else None

        sets = {}
        for number, stretch in _stretches(item):
            draft = context.draft(key=str(number), of=item.sequence)
            position = draft.choice(stretch)
            sets[position] = (draft, position, stretch)

        for position, frame in enumerate(item.frames, item.start):
            prepared.forget(position - item.sampling.reach - 1)
            outcome = prepared(position)
            if position in sets:
                if sample := view_set(*sets[position]):
                    yield sample
                elif not isinstance(outcome, Drop):
                    outcome = Drop("too_few_views", "no usable view near enough, or far enough")
            if isinstance(outcome, Drop):
                context.skip(frame.key, outcome)
            else:
                context.keep()
        if item.after:
            prepared.hand_on()


def check_view_count(row: Row, answered: int) -> None:
    if not 2 <= len(row.images) <= MAX_VIEWS:
        raise Violation("image_count", f"a set has 2 to {MAX_VIEWS} views, not {len(row.images)}")
    if answered != len(row.images):
        raise Violation("image_count", f"the response covers {answered} of {len(row.images)} views")
