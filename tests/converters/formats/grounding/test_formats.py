"""Formats whose labels are words: expressions, questions and grounded captions."""

import json
import pickle
import re
import shutil
from collections import OrderedDict
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO

from converters import sources
from converters.autodetect.describe import describe
from converters.survey import Survey
from corpus.errors import InputError
from corpus.splits import SPLITS
from tests import fixtures
from tests.fixtures.sources.grounding import ELEMENT, PHOTOS, outline, reference
from tests.fixtures.sources.grounding_captions import CAPTION
from tests.fixtures.writers import LEFT, RIGHT
from tests.support.converting import convert, read, run_jobs
from tests.support.decoding import decoded, detected, dropped, masks
from tests.support.files import rectangle, write, write_coco, write_image

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")

LEFT_BOX = "<bbox>[0.031, 0.250, 0.281, 0.750]</bbox>"
RIGHT_BOX = "<bbox>[0.344, 0.250, 0.594, 0.750]</bbox>"


def written(folder, name):
    fixtures.ALL[name](folder)
    (folder / "snvc.yaml").unlink(missing_ok=True)
    return folder


def answers(result):
    return [row.gpt for row in result.rows["referring"] if row.variant == "box"]


def edit(file, change):
    document = json.loads(file.read_text())
    change(document)
    write(file, document)


def refer(folder, content):
    write_coco(folder / "instances.json", folder / "train2014", PHOTOS)
    write(folder / "refs(unc).p", content if isinstance(content, bytes) else pickle.dumps(content))
    return folder


def test_refcoco_keeps_subsets_and_splits_apart(tmp_path):
    result = detected(written(tmp_path, "refcoco"), ["referring_seg"])
    rows = result.rows["referring_seg"]
    assert len({row.id for row in rows}) == 3 * 3 * 2
    assert {(row.split, Path(row.images[0].path).name) for row in rows} == {
        *zip(SPLITS, PHOTOS, strict=True)
    }
    assert all((decoded(row).segments[0].mask == rectangle(*LEFT)).all() for row in rows)


@pytest.mark.parametrize(("image", "target"), [("1", "2"), (1.0, 2.0), (1, ["2", "-1", -1])])
def test_references_may_spell_ids_in_other_ways_than_instances(image, target, tmp_path):
    result = detected(refer(tmp_path, [reference(1, image, target, sentences=["cat"])]))
    assert answers(result) == [f"<p>cat</p>{RIGHT_BOX}."]


def test_a_python_2_pickle(tmp_path):
    content = (
        b"(lp0\n(dp1\nS'ref_id'\nI1\nsVimage_id\nL1L\nsS'ann_id'\nI2\nsS'split'\nS'train'\n"
        b"sS'sentences'\n(lp2\n(dp3\nS'sent'\nS'caf\\xc3\\xa9 cat'\nsasa."
    )
    assert answers(detected(refer(tmp_path, content))) == [f"<p>café cat</p>{RIGHT_BOX}."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pickle.dumps([OrderedDict()], protocol=2), "collections.OrderedDict"),
        (pickle.dumps([OrderedDict()], protocol=5), "collections.OrderedDict"),
        (pickle.dumps([reference(1, 1, 1)])[:-9], "not a whole pickle"),
        (b"", "not a whole pickle"),
        (pickle.dumps({"refs": []}), "Expected `array`"),
        (pickle.dumps([{"sentences": [{"sent": "a"}] * 300}] * 300), "unfolds"),
    ],
    ids=range(6),
)
def test_a_pickle_of_anything_else_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"refs\(unc\)\.p.*{message}"):
        detected(refer(tmp_path, content))


def test_a_sentence_goes_with_a_target_that_is_missing_or_in_doubt(tmp_path):
    listed = [
        reference(1, 1, [1, 99]),
        reference(2, 1, 2),
        reference(3, 2, 1),
        reference(4, 2, 4, "Train "),
    ]
    edit(refer(tmp_path, listed) / "instances.json", lambda d: d["annotations"][2].update(id=2))
    tally = detected(tmp_path).tallies["referring_seg"]
    assert tally.annotations_dropped == {"target_missing": 4, "ambiguous_target": 2}
    assert tally.annotations_written == 2


