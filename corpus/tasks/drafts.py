"""The samples of a batch of images as columns, for tasks whose rows are small and many."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from corpus.items.image import ImageItem
from corpus.rng import Rngs, Rows
from corpus.sample import Samples
from corpus.tasks.base import Context, meta_of


class Drafts(Rngs):
    """A column of what `Context.draft` gives one at a time: ids, each with its random numbers.

    `images` has the number of each one's item, and `keys` tells those of one item apart.
    """

    def __init__(
        self,
        context: Context,
        items: Sequence[ImageItem],
        images: Rows,
        keys: Iterable[str],
        variant: str = "",
        like: "Drafts | None" = None,
    ) -> None:
        """`like` is another variant's column for these items, with which it shares their `meta`."""
        self._shown: tuple[list[Any], list[Any]] = like._shown if like else _shown(items)
        stems = [context.stem(variant, item.key) for item in items]
        own = zip(map(stems.__getitem__, images.tolist()), keys, strict=True)
        super().__init__(context.seed, [f"{stem}#{key}" if key else stem for stem, key in own])
        self.items, self.images, self._context, self._variant = items, images, context, variant

    def wordings(
        self, pool: str, rows: Rows, start: str, form: str = "%s", **slot: Iterable[str]
    ) -> list[str]:
        """For each of these rows, `start` and a filled template of a pool with up to one slot.

        The slot gets the row's text in this `form`.
        """
        ((name, texts),) = slot.items() or [("", repeat(""))]
        pieces = [
            (start + one % {name: form % "\0"}).split("\0") for one in self._context.pools[pool]
        ]
        drawn = map(pieces.__getitem__, self.below(len(pieces), rows).tolist())
        return list(map(str.join, texts, drawn))

    def samples(
        self, rows: Rows, humans: list[str], gpts: list[str], **meta: Iterable[Any]
    ) -> Samples:
        """The samples of these rows, which each show their item's picture."""
        images, (shown, own_metas) = self.images[rows].tolist(), self._shown
        metas = [own_metas[image] for image in images]
        for name, values in meta.items():
            metas = [{name: value, **rest} for value, rest in zip(values, metas, strict=True)]
        credits = [item.labels_from for item in self.items]
        return Samples(
            self.names[rows].tolist(),
            [self._variant] * len(rows),
            humans,
            gpts,
            [shown[image] for image in images],
            [()] * len(rows),
            [credits[image] for image in images],
            metas,
        )

    def totals(self, rows: Rows, weights: Rows | None = None) -> list[int]:
        """For each item, how many of these rows are its own, or the sum of their `weights`."""
        found = np.bincount(self.images[rows], weights, len(self.items))
        return list(found.astype(int).tolist())


def _shown(items: Sequence[ImageItem]) -> tuple[list[Any], list[Any]]:
    """The `images` and the `meta` of each item's samples."""
    shown = [(item.picture,) for item in items]
    return shown, [*map(meta_of, shown)]
