"""Find every instance of the named classes, as boxes."""

from corpus.items.plain import BoxedImage
from corpus.tasks.structured.find_all import FindAll


class Bbox(FindAll):
    name = "bbox"
    plain = BoxedImage


TASK = Bbox()
