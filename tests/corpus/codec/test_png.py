import io
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from corpus.codec import binary_mask, png
from corpus.masks.spans import Spans

SHAPES = [(1, 1), (1, 9), (7, 1), (5, 8), (33, 65), (300, 401)]


def assert_reads_as(content, rgb):
    Image.open(io.BytesIO(content)).verify()
    assert np.array_equal(Image.open(io.BytesIO(content)).convert("RGB"), rgb)
    read = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    assert np.array_equal(read[..., ::-1], rgb)


@pytest.mark.parametrize("shape", SHAPES)
def test_grey_and_rgb_also_from_strided_arrays(shape):
    rgb = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert_reads_as(png.encode(rgb), rgb)
    assert_reads_as(png.encode(rgb[::-1, :, ::-1]), rgb[::-1, :, ::-1])
    assert_reads_as(png.encode(rgb[..., 1]), rgb[..., [1, 1, 1]])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_black_and_white(shape, share):
    mask = np.random.default_rng(1).random(shape) < share
    spans, size = Spans.of_pixels(mask), shape[::-1]
    for content in png.encode_spans(spans, *size), *png.encode_drawings([([spans], *size)]):
        assert_reads_as(content, np.dstack([mask * 255] * 3))
        assert png.inspect_spans(content) == (size, not mask.all(), mask.any())


def bilevel(width, height, lines, cut=0):
    def chunk(body):
        return (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)

    header = b"IHDR" + width.to_bytes(4) + height.to_bytes(4) + b"\1\0\0\0\0"
    stream = zlib.compress(bytes(lines))
    chunks = header, b"IDAT" + stream[: len(stream) - cut], b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def test_inspecting_agrees_with_pillow_or_leaves_the_file_to_it():
    rng, answered = np.random.default_rng(0), 0
    for _ in range(600):
        width, height = int(rng.integers(1, 12)), int(rng.integers(1, 4))
        lines = rng.choice([0, 0, 0, 1, 128, 224, 255], (height, 1 + -(-width // 8)))
        lines[:, 0] = rng.choice([2, 2, 2, 2, 0, 1], height)
        content = bilevel(width, height, lines.astype(np.uint8))
        if found := png.inspect_spans(content):
            pixels, answered = np.asarray(Image.open(io.BytesIO(content))), answered + 1
            assert found == ((width, height), not pixels.all(), pixels.any())
    assert 100 < answered < 500


def test_inspecting_vouches_for_no_damaged_file():
    lines = [2, 128, 2, 0]
    sound = bilevel(8, 2, lines)
    damaged = [bilevel(8, 3, lines), bilevel(8, 1, lines), bilevel(8, 2, lines, cut=3)]
    damaged += [bilevel(0, 2, [2, 2]), bilevel(2**31, 2**31, lines), sound + b"\0"]
    damaged += [sound[:n] for n in range(len(sound))]
    damaged += [sound[:n] + bytes([sound[n] ^ 4]) + sound[n + 1 :] for n in range(len(sound))]
    assert png.inspect_spans(sound) and not any(map(png.inspect_spans, damaged))


@pytest.mark.parametrize("shape", SHAPES)
def test_indexed(shape):
    random = np.random.default_rng(2)
    colours, indices = random.integers(0, 256, (200, 3)), random.integers(0, 200, shape, np.uint8)
    assert_reads_as(png.encode_indexed(indices, colours.tolist()), colours[indices])


def test_the_stream_begins_with_a_flush_that_keeps_its_bytes_reproducible():
    """ISA-L's faulty branch runs unless 4 to 16 bytes are flushed first."""
    stream = png.encode(np.zeros((40, 50), np.uint8)).partition(b"IDAT")[2]
    first_block = stream.partition(b"\x00\x00\xff\xff")[0]
    assert 4 <= len(zlib.decompressobj().decompress(first_block)) <= 16


@pytest.mark.parametrize("most", [1, 4])
def test_drawings_together_are_the_unions_that_each_gives_alone(most):
    rng, drawings, truths = np.random.default_rng(most), [], []
    for shape in SHAPES * 4:
        count = rng.integers(1, most + 1)
        masks = [rng.random(shape) < rng.choice([0, 0.1, 0.6, 1]) for _ in range(count)]
        drawings.append((list(map(Spans.of_pixels, masks)), shape[1], shape[0]))
        truths.append(np.any(masks, axis=0))
    for content, truth in zip(png.encode_drawings(drawings), truths, strict=True):
        assert_reads_as(content, np.dstack([truth * 255] * 3))
        assert [content] == png.encode_drawings([([Spans.of_pixels(truth)], *truth.shape[::-1])])


@pytest.mark.parametrize("count", [255, 256, 300])
def test_drawings_whose_lines_are_too_long_together_for_narrow_keys(count):
    truth = np.zeros((512, 1016), bool)  # Its lines take 64 KiB.
    truth[500:, 1000:] = truth[3, 5] = True
    files = png.encode_drawings([([Spans.of_pixels(truth)], 1016, 512)] * count)
    assert files == files[:1] * count
    assert_reads_as(files[-1], np.dstack([truth * 255] * 3))


def test_a_box_is_drawn_wherever_it_lies():
    rng, drawings, truths = np.random.default_rng(0), [], []
    for _ in range(300):
        truth = np.zeros(rng.integers(1, (9, 40)), bool)
        rows, columns = (sorted(rng.integers(0, side + 1, 2)) for side in truth.shape)
        truth[slice(*rows), slice(*columns)] = True
        drawings.append(([Spans.of_pixels(truth)], *truth.shape[::-1]))
        truths.append(truth)
    for content, truth in zip(png.encode_drawings(drawings), truths, strict=True):
        assert_reads_as(content, np.dstack([truth * 255] * 3))
        shown = {(255 * int(pixel),) * 3 for pixel in truth.flat}
        assert binary_mask.colours_of(content, truth.shape[::-1]) == shown


def test_a_ragged_mask_is_deflated_by_its_patterns():
    board, queue = np.indices((600, 800)).sum(axis=0) % 2 == 0, binary_mask.Queue()
    targets = queue.targets(([Spans.of_pixels(board)], 800, 600))
    queue.flush()
    assert_reads_as(targets[0], np.dstack([board * 255] * 3))
    assert len(targets[0]) < 2000
