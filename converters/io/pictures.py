"""Images as inputs, known by their headers, and images as labels."""

import re
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from operator import add
from typing import Any, Literal

import numpy as np
import simplejpeg
from numpy.typing import NDArray
from PIL import Image, ImageOps
from PIL import TiffImagePlugin as Tiff

from converters.io.fetching import Ends
from converters.io.folder import Folder
from corpus.codec import png
from corpus.errors import Drop, Unreadable
from corpus.images import (
    DECODER_ERRORS,
    HEAD_BYTES,
    JPEG,
    JPEG_END,
    MAX_PIXELS,
    PNG,
    PNG_END,
    fingerprint,
    fingerprint_of_ends,
    is_zero_filled,
    jpeg_segments,
    open_image,
    to_rgb,
)
from corpus.items.picture import Picture

Orientation = Literal["stored", "upright", "unknown"]
"""Which picture a format's labels refer to, where an EXIF tag makes the two differ."""
Size = tuple[float, float]

_ORIENTATION_TAG = 0x0112
_APP1, _START_OF_SCAN = 0xFFE1, 0xFFDA
_FRAMES = frozenset((0xFFC0, 0xFFC1, 0xFFC2))
"""The markers that give the size of a baseline or progressive JPEG."""
_TABLES = frozenset((0xFFC4, 0xFFDB, 0xFFE0))
"""The commonest markers, which say nothing of the size: Huffman, quantisation and JFIF."""
_EXIF_TURN = re.compile(
    rb"\x12(?:(?<=\x01\x12)\0(?!\x03\0\0\0\x01\0\x01)"
    rb"|\x01\x03\0(?!\x01\0\0\0\x01\0)|\x01\x04\0)"
)
"""The orientation tag in either byte order, unless it is one short integer that says 1."""
_XMP_TURN = re.compile(rb"""Orientation\s*(?:=\s*["']|>)\s*[2-8]""")
_PNG_METADATA = re.compile(b"eXIf|exif|XML:")
_segment = struct.Struct(">HH").unpack_from
_ENDINGS = (JPEG_END, PNG_END)
_LONG_HEAD_BYTES = 3 * HEAD_BYTES
"""Enough for a header with a thumbnail, which about one photo in twelve of COCO has."""


def read_picture(
    folder: Folder, path: str, declared: Size | None = None, orientation: Orientation = "stored"
) -> Picture:
    """The picture that labels refer to. A `declared` size must be the file's, rotated or not."""
    picture, content = folder.pictures.pop(path, None), b""
    if picture is None:
        picture = _by_header(folder, path, folder.link(path), folder.ends(path))
    if picture is None and (content := folder.read(path)).startswith(JPEG):  # A long header?
        picture = _by_header(folder, path, folder.link(path), (content, content, len(content)))
    if picture and (not declared or declared == (picture.width, picture.height)):
        return picture
    load = partial(folder.read, path)
    return _examine(content or load(), load, folder.link(path), declared, orientation, True)


def read_headers(folder: Folder, paths: Iterable[str]) -> None:
    """Read the headers of images that `read_picture` is about to be asked for, in one loop."""
    folder.pictures, left = {}, list(paths)
    for head in (HEAD_BYTES, _LONG_HEAD_BYTES):
        found, left = folder.quick_ends(left, head), []
        for path, link, ends in found:
            if ends and (picture := _by_header(folder, path, link, ends)):
                folder.pictures[path] = picture
            elif ends and ends[0].startswith(JPEG):
                left.append(path)


def _by_header(folder: Folder, path: str, link: str, ends: Ends) -> Picture | None:
    """The picture of an ordinary JPEG or PNG."""
    head, tail, length = ends
    if (size := _plain_size(head, tail, length)) is None:
        return None
    mark = fingerprint_of_ends(head[:HEAD_BYTES], tail, length)
    return Picture(size[0], size[1], partial(folder.read, path), link, mark)


def embedded_picture(
    content: bytes, name: str, declared: Size | None = None, orientation: Orientation = "stored"
) -> Picture:
    """The picture of an image that has no file, read as by `read_picture`. `name` locates it."""
    return _examine(content, lambda: content, name, declared, orientation, linkable=False)


def read_pixels(folder: Folder, path: str) -> NDArray[Any]:
    """A label image's own values, such as palette indices or 16 bits."""
    with opened(folder.read(path), folder.link(path)) as image:
        return np.asarray(image)


@contextmanager
def opened(content: bytes, name: str) -> Iterator[Image.Image]:
    """Pillow's view of an image. A decoding failure inside the block raises Unreadable."""
    try:
        with open_image(content) as image:
            if is_zero_filled(content):
                raise EOFError("it ends in zeros, as an unfinished download does")
            yield image
    except Image.DecompressionBombError as error:
        raise Unreadable("image_too_large", f"{name}: over {MAX_PIXELS:,} pixels") from error
    except (*DECODER_ERRORS, TypeError, struct.error) as error:
        raise Unreadable("image_broken", f"{name}: {error}") from error


