"""Find every block of the named kinds on a page, as boxes."""

from corpus.tasks.structured.find_all import FindAll


class Layout(FindAll):
    name = "layout"
    boxes_suffice = True


TASK = Layout()
