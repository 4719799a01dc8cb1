import io
import math

import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as coco_mask

from corpus.codec.colour_mask import Canvas
from corpus.errors import Drop
from corpus.masks import batch_fill
from corpus.masks.kinds import Bitmap, Deferred, LabelMap, Patch, Polygons, Rle, Union

pytestmark = pytest.mark.filterwarnings("ignore:__array__:DeprecationWarning")
SQUARE = [1, 1, 4, 1, 4, 3, 1, 3]


def assert_is(mask, truth):
    if not truth.any():
        with pytest.raises(Drop, match="empty_mask"):
            mask.patch()
        return
    patch, expected = mask.patch(), Patch.around(truth)
    assert patch.box == expected.box
    assert np.array_equal(patch.pixels, expected.pixels)
    assert mask.area() == truth.sum()
    assert np.array_equal(mask.spans().pixels((0, 0, *truth.shape[::-1])), truth)


def random_polygons(random, width, height):
    rings = [
        (random.uniform(-0.4, 1.4, (random.integers(3, 9), 2)) * (width, height))
        .round(random.integers(0, 3))
        .ravel()
        .tolist()
        for _ in range(random.integers(1, 4))
    ]
    truth = coco_mask.decode(coco_mask.frPyObjects(rings, height, width)).any(axis=2)
    return Polygons(rings, width, height), truth


def test_polygons_equal_pycocotools():
    random = np.random.default_rng(0)
    for _ in range(600):
        assert_is(*random_polygons(random, *random.integers(1, 90, 2).tolist()))


def test_runs_equal_pycocotools_as_strings_and_as_lists():
    random = np.random.default_rng(1)
    for _ in range(400):
        width, height = random.integers(1, 300, 2).tolist()
        # Cuts may coincide, which makes runs of no length.
        cuts = np.sort(random.integers(0, width * height + 1, random.integers(0, 12)))
        runs = np.diff([0, *cuts.repeat(random.integers(1, 3, len(cuts))), width * height]).tolist()
        coded = coco_mask.frPyObjects({"counts": runs, "size": [height, width]}, height, width)
        truth = coco_mask.decode(coded).astype(bool)
        assert_is(Rle(runs, width, height), truth)
        assert_is(Rle(coded["counts"].decode(), width, height), truth)


@pytest.mark.parametrize(
    "counts",
    [
        [],
        [5, 6],
        [5, 8],
        [14, -2],
        [2**63 - 1, 2**63 - 1, 14],
        [10**30],
        [math.nan],
        [[6, 6]],
        "",
        "5",
        "5o",
        "6 6",
        "é",
        "o" * 40 + "0",
        "0" * 9,
    ],
)
def test_runs_that_do_not_fill_the_image_are_refused(counts):
    with pytest.raises(Drop, match="bad_rle"):
        Rle(counts, 4, 3).patch()


@pytest.mark.parametrize(
    "ring",
    [
        [0, 0, 5, 5],
        [0, 0, 5, 0, 5, 5, 1],
        [0, 0, 5, 0, 5, math.nan],
        [0, 0, math.inf, 0, 5, 5],
        [0, 0, 1e12, 0, 5, 5],
        [1e9, 1e9, 1e9 + 4, 1e9, 1e9, 1e9 + 4],
        [0, 0, 9000, 9000] * 1000,
        [-9000, -9000, 9000, 9000] * 1000,
    ],
    ids=["short", "odd", "nan", "infinite", "huge", "far", "endless", "endless about zero"],
)
def test_a_bad_ring_is_dropped_and_the_others_stay(ring):
    mask = Deferred(lambda: Polygons([ring, SQUARE], 8, 8))
    assert mask.patch().box == (1, 1, 4, 3)
    assert mask.repairs == ["bad_ring_dropped"]
    with pytest.raises(Drop, match="bad_polygon"):
        Polygons([ring], 8, 8).patch()


def test_a_detailed_ring_on_a_large_image_is_kept():
    turn = np.linspace(0, math.tau, 5000)
    ring = (np.c_[np.cos(turn), np.sin(turn)] * 500 + 20_000).ravel().tolist()
    assert Polygons([ring], 30_000, 30_000).patch().box == (19_500, 19_500, 20_500, 20_500)


@pytest.mark.parametrize("count", [0, 1, 3, 200])
def test_a_union_of_mixed_masks(count):
    random = np.random.default_rng(count)
    union, truth = Union(90, 70), np.zeros((70, 90), bool)
    for index in range(count):
        x, y = random.integers(0, 66, 2).tolist()
        truth[y : y + 2, x : x + 3] = True
        ring = [x, y, x + 3, y, x + 3, y + 2, x, y + 2]
        block = Bitmap(Patch(x, y, np.ones((2, 3), bool)))
        union.add(Polygons([ring], 90, 70) if index % 2 else block)
    assert np.array_equal(union.spans().pixels((0, 0, 90, 70)), truth)
    assert union.spans().area == truth.sum()


