"""The base of the tasks that name an image's classes, and answer with every instance of each."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from corpus.codec import markup
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.drafts import Drafts
from corpus.tasks.prepared import Prepared
from corpus.tasks.structured.base import in_rows
from corpus.tasks.structured.classes import ByClass, Classes, instructions


class FindAll(ByClass):
    """An image gives one sample, or several if one response would be too long."""

    version = 2

    def write(self, classes: Classes, made: Prepared, context: Context) -> None:
        labels, counts = classes.labels, classes.counts.tolist()
        groups = markup.groups(labels, classes.cut(classes.text, classes.starts, classes.counts))
        edges = classes.images.searchsorted(np.arange(len(made.items) + 1)).tolist()
        made.kept = list(classes.shapes.counts)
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
                for label in sorted(set(own).difference(*runs)):
                    made.drop(image, TOO_LONG, counts[own[label]], label)
                    made.kept[image] -= counts[own[label]]
            elif first < end:
                rows.append((image, "", labels[first:end], gpt))
        if rows:
            images, keys, asked, gpts = zip(*rows, strict=True)
            drafts = Drafts(context, made.items, np.array(images), keys)
            every = np.arange(len(rows))
            phrases = map(markup.encode_phrases, asked)
            humans = instructions(classes, drafts, every, asked.__getitem__, phrases=phrases)
            made.write(drafts.samples(every, humans, list(gpts)), drafts.images)
