"""Find every object like the ones in the given boxes. The class is never named."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from operator import itemgetter

from corpus.codec import markup
from corpus.codec.coordinates import LARGEST
from corpus.errors import Drop, Violation
from corpus.items.image import ImageItem
from corpus.rng import Rng
from corpus.sample import Row, Sample
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.structured.base import box_of, crowd_notice, why_not_asked
from corpus.tasks.structured.find_all import ByClass

PHRASE = "<p>object1</p>"
SINGLES_KEPT = 0.1
"""The share kept of classes with one box. A lone box is its own exemplar, and teaches little."""
ONE_EXEMPLAR = 0.6
_BOX = re.compile(r"<bbox>[^<]*(?:</bbox>)?")
_X0 = itemgetter(slice(len("<bbox>[0.000")))


def _exemplars(boxes: Sequence[str], rng: Rng) -> str:
    most = len(boxes) // 3
    if most < 2 or rng.chance(ONE_EXEMPLAR):
        return rng.choice(boxes)
    return "".join(rng.pick(boxes, rng.between(1, most)))


class VisualPrompt(ByClass):
    name = "visual_prompt"
    version = 2

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        samples, singles, images = [], 0, (item.picture,)
        shapes, others = self.classes(item, context)
        for label, boxes in shapes.items():
            draft = context.draft("", label)
            if len(boxes) > 1:
                gpt = f"{PHRASE}{''.join(_left_to_right(boxes, label, item))}."
            elif context.training and not draft.chance(SINGLES_KEPT):
                singles += 1
                continue
            else:
                gpt = f"{PHRASE}{boxes[0]}."
            if len(gpt) > context.longest:
                context.drop(TOO_LONG, len(boxes), label)
                continue
            context.keep(len(boxes))
            human = "<image>" + draft.wording(exemplars=PHRASE + _exemplars(boxes, draft))
            if others:
                human += crowd_notice((label,), item, draft)
            samples.append(draft.sample(human, gpt, images, category=label.lower()))
        context.drop("single_box_not_sampled", singles)
        return samples

    def check_instruction(self, row: Row, answered: set[str]) -> None:
        super().check_instruction(row, answered)
        written = _BOX.findall(row.human)
        if written and all(box.endswith("</bbox>") and box in row.gpt for box in written):
            return  # The same text is the same box, and decoding takes most of the check.
        exemplars = [shape.box for shape in markup.decode(row.human)]
        if not exemplars or not set(exemplars) <= {shape.box for shape in markup.decode(row.gpt)}:
            raise Violation("grammar", "the response must repeat the instruction's boxes")


def _left_to_right(boxes: Sequence[str], label: str, item: ImageItem) -> list[str]:
    """A class's encoded boxes, sorted by x0 and then y0 as they were before rounding."""
    ordered = sorted(boxes)
    if len(set(map(_X0, ordered))) == len(ordered):
        return ordered  # Rounding made no ties, so the text sorts as the numbers do.
    width, height = item.picture.size
    corners = []
    for region in item.regions:
        if region.label == label and not why_not_asked(region, item):
            with suppress(Drop):  # An empty mask has no box among `boxes` either.
                corners.append(box_of(region, width, height)[:2])
    keys = [(min(x / width, LARGEST), min(y / height, LARGEST)) for x, y in corners]
    return [boxes[index] for index in sorted(range(len(boxes)), key=keys.__getitem__)]


TASK = VisualPrompt()
