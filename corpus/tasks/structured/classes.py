"""A batch's objects by image and class, for the tasks that ask for every instance."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Any

import numpy as np

from corpus.codec import coordinates, markup
from corpus.codec.coordinates import in_runs
from corpus.errors import Drop, Unreadable
from corpus.items.image import ImageItem, Region
from corpus.items.plain import BoxedImage
from corpus.rng import Rows
from corpus.tasks.base import Context
from corpus.tasks.drafts import Drafts
from corpus.tasks.prepared import Prepared
from corpus.tasks.structured.base import (
    PreparedTask,
    WithDrops,
    askable,
    leaves_crowd,
    shapes_of,
    why_not_asked,
)


class Classes:
    """Columns with a row for each class on each image, if all of its instances have a shape.

    An image's classes come in the order of their first annotations.
    """

    def __init__(self, tag: markup.Tag, items: Sequence[ImageItem]) -> None:
        self.drops: dict[int, list[tuple[str, int, str]]] = {}
        """The reason, number of regions and class of each drop, by the number of its image."""
        self.broken: dict[int, Unreadable] = {}
        others = {n: item for n, item in enumerate(items) if type(item) is not BoxedImage}
        found = self._objects(tag, others)
        each, pixels = zip(
            *[
                (one.labels, one.corners) if type(one) is BoxedImage else next(found)
                for one in items
            ],
            strict=True,
        )
        sizes, labels = [item.picture.size for item in items], list(chain(*each))
        self.shapes = markup.Shapes(
            tag, np.frombuffer(b"".join(pixels)), list(map(len, each)), sizes
        )
        images = np.arange(len(items)).repeat(self.shapes.counts)
        names: dict[str, int] = {}
        keys = images * len(labels) + np.fromiter(map(names.setdefault, labels, count()), int)
        _, firsts, among = np.unique(keys, return_index=True, return_inverse=True)
        self.class_of: Rows = firsts[among]
        """For each shape, a number that rises with its class's row."""
        firsts.sort()
        self.images: Rows = images[firsts]
        self.labels = list(map(labels.__getitem__, firsts.tolist()))
        self.counts: Rows = np.bincount(self.class_of)[firsts]
        self.starts: Rows = self.counts.cumsum() - self.counts
        """How many shapes the rows before each have."""
        self.text = self.shapes.text(self.class_of.argsort(kind="stable"))
        """The tags of all the shapes, class by class."""

    def cut(self, text: str, starts: Rows, counts: Rows | int) -> list[str]:
        """Runs of tags, from a text in which each has as many characters as those of `text`."""
        first, end = starts * self.shapes.width, (starts + counts) * self.shapes.width
        return [text[a:b] for a, b in zip(first.tolist(), end.tolist(), strict=True)]

    def _objects(
        self, tag: markup.Tag, items: Mapping[int, ImageItem]
    ) -> Iterator[tuple[list[str], Any]]:
        """The classes and the shapes to ask for on each image, as a BoxedImage has them."""
        regions = [askable(item.regions, item) for item in items.values()]
        shapes = shapes_of(tag, regions, [item.picture.size for item in items.values()])
        for place, (number, item) in enumerate(items.items()):
            if len(regions[place]) < len(item.regions) or type(shapes[place]) is WithDrops:
                regions[place], shapes[place] = self._sort_out(number, item, shapes[place])
        points, counts = markup.POINTS[tag], list(map(len, regions))
        pixels = coordinates.array(chain(*shapes), points).reshape(-1, 2 * points)
        labels = [region.label for region in chain(*regions)]
        return zip(in_runs(labels, counts), in_runs(pixels, counts), strict=True)

    def _sort_out(
        self, number: int, item: ImageItem, shapes: Iterable[Any]
    ) -> tuple[list[Region], list[Any]]:
        """The regions and shapes that remain, given the shape or Drop of each that may be asked."""
        dropped, incomplete, kept, rest = [], set(), [], iter(shapes)
        order: dict[str, int] = {}
        for region in item.regions:
            if reason := why_not_asked(region, item):
                dropped.append((reason, 1, region.label))
                continue
            order.setdefault(region.label, len(order))
            if isinstance(shape := next(rest), Unreadable):
                self.broken[number] = shape
                return [], []
            if not isinstance(shape, Drop):
                kept.append((region, shape))
                continue
            dropped.append((shape.reason, 1, region.label))
            if region.box or not region.is_nothing(shape):
                incomplete.add(region.label)
        labels = [region.label for region, _ in kept]
        dropped += [("class_incomplete", labels.count(one), one) for one in sorted(incomplete)]
        self.drops[number] = dropped
        kept = [pair for pair in kept if pair[0].label not in incomplete]
        kept.sort(key=lambda pair: order[pair[0].label])
        return [region for region, _ in kept], [shape for _, shape in kept]


class ByClass(PreparedTask):
    """A task that makes a whole batch's samples from its Classes."""

    @abstractmethod
    def write(self, classes: Classes, made: Prepared, context: Context) -> None:
        """Add the samples to `made`, which has the drops of `classes` already."""

    def annotations(self, item: ImageItem) -> int:
        return len(item.labels if type(item) is BoxedImage else item.regions)

    def prepare(self, items: Sequence[ImageItem], context: Context) -> Prepared:
        # The first item keeps the batch's classes, which the next task often needs too.
        tag, batch, memo = self.tags[""], list(map(id, items)), items[0].memo
        earlier, classes = memo.get(f"{tag} classes", (None, None))
        if earlier != batch:
            _, classes = memo[f"{tag} classes"] = batch, Classes(tag, items)
        made = Prepared(items)
        made.broken = classes.broken
        for image, drops in classes.drops.items():
            for drop in drops:
                made.drop(image, *drop)
        self.write(classes, made, context)
        return made


def instructions(
    classes: Classes,
    drafts: Drafts,
    rows: Rows,
    asked: Callable[[int], Sequence[str]],
    **slot: Iterable[str],
) -> list[str]:
    """The instruction of each of these rows, given the classes that are `asked` for in a row."""
    humans = drafts.wordings("instruction", rows, "<image>", "%s", **slot)
    if classes.drops:
        own = enumerate(zip(rows.tolist(), drafts.images[rows].tolist(), strict=True))
        crowded = [
            place
            for place, (row, image) in own
            if image in classes.drops and leaves_crowd(asked(row), drafts.items[image])
        ]
        notices = drafts.wordings("crowds", rows[crowded], " ")
        for place, notice in zip(crowded, notices, strict=True):
            humans[place] += notice
    return humans
