"""The source snvc-50m: rows as released, on the user's images, and no entry twice."""

import io
import json
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest
from PIL import Image

import corpus
from converters import sources
from converters.io.folder import Folder
from converters.survey import Survey
from corpus.loader import mixture
from corpus.loader.mixture import Cell
from corpus.store import manifest
from corpus.store.schema import to_rows
from corpus.store.storage import Storage
from tests import fixtures
from tests.fixtures.sources.released import ASSETS, row, scene, turns, write_lines
from tests.support.commands import assert_valid
from tests.support.converting import run_jobs
from tests.support.files import write, write_coco, write_image
from tests.support.views import disagreement, frames_of, views

FILES = {
    (part.subset, part.tasks[0]): part.options("train")["annotations"]
    for part in sources.get("snvc-50m").parts
}


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def release(data, subset, task, *images, more=()):
    assets = data / "snvc-50m" / ASSETS
    records = [row(task, name, assets, f"{subset}/{task}/{n}.png") for n, name in enumerate(images)]
    write_lines(data / "snvc-50m" / FILES[subset, task], [*records, *more])
    return records


def photos(folder, *numbers):
    for number in numbers:
        write_image(folder / f"{number:012d}.jpg")
    return [f"coco2017/train2017/{number:012d}.jpg" for number in numbers]


def rows(out, task="*"):
    shards = sorted(out.glob(f"data/*/{task}/train/*.parquet"))
    return [row for shard in shards for row in to_rows(pq.read_table(shard))]


def converted(data):
    return run_jobs(Survey(sources.get("snvc-50m"), str(data)).select(["train"], None).jobs, data)


def test_rows_are_unchanged_and_linked_to_the_users_images(snvc, data, out):
    names = photos(data / "coco/unpacked/train2017", 7, 26)
    (record, _) = release(data, "coco", "depth", *names)
    release(data, "refcocog-gcg", "gcg_seg", "coco2014/train2014/COCO_train2014_000000000007.jpg")
    photos(data / "paco-lvis/train2017", 77)
    release(data, "paco-lvis", "point", "train2017/000000000077.jpg", "train2017/000000000007.jpg")
    write(data / "lvis/lvis_v1_val.json", {"images": [{"id": 26}, {"id": 77}]})
    said = snvc("build", "snvc-50m", "--data", data, "--out", out)
    assert "LVIS val (2 images): 2 items left out" in said
    assert "lacks 19,809 of the 19,809 images that are built in" in said

    depth, caption, point = found = rows(out)
    assert {one.images[0].path for one in found} == {"coco/unpacked/train2017/000000000007.jpg"}
    assert [depth.human, depth.gpt] == [turn["value"] for turn in record["conversations"]]
    assert depth.targets == [(data / "snvc-50m" / ASSETS / record["image"][1]).read_bytes()]
    credits = [one.labels_from for one in (depth, caption, point)]
    assert credits == ["geometry=SN-VC-50M", "annotations", "box-to-point=SN-VC-50M"]
    assert_valid(out)


def test_every_bad_record_is_counted(data):
    names = photos(data / "coco/train2017", *range(1, 6))
    good = release(data, "coco", "depth", *names)
    assets = data / "snvc-50m" / ASSETS
    (assets / "coco/depth/1.png").unlink()
    write(assets / "coco/depth/2.png", (assets / "coco/depth/2.png").read_bytes()[:60])
    write_image(assets / "coco/depth/3.png", size=(32, 32))
    write(assets / "coco/depth/4.png", "")
    photo, target = good[0]["image"]
    changes = [
        {},
        {"image": photo},
        {"image": [photo, "../../coco/train2017/000000000001.jpg"]},
        {"image": [photo, "elsewhere/0.png"]},
        {"image": ["coco2017/unlabeled2017/000000000001.jpg", target]},
        {"image": ["coco2017/train2017/000000000099.jpg", target]},
        {"conversations": turns("Paint it.", "Here.")},
        {"conversations": None},
    ]
    write_lines(data / "snvc-50m" / FILES["coco", "depth"], good + [good[0] | c for c in changes])
    tally = converted(data).tallies["depth"]
    assert tally.items_written == 1 and tally.items_dropped == {
        "image_missing": 2,
        "breaks_grammar": 1,
        "size_mismatch": 1,
        "target_broken": 1,
        "listed_twice": 1,
        "label_broken": 2,
        "path_outside_source": 1,
        "target_not_unpacked": 1,
        "image_not_downloaded": 1,
        "breaks_image_count": 1,
    }


