"""The readers of transcripts, screen elements and fixed skeletons."""

import csv
import io
import json
import random

import pytest
from PIL import Image

from converters import formats, sources
from converters.io.folder import Folder
from converters.survey import Survey
from corpus.errors import InputError
from tests.fixtures import ALL as FIXTURES
from tests.fixtures.sources.text import FLAT, QUAD, RECEIPT, ROW, SROIE, TEXT, synthtext
from tests.support.converting import convert, read
from tests.support.files import write, write_image

BOX = "<bbox>[0.125, 0.250, 0.625, 0.750]</bbox>"
POLYGON = "<polygon>[0.125, 0.250, 0.625, 0.250, 0.625, 0.750, 0.125, 0.750]</polygon>"
OWN = "icdar ocr-json ocr-lines hiertext textocr rects synthtext gui-json mpii ochuman macaquepose"
FACTS = ("level", "illegible", "word_languages")
"""What a declaration knows and a few files cannot tell."""
LEVELS = {
    **dict.fromkeys(["icdar2013", "icdar2015", "icdar2019", "textocr", "synthtext"], ("word",)),
    **dict.fromkeys(["sroie", "mtwi", "rctw", "rects", "lsvt2019", "wildreceipt"], ("line",)),
    "hiertext": ("word", "line"),
}


def built(name, folder):
    FIXTURES[name](folder)
    return convert(folder, sources.get(name))


def detected(folder):
    found = ((name, formats.get(name).detect(Folder(str(folder)))) for name in OWN.split())
    return [(name, proposal) for name, proposals in found for proposal in proposals]


def icdar(folder, content, **options):
    write_image(folder / "a.jpg")
    write(folder / "a.txt", content)
    return read(folder, "icdar", ["ocr"], images="*", labels="*.txt", level="word", **options)


def gui(folder, content, **options):
    write_image(folder / "shots/é 1.PNG")
    write(folder / "a.json", content)
    options = {"box_order": "xyxy", "units": "pixels"} | options
    return read(folder, "gui-json", ["gui"], annotations="a.json", **options)


def element(**fields):
    return {"image": "shots/é 1.PNG", "instruction": "on/off", "bbox": [8, 12, 40, 36]} | fields


@pytest.mark.parametrize("name", LEVELS)
def test_ocr_sources_keep_the_legible_text_whole(name, tmp_path):
    rows = built(name, tmp_path).rows["ocr"]
    first = [row for row in rows if row.images == rows[0].images]
    assert {row.variant: row.gpt for row in first} == {
        f"{level}_{shape}": f"<p>{TEXT}</p>{tags}."
        for level in LEVELS[name]
        for shape, tags in (("box", BOX), ("polygon", POLYGON))
    }


@pytest.mark.parametrize("name", [*LEVELS, "mpii", "ochuman", "macaquepose"])
def test_detection_reads_a_source_as_its_declaration_does(name, tmp_path):
    expected = built(name, tmp_path)
    ((format_name, proposal),) = detected(tmp_path)
    part = sources.get(name).parts[0]
    assert format_name == part.format and not proposal.unknown.keys() - {"level"}
    facts = {key: value for key, value in part.options("train").items() if key in FACTS}
    found = read(tmp_path, format_name, **proposal.options | facts)
    assert [(one.texts, one.regions) for one in found.items] == [
        (one.texts, one.regions) for one in expected.items
    ]


@pytest.mark.parametrize(
    "line",
    [
        "8 12 40 12 40 36 8 36 plane 0",  # DOTA
        "684,8,273,116,0,0,0,0,",  # VisDrone
        "8,12,40,36,shampoo,3",  # Locount
        "0 0.1 0.1 0.5 0.1 0.5 0.5 0.1 0.5 0.1 1e-3",  # YOLO
        "1 0.9 0.1 0.1 0.1 2 3 4 1 a.jpg",  # COLMAP
    ],
)
def test_other_rows_of_numbers_are_not_taken_for_icdar(line, tmp_path):
    icdar(tmp_path, line)
    assert not detected(tmp_path)


