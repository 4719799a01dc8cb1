import json

import numpy as np
import pytest
from pycocotools import mask as coco_mask
from scipy.ndimage import distance_transform_edt

from corpus.codec.centre import inner_points
from corpus.errors import Unreadable
from corpus.masks import interior
from corpus.masks.kinds import Bitmap, Deferred, Patch, Polygons, Rle
from corpus.masks.polygons import Outlines
from corpus.masks.sections import SpanBatch

pytestmark = pytest.mark.filterwarnings("ignore:__array__:DeprecationWarning")


def point(mask, size=(640, 480)):
    return pytest.approx(inner_points([[mask]], [size])[0][0], abs=1e-5)


def stored(value, extent):
    return int(float(f"{min(value / extent, 0.999):.3f}") * extent)


def coded(rings, size):
    return coco_mask.merge(coco_mask.frPyObjects(rings, size[1], size[0]))


def true_depths(rings, size):
    """Each pixel's exact distance from the background of pycocotools' mask."""
    runs, depths = coded(rings, size), np.zeros(size[::-1], np.float32)
    left, top, width, height = map(int, coco_mask.toBbox(runs))
    box = np.s_[top : top + height, left : left + width]
    depths[box] = distance_transform_edt(np.pad(coco_mask.decode(runs)[box], 1))[1:-1, 1:-1]
    return depths


def random_rings(random, size):
    """Tangles, stars, slivers and combs of any size, some of them partly outside the image."""
    rings, centre = [], random.uniform(0, 1, 2) * size
    for _ in range(random.choice([1, 1, 2, 3])):
        count, kind = random.integers(3, 30), random.integers(4)
        if kind == 0:
            corners = random.uniform(-1, 1, (count, 2))
        elif kind == 1:  # A block with slits too narrow for a grid to meet.
            xs = np.sort(random.uniform(-1, 1, count % 4 + 1))[:, None] + [0, 0, 0.02, 0.02]
            slits = np.c_[xs.ravel(), np.tile([-1, 0.9, 0.9, -1], len(xs))]
            corners = np.r_[[[-1, -1]], slits, [[1.1, -1], [1.1, 1], [-1, 1]]]
        else:
            angles = np.sort(random.uniform(0, 2 * np.pi, count))
            corners = np.c_[np.cos(angles), np.sin(angles)] * random.uniform(0.4, 1, (count, 1))
        turn = random.choice([0, random.uniform(0, np.pi)])
        corners = corners * [1, random.choice([1, 1, 0.3, 0.03])]
        corners = corners @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]
        radius = np.exp(random.uniform(0, 5))
        corners = centre + (corners + random.normal(0, 0.4, 2)) * radius
        rings.append(corners.round(random.integers(0, 3)).ravel().tolist())
    return rings


def assert_deep(drawn):
    """Check the points of some (rings, size), as polygons and as run lengths."""
    masks = [[Polygons(one, *size), Rle(coded(one, size)["counts"], *size)] for one, size in drawn]
    shares = []
    for (rings, size), points in zip(
        drawn, inner_points(masks, [s for _, s in drawn]), strict=True
    ):
        depths = true_depths(rings, size)
        if not depths.any():
            assert [one.reason for one in points] == ["empty_mask"] * 2
            continue
        columns, rows = (np.unique((np.arange(1000) / 1000 * n).astype(int)) for n in size)
        deepest = depths[rows][:, columns].max()
        for x, y in points:
            assert depths[int(y), int(x)]
            if deepest:
                shares.append(depths[stored(y, size[1]), stored(x, size[0])] / deepest)
    assert min(shares) >= 0.5
    assert np.mean(shares) > 0.85


@pytest.mark.parametrize("size", [(333, 250), (1000, 120), (99, 999), (4000, 90), (90, 7001)])
def test_the_stored_point_is_at_least_half_as_deep_as_any(size):
    random = np.random.default_rng(size)
    assert_deep([(random_rings(random, size), size) for _ in range(200)])


