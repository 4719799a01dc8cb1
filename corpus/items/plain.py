"""Images whose annotations come as columns, which are quicker to read and to write than objects.

Each kind serves only the tasks that name it as their `plain`.
"""

from typing import Any

from corpus.items.image import ImageItem, TextLevel


class PlainImage(ImageItem, kw_only=True):
    """An image with a row for each annotation, and no `regions`, `texts` or `expressions`."""

    # Empty lists would be made anew for each image.
    regions: Any = ()
    texts: Any = ()
    expressions: Any = ()
    captions: Any = ()
    illegible: Any = ()

    labels: list[str]
    corners: Any = None
    """An array with the Box of each."""


class BoxedImage(PlainImage):
    """An image of single things. `labels` names their classes, whose instances are all labelled."""


class PosedImage(PlainImage, kw_only=True):
    """An image like a BoxedImage, whose things all have the same `joints`."""

    joints: tuple[str, ...]
    points: Any = None
    """An array of things x joints x 2, with NaN where a joint is not labelled."""


class Screenshot(PlainImage):
    """A screenshot whose `labels` are instructions, each for one element. Their keys count up."""


class TextImage(PlainImage, kw_only=True):
    """An image whose `labels` are its texts. `corners` has x and y of four corners for each."""

    level: TextLevel
