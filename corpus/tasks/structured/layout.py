"""Find every block of the named kinds on a page, as boxes."""

from corpus.items.plain import BoxedImage
from corpus.tasks.structured.find_all import FindAll


class Layout(FindAll):
    name = "layout"
    plain = BoxedImage


TASK = Layout()
