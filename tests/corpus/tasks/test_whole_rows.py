"""Filters for training's sake leave the rows of `val` and `test` alone."""

from copy import deepcopy

import numpy as np
import pytest

import corpus
from corpus.codec import markup
from corpus.items.geometry import Frame, FrameWindow, Intrinsics, pose_from
from corpus.items.image import Expression, ImageItem, Region, TextRegion
from corpus.items.picture import Picture
from corpus.masks.kinds import Polygons
from corpus.tasks.run import TaskRun
from corpus.validation import validate
from tests.support.commands import finish, start
from tests.support.files import coco_document, write, write_image


def picture(width=100, height=100):
    return Picture(width, height, bytes, "a.jpg", fingerprint="0")


def both(task, item):
    """An item's samples for training, and for evaluation."""
    return [
        TaskRun(task, "s", training=training).feed(deepcopy(item)) for training in (True, False)
    ]


def speck(label):
    return Region(label, (1, 1, 4, 4), Polygons([[1, 1, 4, 1, 4, 4, 1, 4]], 100, 100))


def window(depth):
    camera = Intrinsics(20, 20, 9.5, 9.5, 20, 20)
    poses = [pose_from((0, 0, 0, 1), (0.05 * number, 0, 0)) for number in range(2)]
    frames = [
        Frame(str(number), lambda: picture(20, 20), lambda: depth, None, camera, pose)
        for number, pose in enumerate(poses)
    ]
    return FrameWindow(key="s", sequence="s", frames=frames)


def test_small_masks_and_lone_boxes_stay():
    item = ImageItem(key="a", picture=picture(), regions=[speck(f"c{n}") for n in range(40)])
    assert list(map(len, both("referring_seg", item))) == [0, 40]
    some, whole = map(len, both("visual_prompt", item))
    assert some < 12 and whole == 40


@pytest.mark.parametrize(("task", "kind"), [("gui", "gui"), ("referring_seg", "referring")])
def test_words_that_are_given_for_two_objects_are_asked_for_each(task, kind):
    other = Region("", (50, 50, 60, 60), Polygons([[50, 50, 60, 50, 60, 60]], 100, 100))
    words = [Expression("1", "OK", [speck("")], kind), Expression("2", "ok", [other], kind)]
    item = ImageItem(key="a", picture=picture(), expressions=words)
    assert list(map(len, both(task, item))) == [0, 2]


@pytest.mark.parametrize("task", ["semantic_seg", "panoptic_seg"])
def test_every_absent_class_is_asked_for(task):
    names = [f"c{number}" for number in range(300)]
    for key in "abcdef":
        item = ImageItem(key=key, picture=picture(), regions=[speck("c0")], vocabulary=names)
        (some,), (whole,) = both(task, item)
        assert len(set(markup.phrases(some.human)) & set(names)) <= 201
        assert set(markup.phrases(whole.human)) >= set(names)


@pytest.mark.parametrize("task", ["bbox", "visual_prompt", "ocr"])
def test_a_response_may_be_longer_than_a_trainer_takes(task):
    boxes = [(x, y, x + 2, y + 2) for x in range(0, 90, 3) for y in range(0, 90, 3)]
    texts = [TextRegion("a", "word", [box[:2], (box[2], box[1]), box[2:]]) for box in boxes]
    regions = [Region("a", box) for box in boxes]
    some, whole = both(task, ImageItem(key="a", picture=picture(), regions=regions, texts=texts))
    assert not some and {len(markup.decode(sample.gpt)) for sample in whole} == {900}


@pytest.mark.parametrize(("task", "rows"), [("depth", 2), ("normal", 2), ("point_map", 1)])
def test_sparse_depth_gives_rows_unless_nothing_is_left_to_score(task, rows):
    depth = np.zeros((20, 20), np.float32)
    assert both(task, window(depth)) == [[], []]
    depth[5:13, 5:15] = 2
    assert list(map(len, both(task, window(depth)))) == [0, rows]


def test_a_build_applies_the_rule_by_split_and_is_valid(tmp_path):
    for split in ("train", "val"):
        document = coco_document([f"{split}.jpg"])
        document["annotations"] += [
            {"image_id": 1, "category_id": 1, "bbox": [x, y, 1, 1]}
            for x in range(30)
            for y in range(30)
        ]
        write_image(tmp_path / f"pets/{split}/{split}.jpg")
        write(tmp_path / f"pets/{split}/_annotations.coco.json", document)
    out = tmp_path / "out"
    finish(start("convert", tmp_path / "pets", "--out", out, "--tasks", "bbox", "--workers", 1))
    found = {row.split: len(corpus.decode(row).shapes) for row in corpus.open(out, split=None)}
    assert found == {"train": 1, "val": 903} and validate(out).findings == []
