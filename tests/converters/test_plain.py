"""Images that are read as columns must give what `read` gives, and odd ones must be left to it."""

import json
import random

import pytest
from PIL import Image

from converters.conversion import Conversion
from converters.io import prefetch
from converters.io.folder import Folder
from converters.job import Job
from converters.reading.indexing.entries import unpack
from corpus import tasks
from corpus.items.plain import PlainImage
from corpus.store.manifest import Settings
from tests.support.distant import distant, made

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


ODD_JOINTS = [
    [0, 0, 0],
    [9, 9, 0],
    [0, 0, 2],
    [0, 9, 1],
    [WIDTH, HEIGHT, 2],
    [-0.5, 9, 2],
    [WIDTH + 0.5, 9, 2],
    [99, 9, 2],
    [9, 9, -1],
    [9, 9, 0.3],
    [1e308, 1e308, 2],
    ["9", "9", "2"],
    [None, 9, 2],
    [9, 9],
    [9, 9, 2, 9, 9, 2],
]
SKELETONS = [["nose", "left_eye"], ["nose", "left_eye"], ["nez", "œil"], ["a", "a"], ["a", "<b"]]
TEXTS = ["Open", "open.", " OPEN ", "", "a  b", "a\tb", "é", "e\u0301", "<p>", "a<b", "###", "***"]
TEXTS += ["0.123456789", "12", "\ue000", "\x01", "1,2", '"a"', "%s", "a\u2028b", "x" * 24_000]
ODD_LINES = [
    "",
    "   ",
    "a line",
    "1,1,9,1,9,9,1,9",
    "1,1,9,1,9,9,1,9,",
    "1,1,9,1,9,9,1,9, ",
    "1,1,9,1,9,9,1,text",
    "1 1 9 1 9 9 1 9 spaces",
    "1;1;9;1;9;9;1;9;semicolons",
    " 1, 1, 9, 1, 9, 9, 1, 9, padded ",
    "\ufeff1,1,9,1,9,9,1,9,marked",
    "01,1,9,1,9,9,1,9,zero",
    "1.,1,9,1,9,9,.5,9,dots",
    "1 1,1,9,1,9,9,1,9,two",
    "1,1,9,1,9,9,1,9,one\r2,2,9,2,9,9,2,9,two",
    "1,1,9,1,9,9,1,9,\r2,2,9,2,9,9,2,9,two",
    "1,1,9,1,9,9,1,9,twice\n1,1,9,1,9,9,1,9,twice",
    "1,1,9,9,1,1,9,9,flat",
    "nan,1,9,1,9,9,1,9,nan",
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


def coco(folder, rng, joints=None):
    images, annotations = [], []
    for image in range(IMAGES):
        usual = {"id": image, "file_name": f"{image}.jpg", "width": WIDTH, "height": HEIGHT}
        images.append(usual | odd(rng, ODD_IMAGES))
        for number, box in objects(rng):
            usual = {"image_id": image, "category_id": number, "bbox": box, "iscrowd": 0}
            usual |= {"keypoints": joints()} if joints else {}
            annotations.append(usual | odd(rng, ODD_FIELDS))
    categories = [{"id": n, "name": one, "isthing": one != "wall"} for n, one in enumerate(NAMES)]
    for one in categories if joints else ():
        one["keypoints"] = SKELETONS[0] if one["id"] < 3 else rng.choice(SKELETONS)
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


def poses(folder, rng):
    def joint():
        usual = rng.choice([[0, 0, 0], [rng.randrange(1, 48), rng.uniform(1, 48), 2]])
        return odd(rng, [*ODD_JOINTS, *[usual] * 15]) or usual

    return coco(folder, rng, lambda: joint() + joint()) | {"shapes": ["boxes", "keypoints"]}


def text_of(rng):
    return rng.choice(TEXTS) if rng.random() < 0.3 else f"word {rng.randrange(30)}"


def screens(folder, rng):
    records = [
        {"image": f"{image}.jpg", "instruction": text_of(rng), "bbox": box}
        | odd(
            rng, [{"instruction": 5, "data_type": "slider"}, {"instruction": None}, {"image": ""}]
        )
        for image in range(IMAGES)
        for _, box in objects(rng)
    ]
    (folder / "a.json").write_text(json.dumps(records))
    return {"annotations": "a.json", "box_order": "xywh", "units": "pixels"}


def words(folder, rng):
    for image in range(IMAGES):
        lines = []
        for x, y, w, h in (box for _, box in objects(rng) if len(box) == 4):
            corners = x, y, x + w, y + 0.5, x + w, y + h, x, y + h
            lines.append(",".join(map(str, [*corners, text_of(rng)])))
        if rng.random() < 0.4:
            lines.insert(rng.randint(0, len(lines)), rng.choice(ODD_LINES))
        end = rng.choice(["\n", "\n", "\r\n", "\r\n", "\r"])
        (folder / f"{image}.txt").write_bytes((end.join(lines) + end * rng.randrange(3)).encode())
    return {"images": "*.jpg", "labels": "*.txt", "level": "word"}


BOX_TASKS = "bbox", "layout", "visual_prompt"
JOBS = {
    coco: ("coco", BOX_TASKS),
    yolo: ("yolo", BOX_TASKS),
    poses: ("coco", ("keypoint",)),
    screens: ("gui-json", ("gui",)),
    words: ("icdar", ("ocr",)),
}


def prepared(folder, write, seed, more, split="train"):
    for image in range(IMAGES):
        Image.new("RGB", (WIDTH, HEIGHT)).save(folder / f"{image}.jpg")
    options = write(folder, random.Random(seed)) | more
    format, names = JOBS[write]
    job = Job("test", "", split, format, options, "", names)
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
        (poses, {}),
        (poses, {"joints": ["one"]}),
        (poses, {"joints": ["one", "<two>"]}),
        (poses, {"joints": []}),
        (poses, {"shapes": ["keypoints"]}),
        (poses, {"units": "percent", "drop": ["cat"]}),
        (screens, {}),
        (screens, {"box_order": "xyxy", "units": "percent"}),
        (words, {}),
        (words, {"level": "line", "illegible": "^word 1"}),
        (words, {"quoted": True}),
        (words, {"corners": 2}),
    ],
)
def test_columns_give_the_rows_and_counts_of_single_items(tmp_path, write, more, seed):
    job, files, payload = prepared(tmp_path, write, seed, more, "train" if seed else "val")

    def outcome(one_by_one, embed_images=False):
        conversion = Conversion(job, Settings(embed_images=embed_images))
        batches = conversion.samples(files, payload, one_by_one=one_by_one)
        rows = [(one.id, one.human, one.gpt, one.meta) for _, own in batches for one in own]
        runs = conversion.runs.values()
        # Columns note an image's illegible texts before its clipped ones.
        events = [sorted(run.events, key=lambda one: one.reason == "illegible") for run in runs]
        return sorted(rows), events, [run.tally for run in runs]

    # Items whose pictures must be loaded are counted one at a time.
    assert outcome(False) == outcome(True) == outcome(False, embed_images=True)


