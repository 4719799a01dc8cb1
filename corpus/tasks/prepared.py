"""All that a task has made of a batch of images at once, and has yet to count."""

from collections.abc import Iterator, Sequence

import numpy as np

from corpus.codec.coordinates import in_runs
from corpus.errors import Unreadable
from corpus.items.image import ImageItem
from corpus.rng import Rows
from corpus.sample import Sample, Samples
from corpus.tally import Event

Share = tuple[list[Sample], int, Sequence[Event]] | Unreadable
"""One image's samples, kept annotations and events, or why it is left out."""


class Prepared:
    """A batch's samples, and by the number of each image what became of its annotations."""

    def __init__(self, items: Sequence[ImageItem]) -> None:
        self.items = items
        self.kept = [0] * len(items)
        self.events: list[list[Event]] = [[] for _ in items]
        self.broken: dict[int, Unreadable] = {}
        self.samples = Samples()
        self.rows = [0] * len(items)
        """How many of the samples are each image's."""

    def drop(self, image: int, reason: str, annotations: int, detail: str = "") -> None:
        """What `Context.drop` does for one item."""
        if annotations:
            event = Event("annotation_dropped", reason, self.items[image].key, detail, annotations)
            self.events[image].append(event)

    def repair(self, image: int, reason: str, detail: str) -> None:
        event = Event("repaired", reason, self.items[image].key, detail, 1)
        self.events[image].append(event)

    def write(self, samples: Samples, images: Rows) -> None:
        """Take all the samples, given the image of each. Those of one image keep their order."""
        in_order = (images[1:] >= images[:-1]).all()
        self.samples = samples if in_order else samples.take(images.argsort(kind="stable").tolist())
        self.rows = np.bincount(images, minlength=len(self.items)).tolist()

    def __iter__(self) -> Iterator[Share]:
        shares = zip(in_runs(list(self.samples), self.rows), self.kept, self.events, strict=True)
        return (self.broken.get(image) or share for image, share in enumerate(shares))
