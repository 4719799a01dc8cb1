"""The eight tasks that answer with coordinates in text."""

import json
import random
from collections import Counter

import numpy as np
import pytest

from corpus import tasks
from corpus.codec import markup
from corpus.errors import Violation
from corpus.items.image import Expression, ImageItem, Region, TextRegion
from corpus.items.picture import Picture
from corpus.masks.kinds import Bitmap, Patch, Polygons
from corpus.sample import Row, StoredImage
from corpus.tasks.run import TaskRun

A, A_TEXT = (100, 100, 300, 200), "<bbox>[0.100, 0.200, 0.300, 0.400]</bbox>"
B, B_TEXT = (500, 250, 1000, 500), "<bbox>[0.500, 0.500, 0.999, 0.999]</bbox>"
QUAD = [(100, 110), (290, 100), (300, 190), (110, 200)]


def item(key="a", size=(1000, 500), **labels):
    return ImageItem(key=key, picture=Picture(*size, bytes, "a.jpg", fingerprint="0"), **labels)


def block(left, top, width, height):
    return Bitmap(Patch(left, top, np.ones((height, width), bool)))


def row(task, human, gpt, variant="", images=1):
    return Row(
        id="a",
        source="s",
        split="train",
        labels_from="annotations",
        meta={},
        task=task,
        variant=variant,
        images=[StoredImage(None, "a.jpg")] * images,
        targets=[],
        human=human,
        gpt=gpt,
    )


def run(task, *items, seed=0):
    """The samples and the tally, once the rows are checked and the counts add up."""
    runner = TaskRun(task, "s/train", seed)
    made = [sample for one in items for sample in runner.feed(one)]
    for sample in made:
        runner.task.check(row(task, sample.human, sample.gpt, sample.variant))
        assert sample.human.startswith("<image>") and sample.human.count("<image>") == 1
    assert len({sample.id for sample in made}) == len(made)
    tally = runner.tally
    dropped = sum(tally.annotations_dropped.values())
    assert tally.annotations_read == tally.annotations_written + dropped
    return made, tally


@pytest.mark.parametrize("task", ["bbox", "layout"])
def test_boxes_are_grouped_in_order_of_first_annotation(task):
    (sample,), _ = run(task, item(regions=[Region("dog", B), Region("Cat", A), Region("dog", A)]))
    assert sample.gpt == f"<p>dog</p>{B_TEXT}{A_TEXT}, <p>Cat</p>{A_TEXT}."
    assert "<p>dog</p>, <p>Cat</p>" in sample.human
    shapes = tasks.get(task).decode(sample.gpt, [], sample.meta).shapes
    assert shapes[1].box == pytest.approx(A)


def test_a_class_is_asked_for_only_when_all_its_instances_can_be_given():
    regions = [
        Region("dog", mask=block(100, 100, 200, 100)),
        Region("dog", B, crowd=True),
        Region("sky", B, thing=False),
        Region("", B),
        Region("bird", B),
        Region("cat", B),
        Region("cat", point=(5, 5)),
    ]
    (sample,), tally = run("bbox", item(regions=regions, partial=frozenset({"bird"})))
    assert sample.gpt == f"<p>dog</p>{A_TEXT}."
    reasons = "crowd stuff no_class_name class_not_exhaustive no_box class_incomplete"
    assert tally.annotations_dropped == dict.fromkeys(reasons.split(), 1)


def test_points_come_from_points_and_masks_but_never_from_boxes():
    regions = [
        Region("egg", point=(250, 100)),
        Region("egg", mask=Polygons([[100, 100, 300, 100, 300, 200, 100, 200], [1]], 1000, 500)),
        Region("hen", B),
    ]
    (sample,), tally = run("point", item(regions=regions))
    assert sample.gpt == "<p>egg</p><point>[0.250, 0.200]</point><point>[0.200, 0.300]</point>."
    assert tally.annotations_dropped == {"no_point_or_mask": 1}
    assert tally.repairs == {"bad_ring_dropped": 1}


