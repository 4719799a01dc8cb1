"""Find every object like the ones in the given boxes. The class is never named."""

import re

import numpy as np

from corpus.codec import markup
from corpus.errors import Violation
from corpus.items.plain import BoxedImage
from corpus.rng import Rows
from corpus.sample import Row
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.drafts import Drafts
from corpus.tasks.prepared import Prepared
from corpus.tasks.structured.classes import ByClass, Classes, instructions

PHRASE = "<p>object1</p>"
SINGLES_KEPT = 0.1
"""The share kept of classes with one box. A lone box is its own exemplar, and teaches little."""
ONE_EXEMPLAR = 0.6
_BOX = re.compile(r"<bbox>[^<]*(?:</bbox>)?")


def _exemplars(classes: Classes, drafts: Drafts, rows: Rows) -> list[str]:
    """For each of these classes, one of its boxes or, if it has many, up to a third of them."""
    starts, counts = classes.starts[rows], classes.counts[rows]
    several = counts // 3 >= 2
    several[several] = ~drafts.chance(ONE_EXEMPLAR, rows[several])
    picked = starts.copy()
    picked[~several] += drafts.below(counts[~several], rows[~several])
    exemplars, width = classes.cut(classes.text, picked, 1), classes.shapes.width
    for place in np.flatnonzero(several).tolist():
        rng, start, count = drafts.one(rows[place]), int(starts[place]), int(counts[place])
        own = rng.pick(range(start, start + count), rng.between(1, count // 3))
        exemplars[place] = "".join([classes.text[one * width : (one + 1) * width] for one in own])
        drafts.counters[rows[place]] = rng.counter
    return [PHRASE + one for one in exemplars]


def _left_to_right(classes: Classes) -> Rows:
    """The order of each class's boxes: by x and then by y, as they lay before rounding."""
    x, y = classes.shapes.fractions[:, 0].T
    rough = classes.class_of + x  # One key sorts quicker than three, and leaves few ties.
    order: Rows = rough.argsort()
    same = np.diff(rough[order]) == 0
    places = np.flatnonzero(np.append(same, False) | np.append(False, same))
    tied = order[places]
    order[places] = tied[np.lexsort((tied, y[tied], x[tied], rough[tied]))]
    return order


class VisualPrompt(ByClass):
    name = "visual_prompt"
    version = 3
    plain = BoxedImage

    def write(self, classes: Classes, made: Prepared, context: Context) -> None:
        labels, counts = classes.labels, classes.counts
        drafts = Drafts(context, made.items, classes.images, labels)
        singles = np.flatnonzero((counts == 1) & context.training)
        unsampled = singles[~drafts.chance(SINGLES_KEPT, singles)]
        fits = len(PHRASE) + counts * classes.shapes.width + 1 <= context.longest
        wanted = fits.copy()
        wanted[unsampled] = False
        rows = np.flatnonzero(wanted)

        text = classes.shapes.text(_left_to_right(classes))
        gpts = [f"{PHRASE}{one}." for one in classes.cut(text, classes.starts[rows], counts[rows])]
        exemplars = _exemplars(classes, drafts, rows)
        humans = instructions(classes, drafts, rows, lambda row: [labels[row]], exemplars=exemplars)
        names = [labels[row].lower() for row in rows.tolist()]
        made.write(drafts.samples(rows, humans, gpts, category=names), classes.images[rows])

        made.kept = drafts.totals(rows, counts[rows])
        for row in np.flatnonzero(~fits).tolist():
            made.drop(classes.images[row], TOO_LONG, int(counts[row]), labels[row])
        for image, count in enumerate(drafts.totals(unsampled)):
            made.drop(image, "single_box_not_sampled", count)

    def check_instruction(self, row: Row, answered: set[str]) -> None:
        super().check_instruction(row, answered)
        written = _BOX.findall(row.human)
        if written and all(box.endswith("</bbox>") and box in row.gpt for box in written):
            return  # The same text is the same box, and decoding takes most of the check.
        exemplars = [shape.box for shape in markup.decode(row.human)]
        if not exemplars or not set(exemplars) <= {shape.box for shape in markup.decode(row.gpt)}:
            raise Violation("grammar", "the response must repeat the instruction's boxes")


TASK = VisualPrompt()