def _plain_size(head: bytes, tail: bytes, size: int) -> tuple[int, int] | None:
    """The size of an ordinary JPEG or PNG, ten times faster than Pillow finds it."""
    if not tail.endswith(_ENDINGS):
        return None
    if head.startswith(JPEG):
        place, width, height, last = 2, 0, 0, len(head) - 10
        while True:
            if place > last:
                return None
            marker, length = _segment(head, place)
            if marker not in _TABLES:
                if marker == _START_OF_SCAN:
                    break
                if marker in _FRAMES and head[place + 4] == 8:
                    height, width = _segment(head, place + 5)
                elif marker < 0xFF00 or (marker == _APP1 and _may_rotate(head, place, length)):
                    return None
            place += length + 2
    elif head.startswith(PNG) and (pixels := head.find(b"IDAT")) > 32:
        width, height, bits = struct.unpack_from(">IIB", head, 16)
        after = b"" if _closes(head, pixels, size) else _after_pixels(tail)
        if bits > 8 or _PNG_METADATA.search(head[:pixels] + after):
            return None
    else:
        return None
    return (width, height) if 0 < width * height <= MAX_PIXELS else None


def _after_pixels(tail: bytes) -> bytes:
    """The part of a PNG's tail that holds any chunks after its last pixels."""
    last = tail.rfind(b"IDAT")
    return b"" if last >= 4 and _closes(tail, last, len(tail)) else tail[last + 1 :]


def _closes(part: bytes, name: int, size: int) -> bool:
    """Whether the chunk whose name stands here is the last before the closing one, at `size`."""
    # Its name and checksum, and the closing chunk, take 20 bytes.
    return name + int.from_bytes(part[name - 4 : name]) + 20 == size


def _may_rotate(head: bytes, start: int, length: int) -> bool:
    """Whether some EXIF or XMP entry of a segment could be an orientation other than 1."""
    end = start + 2 + length
    return bool(_EXIF_TURN.search(head, start, end) or _XMP_TURN.search(head, start, end))


def _examine(
    content: bytes,
    load: Callable[[], bytes],
    name: str,
    declared: Size | None,
    orientation: Orientation,
    linkable: bool,
) -> Picture:
    with opened(content, name) as image:
        tag = image.getexif().get(_ORIENTATION_TAG)
        deep, stored = image.mode[0] in "IF", image.size
        if isinstance(image, Tiff.TiffImageFile):
            stored = _tiff_size(image.tag_v2, len(content))
        elif not content.endswith(_ENDINGS):  # Perhaps a download that was cut off.
            image.draft(None, (1, 1))
            image.load()
    tagged, sideways = tag in range(2, 9), tag in range(5, 9)
    upright = tagged and orientation == "upright"
    if declared and sideways and stored[0] != stored[1]:
        upright = declared != stored
    elif tagged and orientation == "unknown":
        raise Drop("rotation_unknown", f"{name}: EXIF turns it; declare the `orientation`")
    size = stored[::-1] if upright and sideways else stored
    if declared and declared != size:
        sizes = f"declared {declared[0]:g}x{declared[1]:g}, but it is {stored[0]}x{stored[1]}"
        raise Drop("size_mismatch", f"{name}: {sizes}")
    if not tagged and not deep:
        return Picture(*size, load, name, fingerprint(content) if linkable else None)
    return Picture(*size, lambda: _plain(load(), name, tag if tagged else 1, upright), name)


def _tiff_size(tags: Any, length: int) -> tuple[int, int]:
    """A TIFF's stored size, which Pillow may report turned. Raises EOFError if it is cut off."""
    starts = tags.get(Tiff.STRIPOFFSETS) or tags.get(Tiff.TILEOFFSETS, ())
    lengths = tags.get(Tiff.STRIPBYTECOUNTS) or tags.get(Tiff.TILEBYTECOUNTS, ())
    if any(end > length for end in map(add, starts, lengths)):
        raise EOFError("the file is truncated")
    return tags[Tiff.IMAGEWIDTH], tags[Tiff.IMAGELENGTH]


def _plain(content: bytes, name: str, tag: Any, upright: bool) -> bytes:
    """The picture with 8 bits a channel and no orientation tag."""
    with opened(content, name) as image:
        is_jpeg = content.startswith(JPEG)
        if is_jpeg and not upright:
            return _without_metadata(content)
        turned = ImageOps.exif_transpose(image) if upright else image
        if image.format == "TIFF" and not upright and tag != 1:
            # Pillow turns a TIFF as it loads it, so turn it back.
            turned = image.copy()
            turned.getexif()[_ORIENTATION_TAG] = {6: 8, 8: 6}.get(tag, tag)
            turned = ImageOps.exif_transpose(turned)
        if turned.mode[0] in "IF":
            values = np.asarray(turned)
            if turned.mode == "F" or values.min() < 0 or values.max() > 0xFFFF:
                raise Drop("image_range_unknown", f"{name}: its values are not 8 or 16 bits")
            return png.encode((values >> 8).astype(np.uint8))
        pixels = np.asarray(to_rgb(turned))
    return bytes(simplejpeg.encode_jpeg(pixels, quality=95)) if is_jpeg else png.encode(pixels)


def _without_metadata(jpeg: bytes) -> bytes:
    """A JPEG without EXIF and XMP, its compressed pixels left as they are."""
    kept = (jpeg[start:end] for start, end in jpeg_segments(jpeg))
    return JPEG + b"".join(segment for segment in kept if segment[:2] != _APP1.to_bytes(2))
