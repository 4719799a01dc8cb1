"""Find every instance of the named classes, as one point on each."""

from corpus.tasks.base import Context
from corpus.tasks.prepared import Prepared
from corpus.tasks.structured.base import askable
from corpus.tasks.structured.classes import Classes
from corpus.tasks.structured.find_all import FindAll


class Point(FindAll):
    name = "point"
    version = 3
    tags = {"": "point"}

    def write(self, classes: Classes, made: Prepared, context: Context) -> None:
        super().write(classes, made, context)
        for image, item in enumerate(made.items):
            for region in askable(item.regions, item):
                if region.mask and not region.point:
                    for reason in region.mask.repairs:
                        made.repair(image, reason, region.label)


TASK = Point()