def test_an_image_is_never_picked_from_two_that_differ(data):
    write_image(data / "dota/v1/train/a.png")
    write_image(data / "dota/v2/train/a.png", size=(80, 80))
    release(data, "dota", "point", "train/a.png")
    assert converted(data).tallies["point"].items_dropped == {"image_ambiguous": 1}


@pytest.mark.parametrize("size", [(32, 24), (128, 96), (95, 72)])
def test_a_target_of_another_size_is_fitted_to_its_image(data, size):
    (record,) = release(data, "coco", "depth", *photos(data / "coco/train2017", 1))
    halves = np.where(np.arange(size[0]) < size[0] / 2, 200, 40).astype(np.uint8)
    write_image(data / "snvc-50m" / ASSETS / record["image"][1], np.tile(halves, (size[1], 1)))
    result = converted(data)
    pixels = np.asarray(Image.open(io.BytesIO(result.rows["depth"][0].targets[0])))
    assert pixels.tolist() == [[200] * 32 + [40] * 32] * 48
    assert result.tallies["depth"].repairs == {"target_resized": 1}


def test_a_smaller_target_shows_which_way_its_photo_is_turned(data):
    release(data, "coco", "depth", "train2017/1.jpg")
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (96, 128)).save(write_image(data / "coco/train2017/1.jpg"), exif=exif)
    (made,) = converted(data).rows["depth"]
    assert made.images[0].open().size == Image.open(io.BytesIO(made.targets[0])).size == (128, 96)


def test_the_mark_for_the_authors_loader_is_removed(data):
    write_image(data / "fsc147/images_384_VarV2/1.jpg")
    release(data, "fsc147", "bbox", "1.jpg")
    assert converted(data).rows["bbox"][0].human == "<image>Find <p>cat</p>."


def test_sa1b_is_found_by_name_in_any_folders(data):
    paths = ["sa1b/sa_1.jpg", "sa1b/raw/tars/sa_000007/sa_2.jpg", "sa1b/sa_000000/sa_3.jpg"]
    for path in (*paths, "sa1b/a/sa_4.jpg"):
        write_image(data / path)
    write_image(data / "sa1b/b/sa_4.jpg", size=(300, 300))
    release(data, "sa1b", "point", *(f"images/sa_000000/sa_{n}.jpg" for n in range(1, 6)))
    result = converted(data)
    assert [one.images[0].path for one in result.rows["point"]] == paths
    assert result.tallies["point"].items_dropped == {
        "image_ambiguous": 1,
        "image_not_downloaded": 1,
    }


def test_released_rows_have_the_weight_of_the_source_that_they_label(snvc, data, out, tmp_path):
    for name in ("visdrone", "v3det"):
        write_image(data / name / "train/a.jpg")
        release(data, name, "point", "train/a.jpg")
    snvc("build", "snvc-50m", "--data", data, "--out", out)
    snvc("export", out, "--to", "sensenova", "--out", tmp_path / "export")
    groups = {
        path.parent.name: json.loads(path.read_text())["id"].split("/")[1]
        for path in (tmp_path / "export/train").glob("*/*.jsonl")
    }
    assert groups == {"cv_detection_point_dense": "visdrone", "cv_detection_point": "v3det"}
    mix = {"weights": [{"source": "snvc-50m/v3det", "weight": 3}, {"weight": 1}]}
    drawn = corpus.open(out, mix=write(tmp_path / "mix.yaml", json.dumps(mix)), rows=8)
    assert Counter(one.id.split("/")[1] for one in drawn) == {"v3det": 6, "visdrone": 2}


def test_the_published_mixture_treats_each_subset_as_its_source():
    published = mixture.load("published")
    for part in sources.get("snvc-50m").parts:
        task, variant = part.tasks[0], part.options("train").get("variant", "")
        own = Cell(part.same_as.partition("/")[0], task, variant)
        released = Cell("snvc-50m", task, variant, part.subset)
        assert published.group_of(released) == published.group_of(own), released


