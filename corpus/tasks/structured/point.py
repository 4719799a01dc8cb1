"""Find every instance of the named classes, as one point on each."""

from collections.abc import Iterable

from corpus.items.image import ImageItem
from corpus.sample import Sample
from corpus.tasks.base import Context
from corpus.tasks.structured.base import askable
from corpus.tasks.structured.find_all import FindAll


class Point(FindAll):
    name = "point"
    version = 3
    tags = {"": "point"}

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        samples = super().samples(item, context)
        for region in askable(item.regions, item):
            if region.mask and not region.point:
                for reason in region.mask.repairs:
                    context.repair(reason, region.label)
        return samples


TASK = Point()
