import zlib

import numpy as np
import pytest
from isal import isal_zlib

from corpus.codec import sparse_deflate


def assert_inflate_to(buffers):
    lengths, content = np.array(list(map(len, buffers))), np.frombuffer(b"".join(buffers), np.uint8)
    places = np.union1d(np.flatnonzero(content), lengths.cumsum() - lengths)
    streams = sparse_deflate.compress(places, content[places].astype(np.int64), lengths)
    for stream, buffer in zip(streams, buffers, strict=True):
        for library in zlib, isal_zlib:
            inflater = library.decompressobj()
            assert inflater.decompress(stream) == buffer
            assert inflater.eof and not inflater.unused_data
    return streams


def test_every_byte_before_every_short_run_of_zeros():
    assert_inflate_to([b"".join(bytes([b]) + bytes(n) for b in range(256)) for n in range(800)])


@pytest.mark.parametrize("seed", range(20))
def test_buffers_of_any_length_and_density(seed):
    rng, buffers = np.random.default_rng(seed), []
    for length in rng.choice([1, 2, 3, 9, 259, 260, 5000, 70_000], rng.integers(1, 20)):
        kept = rng.random(length) < rng.choice([0, 0.001, 0.1, 1])
        buffers.append((rng.integers(0, 256, length, np.uint8) * kept).tobytes())
    assert assert_inflate_to(buffers) == [assert_inflate_to([one])[0] for one in buffers]


def test_long_runs_take_three_bits_for_258_zeros():
    buffer = bytes(258 * 80_000) + b"\xff" * 70_000
    (long, short) = assert_inflate_to([buffer, buffer[258 * 40_000 :]])
    assert len(long) - len(short) == 15_000