def test_a_point_stays_on_a_thin_mask_of_a_large_image():
    pixels = np.zeros((40, 3000), bool)
    pixels[np.arange(3000) // 75, np.arange(3000)] = True
    wire = Region("wire", mask=Bitmap(Patch(1001, 1003, pixels)))
    (sample,), _ = run("point", item(size=(8000, 8000), regions=[wire]))
    x, y = markup.decode(sample.gpt, 8000, 8000)[0].point
    assert pixels[int(y) - 1003, int(x) - 1001]


def test_visual_prompts_sort_before_rounding_and_hide_the_class():
    low, high = (100.1, 300, 300, 400), (100.3, 100, 300, 200)
    regions = [Region("Zebra", box) for box in (B, high, low)]
    (sample,), _ = run("visual_prompt", item(regions=regions))
    low_text = "<bbox>[0.100, 0.600, 0.300, 0.800]</bbox>"
    assert sample.gpt == f"<p>object1</p>{low_text}{A_TEXT}{B_TEXT}."
    assert "<p>object1</p><bbox>" in sample.human and "zebra" not in sample.human.lower()
    assert sample.meta["category"] == "zebra"


def test_visual_prompts_order_ties_and_near_ties_as_a_plain_sort_does():
    rng, items, expected = random.Random(0), [], []
    for number in range(100):
        regions = [
            Region(name, (rng.choice([0, 1e-13, 5]), rng.choice([0, 9]), 10 + 3 * place, 50))
            for place, name in enumerate("ab" * 9)
        ]
        items.append(item(str(number), regions=regions))
        for own in (regions[::2], regions[1::2]):
            boxes = sorted((one.box for one in own), key=lambda box: box[:2])
            tags = (
                f"[{x / 1000:.3f}, {y / 500:.3f}, {to / 1000:.3f}, 0.100]" for x, y, to, _ in boxes
            )
            expected.append(f"<p>object1</p><bbox>{'</bbox><bbox>'.join(tags)}</bbox>.")
    assert [one.gpt for one in TaskRun("visual_prompt", "s/train").feed(*items)] == expected


def test_visual_prompt_frequencies():
    herd = [Region("cow", (x, 0, x + 5, 5)) for x in range(0, 90, 10)]
    regions = [Region("dog", A), Region("cat", A), Region("cat", B), *herd]
    made, _ = run("visual_prompt", *(item(str(n), regions=regions) for n in range(1000)))
    counts = Counter((sample.meta["category"], sample.human.count("<bbox>")) for sample in made)
    one, several = 600 + 400 / 3, 400 / 3
    expected = {("dog", 1): 100, ("cat", 1): 1000, ("cow", 1): one}
    assert counts == pytest.approx(expected | {("cow", 2): several, ("cow", 3): several}, abs=35)


def test_referring_gives_each_variant_that_has_a_shape():
    masked = Region("", mask=block(100, 100, 200, 100))
    expressions = [
        Expression("1", " the  on/off\tswitch ", [masked]),
        Expression("2", "both", [masked, Region("", B)]),
        Expression("3", "a <p> tag", [masked]),
        Expression("4", "nothing", []),
        Expression("5", "people", [Region("", B, crowd=True)]),
        Expression("6", "close tab", [Region("", B)], "gui"),
    ]
    made, tally = run("referring", item(expressions=expressions))
    assert [(sample.variant, sample.gpt) for sample in made] == [
        ("box", f"<p>the on/off switch</p>{A_TEXT}."),
        ("point", "<p>the on/off switch</p><point>[0.200, 0.300]</point>."),
        ("box", f"<p>both</p>{A_TEXT}{B_TEXT}."),
    ]
    assert tally.annotations_dropped == {"marker_in_text": 1, "no_target": 1, "crowd": 1}
    (sample,), _ = run("gui", item(expressions=expressions))
    assert (sample.variant, sample.gpt) == ("", f"<p>close tab</p>{B_TEXT}.")


def test_referring_leaves_out_only_the_variants_that_are_too_long():
    def many(key, text, count):
        return Expression(key, text, [Region("", A, point=(150, 150)) for _ in range(count)])

    # 585 boxes and seven letters make 24,000 characters.
    first = item("a", expressions=[many("1", "x" * 7, 585), many("2", "y" * 8, 585)])
    second = item("b", expressions=[many("3", "z", 900), many("4", "w", 1)])
    made, tally = run("referring", first, item("c"), second)
    assert [sample.id.removeprefix("s/train/referring.") for sample in made] == [
        *("box/a#1", "point/a#1", "point/a#2"),
        *("box/b#4", "point/b#4"),
    ]
    assert len(made[0].gpt) == 24_000
    assert tally.repairs == {"box_response_too_long": 1}
    assert tally.examples["response_too_long"] == ["b: 3"] and tally.annotations_written == 3


def test_ocr_variants():
    texts = [
        TextRegion("100,000", "word", QUAD),
        TextRegion("No  {exit}", "line", QUAD),
        TextRegion("100,000", "word", [(500, 250), (1200, 250), (1200, 600)]),
        TextRegion(" ", "word", QUAD),
        TextRegion("flat", "word", [(1, 1), (5, 1), (9, 1)]),
        TextRegion("short", "word", QUAD[:2]),
    ]
    made, tally = run("ocr", item(texts=texts))
    quad = "<polygon>[0.100, 0.220, 0.290, 0.200, 0.300, 0.380, 0.110, 0.400]</polygon>"
    triangle = "<polygon>[0.500, 0.500, 0.999, 0.500, 0.999, 0.999]</polygon>"
    assert {sample.variant: sample.gpt for sample in made} == {
        "word_box": f"<p>100,000</p>{A_TEXT}{B_TEXT}.",
        "word_polygon": f"<p>100,000</p>{quad}{triangle}.",
        "line_box": f"<p>No {{exit}}</p>{A_TEXT}.",
        "line_polygon": f"<p>No {{exit}}</p>{quad}.",
    }
    assert all(sample.variant[:4] in sample.human for sample in made)
    assert tally.annotations_dropped == {"empty_text": 1, "empty_box": 1, "bad_polygon": 1}


def test_keypoints():
    joints = {"nose": (250, 100), "left eye": None}
    regions = [
        Region("Person", A, keypoints=joints),
        Region("Person", B, keypoints=dict.fromkeys(joints)),
        Region("Person", B, keypoints=joints, crowd=True),
        Region("chair", B),
        Region("fish", A, keypoints={"fin": (0, 0)}),
        Region("fish", keypoints={"fin": (500, 250)}),
    ]
    (person, fish), tally = run("keypoint", item(regions=regions))
    assert person.gpt == (
        f"<p>person</p><ins>{A_TEXT}nose<kpt>[0.250, 0.200]</kpt>"
        "left eye<kpt>unvisible</kpt></ins>."
    )
    assert "nose, left eye" in person.human and "box" in person.human.lower()
    assert fish.gpt == (
        "<p>fish</p><ins>fin<kpt>[0.000, 0.000]</kpt></ins>"
        "<p>fish</p><ins>fin<kpt>[0.500, 0.500]</kpt></ins>."
    )
    assert tally.annotations_dropped == {"no_labelled_joint": 1, "crowd": 1}


@pytest.mark.parametrize(
    ("broken", "rule"),
    [
        (row("bbox", "<p>cat</p>", f"<p>dog</p>{A_TEXT}."), "grammar"),
        (row("bbox", "<p>dog</p>", f"<p>dog</p>{A_TEXT}.", images=2), "image_count"),
        (row("point", "<p>dog</p>", f"<p>dog</p>{A_TEXT}."), "grammar"),
        (row("ocr", "Read.", f"<p>dog</p>{A_TEXT}.", "word_polygon"), "grammar"),
        (row("visual_prompt", f"<p>object1</p>{B_TEXT}", f"<p>object1</p>{A_TEXT}."), "grammar"),
        (row("keypoint", "<p>a</p>", "<p>a</p><ins>n<kpt>[0.100, 1.100]</kpt></ins>."), "range"),
        (row("keypoint", "<p>a</p>", "<p>a</p><ins>n<kpt>invisible</kpt></ins>."), "grammar"),
    ],
)
def test_broken_rows_are_refused(broken, rule):
    with pytest.raises(Violation, match=rule):
        tasks.get(broken.task).check(broken)


def test_a_published_row_may_have_a_prefix_and_tight_exemplars():
    human = "<image><task: bbox detection>: <p>object1</p><bbox>[0.100,0.200,0.300,0.400]</bbox>"
    published = row("visual_prompt", human, f"<p>object1</p>{A_TEXT}{B_TEXT}.")
    task = tasks.get("visual_prompt")
    task.check(published)
    assert task.decode(published.gpt, [], {}).shapes[0].box == (0.1, 0.2, 0.3, 0.4)


@pytest.mark.parametrize("task", tasks.FAMILIES["structured"])
def test_random_items_give_valid_rows_that_depend_only_on_the_seed(task):
    rng = random.Random(0)
    words = ["a", "B c", "<image>", "{x}", "a < b", "#1", "出口"]

    def region():
        x, y = rng.randrange(900), rng.randrange(400)
        fields = {
            "box": (x, y, x + rng.uniform(0.01, 99), y + rng.uniform(0.01, 99)),
            "mask": block(x, y, rng.randint(1, 9), rng.randint(1, 9)),
            "keypoints": {"nose": rng.choice([(x, y), None]), "tail": None},
        }
        kept = {name: value for name, value in fields.items() if rng.random() < 0.8}
        return Region(rng.choice(["a", "b", ""]), crowd=rng.random() < 0.1, **kept)

    items = [
        item(
            str(number),
            regions=[region() for _ in range(rng.randrange(9))],
            texts=[TextRegion(text, rng.choice(["word", "line"]), QUAD) for text in words],
            expressions=[
                Expression(text, text, [region()], rng.choice(["referring", "gui"]))
                for text in words
            ],
        )
        for number in range(40)
    ]
    made, _ = run(task, *items)
    assert len(made) > 10
    assert made == [sample for one in items for sample in run(task, one)[0]]
    assert made != run(task, *items, seed=1)[0]


def test_real_boxes_equal_plain_arithmetic(samples):
    coco = json.loads((samples / "coco/annotations/instances_train2017.json").read_text())
    for image in coco["images"]:
        size = image["width"], image["height"]
        found = [one["bbox"] for one in coco["annotations"] if one["image_id"] == image["id"]]
        boxes = [(x, y, x + w, y + h) for x, y, w, h in found]
        one = item(size=size, regions=[Region("a", box) for box in boxes])
        expected = "".join(
            "<bbox>[{:.3f}, {:.3f}, {:.3f}, {:.3f}]</bbox>".format(*numbers)
            for numbers in np.clip(np.reshape(boxes, (-1, 4)) / (size * 2), 0, 0.999)
        )
        responses = [sample.gpt for sample in run("bbox", one)[0]]
        assert responses == ([f"<p>a</p>{expected}."] if boxes else [])


def test_a_box_that_is_widened_to_the_left_keeps_its_place():
    wide, thin = (151.6, 0, 300, 100), (151.7, 0, 151.9, 100)
    (sample,), _ = run("visual_prompt", item(regions=[Region("a", thin), Region("a", wide)]))
    assert [shape.box[0] for shape in markup.decode(sample.gpt)] == [0.152, 0.151]


@pytest.mark.parametrize("task", ["bbox", "visual_prompt", "point"])
def test_a_batch_gives_each_image_its_own_classes(task):
    rng, items = random.Random(0), []
    for number in range(60):
        regions = []
        for _ in range(rng.choice([0, 1, 5, 30])):
            x, y = rng.uniform(0, 900), rng.uniform(0, 400)
            shapes = {"box": (x, y, x + 50, y + 50), "point": (x, y)} if rng.random() < 0.97 else {}
            regions.append(Region(rng.choice("abc"), crowd=rng.random() < 0.05, **shapes))
        items.append(item(str(number), regions=regions))
    alone, tally = run(task, *items)
    together = TaskRun(task, "s/train")
    assert list(together.feed(*items)) == alone and together.tally == tally
    counted_apart = TaskRun(task, "s/train")
    assert [sample for _, own in counted_apart.by_item(items) for sample in own] == alone
    assert (counted_apart.tally, counted_apart.events) == (tally, together.events)
    for sample in alone if task == "bbox" else ():
        regions = items[int(sample.id.rpartition("/")[2])].regions
        objects = [one for one in regions if not one.crowd]
        lacking = {one.label for one in objects if not one.box}
        order = [
            name for name in dict.fromkeys(one.label for one in objects) if name not in lacking
        ]
        expected = [(name, one.box[0]) for name in order for one in objects if one.label == name]
        found = [(shape.phrase, shape.box[0]) for shape in markup.decode(sample.gpt, 1000, 500)]
        assert found == [(name, pytest.approx(x, abs=0.51)) for name, x in expected]