@pytest.mark.parametrize(
    ("texts", "level"),
    [
        (["EXIT", "###"], "word"),
        (["EXIT\u00a0", "3"], "word"),
        (["NO EXIT", "3"], "line"),
        (["NO\u00a0EXIT", "3"], "line"),
        (["NO\tEXIT", "3"], "line"),
        (["出口"], None),
        (["###"], None),
        (["###\u00a0"], None),
    ],
)
def test_the_level_is_proposed_only_when_spaces_tell(texts, level, tmp_path):
    icdar(tmp_path, "".join(f"{ROW},{text}\n" for text in texts))
    ((_, proposal),) = detected(tmp_path)
    assert proposal.options.get("level") == level and ("level" in proposal.unknown) == (not level)


def test_icdar_text_survives_any_separator_and_any_characters(tmp_path):
    rng = random.Random(0)
    for separator in (",", ", ", " , ", " ", "   ", "\t", ";"):
        texts = {"".join(rng.choices("1,; \"'.-eé出", k=8)).strip() for _ in range(60)}
        texts = sorted(text for text in texts if text[0] not in ",;")
        lines = [
            separator.join([*(rng.choice([f"{v}", f"{v}.0"]) for v in FLAT), t]) for t in texts
        ]
        (item,) = icdar(tmp_path, "\ufeff" + "\r\n\r\n".join(lines)).items
        assert [(one.text, list(one.polygon)) for one in item.texts] == [
            (text, QUAD) for text in texts
        ]


def test_icdar_quotes_and_columns(tmp_path):
    (item,) = icdar(tmp_path, '8, 12, 40, 36, "\\"A\\", b"', corners=2, quoted=True).items
    assert (item.texts[0].text, item.texts[0].polygon) == ('"A", b', QUAD)
    (item,) = icdar(tmp_path, f'{ROW},Latin,"a",b', column="script").items
    assert item.texts[0].text == '"a",b'
    assert detected(tmp_path)[0][1].options["column"] == "script"


def saved_as_csv(cells, **dialect):
    """Lines that end in these cells, as a spreadsheet saves them: all of one width."""
    file, width = io.StringIO(), max(map(len, cells))
    rows = [[*FLAT, *row, *[""] * (width - len(row))] for row in cells]
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize(
    ("cells", "delimiter", "mark"),
    [
        ([["EXIT"], ["1", "000"]], ",", "the ',' that ends"),
        ([["a", ""], ["###", ""]], ",", "the ',' that ends"),
        ([["EXIT"], ["a", "b"]], ";", "the ';' that ends"),
        ([["EXIT"], ["1,000"]], ",", "the quotes"),
        ([['12" PIZZA']], ",", "the quotes"),
        ([["two\nlines"], ["1,000"]], ",", "the quotes"),
        ([["1,000"], ["a;b"]], ";", "the quotes"),
        ([["1,000"], ['12" PIZZA']], ";", "the quotes"),
    ],
)
def test_what_a_spreadsheet_adds_to_icdar_is_not_taken_for_text(cells, delimiter, mark, tmp_path):
    result = icdar(tmp_path, saved_as_csv(cells, delimiter=delimiter))
    assert not result.rows.get("ocr") and mark in str(result.lost[0].drop)


@pytest.mark.parametrize(
    "texts", [["Hello,"], ["Hello,", "you"], ["1,000", "2,000"], ['"EXIT"'], ['"a, b"', "1,000"]]
)
def test_commas_and_quotes_that_no_spreadsheet_wrote_are_text(texts, tmp_path):
    quoted = saved_as_csv([[text] for text in texts], quoting=csv.QUOTE_ALL)
    for content in "".join(f"{ROW},{text}\n" for text in texts), quoted:
        assert [one.text for one in icdar(tmp_path, content).items[0].texts] == texts


