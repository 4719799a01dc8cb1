"""One binary mask for a class, or for what an expression describes."""

from collections.abc import Iterable, Iterator, Sequence

from corpus.items.image import ImageItem
from corpus.masks.kinds import Mask, Union
from corpus.sample import Sample
from corpus.tasks.base import Context, Draft
from corpus.tasks.segmentation.base import BinaryTask, by_class, expression_masks, whole_class

SMALLEST_SHARE = 0.01
"""The share of the image that a class must cover to get a training sample."""


class ReferringSeg(BinaryTask):
    name = "referring_seg"
    version = 5
    variants = ("category", "expression")

    def annotations(self, item: ImageItem) -> int:
        return len(item.regions) + sum(found.kind == "referring" for found in item.expressions)

    def masks(self, item: ImageItem) -> Iterable[Mask | None]:
        return [region.mask for region in (*item.regions, *item.referred("referring"))]

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        for name, targets in _class_masks(item, context):
            yield _sample(context.draft("category", name), item, name, targets)
        for expression, text, targets in expression_masks(item, "referring", context):
            yield _sample(context.draft("expression", expression.key), item, text, targets)


def _class_masks(item: ImageItem, context: Context) -> Iterator[tuple[str, Sequence[bytes]]]:
    width, height = item.picture.size
    objects = [region for region in item.regions if not region.stuff]
    context.drop("stuff", len(item.regions) - len(objects))
    for name, regions in by_class(objects, item, context).items():
        union = Union(width, height)
        count = len(whole_class(regions, union.add, context))
        if not count:
            continue
        if context.training and not union.covers(SMALLEST_SHARE):
            context.drop("mask_too_small", count, name)
        else:
            context.keep(count)
            yield name, context.masks.targets(union.drawing())


def _sample(draft: Draft, item: ImageItem, phrase: str, targets: Sequence[bytes]) -> Sample:
    human = "<image>" + draft.wording(draft.variant, phrase=f"<p>{phrase}</p>")
    return draft.sample(human, draft.wording("answer"), (item.picture,), targets, phrase=phrase)


TASK = ReferringSeg()
