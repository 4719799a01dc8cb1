"""The base of the tasks that name an image's classes, and answer with every instance of each."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from corpus.codec import markup
from corpus.codec.coordinates import in_runs
from corpus.items.image import ImageItem
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.drafts import Drafts
from corpus.tasks.structured.base import in_rows
from corpus.tasks.structured.classes import ByClass, Classes, instructions
from corpus.tasks.structured.prepared import Prepared


class FindAll(ByClass):
    """An image gives one sample, or several if one response would be too long."""

    version = 2

    def made(
        self, classes: Classes, items: Sequence[ImageItem], context: Context
    ) -> list[Prepared]:
        labels, counts = classes.labels, classes.counts.tolist()
        groups = markup.groups(labels, classes.cut(classes.text, classes.starts, classes.counts))
        edges = classes.images.searchsorted(np.arange(len(items) + 1)).tolist()
        made = [Prepared([], kept) for kept in classes.shapes.counts]
        rows: list[tuple[int, str, Sequence[str], str]] = []
        for image, (first, end) in enumerate(pairwise(edges)):
            gpt = markup.response(groups[first:end])
            if len(gpt) > context.longest:
                own = {labels[row]: row for row in range(first, end)}
                # Each is followed by a comma and a space, or by the full stop.
                runs = in_rows({one: len(groups[own[one]]) + 2 for one in own}, context.longest)
                for number, run in enumerate(runs):
                    gpt = markup.response([groups[own[one]] for one in run])
                    rows.append((image, str(number or ""), run, gpt))
                left_out = sorted(set(own).difference(*runs))
                made[image].drops = [(TOO_LONG, counts[own[one]], one) for one in left_out]
                made[image].kept -= sum(counts[own[one]] for one in left_out)
            elif first < end:
                rows.append((image, "", labels[first:end], gpt))
        if rows:
            images, keys, asked, gpts = zip(*rows, strict=True)
            drafts, every = Drafts(context, items, np.array(images), keys), np.arange(len(rows))
            phrases = map(markup.encode_phrases, asked)
            humans = instructions(classes, drafts, every, asked.__getitem__, phrases=phrases)
            samples = in_runs(drafts.samples(every, humans, gpts), drafts.totals(every))
            for prepared, own_samples in zip(made, samples, strict=True):
                prepared.samples = own_samples
        return made
