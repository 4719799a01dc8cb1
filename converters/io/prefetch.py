"""Fetches files before a reader asks for them, within a budget of bytes.

An entry names all its files, but a task may want only its images, or only its poses. So files are
sorted into kinds, and a kind is fetched ahead only once the reader has opened one of its files.
"""

import re
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import accumulate, islice
from typing import Any, NamedTuple

AHEAD_BYTES, AHEAD_FILES = 96 << 20, 2048
"""What may be on its way or waiting to be read."""
KEPT_BYTES = 160 << 20
"""What is kept behind the reader, since several tasks may read one file."""
LARGEST = 32 << 20
"""The size above which a file is left to be streamed, or read by range."""
_OVERHEAD = 2048
"""What a file weighs besides its content."""
_LIGHT_BYTES = 4 << 20
_LOOK_BACK = 128
_MOST_LANES = 16
_ENOUGH_ALIKE = 8
_DIGITS = re.compile(r"\d+")


class Pending(NamedTuple):
    """A request under way, and what turns its answer into the result."""

    future: Future[Any]
    finish: Callable[[Any], Any] | None = None


Start = Callable[[Sequence[str], bool], Sequence[Pending | None]]
"""Starts to fetch these files: whole if the flag is set, else perhaps only their ends."""


def kind_of(path: str) -> str:
    """What files that play one part have in common: their folder's name and theirs, less digits."""
    return _DIGITS.sub("", path[path.rfind("/", 0, max(path.rfind("/"), 0)) + 1 :])


def kept_together(sizes: Iterable[Iterable[int]]) -> int:
    """How many of these groups of files are still kept once the last is read. At least one."""
    weights = accumulate(sum(size + _OVERHEAD for size in group) for group in sizes)
    return max(sum(weight <= KEPT_BYTES // 2 for weight in weights), 1)


@dataclass(eq=False)
class _Lane:
    """The files of one kind, in the order in which they should be read."""

    paths: list[str] = field(default_factory=list)
    weights: list[int] = field(default_factory=list)
    next: int = 0
    """The first file that has not been asked for."""
    waiting: deque[tuple[int, Pending | None]] = field(default_factory=deque)
    weight: int = 0
    """That of the files in `waiting`."""
    whole: int = 0
    """Above 0 if its files are mostly read whole, and not only looked at."""
    total: int = 0
    """The sum of `weights`."""

    @property
    def usual(self) -> int:
        return self.total // len(self.weights)


class Plan:
    """The files that a reader may open."""

    def __init__(self) -> None:
        self.places: dict[str, tuple[_Lane, int]] = {}
        self.active: list[_Lane] = []
        """The lanes that share the budget."""
        self._lanes: dict[str, _Lane] = {}
        self._light: list[_Lane] = []

    @classmethod
    def of(cls, sizes: dict[str, int]) -> "Plan":
        """The plan for these files. Those whose names follow no pattern go by their suffixes."""
        plan, kinds = cls(), list(map(kind_of, sizes))
        alike = Counter(kinds)
        for (path, size), kind in zip(sizes.items(), kinds, strict=True):
            plan.add(path, size, kind if alike[kind] >= _ENOUGH_ALIKE else kind.rpartition(".")[2])
        light = (lane for lane in plan._lanes.values() if lane.total <= _LIGHT_BYTES)
        plan._light = list(islice(light, _MOST_LANES // 4))
        return plan

    def eager_lanes(self, opened: _Lane) -> list[_Lane]:
        """The lanes to start with the first that is opened, since they cost less than a wait."""
        eager = [lane for lane in self._light if lane is not opened]
        self._light = []
        for lane in eager:
            lane.whole += 1
        return eager

    def add(self, path: str, size: int, kind: str) -> None:
        if size <= LARGEST and path not in self.places:
            lane = self._lanes.get(kind) or self._lanes.setdefault(kind, _Lane())
            self.places[path] = lane, len(lane.paths)
            lane.paths.append(path)
            lane.weights.append(size + _OVERHEAD)
            lane.total += size + _OVERHEAD


class Prefetcher:
    """The files that were fetched ahead, and those that were lately read."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._weight = 0

    def begin(self, path: str, whole: bool, plan: Plan, start: Start) -> None:
        """Fetch a file and those of its kind that follow, without waiting."""
        if place := plan.places.get(path):
            lane, number = place
            lane.whole += 2 if whole else -1
            if path not in self._kept:
                plan.active += (eager := plan.eager_lanes(lane))
                self._advance(plan, lane, number, start)
                for other in eager:
                    self._advance(plan, other, 0, start)

    def take(self, path: str) -> Any:
        """What was fetched of a file, or None. A request that failed is left to the caller."""
        if (kept := self._kept.get(path)) is None:
            return None
        found, weight = kept
        self._kept.move_to_end(path)
        if isinstance(found, Pending):
            try:
                answer = found.future.result()
                found = found.finish(answer) if found.finish else answer
            except Exception:
                found = None
            self._kept[path] = found, weight
        return found

    def keep(self, path: str, content: bytes) -> bytes:
        """Remember a file that the caller had to read itself."""
        if len(content) <= LARGEST:
            self._keep(path, content, len(content) + _OVERHEAD)
        return content

    def abandon(self, plan: Plan) -> None:
        """Stop fetching for a plan that is over."""
        for lane in plan.active:
            _cancel(pending for _, pending in lane.waiting)

    def _advance(self, plan: Plan, lane: _Lane, number: int, start: Start) -> None:
        """Move a lane's window, now that the reader has come to its file `number`."""
        self._pass(lane, number)
        if lane not in plan.active:
            plan.active[:] = [*(one for one in plan.active if one.waiting), lane]
            if len(plan.active) > _MOST_LANES:
                oldest = plan.active.pop(0)
                self._pass(oldest, oldest.next)
        # Each lane gets the bytes that take it as many files ahead as the others.
        allowed = AHEAD_BYTES * lane.usual // sum(one.usual for one in plan.active)
        files = AHEAD_FILES // len(plan.active)
        room, count = allowed - lane.weight, files - len(lane.waiting)
        jumped, full = lane.next <= number, room < allowed // 8 or count < files // 8
        if not jumped and (full or lane.next == len(lane.paths)):  # Requests go out in batches.
            return
        first = end = max(lane.next, number)
        if jumped:  # A reader that picks views at random comes back for the files it leapt over.
            back, lowest = KEPT_BYTES // 4, max(lane.next, number - _LOOK_BACK)
            while first > lowest and (back := back - lane.weights[first - 1]) > 0:
                first -= 1
            end += 1
        last = min(len(lane.paths), end + count)
        while end < last and (room := room - lane.weights[end]) >= 0:
            end += 1
        started = start(lane.paths[first:end], lane.whole > 0)
        lane.waiting += enumerate(started, first)
        lane.weight += sum(lane.weights[first:end])
        lane.next = end
        self._pass(lane, number)

    def _pass(self, lane: _Lane, number: int) -> None:
        while lane.waiting and lane.waiting[0][0] <= number:
            at, pending = lane.waiting.popleft()
            lane.weight -= lane.weights[at]
            self._keep(lane.paths[at], pending, lane.weights[at])

    def _keep(self, path: str, found: Any, weight: int) -> None:
        self._weight += weight - self._kept.pop(path, (None, 0))[1]
        self._kept[path] = found, weight
        while self._weight > KEPT_BYTES and len(self._kept) > 1:
            old, weight = self._kept.popitem(last=False)[1]
            self._weight -= weight
            _cancel([old])


def _cancel(several: Iterable[Any]) -> None:
    for one in several:
        if isinstance(one, Pending):
            one.future.cancel()