def test_scenes_reproject_and_go_through_the_view_sampler(data):
    record = scene("1K/room", data / "dl3dv", data / "snvc-50m" / ASSETS, 0.01)
    record["image"] = [f"ALL-960P/{path}" for path in record["image"]]
    absent = record | {"image": [path.replace("room", "hall") for path in record["image"]]}
    uneven = record | {"id": 2, "depth": []}
    write_lines(data / "snvc-50m" / FILES["dl3dv", "point_map"], [record, absent, uneven, {}])
    result = converted(data)
    frames = frames_of(result)
    assert disagreement(frames) < 0.03
    for frame, view in zip(frames, views(), strict=True):
        assert abs(frame.depth() - view.depth).max() < 0.006
        assert abs(frame.pose - view.pose).max() < 1e-6
    (made,) = result.rows["point_map"]
    assert len(made.images) == len(made.targets) > 1 and "SN-VC-50M" in made.labels_from
    assert result.tallies["point_map"].items_dropped == {
        "image_not_downloaded": 1,
        "label_broken": 2,
    }


@pytest.fixture
def both(data):
    """LVIS and the release give the same panoptic entry. Only the release has COCONut's."""
    names = photos(data / "coco/train2017", 7, 26)
    write(
        data / "lvis/snvc.yaml",
        {"format": "coco", "annotations": "a.json", "images": "", "tasks": ["panoptic_seg"]},
    )
    write_coco(data / "lvis/a.json", data / "lvis", ["a.jpg"])
    release(data, "lvis", "panoptic_seg", *names)
    release(data, "coconut-b", "panoptic_seg", *names)
    return data


def scopes(out):
    return Counter(one.id.partition("/train/")[0] for one in rows(out))


@pytest.mark.parametrize(
    "builds",
    [
        ["lvis snvc-50m"],
        ["lvis", "snvc-50m"],
        ["snvc-50m", "lvis"],
        ["snvc-50m", "lvis", "snvc-50m"],
        ["snvc-50m", "snvc-50m lvis"],
    ],
)
def test_an_entry_is_built_once_in_any_order(snvc, both, out, builds):
    for names in builds:
        snvc("build", *names.split(), "--data", both, "--out", out)
    assert scopes(out) == {"lvis": 1, "snvc-50m/coconut-b": 2}
    assert_valid(out)


def test_a_release_that_is_wholly_replaced_leaves_the_corpus(snvc, both, out):
    (both / "snvc-50m" / FILES["coconut-b", "panoptic_seg"]).unlink()
    snvc("build", "snvc-50m", "--data", both, "--out", out)
    assert "built_from_its_source (2)" in snvc("build", "lvis", "snvc-50m", "--out", out)
    assert list(manifest.load(Storage(out)).sources) == ["lvis"] and scopes(out) == {"lvis": 1}


def test_released_rows_give_way_to_neither_a_trial_nor_a_failure(snvc, both, out):
    snvc("build", "snvc-50m", "--data", both, "--out", out)
    assert "built in full" in snvc("build", "lvis", "--out", out, "--limit", 1, status=1)
    write(both / "lvis/a.json", "{")
    assert "keeps its earlier build" in snvc("build", "lvis", "snvc-50m", "--out", out, status=1)
    assert scopes(out) == {"snvc-50m/lvis": 2, "snvc-50m/coconut-b": 2}


def test_class_maps_stand_for_the_panoptic_entry(snvc, data, out):
    fixtures.ALL["loveda"](data / "loveda")
    image = Folder(str(data), "loveda").paths(["**/images_png/*"])[0]
    release(data, "loveda", "panoptic_seg", image)
    assert "(loveda/train): built from its own source" in snvc(
        "build", "--data", data, "--out", out
    )
    assert {one.task for one in rows(out)} == {"semantic_seg"}


def test_an_entry_that_the_release_gives_asks_for_no_engine(snvc, data, out):
    fixtures.ALL["coco"](data / "coco")
    release(data, "coco", "depth", "coco2017/train2017/000000000007.jpg")
    assert "Skipped coco normal: needs --engine" in snvc("build", "--data", data, "--out", out)


def test_it_supplies_every_entry_that_models_labelled():
    supplied = {(one.same_as.split("/")[0], one.tasks[0]) for one in sources.get("snvc-50m").parts}
    assert {name for name, _ in supplied} <= set(sources.names())
    assert {
        (name, task) for name in sources.names() for task in sources.get(name).engines
    } <= supplied


def test_it_reads_the_files_that_the_trainer_registers(samples):
    lines = (samples.parent / "spec/released.csv").read_text().splitlines()[1:]
    assert {line.split(",")[2] for line in lines} <= set(FILES.values())
