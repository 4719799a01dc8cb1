"""Deflate (RFC 1950 and 1951) for buffers that are nearly all zeros, given only their other bytes.

A compressor must look at every byte of a mask's rows. Here the work grows with the mask's outline.
Each stream is one block in one fixed code. A byte is a literal, and the zeros after it are a
literal zero and copies of it.
"""

import heapq
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from corpus.masks.spans import Integers

_END, _FIRST_COPY, _FULL_COPY = 256, 257, 285
_SHORTEST, _LONGEST = 3, 258
"""The lengths of a copy."""
_HEADER_ORDER = 16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15
_ADLER = 65521


class _Bits(NamedTuple):
    """Some bits, of which the lowest comes first."""

    value: int
    size: int


def _joined(*pieces: _Bits) -> _Bits:
    value = size = 0
    for piece in pieces:
        value, size = value | piece.value << size, size + piece.size
    return _Bits(value, size)


def _huffman(weights: Mapping[int, int]) -> dict[int, _Bits]:
    """The canonical code for symbols that occur so often."""
    sizes, heap = Counter[int](), sorted((weight, [one]) for one, weight in weights.items())
    while len(heap) > 1:
        (least, some), (second, others) = heapq.heappop(heap), heapq.heappop(heap)
        sizes.update(some + others)
        heapq.heappush(heap, (least + second, some + others))
    code, used = {}, 0
    for size, symbol in sorted((size, symbol) for symbol, size in sizes.items()):
        code[symbol] = _Bits(int(f"{used:015b}"[:size][::-1], 2), size)
        used += 1 << 15 - size
    return code


_CODE = _huffman(
    dict.fromkeys(range(_FIRST_COPY), 1)
    | {sign * (1 << bit) % 256: 40 for bit in range(8) for sign in (1, -1)}  # A pixel that turns.
    | dict.fromkeys(range(_FIRST_COPY, _FULL_COPY), 50)
    | {0: 700, 2: 600, _FULL_COPY: 1400}
)
"""The code for literals and copies, suited to a mask's rows under PNG's filter 2.

A full copy weighs most, so that its bits are all zeros and need not be written.
"""
_ONE_BACK = _Bits(0, 1)
_FULL_COPY_SIZE = _joined(_CODE[_FULL_COPY], _ONE_BACK).size


def _header() -> _Bits:
    """What a stream starts with: zlib's two bytes, and a last block's description of `_CODE`."""
    sizes = [bits.size for _, bits in sorted(_CODE.items())] + [_ONE_BACK.size] * 2
    code = _huffman(Counter(sizes))
    return _joined(
        _Bits(0x0178, 16),
        _Bits(0b101, 3),
        *(_Bits(len(_CODE) - 257, 5), _Bits(2 - 1, 5), _Bits(len(_HEADER_ORDER) - 4, 4)),
        *(_Bits(code[size].size if size in code else 0, 3) for size in _HEADER_ORDER),
        *(code[size] for size in sizes),
    )


def _zeros(count: int) -> _Bits:
    """Up to `_LONGEST` zeros."""
    beyond = count - 1 - _SHORTEST
    if beyond < 0:
        return _joined(*[_CODE[0]] * count)
    extra = max(beyond.bit_length() - 3, 0)
    copy = _CODE[_FIRST_COPY + 4 * extra + (beyond >> extra)]
    return _joined(_CODE[0], copy, _Bits(beyond % (1 << extra), extra), _ONE_BACK)


_HEADER = _header()
_HEADER_BYTES, _HEADER_REST = divmod(_HEADER.size, 8)
*_START, _SHARED = _HEADER.value.to_bytes(_HEADER_BYTES + 1, "little")
_LITERALS, _LITERAL_SIZES = np.array([_CODE[byte] for byte in range(256)]).T.copy()
_ZEROS, _ZEROS_SIZES = np.array([_zeros(count) for count in range(_LONGEST + 1)]).T.copy()


def compress(places: Integers, values: Integers, lengths: Integers) -> list[bytes]:
    """The zlib streams of buffers of these lengths, which are zero but for `values` at `places`.

    Places count on from one buffer to the next. They ascend, and include each buffer's first.
    """
    ends = lengths.cumsum()
    firsts = places.searchsorted(ends - lengths)
    zeros = np.append(places[1:], ends[-1]) - places - 1
    copies = np.maximum(zeros - 1, 0) // _LONGEST
    zeros -= copies * _LONGEST
    sizes = _LITERAL_SIZES.take(values)
    bits = _LITERALS.take(values) | _ZEROS.take(zeros) << sizes
    sizes += _ZEROS_SIZES.take(zeros) + copies * _FULL_COPY_SIZE

    sums = np.add.reduceat(values, firsts)
    weighted = sums * ends - np.add.reduceat(values * places, firsts)
    checksums = ((weighted + lengths) % _ADLER << 16 | (sums + 1) % _ADLER).tolist()
    start = bytes(_START)
    each = zip(_blocks(bits, sizes, firsts), checksums, strict=True)
    return [start + block + checksum.to_bytes(4) for block, checksum in each]


def _blocks(bits: Integers, sizes: Integers, firsts: Integers) -> list[bytes]:
    """The pieces from each of `firsts` on, between the header's last bits and an end."""
    used = _HEADER_REST + np.add.reduceat(sizes, firsts)
    lengths = (used + _CODE[_END].size + 7) // 8
    ends = lengths.cumsum()
    starts = 8 * (ends - lengths)
    offsets = sizes.cumsum() - sizes
    offsets += (starts + _HEADER_REST - offsets[firsts]).repeat(np.diff(firsts, append=len(bits)))

    # No piece has over 32 bits that are set, so it reaches at most into the next word.
    words = np.zeros(ends[-1] // 4 + 2, "<i8")
    for where, what in ((starts, _SHARED), (offsets, bits), (starts + used, _CODE[_END].value)):
        np.add.at(words, where >> 5, what << (where & 31))
    halves = words.view("<u4")
    halves[2::2] |= halves[1:-1:2]
    packed = halves[::2].tobytes()
    return [packed[a:b] for a, b in zip((starts // 8).tolist(), ends.tolist(), strict=True)]
