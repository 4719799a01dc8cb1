"""A small, fast PNG writer: one filter, ISA-L deflate, the smallest lossless mode."""

import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from corpus.codec import sparse_deflate
from corpus.images import MAX_PIXELS, PNG, Size, decode_at
from corpus.masks.layers import Layers
from corpus.masks.spans import Drawing, Integers, Spans, unions_of

Colour = tuple[int, int, int]

_GREY, _RGB, _PALETTE = 0, 2, 3
_UP_FILTER = 2
_LEAD = 8


def _chunk(kind: bytes, *body: bytes) -> tuple[bytes, ...]:
    """A chunk in pieces, so that a large body is copied only once, into the file."""
    length, checksum = 0, isal_zlib.crc32(kind)
    for piece in body:
        length, checksum = length + len(piece), isal_zlib.crc32(piece, checksum)
    return length.to_bytes(4), kind, *body, checksum.to_bytes(4)


_END = b"".join(_chunk(b"IEND"))


def _file(rows: NDArray[np.uint8], width: int, bits: int, mode: int, extra: bytes = b"") -> bytes:
    """A PNG file, from one line of packed pixels for each image row."""
    lines = np.empty((len(rows), rows.shape[1] + 1), np.uint8)
    lines[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=lines[1:, 1:])
    return _filtered(lines, width, bits, mode, extra)


def _filtered(lines: NDArray[np.uint8], width: int, bits: int, mode: int, extra: bytes) -> bytes:
    """A PNG file, from `lines` that hold a spare byte and then a row minus the one above."""
    lines[:, 0] = _UP_FILTER
    return _assembled((width, len(lines)), bits, mode, extra, *_deflate(lines))


def _assembled(size: Size, bits: int, mode: int, extra: bytes, *stream: bytes) -> bytes:
    return b"".join((_start(size, bits, mode), extra, *_chunk(b"IDAT", *stream), _END))


@lru_cache(1024)
def _start(size: Size, bits: int, mode: int) -> bytes:
    return b"".join((PNG, *_chunk(b"IHDR", struct.pack(">IIBBBBB", *size, bits, mode, 0, 0, 0))))


def _deflate(lines: NDArray[np.uint8]) -> tuple[bytes, ...]:
    # If ISA-L's main loop begins a stream, it hashes a memory address, and some runs give other
    # bytes. Flushing the first 4 to 16 bytes makes another routine begin it.
    content, stream = lines.data.cast("B"), isal_zlib.compressobj(1)
    first = stream.compress(content[:_LEAD]) + stream.flush(isal_zlib.Z_SYNC_FLUSH)
    return first, stream.compress(content[_LEAD:]), stream.flush()


def encode(pixels: NDArray[np.uint8]) -> bytes:
    """The PNG of grey pixels (height x width) or of RGB ones (height x width x 3)."""
    height, width = pixels.shape[:2]
    return _file(pixels.reshape(height, -1), width, 8, _GREY if pixels.ndim == 2 else _RGB)


def encode_spans(spans: Spans, width: int, height: int) -> bytes:
    """The PNG of white spans on black. The filter keeps only their ends, so no pixel is drawn."""
    return _filtered(spans.steps(width, height, margin=1), width, 1, _GREY, b"")


def encode_drawings(drawings: Sequence[Drawing]) -> list[bytes]:
    """The PNG of the union in each drawing. Not even its filtered rows are laid out."""
    sizes = [(width, height) for _, width, height in drawings]
    widths, heights = np.array(sizes).T
    strides = 1 + (widths + 7) // 8
    places, values = _filtered_bytes(*unions_of(drawings), strides, heights)
    each = zip(sizes, sparse_deflate.compress(places, values, strides * heights), strict=True)
    return [_assembled(size, 1, _GREY, b"", stream) for size, stream in each]