@pytest.mark.parametrize("write", JOBS)
def test_those_files_have_many_images_of_both_kinds(tmp_path, write):
    job, files, payload = prepared(tmp_path, write, 0, {})
    items = job.items(files, unpack(payload)[0], step=IMAGES, plain=tasks.get(job.tasks[0]).plain)
    assert IMAGES / 5 < sum(isinstance(one, PlainImage) for one in items) < IMAGES * 3 / 4


@pytest.mark.parametrize("write", JOBS)
def test_a_batch_without_an_annotation_is_counted(tmp_path, write):
    job, _, _ = prepared(tmp_path, write, 0, {})
    images = [{"id": n, "file_name": f"{n}.jpg"} for n in range(IMAGES)]
    screenshots = [{"image": f"{n}.jpg", "elements": []} for n in range(IMAGES)]
    content = screenshots if write is screens else {"images": images, "annotations": []}
    (tmp_path / "a.json").write_text(json.dumps(content))
    for path in tmp_path.glob("*.txt"):
        path.write_text("")
    files = Folder(str(tmp_path), "")
    (unit,) = job.index(files).units()
    conversion = Conversion(job, Settings())
    assert not list(conversion.samples(files, unit.payload))
    for run in conversion.runs.values():
        assert run.tally.items_dropped == {"no_annotation": IMAGES}


@pytest.mark.parametrize("write", JOBS)
def test_an_image_that_is_left_to_read_is_not_fetched_again(tmp_path, monkeypatch, write):
    monkeypatch.setattr(prefetch, "KEPT_BYTES", 100_000)
    monkeypatch.setattr(prefetch, "AHEAD_BYTES", 20_000)
    job, _, _ = prepared(tmp_path, write, 0, {})
    (unit,) = job.index(Folder(url := distant(tmp_path))).units()
    before = len(made("read"))
    assert list(Conversion(job, Settings()).samples(Folder(url), unit.payload))
    fetched = [one for one in made("read")[before:] if not one.endswith("/0.jpg")]  # Named twice.
    assert len(fetched) == len(set(fetched)) > IMAGES / 2