@pytest.mark.parametrize("text", ["two\nlines", 'a "b"\n\nc, d', "ends\n", "\nstarts"])
@pytest.mark.parametrize("delimiter", ",;")
def test_an_icdar_text_over_several_lines_is_dropped_whole(text, delimiter, tmp_path):
    (item,) = icdar(tmp_path, saved_as_csv([[text], ["EXIT"]], delimiter=delimiter)).items
    assert [one.text for one in item.texts] == ["EXIT"]
    assert {note.reason for note in item.notes} == {"malformed_annotation"}


def test_an_icdar_text_may_open_a_quote_that_another_closes(tmp_path):
    (item,) = icdar(tmp_path, f'{ROW},"Hello\n{ROW},you"').items
    assert [one.text for one in item.texts] == ['"Hello', 'you"']


def test_a_bad_icdar_line_costs_only_itself(tmp_path):
    lines = [f"{ROW},a", f"{ROW},a", f"{ROW},", "1,2,3,b", f"nan{ROW[1:]},c", f"{ROW},<image>"]
    lines += ["70,1,90,1,90,9,70,9,outside", "1,1,9,1,9,1,1,1,flat", "-8,0,99,0,99,24,-0.0,24,big"]
    result = icdar(tmp_path, "\n".join(lines))
    clipped = "<bbox>[0.000, 0.000, 0.999, 0.500]</bbox>"
    assert result.rows["ocr"][0].gpt == f"<p>a</p>{BOX}, <p>big</p>{clipped}."
    reasons = "duplicate empty_text malformed_annotation bad_polygon marker_in_text box_outside"
    tally = result.tallies["ocr"]
    assert tally.annotations_dropped == dict.fromkeys([*reasons.split(), "box_empty"], 1)
    assert (tally.annotations_read, tally.repairs) == (len(lines), {"box_clipped": 1})


def test_icdar_files_that_cannot_be_read(tmp_path):
    assert "no line has 8 numbers" in str(icdar(tmp_path, '8 12 40 36 "a"').lost[0].drop)
    assert icdar(tmp_path, "").tallies["ocr"].items_dropped == {"no_annotation": 1}
    content = f"{ROW},出口".encode("gbk")
    with pytest.raises(InputError, match=r"a\.txt is not UTF-8"):
        icdar(tmp_path, content)
    assert icdar(tmp_path, content, encoding="gbk").items[0].texts[0].text == "出口"


