"""An input image, whose bytes are read only when they are needed."""

from collections.abc import Callable

import msgspec
import numpy as np
from numpy.typing import NDArray

from corpus.errors import Unreadable
from corpus.images import DECODER_ERRORS, open_image, to_rgb


class Picture(msgspec.Struct, eq=False):
    """An input image, known by its header until `load` is asked for its bytes.

    `path` is relative to the data root. Give a `fingerprint` only if that file holds these very
    bytes, so that a row can link it.
    """

    width: int
    height: int
    load: Callable[[], bytes]
    path: str | None = None
    fingerprint: str | None = None
    _content: bytes | None = None

    @classmethod
    def of(cls, content: bytes, width: int, height: int) -> "Picture":
        """An image that we made, such as a visual prompt. It is always embedded."""
        return cls(width, height, lambda: content)

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def linkable(self) -> bool:
        return self.fingerprint is not None

    @property
    def held(self) -> int:
        """How many bytes of the file are in memory."""
        return len(self._content or b"")

    def content(self) -> bytes:
        if self._content is None:
            self._content = self.load()
        return self._content

    def pixels(self) -> NDArray[np.uint8]:
        """The decoded image, as height x width x RGB. Raises Unreadable if it is broken."""
        content = self.content()
        try:
            return np.asarray(to_rgb(open_image(content)))
        except DECODER_ERRORS as error:
            raise Unreadable("image_broken", f"{self.path}: {error}") from error