@pytest.mark.parametrize("filled", [False, True])
@pytest.mark.parametrize(("shift", "area"), [(0, 6), (1, 8), (5, 12)])
def test_a_union_covers_what_overlaps_only_once(filled, shift, area):
    moved = [value + shift * (1 - place % 2) for place, value in enumerate(SQUARE)]
    masks = [Polygons([ring], 10, 10) for ring in (SQUARE, moved)]
    Polygons.fill(masks * filled)
    for pixels in range(1, 15):
        union = Union(10, 10)
        for mask in masks:
            union.add(mask)
        assert union.covers(pixels / 100) == (pixels <= area)


def test_a_mask_larger_than_its_image_is_refused():
    with pytest.raises(Drop, match="mask_size_mismatch"):
        Union(3, 3).add(Polygons([SQUARE], 8, 8))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.int32])
def test_label_maps(dtype):
    random = np.random.default_rng(2)
    for _ in range(30):
        coarse = random.integers(-1, 9, random.integers(1, 6, 2)).astype(dtype)
        ids = coarse.repeat(random.integers(1, 4), 0).repeat(random.integers(1, 4), 1).T
        labels = LabelMap(lambda ids=ids: ids)
        assert labels.values == np.unique(ids).tolist()
        for value in [*labels.values, 77]:
            assert_is(labels.segment(value), ids == value)


def test_polygons_filled_together_equal_pycocotools():
    random = np.random.default_rng(3)
    drawn = [random_polygons(random, *random.integers(1, 90, 2).tolist()) for _ in range(1500)]
    broken = Deferred(lambda: Polygons([[1, 2]], 8, 8))
    items = [[mask, None, broken, Rle([0, 4], 2, 2)] for mask, _ in drawn]
    assert list(batch_fill.filled(items, lambda masks: masks)) == items
    for mask, truth in drawn:
        assert mask._spans
        assert_is(mask, truth)
    with pytest.raises(Drop, match="bad_polygon"):
        broken.spans()


@pytest.mark.parametrize("width", [4095, 4096, 8000])
def test_polygons_equal_pycocotools_whether_or_not_their_keys_fit_32_bits(width):
    height = (1 << 19) - 1  # That leaves 12 bits for the columns.
    ring = [0, height - 9.3, width - 7.5, height - 30.6, width, height, 0, height]
    runs = coco_mask.frPyObjects([ring], height, width)[0]["counts"]
    mask = Polygons([ring], width, height)
    assert mask.area() > width
    assert mask.same_as(Rle(runs, width, height))


def test_rings_too_long_to_fill_together_are_filled_apart():
    width, height = 3000, 200
    zigzag = [value for n in range(100) for value in (n % 2 * width, n)]
    rings = [zigzag, [value + 70 for value in zigzag], SQUARE]
    mask = Polygons(rings, width, height)
    Polygons.fill([mask])
    assert mask._spans is None
    assert_is(mask, coco_mask.decode(coco_mask.frPyObjects(rings, height, width)).any(axis=2))


@pytest.mark.parametrize(
    "mask", [None, Bitmap(Patch(0, 0, np.ones((1, 1), bool))), Rle([0, 4], 2, 2)]
)
def test_an_item_without_polygons_does_not_wait_for_the_next(mask):
    items = iter(range(3))
    assert next(batch_fill.filled(items, lambda _: [mask])) == 0
    assert next(items) == 1


def test_a_label_map_is_painted_as_its_segments_would_be_one_by_one():
    random = np.random.default_rng(4)
    for _ in range(30):
        ids = random.integers(0, 6, (5, 4)).repeat(2, 0).repeat(3, 1) * 70_000
        labels = LabelMap(lambda ids=ids: ids)
        # Some ids are left out, some share an entry, and some are claimed twice.
        masks = [labels.segment(value) for value in random.choice(labels.values, 5).tolist()]
        entries = [(mask.area(), int(random.integers(4)), mask) for mask in masks]
        apart = Canvas([(area, key, Bitmap(mask.patch())) for area, key, mask in entries], 12, 10)
        whole = Canvas(entries, 12, 10)
        assert whole.shown == apart.shown
        assert whole.encode(sorted(whole.shown)) == apart.encode(sorted(apart.shown))


@pytest.mark.parametrize("at_once", [1, 40, 500_000])
def test_a_canvas_shows_the_smallest_mask_on_each_pixel(at_once, monkeypatch):
    monkeypatch.setattr("corpus.masks.layers._SPANS_AT_ONCE", at_once)
    random = np.random.default_rng(5)
    for _ in range(60):
        height, width = random.integers(1, 14, 2).tolist()
        masks = [random.random((height, width)) < random.random() ** 2 for _ in range(7)]
        entries = [(mask.sum(), int(random.integers(5)), mask) for mask in masks if mask.any()]
        truth = np.full((height, width), -1)
        for _, key, mask in sorted(entries, key=lambda entry: entry[0])[::-1]:
            truth[mask] = key
        canvas = Canvas([(a, k, Bitmap(Patch.around(m))) for a, k, m in entries], width, height)
        assert set(canvas.shown) == set(truth[truth >= 0].tolist())
        colours, content = canvas.encode(order := sorted(canvas.shown))
        table = np.zeros((6, 3), np.uint8)
        table[order] = np.reshape(colours, (-1, 3))
        assert np.array_equal(Image.open(io.BytesIO(content)).convert("RGB"), table[truth])