def test_points_are_deep_in_real_masks(samples):
    content = json.loads((samples / "coco/annotations/instances_val2017.json").read_bytes())
    sizes = {image["id"]: (image["width"], image["height"]) for image in content["images"]}
    things = [one for one in content["annotations"] if not one["iscrowd"]]
    assert_deep([(one["segmentation"], sizes[one["image_id"]]) for one in things])


@pytest.mark.parametrize("cells", [4, 16, interior.FINEST])
def test_what_a_search_calls_certain_is_true(cells):
    random, size = np.random.default_rng(cells), (260, 200)
    drawn = [random_rings(random, size) for _ in range(200)]
    drawn = [(Polygons(one, *size), true_depths(one, size)) for one in drawn]
    drawn = [(mask, depths) for mask, depths in drawn if depths.any()]
    outlines = Outlines([(mask.rings, size) for mask, _ in drawn])
    for batch in (outlines, SpanBatch([mask.spans() for mask, _ in drawn])):
        pixels, _, *bounds = interior.search(batch, cells)
        for (_, depths), (x, y), least, most in zip(drawn, pixels.T, *bounds, strict=True):
            assert not least or depths[y, x] >= least - 1e-4
            assert not least or depths.max() <= most + 1e-4


def test_a_point_does_not_depend_on_its_batch():
    random, size = np.random.default_rng(0), (640, 480)
    masks = [Polygons(random_rings(random, size), *size) for _ in range(1200)]
    Polygons.fill(masks[::2])
    together = inner_points([masks], [size])[0]
    assert repr([inner_points([[one]], [size])[0][0] for one in masks[::9]]) == repr(together[::9])


def test_a_symmetrical_shape_gives_its_centre():
    assert point(Bitmap(Patch(10, 20, np.ones((4, 7), bool)))) == (13.5, 22)
    assert point(Bitmap(Patch(3, 5, np.ones((1, 1), bool)))) == (3.5, 5.5)
    assert point(Polygons([[100, 50, 300, 50, 300, 151, 100, 151]], 640, 480)) == (200, 100.5)
    assert point(Polygons([[9, 50, 610, 50, 610, 55, 9, 55]], 640, 480)) == (309.5, 52.5)


def test_a_hollow_shape_gives_its_innermost_pixel():
    pixels = np.ones((30, 30), bool)
    pixels[1:-1, 1:-1] = False
    pixels[:5, :5] = True
    assert point(Bitmap(Patch(100, 200, pixels))) == (102.5, 202.5)


def test_a_mask_between_storable_points_still_gives_one_of_its_pixels():
    assert point(Bitmap(Patch(13, 13, np.ones((1, 1), bool))), (9000, 9000)) == (13.5, 13.5)


def test_a_polygon_of_very_many_corners_gives_its_centre():
    angles = np.linspace(0, 2 * np.pi, 20_000)
    ring = (np.c_[np.cos(angles), np.sin(angles)] * 100.4 + 200.5).ravel().tolist()
    assert point(Polygons([ring], 640, 480)) == (200.5, 200.5)


def test_run_lengths_are_not_left_decoded():
    mask = Rle(coded([[10, 10, 40, 10, 40, 40, 10, 40]], (64, 48))["counts"], 64, 48)
    assert point(mask, (64, 48)) == (25, 25)
    assert mask._spans is None


def test_a_broken_file_costs_only_its_image_and_is_read_once():
    reads = []

    def read():
        reads.append(1)
        raise Unreadable("bad_image")

    good, bad = Bitmap(Patch(3, 5, np.ones((1, 1), bool))), Polygons([[1, 2]], 9, 9)
    broken, other = inner_points(
        [[good, Deferred(read), Deferred(read)], [bad, good]], [(9, 9)] * 2
    )
    assert [one.reason for one in broken] == ["bad_image"] * 3
    assert (other[0].reason, other[1], reads) == ("bad_polygon", point(good), [1])
