"""One binary mask for something that has to be worked out, at times with the reason."""

from collections.abc import Iterable

from corpus.codec.binary_mask import SEG
from corpus.errors import Drop
from corpus.items.image import Expression, ImageItem
from corpus.masks.kinds import Mask
from corpus.sample import Sample
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.segmentation.base import BinaryTask, expression_masks
from corpus.text import free_text

EXPLAINED = 0.5
"""The share of samples that ask for the reason, where the source gives one."""


class ReasoningSeg(BinaryTask):
    name = "reasoning_seg"
    version = 5
    variants = ("question", "phrase")

    def annotations(self, item: ImageItem) -> int:
        return sum(expression.kind == "reasoning" for expression in item.expressions)

    def masks(self, item: ImageItem) -> Iterable[Mask | None]:
        return [region.mask for region in item.referred("reasoning")]

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        for expression, text, targets in expression_masks(item, "reasoning", context):
            variant = "question" if expression.is_question else "phrase"
            draft = context.draft(variant, expression.key)
            human = "<image>" + draft.wording(variant, phrase=f"<p>{text}</p>")
            reason = _explanation(expression, context)
            if reason and draft.chance(EXPLAINED):
                human, gpt = f"{human} {draft.wording('explain')}", f"<explain>{reason} {SEG}."
            else:
                gpt = draft.wording("answer")
            yield draft.sample(human, gpt, (item.picture,), targets, phrase=text)


def _explanation(expression: Expression, context: Context) -> str | None:
    try:
        reason = expression.explanation and free_text(expression.explanation)
        if len(f"<explain>{reason} {SEG}.") > context.longest:
            raise Drop(TOO_LONG)
    except Drop as drop:
        context.repair("explanation_left_out", str(drop))
        return None
    return reason


TASK = ReasoningSeg()
