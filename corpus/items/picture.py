"""An input image, known by its header until its pixels are needed."""

import io
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from corpus.errors import Unreadable

MAX_PIXELS = 1_000_000_000
"""DOTA's largest aerial image has about 800 million."""

# Pillow's own limit refuses real aerial images, so ours replaces it (it raises at twice this).
Image.MAX_IMAGE_PIXELS = MAX_PIXELS

DECODER_ERRORS = (OSError, SyntaxError, ValueError, EOFError, Image.DecompressionBombError)
"""What Pillow raises on broken bytes. Catch these only around bytes already in memory."""


class Picture:
    __slots__ = ("_content", "_load", "height", "linkable", "path", "width")

    def __init__(
        self,
        width: int,
        height: int,
        load: Callable[[], bytes],
        path: str | None = None,
        linkable: bool = False,
    ) -> None:
        """`path` is relative to the data root; `linkable` says that it holds these very bytes."""
        self.width = width
        self.height = height
        self.path = path
        self.linkable = linkable
        self._load = load
        self._content: bytes | None = None

    @classmethod
    def of(cls, content: bytes, width: int, height: int) -> "Picture":
        """An image that we made, such as a visual prompt. It is always embedded."""
        return cls(width, height, lambda: content)

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def held(self) -> int:
        """Bytes in memory."""
        return len(self._content or b"")

    def content(self) -> bytes:
        if self._content is None:
            self._content = self._load()
        return self._content

    def pixels(self) -> NDArray[np.uint8]:
        """Height x width x RGB."""
        content = self.content()
        try:
            return np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))
        except DECODER_ERRORS as error:
            raise Unreadable("image_broken", f"{self.path}: {error}") from error