def test_refcoco_finds_its_images_under_cocos_later_names(tmp_path):
    shutil.rmtree(refer(tmp_path / "refcoco", [reference(1, 1, 1)]) / "train2014")
    write_image(tmp_path / "coco/train2017/000000000001.jpg")
    jobs = Survey(sources.get("refcoco"), str(tmp_path)).select(["train"], None).jobs
    assert [job.subset for job in jobs] == ["refcoco"]
    row = run_jobs(jobs, tmp_path).rows["referring"][0]
    assert row.images[0].path == "coco/train2017/000000000001.jpg"


def test_grefcoco_has_several_targets_or_none(tmp_path):
    result = convert(written(tmp_path, "grefcoco"), sources.get("grefcoco"), splits=["train"])
    found = masks(result, "referring_seg")
    assert (found["both cats"] == rectangle(*LEFT) | rectangle(*RIGHT)).all()
    assert not found["first one"].any()


@pytest.mark.parametrize(
    ("name", "phrase", "box", "answer"),
    [
        ("refclef", "the left cat", LEFT, LEFT_BOX),
        ("refcoco-flat", "middle", RIGHT, RIGHT_BOX),
        ("ocid-vlg", "the left box", LEFT, LEFT_BOX),
    ],
)
def test_expressions_with_masks(tmp_path, name, phrase, box, answer):
    result = detected(written(tmp_path, name))
    assert answers(result)[0] == f"<p>{phrase}</p>{answer}."
    assert (masks(result, "referring_seg")[phrase] == rectangle(*box)).all()


def test_the_real_flat_export(samples):
    truth = COCO(samples / "refcoco/annotations/instances_train2017.json")
    expected = {}
    for file in (samples / "refcoco/expressions").iterdir():
        for row in json.loads(file.read_text()):
            number = int(row["img_id"].split("_")[2])
            (instance,) = (one for one in truth.imgToAnns[number] if one["bbox"] == row["bbox"])
            expected.setdefault((number, " ".join(row["sents"].lower().split())), []).append(
                instance
            )
    rows = detected(samples / "refcoco", ["referring_seg"]).rows["referring_seg"]
    assert len(rows) == 115 and {row.split for row in rows} == {"val", "test"}
    for row in rows:
        (segment,) = decoded(row).segments
        instances = expected[int(row.images[0].path[-16:-4]), segment.phrase]
        assert any((truth.annToMask(one) == segment.mask).all() for one in instances)


def test_an_instance_map_of_another_size(tmp_path):
    (png,) = written(tmp_path, "ocid-vlg").rglob("seg_*/a.png")
    write_image(png, np.full((24, 32), 2, np.uint8))
    tally = detected(tmp_path).tallies["referring_seg"]
    assert tally.annotations_dropped == {"mask_size_mismatch": 1}


def test_humanref(tmp_path):
    result = detected(written(tmp_path, "humanref"))
    last = "<bbox>[0.656, 0.250, 0.906, 0.750]</bbox>"
    assert answers(result) == [f"<p>the outer two</p>{LEFT_BOX}{last}."]
    assert result.rows["referring"][0].images[0].open().size == (64, 48)
    assert result.tallies["referring"].annotations_dropped == {"no_target": 1, "target_missing": 1}


def test_offsets_that_no_longer_fit_the_image_file(tmp_path):
    file = written(tmp_path, "humanref") / "humanref_cot.images.tsv"
    write(file, file.read_bytes().replace(b"\n", b"\r\n"))
    assert [lost.drop.reason for lost in detected(tmp_path).lost] == ["image_missing"]


@pytest.mark.parametrize(("gone", "kept"), [(10, 2), (5, 2), (1, 1)])
def test_images_beyond_a_missing_part_are_not_downloaded(tmp_path, gone, kept):
    (written(tmp_path, "rexverse") / f"0_500000_image_part_{gone}.tsv").unlink()
    tally = convert(tmp_path, sources.get("rexverse")).tallies["referring"]
    assert (tally.items_read, tally.items_written) == (6, 2 * kept)
    assert tally.items_dropped["image_not_downloaded"] == 2


@pytest.mark.parametrize(
    ("box", "declared", "shown"),
    [([20, 10, 30, 40], "xywh", "xyxy"), ([20, 10, 5, 5], "xyxy", "xywh")],
)
def test_boxes_that_prove_another_order_stop_the_source(tmp_path, box, declared, shown):
    line = "0\t" + json.dumps({"boxes": [{"bbox": box, "phrase": "a cat"}]}) + "\n"
    write(written(tmp_path, "humanref") / "humanref_cot.annotations.tsv", line * 200)
    options = sources.get("humanref").parts[0].options("train") | {"box_order": declared}
    with pytest.raises(InputError, match=f"Declare `box_order: {shown}`"):
        read(tmp_path, "rex-tsv", **options)


