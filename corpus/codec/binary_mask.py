"""One region as white on black, announced by `<SEG>` in the response."""

import numpy as np
from numpy.typing import NDArray

from corpus.codec import png
from corpus.codec.png import Colour
from corpus.errors import Violation
from corpus.images import DECODER_ERRORS, Size, open_image
from corpus.masks.spans import Drawing, Spans

SEG = "<SEG>"
BACKGROUND: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)

_QUEUED = 1 << 16
"""How many spans and rows, counted together, wait to be encoded.

A mask that alone has so many is too ragged to deflate from its outline.
"""

encode = png.encode_spans


class Queue:
    """Masks that wait to be encoded together, which is quicker than one by one."""

    def __init__(self) -> None:
        self._drawings: list[Drawing] = []
        self._targets: list[list[bytes]] = []
        self._weight = 0

    def targets(self, drawing: Drawing) -> list[bytes]:
        """A sample's targets: a list that holds the drawing's PNG from the next `flush` on."""
        parts, width, height = drawing
        weight = height
        for part in parts:
            weight += len(part.tops)
        if weight >= _QUEUED:
            return [png.encode_spans(Spans.union(parts), width, height)]
        self._drawings.append(drawing)
        targets: list[bytes] = []
        self._targets.append(targets)
        self._weight += weight
        if self._weight >= _QUEUED:
            self.flush()
        return targets

    def flush(self) -> None:
        if self._drawings:
            for targets, file in zip(
                self._targets, png.encode_drawings(self._drawings), strict=True
            ):
                targets.append(file)
        self._drawings, self._targets, self._weight = [], [], 0


def decode(content: bytes, size: Size | None = None) -> NDArray[np.bool_]:
    return png.decode(content, "L", size) > 127


def colours_of(content: bytes, size: Size) -> set[Colour]:
    """The colours in a mask's file. Raises Violation unless it is a flat PNG of this size."""
    if (own := png.inspect_spans(content)) and own.size == size:
        return {
            colour for colour, has in ((BACKGROUND, own.has_black), (WHITE, own.has_white)) if has
        }
    try:
        image = open_image(content)
        if image.format != "PNG":
            raise Violation("target_size", f"a mask is a {image.format}, not a PNG")
        if image.size != size:
            raise Violation("target_size", f"a mask is {image.size}, but its image is {size}")
        if image.mode == "1":
            pixels = np.asarray(image)
            return {WHITE if white else BACKGROUND for white in (pixels.all(), pixels.any())}
        used = (image if image.mode == "P" else image.convert("RGB")).getcolors(256)
    except Violation:
        raise
    except DECODER_ERRORS as error:
        raise Violation("target_size", f"a mask is not a readable PNG: {error}") from error
    if used is None:
        raise Violation("legend_colours", "a mask has over 256 colours")
    values = np.array([value for _, value in used])
    if image.mode == "P":
        table = bytes(image.getpalette() or ()).ljust(768, b"\0")
        values = np.frombuffer(table, np.uint8).reshape(-1, 3)[values]
    return {(red, green, blue) for red, green, blue in values.tolist()}


def check(content: bytes, size: Size, may_be_empty: bool = False) -> None:
    colours = colours_of(content, size)
    if stray := colours - {WHITE, BACKGROUND}:
        raise Violation("legend_colours", f"a binary mask holds the colour {min(stray)}")
    if WHITE not in colours and not may_be_empty:
        raise Violation("legend_colours", "a binary mask is all black")