def test_stray_copies_and_images_of_unknown_rotation_are_left_out(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    write_image(tmp_path / SROIE / "X2.jpg", exif=exif)
    for name in ("X2.txt", "X1(1).txt"):
        write(tmp_path / SROIE / name, f"{ROW},a")
    tally = built("sroie", tmp_path).tallies["ocr"]
    assert tally.items_dropped == {"skipped_by_name": 1, "rotation_unknown": 1}
    assert (tally.items_written, tally.items_unreadable) == (1, 0)


def test_a_declared_size_settles_rotation_or_drops_the_image(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    write_image(tmp_path / RECEIPT["file_name"], size=(48, 64), exif=exif)
    write_image(tmp_path / "b.jpg")
    write_image(tmp_path / "c.jpg")
    page = RECEIPT | {"annotations": [{"box": FLAT, "text": "a"}]}
    pages = [
        page,
        page | {"file_name": "b.jpg", "width": 0},
        page | {"file_name": "c.jpg", "width": 9},
    ]
    write(tmp_path / "train.txt", "\n".join(map(json.dumps, pages)))
    result = convert(tmp_path, sources.get("wildreceipt"))
    assert [row.gpt for row in result.rows["ocr"][::2]] == [f"<p>a</p>{BOX}."] * 2
    tally = result.tallies["ocr"]
    assert (tally.items_dropped, tally.repairs) == ({"size_mismatch": 1}, {"size_from_header": 1})


def test_paddleocr_labels(tmp_path):
    write_image(tmp_path / "data/rgb/a b.jpg")
    rows = [{"transcription": text, "points": QUAD} for text in ("NO EXIT", "###")]
    write(tmp_path / "val_label.txt", f"rgb/a b.jpg\t{json.dumps(rows)}\n")
    ((name, proposal),) = detected(tmp_path)
    assert (name, proposal.split, proposal.unknown) == ("ocr-lines", "val", {})
    row = read(tmp_path, name, ["ocr"], **proposal.options).rows["ocr"][0]
    assert (row.variant, row.gpt) == ("line_box", f"<p>NO EXIT</p>{BOX}.")


def test_art_is_by_line_where_any_text_is_chinese(tmp_path):
    FIXTURES["icdar2019"](tmp_path)
    rows = [{"transcription": one, "points": QUAD, "language": one} for one in ("Latin", "Chinese")]
    write(tmp_path / "train_labels.json", {"gt_1": rows})
    (item,) = convert(tmp_path, sources.get("icdar2019")).items
    assert [one.level for one in item.texts] == ["line", "line"]


def test_textocr_in_any_key_order_with_an_orphan(tmp_path):
    expected = built("textocr", tmp_path).rows
    file = tmp_path / "TextOCR_0.1_train.json"
    document = json.loads(file.read_text())
    document["anns"]["x"] = document["anns"]["0a_0"] | {"image_id": "absent"}
    write(file, json.dumps(document, sort_keys=True, indent=1))
    result = convert(tmp_path, sources.get("textocr"))
    assert result.rows == expected
    assert result.tallies["ocr"].annotations_dropped == {"orphan": 1, "illegible": 1}


def test_synthtext_pairs_words_with_boxes_or_not_at_all(tmp_path):
    synthtext(tmp_path, (["two words"], ["a\nb ", "c   "]))
    result = convert(tmp_path, sources.get("synthtext"))
    corners = [(one.text, one.polygon[1]) for one in result.items[0].texts]
    assert corners == [("a", (40, 12)), ("b", (41, 13)), ("c", (42, 14))]
    assert "2 words, 1 boxes" in str(result.lost[0].drop)


@pytest.mark.parametrize("kept", [0, 60, 200, -40])
def test_a_cut_off_matlab_file_is_named(kept, tmp_path):
    synthtext(tmp_path)
    write(tmp_path / "gt.mat", (tmp_path / "gt.mat").read_bytes()[:kept])
    with pytest.raises(InputError, match=r"gt\.mat"):
        convert(tmp_path, sources.get("synthtext"))


@pytest.mark.parametrize(
    ("bbox", "order", "units"),
    [
        (["8", 12.0, 40, 36], "xyxy", "pixels"),
        ([8, 12, 32, 24], "xywh", "pixels"),
        ([0.125, 0.25, 0.5, 0.5], "xywh", "fractions"),
        ([12.5, 25, 62.5, 75], "xyxy", "percent"),
        ([125, 250, 625, 750], "xyxy", "thousandths"),
    ],
)
def test_gui_conventions(bbox, order, units, tmp_path):
    (row,) = gui(tmp_path, [element(bbox=bbox)], box_order=order, units=units).rows["gui"]
    assert row.gpt == f"<p>on/off</p>{BOX}."


@pytest.mark.parametrize("name", ["os-atlas", "showui-desktop"])
def test_gui_sources_give_fractions_of_the_screen(name, tmp_path):
    assert {row.gpt for row in built(name, tmp_path).rows["gui"]} == {f"<p>on/off</p>{BOX}."}


def test_numbered_tables_are_one_class(tmp_path):
    rows = built("tabrecset", tmp_path).rows["layout"]
    assert [row.gpt.split("<bbox>")[0] for row in rows] == ["<p>table</p>"] * 2
    assert [(row.gpt.count("<p>"), row.gpt.count("<bbox>")) for row in rows] == [(1, 2)] * 2


def test_unlabelled_images_wait_for_an_engine(tmp_path):
    FIXTURES["blip3-ocr"](tmp_path)
    survey = Survey(sources.get("blip3-ocr"), str(tmp_path), "")
    (skip,) = survey.select(["train"], None).skips
    assert (skip.task, skip.why) == ("ocr", "needs --engine ocr")
    (job,) = survey.select(["train"], None, ("ocr",)).jobs
    (item,) = read(tmp_path, job.format, **job.options).items
    assert (job.tasks, item.picture.path) == (("ocr",), "00000/000000001.jpg")


def test_gui_records_join_by_image_and_fail_one_by_one(tmp_path):
    records = [
        element(),
        element(image="../a.png"),
        element(image="absent.png"),
        element(image="shots\\é 1.PNG", instruction="close"),
        element(),
        element(bbox=[1, 2, 3]),
        element(bbox=[float("nan"), 2, 3, 4]),
        element(bbox=[9, 9, 3, 3]),
        {"bbox": []},
    ]
    lines = "\ufeff" + "\r\n\r\n".join(map(json.dumps, records))
    for content, broken in ((records, 1), (lines + '\n{"image": "cut', 2)):
        result = gui(tmp_path, content)
        assert [one.text for one in result.items[0].expressions] == ["on/off", "close"]
        tally = result.tallies["gui"]
        assert (tally.annotations_read, tally.annotations_written) == (8, 2)
        assert (tally.items_read, tally.items_dropped["label_broken"]) == (3 + broken, broken)


@pytest.mark.parametrize(
    ("bbox", "known"),
    [
        ([0.6, 0.2, 0.7, 0.3], {"units": "fractions", "box_order": "xyxy"}),
        ([0.1, 0.1, 0.2, 0.2], {"units": "fractions"}),
        ([1500, 20, 30, 10], {"units": "pixels", "box_order": "xywh"}),
        ([10, 10, 20, 20], {}),
    ],
)
def test_gui_detection_never_guesses(bbox, known, tmp_path):
    write_image(tmp_path / "shots/é 1.PNG", size=(1600, 48))
    write(tmp_path / "a.json", [element(bbox=bbox)])
    ((_, proposal),) = detected(tmp_path)
    assert proposal.options == {"annotations": "a.json", "images": [""]} | known
    assert proposal.unknown.keys() == {"units", "box_order"} - known.keys()


def test_mpii_places_joints_by_id_and_keeps_hidden_ones(tmp_path):
    result = built("mpii", tmp_path)
    (item,), (row,) = result.items, result.rows["keypoint"]
    assert row.gpt.startswith(
        "<p>person</p><ins>right ankle<kpt>unvisible</kpt>right knee<kpt>[0.094, 0.146]</kpt>"
    )
    assert item.regions[0].keypoints["left wrist"] == (34, 21)
    assert {k: v for k, v in item.regions[1].keypoints.items() if v} == {"head top": (22, 15)}
    assert result.tallies["keypoint"].annotations_dropped == {"no_labelled_joint": 1}


def test_mpii_json_joins_the_people_of_an_image(tmp_path):
    write_image(tmp_path / "images/a.jpg")
    joints = [[8, 12], [-1, -1], [9, 9], [500, 9], *[[1, 1]] * 12]
    person = {"image": "a.jpg", "joints": joints, "joints_vis": [1, 1, 0, *[1] * 13]}
    people = [person, person, person | {"joints": joints[::-1]}, person | {"joints": joints[:3]}]
    write(tmp_path / "annot/train.json", people)
    result = convert(tmp_path, sources.get("mpii"))
    first, _ = result.items[0].regions
    assert list(first.keypoints.values())[:4] == [(8, 12), None, None, None]
    dropped = result.tallies["keypoint"].annotations_dropped
    assert dropped == {"duplicate": 1, "malformed_annotation": 1, "class_not_exhaustive": 2}


def test_ochuman_boxes_are_corners(tmp_path):
    (row,) = built("ochuman", tmp_path).rows["keypoint"]
    start = "right shoulder<kpt>unvisible</kpt>right elbow<kpt>[0.094, 0.146]</kpt>"
    assert row.gpt.startswith(f"<p>person</p><ins>{BOX}{start}")
    assert row.gpt.endswith("left eye<kpt>[0.625, 0.500]</kpt></ins>.")


def test_macaques_with_unlabelled_joints_stay(tmp_path):
    (row,) = built("macaquepose", tmp_path).rows["keypoint"]
    start = "nose<kpt>unvisible</kpt>left eye<kpt>[0.094, 0.146]</kpt>right eye"
    assert row.gpt.startswith(f"<p>macaque</p><ins>{start}")
    assert row.gpt.endswith("right ankle<kpt>[0.562, 0.458]</kpt></ins>.")


@pytest.mark.parametrize(
    ("name", "items", "read_", "written"),
    [
        ("icdar2015", 7, 62, 12),
        ("sroie", 10, 501, 499),
        ("wildreceipt", 2, 160, 156),
        ("mpii", 3, 3, 3),
        ("ap10k", 2, 2, 2),
        ("crowdpose", 2, 5, 4),
        ("publaynet", 11, 104, 104),
    ],
)
def test_real_samples(name, items, read_, written, samples):
    (tally,) = convert(samples / name, sources.get(name)).tallies.values()
    counts = tally.items_read, tally.annotations_read, tally.annotations_written
    assert counts == (items, read_, written)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("icdar2015", {"level": "word", "images": "ch4_training_images/*"}),
        ("sroie", {"level": "line", "labels": f"{SROIE}/*.txt"}),
        ("wildreceipt", {"level": "line", "annotations": "train.txt"}),
        ("screenspot", {"units": "pixels", "box_order": "xywh"}),
        ("mpii", {"images": ["images"]}),
        ("mpii-mat-synthetic", {"images": [""]}),
    ],
)
def test_real_samples_are_detected(name, options, samples):
    ((_, proposal),) = detected(samples / name)
    assert options.items() <= proposal.options.items() and not proposal.unknown


