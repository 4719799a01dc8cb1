"""Images that are read as columns must give what `read` gives, and odd ones must be left to it."""

import json
import random

import pytest
from PIL import Image

from converters.conversion import Conversion
from converters.io.folder import Folder
from converters.job import Job
from converters.reading.indexing.entries import unpack
from corpus.items.image import BoxedImage
from corpus.store.manifest import Settings

WIDTH, HEIGHT, IMAGES = 64, 48, 120
NAMES = ["cat", "Dog", "dog", "traffic_light", "wall", "", "<p>"]
ODD_BOXES = [
    [0, 0, WIDTH, HEIGHT],
    [-0.004, 3, 9, 9],
    [-0.02, 3, 9, 9],
    [60, 40, 4.009, 8],
    [60, 40, 9, 9],
    [70, 3, 9, 9],
    [5, 5, 0, 9],
    [5, 5, -3, 9],
    [-0.004, 5, 0.002, 9],
    [1e308, 5, 1e308, 9],
    [5, 5, 9],
    [],
]
ODD_FIELDS = [
    {"iscrowd": 1},
    {"iscrowd": True},
    {"iscrowd": "1"},
    {"iscrowd": None},
    {"ignore": 1},
    {"uncertain": True},
    {"attributes": {"occluded": False, "rotation": 30}},
    {"category_id": 99},
    {"category_id": "1"},
    {"category_id": 1.0},
    {"category_id": None},
    {"bbox": None},
    {"bbox": ["1", "2", "3", "4"]},
    {"segmentation": [[1, 1, 30, 1, 30, 30]]},
    {"segmentation": "none"},
    {"segmentation": {"size": [3, 3], "counts": [9]}},
    {"keypoints": [3, 3, 2]},
]
ODD_IMAGES = [
    {"width": 0, "height": 0},
    {"width": None},
    {"width": 99},
    {"width": HEIGHT, "height": WIDTH},
    {"not_exhaustive_category_ids": [0]},
    {"neg_category_ids": [1]},
    {"file_name": "absent.jpg"},
    {"file_name": "0.jpg"},
    {"id": 1},
]
ODD_ROWS = [
    "",
    "0 nan 0.5 0.1 0.1",
    "0 inf 0.5 0.1 0.1",
    "0 0.5 0.5 1_0 0.1",
    "0 0,5 0,5 0,1 0,1",
    "0 32 24 9 9",
    "0 0.5 0.5 0.1",
    "0 0.5 0.5 0.1 0.1 0.9",
    "0 0.1 0.1 0.9 0.1 0.9 0.9",
    "1.0 0.5 0.5 0.1 0.1",
    "99 0.5 0.5 0.1 0.1",
    "cat 0.5 0.5 0.1 0.1",
]


def objects(rng):
    """The classes and the boxes of one image, of which a few are odd or repeated."""
    found = []
    for _ in range(rng.randrange(6)):
        box = [round(rng.uniform(1, 23), 2) for _ in range(4)]
        if rng.random() < 0.08:
            box = rng.choice(ODD_BOXES + [earlier for _, earlier in found] * 4)
        found.append((rng.randrange(len(NAMES) if rng.random() < 0.1 else 4), box))
    return found


def odd(rng, choices):
    return rng.choice(choices) if rng.random() < 0.1 else {}


def coco(folder, rng):
    images, annotations = [], []
    for image in range(IMAGES):
        usual = {"id": image, "file_name": f"{image}.jpg", "width": WIDTH, "height": HEIGHT}
        images.append(usual | odd(rng, ODD_IMAGES))
        for number, box in objects(rng):
            usual = {"image_id": image, "category_id": number, "bbox": box, "iscrowd": 0}
            annotations.append(usual | odd(rng, ODD_FIELDS))
    categories = [{"id": n, "name": one, "isthing": one != "wall"} for n, one in enumerate(NAMES)]
    content = {"images": images, "annotations": annotations, "categories": categories}
    (folder / "a.json").write_text(json.dumps(content))
    return {"annotations": "a.json"}


def yolo(folder, rng):
    for image in range(IMAGES):
        rows = [rng.choice(ODD_ROWS)] if rng.random() < 0.2 else []
        for number, box in objects(rng):
            if len(box) == 4:
                x, y, w, h = box
                box = [(x + w / 2) / WIDTH, (y + h / 2) / HEIGHT, w / WIDTH, h / HEIGHT]
            rows.append(" ".join(map(str, [number, *box])))
        (folder / f"{image}.txt").write_text("\n".join(rows))
    return {"images": "*.jpg", "labels": "*.txt", "classes": NAMES}


def prepared(folder, write, seed, more):
    for image in range(IMAGES):
        Image.new("RGB", (WIDTH, HEIGHT)).save(folder / f"{image}.jpg")
    options = write(folder, random.Random(seed)) | more
    job = Job("test", "", "train", write.__name__, options, "", ("bbox", "layout", "visual_prompt"))
    files = Folder(str(folder), "")
    (unit,) = job.index(files).units()
    return job, files, unit.payload


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("write", "more"),
    [
        (coco, {}),
        (coco, {"drop": ["cat"], "rename": {"Dog": "traffic light"}}),
        (coco, {"box_order": "xyxy"}),
        (coco, {"box_order": "cxcywh", "units": "percent"}),
        (coco, {"shapes": ["boxes", "keypoints"], "joints": ["nose"]}),
        (coco, {"shapes": ["masks"]}),
        (coco, {"crowd_classes": ["cat"]}),
        (coco, {"label": "thing"}),
        (yolo, {}),
        (yolo, {"drop": ["cat"]}),
        (yolo, {"box_order": "xywh"}),
        (yolo, {"extra_columns": 1}),
        (yolo, {"joints": ["nose"]}),
    ],
)
def test_columns_give_the_rows_and_counts_of_single_items(tmp_path, write, more, seed):
    job, files, payload = prepared(tmp_path, write, seed, more)

    def outcome(one_by_one):
        conversion = Conversion(job, Settings())
        batches = conversion.samples(files, payload, one_by_one=one_by_one)
        rows = [(one.id, one.human, one.gpt, one.meta) for _, own in batches for one in own]
        return sorted(rows), [(run.tally, run.events) for run in conversion.runs.values()]

    assert outcome(False) == outcome(True)


@pytest.mark.parametrize("write", [coco, yolo])
def test_those_files_have_many_images_of_both_kinds(tmp_path, write):
    job, files, payload = prepared(tmp_path, write, 0, {})
    items = job.items(files, unpack(payload)[0], step=IMAGES, boxed=True)
    assert IMAGES / 4 < sum(type(one) is BoxedImage for one in items) < IMAGES * 3 / 4


def test_a_batch_without_a_box_is_counted(tmp_path):
    def yolo(folder, rng):
        for image in range(IMAGES):
            (folder / f"{image}.txt").touch()
        return {"images": "*.jpg", "labels": "*.txt", "classes": NAMES}

    job, files, payload = prepared(tmp_path, yolo, 0, {})
    conversion = Conversion(job, Settings())
    assert not list(conversion.samples(files, payload))
    assert conversion.runs["bbox"].tally.items_dropped == {"no_annotation": IMAGES}
