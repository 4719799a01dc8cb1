"""What the tasks that answer with coordinates in text have in common."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, ClassVar

from corpus.codec import markup
from corpus.decoded import Decoded
from corpus.errors import Drop, Violation, each_or_drop
from corpus.images import Size
from corpus.items.image import Box, ImageItem, Point, Region
from corpus.sample import Row
from corpus.tasks.base import Draft, Task, input_size

Encoded = Sequence[str | Drop]
"""For each of some regions, its shape as markup, or why it has none."""


class WithDrops(list[str | Drop]):
    """Encoded shapes among which there is a Drop."""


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
    "bbox": (attrgetter("box"), _boxes, markup.encode_boxes),
    "point": (attrgetter("point"), _points, markup.encode_points),
}
"""For each tag: a region's own shape, how to find them otherwise, and its encoder."""


def encode_regions(
    tag: markup.Tag, regions: Sequence[Sequence[Region]], items: Sequence[ImageItem]
) -> list[Encoded]:
    """The boxes or the points of some regions of each item."""
    given, find, encode = _SHAPES[tag]
    sizes = [item.picture.size for item in items]
    shapes, with_drops = [[*map(given, own)] for own in regions], {}
    if lacking := [number for number, own in enumerate(shapes) if not all(own)]:
        each = find([regions[one] for one in lacking], [sizes[one] for one in lacking])
        for number, found in zip(lacking, each, strict=True):
            shapes[number] = [one for one in found if not isinstance(one, Drop)]
            if len(shapes[number]) < len(found):
                with_drops[number] = found
    encoded: list[Encoded] = encode(shapes, sizes)
    for number, found in with_drops.items():
        tags = iter(encoded[number])
        encoded[number] = WithDrops(one if isinstance(one, Drop) else next(tags) for one in found)
    return encoded


def why_not_asked(region: Region, item: ImageItem) -> str | None:
    """Why a request for every instance of a class cannot include this region."""
    if region.crowd:
        return "crowd"
    if not region.thing:
        return "stuff"
    if not region.label:
        return "no_class_name"
    return "class_not_exhaustive" if region.label in item.partial else None


def crowd_notice(labels: Collection[str], item: ImageItem, draft: Draft) -> str:
    """The sentence that ends an instruction whose answer leaves out a crowd; else nothing."""
    for region in item.regions:
        if region.crowd or not region.thing:
            unnamed = region.crowd and not region.label
            if unnamed or region.label.lower() in map(str.lower, labels):
                return " " + draft.wording("crowds")
    return ""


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
