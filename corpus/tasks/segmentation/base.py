"""What the tasks that answer with a mask have in common."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from corpus.codec import binary_mask, legend
from corpus.codec.binary_mask import SEG
from corpus.decoded import Decoded, Segment
from corpus.errors import Drop, Violation
from corpus.images import Size
from corpus.items.image import Expression, ExpressionKind, ImageItem, Region
from corpus.masks.kinds import Mask, Union
from corpus.sample import Row
from corpus.tasks.base import Context, Task, input_size
from corpus.tasks.expressions import unambiguous
from corpus.text import MARKER, free_text

T = TypeVar("T")


def decoding(region: Region, use: Callable[[Mask], T], context: Context) -> T:
    """Apply `use` to the region's mask, and count what had to be mended."""
    if region.mask is None:
        raise Drop("no_mask")
    result = use(region.mask)
    for reason in region.mask.repairs:
        context.repair(reason, region.label)
    return result


def by_class(
    regions: Iterable[Region], item: ImageItem, context: Context
) -> dict[str, list[Region]]:
    """The classes that may be asked for in full, in lower case. Other regions are dropped."""
    classes: dict[str, list[Region]] = {}
    for region in regions:
        if not region.label:
            context.drop("no_class_name")
        elif region.label in item.partial:
            context.drop("class_not_exhaustive", detail=region.label)
        else:
            classes.setdefault(region.label.lower(), []).append(region)
    return classes


def whole_class(
    regions: Sequence[Region], use: Callable[[Mask], T], context: Context
) -> list[tuple[Region, T]]:
    """Decode a class's regions. If one is lost, all are dropped: the mask would teach a miss."""
    decoded, complete = [], True
    for region in regions:
        try:
            decoded.append((region, decoding(region, use, context)))
        except Drop as drop:
            context.leave_out(drop)
            complete &= region.is_nothing(drop)
    if complete:
        return decoded
    context.drop("class_incomplete", len(decoded), regions[0].label)
    return []


def expression_masks(
    item: ImageItem, kind: ExpressionKind, context: Context
) -> Iterator[tuple[Expression, str, Sequence[bytes]]]:
    """Each usable expression, kept, with its text and its targets. No region gives a black mask."""
    size = item.picture.size
    # Several sentences often share their regions.
    targets: dict[tuple[int, ...], Sequence[bytes]] = {}
    for expression in unambiguous(item, kind, context):
        regions = tuple(map(id, expression.regions))
        try:
            text = free_text(expression.text)
            if regions not in targets:
                union = Union(*size)
                for region in expression.regions:
                    decoding(region, union.add, context)
                targets[regions] = context.masks.targets(union.drawing())
        except Drop as drop:
            context.leave_out(drop)
            continue
        context.keep()
        yield expression, text, targets[regions]


class SegmentationTask(Task[ImageItem]):
    reads = ImageItem
    inputs: ClassVar[int] = 1

    def annotations(self, item: ImageItem) -> int:
        return len(item.regions)

    def masks(self, item: ImageItem) -> Iterable[Mask | None]:
        return [region.mask for region in item.regions]

    def check_common(self, row: Row) -> Size:
        """Check the rules of all mask tasks, and return the size that the target must have."""
        if row.gpt.count(SEG) != 1:
            raise Violation("grammar", f"the response needs exactly one {SEG}")
        if len(row.images) != self.inputs or len(row.targets) != 1:
            raise Violation("image_count", f"expected {self.inputs} input image(s) and one mask")
        size = input_size(row.meta)
        if size is None:
            raise Violation("meta", "the image's size is missing")
        return size


class BinaryTask(SegmentationTask):
    def decode(self, text: str, targets: Sequence[bytes], meta: Mapping[str, Any]) -> Decoded:
        phrase, size = meta.get("phrase", ""), input_size(meta)
        segments = [Segment(phrase, binary_mask.decode(target, size)) for target in targets]
        if "<explain>" not in text:
            return Decoded(segments=segments)
        return Decoded(segments=segments, text=legend.plain(text.partition(SEG)[0]))

    def check(self, row: Row) -> None:
        size = self.check_common(row)
        words = row.gpt.removeprefix("<explain>").replace(SEG, "")
        if not words.endswith(".") or MARKER.search(words):
            raise Violation("grammar", f"expected a plain sentence around {SEG}")
        binary_mask.check(row.targets[0], size, may_be_empty=self.may_be_empty(row))

    def may_be_empty(self, row: Row) -> bool:
        return row.variant != "category"
