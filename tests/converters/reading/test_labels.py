import math
import random

import pytest

from converters import formats
from converters.reading.labels import Labels
from corpus.items.image import around
from corpus.items.picture import Picture
from corpus.masks.kinds import Polygons


@pytest.fixture
def labels():
    reader = formats.get("voc")(images="*", labels="*", rename={"c": "Big_cat"}, drop=["dog"])
    return Labels(reader, "a", Picture.of(b"", 64, 48))


def notes(labels):
    return [note.reason for note in labels.item.notes]


@pytest.mark.parametrize(
    ("box", "kept", "noted"),
    [
        ((0, 0, 64, 48), (0, 0, 64, 48), []),
        ((-0.001, 0, 64.001, 48), (0, 0, 64, 48), []),
        ((-5, 40, 10, 60), (0, 40, 10, 48), ["box_clipped"]),
        ((64, 0, 70, 10), None, ["box_outside"]),
        ((5, 5, 5, 10), None, ["box_empty"]),
        ((10, 5, 5, 10), None, ["box_inverted"]),
        ((0, 0, math.inf, 10), None, ["box_not_finite"]),
        (around([(1, 1), (math.nan, 5), (9, 9)]), None, ["box_not_finite"]),
    ],
)
def test_boxes(labels, box, kept, noted):
    region = labels.add("cat", box)
    assert (region and region.box, notes(labels)) == (kept, noted)


def test_any_box_is_kept_inside_or_counted(labels):
    values, rng = [-9, -0.0, 0.5, 20, 48, 64, 1e300, math.nan, -math.inf], random.Random(0)
    for _ in range(2000):
        labels.add("cat", tuple(rng.choices(values, k=4)))
    boxes = [region.box for region in labels.item.regions]
    assert all(0 <= x0 < x1 <= 64 and 0 <= y0 < y1 <= 48 for x0, y0, x1, y1 in boxes)
    assert len(boxes) + sum(note[0] == "dropped" for note in labels.item.notes) == 2000


def test_a_bad_box_leaves_its_mask(labels):
    mask = Polygons([[0, 0, 9, 0, 9, 9]], 64, 48)
    region = labels.add("cat", (9, 9, 0, 0), mask)
    assert (region.box, region.mask, notes(labels)) == (None, mask, ["box_inverted_ignored"])


def test_names_and_duplicates(labels):
    for name in (" c", "Big cat", "dog ", "hen"):
        labels.add(name, (1, 1, 9, 9))
    labels.add("hen", (1, 1, 9, 9), crowd=True)
    assert [region.label for region in labels.item.regions] == ["Big cat", "hen", "hen"]
    assert notes(labels) == ["duplicate", "class_left_out"]


def test_points_and_joints_may_be_a_pixel_outside(labels):
    assert labels.add("cat", point=(64.5, -1)).point == (64, 0)
    assert labels.add("cat", point=(66, 5)) is labels.add("cat", point=(math.nan, 5)) is None
    region = labels.add("cat", keypoints={"nose": (3, 4), "tail": (99, 4), "ear": None})
    assert region.keypoints == {"nose": (3, 4), "tail": None, "ear": None}
    assert notes(labels) == ["point_outside", "point_not_finite", "joint_outside_unlabelled"]


def test_transcripts(labels):
    outline = [(-4, 0), (9, 0), (9, 9)]
    for polygon in (outline, outline, outline[:2], [(0, 0), (9, 0), (9, math.nan)]):
        labels.text("100,000", polygon, "word")
    assert [list(text.polygon) for text in labels.item.texts] == [[(0, 0), (9, 0), (9, 9)]]
    assert notes(labels).count("bad_polygon") == 2 and "duplicate" in notes(labels)


def test_only_its_own_class_makes_a_box_a_duplicate(labels):
    box = (1, 2, 30, 40)
    for name, crowd in [("a", False), ("b", False), ("a", True)] * 2:
        labels.add(name, box, crowd=crowd)
    kept = [(region.label, region.crowd) for region in labels.item.regions]
    assert kept == [("a", False), ("b", False), ("a", True)]
    assert notes(labels) == ["duplicate"] * 3