def _filtered_bytes(
    spans: Spans, counts: Integers, strides: Integers, heights: Integers
) -> tuple[Integers, Integers]:
    """The places and values of the bytes that are not zero in the lines of several images.

    Each image has so many of the spans, and its first byte is listed too. Lines above and below
    its spans take no filter, which leaves them all zeros.
    """
    ends = (strides * heights).cumsum()
    # A key is a place, and in its last byte something to add there. Narrow ones are quickest.
    narrow: Any = np.uint32 if ends[-1] < 1 << 24 else np.uint64
    starts, steps = (one.astype(narrow) << 8 for one in (ends - strides * heights, strides))
    step, bits = steps.repeat(counts), spans.bits()
    # A line's pixels follow the byte that names its filter.
    offsets = ((spans.columns.astype(narrow) >> 3) + 1 << 8) + starts.repeat(counts)
    on = spans.tops.astype(narrow) * step + offsets | bits
    off = spans.bottoms.astype(narrow) * step + offsets | -bits
    off = off.compress(spans.bottoms < heights.repeat(counts))

    drawn = np.flatnonzero(counts)
    firsts = (counts.cumsum() - counts)[drawn]
    top = np.minimum.reduceat(spans.tops, firsts)
    lines = np.minimum(np.maximum.reduceat(spans.bottoms, firsts) + 1, heights[drawn]) - top
    rows = (np.arange(lines.sum()) + (top + lines - lines.cumsum()).repeat(lines)).astype(narrow)
    filters = rows * steps[drawn].repeat(lines) + (starts[drawn] | _UP_FILTER).repeat(lines)

    keys = np.concatenate((on, off, filters, starts))
    keys.sort()
    places = keys >> 8
    lasts = np.flatnonzero(np.append(places[1:] != places[:-1], True))
    sums = keys.cumsum(dtype=narrow).take(lasts).astype(np.uint8)
    sums[1:] -= sums[:-1].copy()
    return places.take(lasts).astype(np.int64), sums.astype(np.int64)


class Bilevel(NamedTuple):
    """What a black and white image holds."""

    size: Size
    has_black: bool
    has_white: bool


@lru_cache(4)  # A row's prompt is looked at twice, and neighbouring rows share their mask.
def inspect_spans(content: bytes) -> Bilevel | None:
    """What a black and white file of ours holds, without drawing a pixel. None for any other."""
    if content[24:26] != bytes((1, _GREY)):
        return None
    (width, height), stream = struct.unpack(">II", content[16:24]), content[41:-16]
    if not 0 < width * height <= MAX_PIXELS:
        return None
    if content != _assembled((width, height), 1, _GREY, b"", stream):
        return None
    length, inflater = height * (1 + -(-width // 8)), isal_zlib.decompressobj()
    try:
        inflated = inflater.decompress(stream, length + 1)
    except isal_zlib.error:  # type: ignore[misc]
        return None
    if len(inflated) != length or not inflater.eof:
        return None
    lines = np.frombuffer(inflated, np.uint8).reshape(height, -1)
    padding = (1 << -width % 8) - 1
    other_filters = lines[:, 0] & (255 - _UP_FILTER)  # Than Up, or none.
    if other_filters.any() or (lines[:, -1] & padding).any():
        return None
    first, later = np.unpackbits(lines[0, 1:], count=width), bool(lines[1:, 1:].max(initial=0))
    if not first.all():
        return Bilevel((width, height), True, later or bool(first.any()))
    # Below a white line, any difference is black.
    return Bilevel((width, height), later, True) if lines[:, 0].all() else None


def encode_indexed(indices: NDArray[np.uint8], colours: Sequence[Colour]) -> bytes:
    return _file(indices, indices.shape[1], 8, _PALETTE, _palette(colours))


def encode_layers(layers: Layers, width: int, height: int, colours: Sequence[Colour]) -> bytes:
    """The PNG that `encode_indexed` would give for the layers, without drawing a pixel."""
    return _filtered(layers.steps(width, height), width, 8, _PALETTE, _palette(colours))


def _palette(colours: Sequence[Colour]) -> bytes:
    return b"".join(_chunk(b"PLTE", bytes(channel for colour in colours for channel in colour)))


def decode(content: bytes, mode: str = "RGB", size: Size | None = None) -> NDArray[np.uint8]:
    """The pixels of any image file, as "RGB" or as grey ("L"), and at `size` if it is given."""
    return np.asarray(decode_at(content, size).convert(mode))
