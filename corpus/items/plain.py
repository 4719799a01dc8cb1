"""Images whose annotations come as columns, which are quicker to read and to write than objects.

Each kind serves only the tasks that name it as their `plain`.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.items.image import ImageItem, TextLevel


class PlainImage(ImageItem, kw_only=True):
    """An image with a row for each annotation, and no `regions`, `texts` or `expressions`."""

    # Empty lists would be made anew for each image.
    notes: Any = ()
    regions: Any = ()
    texts: Any = ()
    expressions: Any = ()
    captions: Any = ()
    illegible: Any = ()

    labels: list[str]
    corners: bytes = b""
    """The Box of each, as doubles. Bytes are quicker to cut and join than arrays."""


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


def corners_of(items: Iterable[PlainImage]) -> NDArray[np.float64]:
    """The numbers in these images' `corners`, one after another."""
    return np.frombuffer(b"".join([item.corners for item in items]))