def test_os_atlas_counts_what_has_no_one_answer(tmp_path):
    tally = convert(written(tmp_path, "os-atlas"), sources.get("os-atlas")).tallies["gui"]
    assert tally.annotations_dropped == {"ambiguous_expression": 18, "not_an_instruction": 27}


def test_fineweb_is_read_from_whichever_archives_are_there(tmp_path):
    screens = [{"img_filename": f"{name}.png", "elements": [ELEMENT]} for name in "abc"]
    write(tmp_path / "web_domain/fineweb_3m.json", screens)
    for path in ("fineweb_3m_s11/a.png", "fineweb_3m_s52/b.png"):
        write_image(tmp_path / "web_domain" / path)
    tally = convert(tmp_path, sources.get("os-atlas")).tallies["gui"]
    assert (tally.items_written, tally.items_unreadable) == (2, 0)
    assert tally.items_dropped == {"image_not_downloaded": 1}


def test_a_source_in_two_formats_is_read_once_from_the_first(tmp_path):
    fixtures.EXTRA["rexverse/prepared"](written(tmp_path, "rexverse"))
    jobs = Survey(sources.get("rexverse"), str(tmp_path), "").select(["train"], None).jobs
    assert [job.format for job in jobs] == ["rex-tsv"] * 2


def test_boxes_that_share_a_phrase_are_one_answer(tmp_path):
    fixtures.EXTRA["rexverse/prepared"](tmp_path)
    result = convert(tmp_path, sources.get("rexverse"))
    assert answers(result) == [f"<p>a grey cat</p>{LEFT_BOX}{RIGHT_BOX}."] * 2
    with pytest.raises(InputError, match="box_order"):
        describe(str(tmp_path))


def test_flickr_phrases(tmp_path):
    result = detected(written(tmp_path, "flickr30k-entities"))
    assert answers(result) == [
        f"<p>Two cats</p>{LEFT_BOX}{RIGHT_BOX}.",
        f"<p>a tabby</p>{LEFT_BOX}.",
    ]
    assert dropped(result) == ["ambiguous_phrase", "ambiguous_phrase", "duplicate", "no_box"]


def test_flickr_split_lists(tmp_path):
    write(written(tmp_path, "flickr30k-entities") / "test.txt", "7\n8\n9\n")
    assert {row.split for row in detected(tmp_path).rows["referring"]} == {"test"}


def test_flickr_refuses_xml_entities(tmp_path):
    file = written(tmp_path, "flickr30k-entities") / "Annotations/7.xml"
    write(file, '<!DOCTYPE a [<!ENTITY b "c">]>' + file.read_text())
    assert "entities are refused" in detected(tmp_path).lost[0].drop.detail


def test_real_flickr_phrases(samples):
    result = detected(samples / "flickr30k-entities")
    assert (len(result.items), result.tallies["referring"].annotations_read) == (13, 226)
    # Its XML gives 22, 42, 235, 301 on 250 x 314 pixels.
    assert "<p>A blond woman</p><bbox>[0.084, 0.131, 0.940, 0.959]</bbox>." in answers(result)


def test_reasonseg_cuts_out_ignored_areas_in_any_order(tmp_path):
    result = detected(written(tmp_path, "reasonseg"))
    expected = rectangle(*LEFT) & ~rectangle(4, 14, 8, 18)
    found = masks(result, "reasoning_seg")
    assert len(found) == 2 and all((mask == expected).all() for mask in found.values())
    assert {row.variant for row in result.rows["reasoning_seg"]} == {"question"}
    assert result.items[0].expressions[0].explanation == "Cats do."


