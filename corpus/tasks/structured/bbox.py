"""Find every instance of the named classes, as boxes."""

from corpus.tasks.structured.find_all import FindAll


class Bbox(FindAll):
    name = "bbox"
    boxes_suffice = True


TASK = Bbox()