def test_the_real_matlab_layout_needs_images_that_hold_its_joints(samples, tmp_path):
    original, options = samples / "mpii-mat-synthetic", {"annotations": "*.mat"}
    tally = read(original, "mpii", ["keypoint"], **options).tallies["keypoint"]
    assert tally.annotations_dropped == {"joints_outside": 4}  # Its images are 5 x 5.
    write(tmp_path / "a.mat", next(original.glob("*.mat")).read_bytes())
    for image in original.glob("*.jpg"):
        write_image(tmp_path / image.name, size=(1000, 500))
    rows = read(tmp_path, "mpii", ["keypoint"], **options).rows["keypoint"]
    assert [row.gpt.count("<ins>") for row in rows] == [1, 1, 2]
    assert rows[0].gpt.startswith("<p>person</p><ins>right ankle<kpt>[0.620, 0.788]</kpt>")


@pytest.mark.parametrize("seed", range(40))
def test_a_file_read_as_columns_gives_what_its_lines_give_one_by_one(tmp_path, seed):
    rng = random.Random(seed)
    lines = []
    for number in range(rng.randrange(1, 7)):
        x, y = rng.randrange(40), rng.randrange(30)
        corners = [x, y, x + 9, y + 1, x + 9, y + 7, x, y + 6]
        if rng.random() < 0.12:
            corners[rng.randrange(8)] = rng.choice([-3, 64, 48, 49, 900, "nan", "inf", "07", x, y])
        if rng.random() < 0.05:
            corners = [x, y, x + 5, y] * 2
        text = rng.choice([f"w{number}", f"w{number}", " 1,000", "same", "###", ""])
        lines += [(corners, text)] * rng.choice([1] * 15 + [2])

    def result(separator):
        content = "".join(separator.join(map(str, [*own, text])) + "\n" for own, text in lines)
        found = icdar(tmp_path / str(ord(separator)), content)
        (item,) = found.items
        texts = [(one.text, list(one.polygon)) for one in item.texts]
        responses = [row.gpt for row in found.rows.get("ocr", [])]
        return texts, item.illegible, sorted(item.notes), responses

    assert result(",") == result(";")