def test_reasonseg_labels_the_upright_photo(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    write_image(written(tmp_path, "reasonseg") / "train/a.jpg", size=(48, 64), exif=exif)
    assert detected(tmp_path).rows["reasoning_seg"][0].images[0].open().size == (64, 48)


def test_reasonseg_mixes_encodings_only_where_declared(tmp_path):
    questions = {"text": ["the café"], "is_sentence": False, "shapes": [outline("target", *LEFT)]}
    for name, encoding in (("a", "cp1252"), ("b", "utf-8")):
        content = json.dumps(questions, ensure_ascii=False).encode(encoding)
        write(tmp_path / f"train/{name}.json", content)
        write_image(tmp_path / f"train/{name}.jpg")
    items = convert(tmp_path, sources.get("reasonseg")).items
    assert [item.expressions[0].text for item in items] == ["the café"] * 2
    with pytest.raises(InputError, match=r"a\.json is not UTF-8"):
        detected(tmp_path)


def test_real_reasonseg(samples):
    (row,) = convert(samples / "reasonseg", sources.get("reasonseg")).rows["reasoning_seg"]
    (file,) = (samples / "reasonseg/val").glob("*.json")
    expected = np.zeros(row.meta["sizes"][0][::-1], np.uint8)
    for shape in json.loads(file.read_text())["shapes"][:3]:
        value = {"target": 1, "ignore": 0}[shape["label"]]
        cv2.fillPoly(expected, np.array([shape["points"]], np.int32), value)
    assert row.variant == "phrase" and (decoded(row).segments[0].mask == expected).all()


@pytest.mark.parametrize("name", ["grandf", "psg", "refcocog-gcg", "flickr30k-gcg"])
def test_grounded_captions(tmp_path, name):
    (row,) = detected(written(tmp_path, name)).rows["gcg_seg"]
    assert row.gpt == (
        "<p>A cat in socks<color>(255, 255, 255)</color></p> sits by "
        "<p>a cat<color>(126, 80, 254)</color></p>. <SEG>."
    )
    first, second = decoded(row).segments
    assert (first.mask == rectangle(*LEFT)).all() and (second.mask == rectangle(*RIGHT)).all()


@pytest.mark.parametrize(
    ("words", "reasons"),
    [
        ("sock", ["phrase_not_in_caption"]),
        ("socks", ["overlapping_phrase"]),
        ("A cat in socks", ["ambiguous_phrase"] * 2),
    ],
)
def test_a_phrase_with_no_place_of_its_own_stays_plain(tmp_path, words, reasons):
    file = written(tmp_path, "refcocog-gcg") / "RefCOCOg_GCG_train.json"
    edit(file, lambda records: records[0]["9"]["refs"][0].update(sentence=words))
    result = detected(tmp_path)
    assert dropped(result) == reasons and result.items[0].captions[0].text == CAPTION


NAMES = ["coco-interactive", "deepfashion2", "flickr30k-entities", "flickr30k-gcg", "grandf"]
NAMES += [
    "grefcoco",
    "ocid-vlg",
    "reasonseg",
    "refcoco-flat",
    "refcocog-gcg",
    "sa1b",
    "youtube-vis",
]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("number", [float, str])
def test_a_file_saved_another_way_gives_the_same_rows(tmp_path, name, number):
    clean = detected(written(tmp_path, name)).rows
    for file in [path for path in tmp_path.rglob("*") if path.suffix in (".json", ".txt", ".xml")]:
        text = file.read_text()
        if file.suffix == ".json":
            text = json.dumps(json.loads(text, parse_int=number), indent="\t", sort_keys=True)
        write(file, f"\n{text}\n\n".replace("\n", "\r\n").encode("utf-8-sig"))
        write(file.with_name(f"._{file.name}"), b"\0")
    assert clean and detected(tmp_path).rows == clean


@pytest.mark.parametrize("name", NAMES)
def test_a_missing_or_broken_image_is_counted(tmp_path, name):
    declaration = describe(str(written(tmp_path, name))).declaration
    photos = [*tmp_path.rglob("*.jpg"), *tmp_path.rglob("rgb/*")]
    for spoil, reason in ((lambda path: write(path, b""), "broken"), (Path.unlink, "missing")):
        list(map(spoil, photos))
        write_image(photos[0].with_name("sa_other.jpg"))
        result = convert(tmp_path, declaration)
        assert not result.rows and f"image_{reason}" in {lost.drop.reason for lost in result.lost}


@pytest.mark.parametrize("name", ["coco-interactive", "grandf", "ocid-vlg", "youtube-vis"])
def test_a_path_that_climbs_out_is_dropped(tmp_path, name):
    declaration = describe(str(written(tmp_path, name))).declaration
    (file,) = tmp_path.rglob("*.json")
    write(file, re.sub(r'"([^"]*\.(?:jpg|png))"', r'"../../../../\1"', file.read_text()))
    assert {one.drop.reason for one in convert(tmp_path, declaration).lost} == {
        "path_outside_source"
    }
