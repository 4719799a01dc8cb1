"""What the tasks that answer with coordinates in text have in common."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, ClassVar

from corpus.codec import markup
from corpus.codec.coordinates import in_runs
from corpus.decoded import Decoded
from corpus.errors import Drop, Unreadable, Violation, each_or_drop
from corpus.images import Size
from corpus.items.image import Box, ImageItem, Point, Region
from corpus.sample import Row, Sample
from corpus.tasks.base import Context, Task, input_size
from corpus.tasks.prepared import Prepared, Share


class WithDrops(list[Any]):
    """The shapes of some regions, with a Drop in place of one or more."""


def inside(box: Box, width: int, height: int) -> Box:
    """The part of a box that lies in the image."""
    if 0 <= box[0] < box[2] <= width and 0 <= box[1] < box[3] <= height:
        return box
    x0, y0, x1, y1 = max(box[0], 0), max(box[1], 0), min(box[2], width), min(box[3], height)
    if not (x0 < x1 and y0 < y1):
        raise Drop("empty_box")
    return x0, y0, x1, y1


def box_of(region: Region, width: int, height: int) -> Box:
    if region.box:
        return region.box
    if region.mask is None:
        raise Drop("no_box")
    return inside(region.mask.bounds(), width, height)


def _boxes(regions: Sequence[Sequence[Region]], sizes: Sequence[Size]) -> list[list[Box | Drop]]:
    return [
        each_or_drop(partial(box_of, width=width, height=height), own)
        for own, (width, height) in zip(regions, sizes, strict=True)
    ]


def _points(regions: Sequence[Sequence[Region]], sizes: Sequence[Size]) -> list[list[Point | Drop]]:
    """A point on each region. A box's centre can miss its object, so a box alone gives no point."""
    from corpus.codec.centre import inner_points

    masks = [[one.mask for one in own if one.mask and not one.point] for own in regions]
    found, none = chain.from_iterable(inner_points(masks, sizes)), Drop("no_point_or_mask")
    return [[one.point or (next(found) if one.mask else none) for one in own] for own in regions]


_SHAPES: dict[markup.Tag, tuple[Callable[..., Any], ...]] = {
    "bbox": (attrgetter("box"), _boxes),
    "point": (attrgetter("point"), _points),
}
"""For each tag: a region's own shape, and how to find them otherwise."""


def shapes_of(
    tag: markup.Tag, regions: Sequence[Sequence[Region]], sizes: Sequence[Size]
) -> list[list[Any]]:
    """The boxes or the points of some regions on each image, as a list or as WithDrops."""
    given, find = _SHAPES[tag]
    every = list(map(given, chain.from_iterable(regions)))
    shapes = in_runs(every, map(len, regions))
    if not all(every):
        lacking = [number for number, own in enumerate(shapes) if not all(own)]
        each = find([regions[one] for one in lacking], [sizes[one] for one in lacking])
        for number, found in zip(lacking, each, strict=True):
            failed = any(isinstance(one, Drop) for one in found)
            shapes[number] = WithDrops(found) if failed else found
    return shapes


def askable(regions: Iterable[Region], item: ImageItem) -> list[Region]:
    """Those of an item's regions that a request for every instance of their class includes."""
    some = item.partial
    return [
        one for one in regions if one.thing and one.label and not (one.crowd or one.label in some)
    ]


def why_not_asked(region: Region, item: ImageItem) -> str | None:
    """Why a region is not `askable`."""
    if askable((region,), item):
        return None
    if region.crowd or not region.thing:
        return "crowd" if region.crowd else "stuff"
    return "class_not_exhaustive" if region.label else "no_class_name"


def leaves_crowd(labels: Collection[str], item: ImageItem) -> bool:
    """Whether an answer about these classes leaves out a crowd, so that its instruction says so."""
    for region in item.regions:
        if region.crowd or not region.thing:
            unnamed = region.crowd and not region.label
            if unnamed or region.label.lower() in map(str.lower, labels):
                return True
    return False


def in_rows(lengths: Mapping[str, int], longest: int) -> list[list[str]]:
    """The classes in runs whose responses fit a row, given the characters that each takes.

    A class that is too long by itself is in none.
    """
    runs: list[list[str]] = []
    room = 0
    for label, length in lengths.items():
        if length <= longest:
            if length > room:
                runs.append([])
                room = longest
            runs[-1].append(label)
            room -= length
    return runs


class StructuredTask(Task[ImageItem]):
    reads = ImageItem
    tags: ClassVar[Mapping[str, markup.Tag]] = {"": "bbox"}
    """The shape that each variant answers with."""

    def annotations(self, item: ImageItem) -> int:
        return len(item.regions)

    def decode(self, text: str, targets: Sequence[bytes], meta: Mapping[str, Any]) -> Decoded:
        width, height = input_size(meta) or (1, 1)
        return Decoded(shapes=markup.decode(text, width, height))

    def check(self, row: Row) -> None:
        if len(row.images) != 1 or row.targets:
            raise Violation("image_count", f"{self.name} takes one image and has no target image")
        self.check_instruction(row, self.check_response(row))

    def check_instruction(self, row: Row, answered: set[str]) -> None:
        asked = set(markup.phrases(row.human))
        if asked != answered:
            raise Violation("grammar", f"'{min(asked ^ answered)}' is not both asked and answered")

    def check_response(self, row: Row) -> set[str]:
        """The phrases that the response answers."""
        tag = self.tags.get(row.variant)
        return markup.check_groups(row.gpt, [tag] if tag else sorted(set(self.tags.values())))


class PreparedTask(StructuredTask):
    """A task that makes a whole batch's samples in `prepare`."""

    @abstractmethod
    def prepare(self, items: Sequence[ImageItem], context: Context) -> Prepared: ...

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        share: Share = context.prepared
        if isinstance(share, Unreadable):
            raise share
        samples, kept, events = share
        if samples:
            context.require(item.picture)
        context.keep(kept)
        context.events += events
        return samples
