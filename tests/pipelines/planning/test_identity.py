"""A source keeps its identity, and a rebuild neither loses nor keeps the wrong rows."""

import json
import os
import shutil
import zlib

import numpy as np
import pytest

import corpus
from converters.formats.boxes.yolo import Yolo
from converters.reading.labels import Labels
from corpus.errors import SnvcError
from corpus.store import manifest
from corpus.store.storage import Storage
from tests.support.commands import assert_valid, contents
from tests.support.files import coco_document, write, write_image


def photo(path, seed=None):
    rng = np.random.default_rng(zlib.crc32(str(seed or path).encode()))
    return write_image(path, rng.integers(0, 255, (48, 64, 3), np.uint8))


def yolo(folder, numbers=range(20), name="cat", split="train"):
    for number in numbers:
        photo(folder / f"images/{split}/{number}.jpg")
        write(folder / f"labels/{split}/{number}.txt", "0 0.5 0.5 0.2 0.4\n")
    write(folder / "data.yaml", f"names: [{name}, dog]\n")
    return folder


def counts(out):
    return {piece.key: piece.rows for piece in manifest.load(Storage(out)).slices}


def as_first_release(out):
    record = json.loads((out / "manifest.json").read_text())
    for piece in record["slices"]:
        del piece["witnesses"], piece["revision"]
    write(out / "manifest.json", record)


@pytest.fixture
def convert(snvc, out):
    def run(path, *more, tasks="bbox", **keys):
        return snvc("convert", path, "--out", out, "--tasks", tasks, *more, **keys)

    return run


@pytest.mark.parametrize("where", ["b", "a"])
def test_another_dataset_is_refused_until_it_is_named_or_forced(convert, tmp_path, out, where):
    convert(yolo(tmp_path / "a/pets"), tasks="bbox,layout")
    before = contents(out)
    shutil.rmtree(tmp_path / "a")
    other = yolo(tmp_path / where / "pets", name="car")
    for path in other.rglob("*.jpg"):
        photo(path, f"other {path}")
    assert "--name" in convert(other, status=1) and contents(out) == before
    convert(other, "--name", "cars")
    convert(other, "--force")
    assert counts(out) == {("cars", "bbox", "train"): 20, ("pets", "bbox", "train"): 20}
    assert_valid(out)


def test_a_corpus_of_the_first_release_knows_its_dataset_too(convert, tmp_path, out):
    convert(yolo(tmp_path / "a/pets"))
    as_first_release(out)
    assert "--name" in convert(yolo(tmp_path / "b/pets"), status=1)
    convert(shutil.move(tmp_path / "a", tmp_path / "c") / "pets")


def rearranged(folder):
    (folder / "images").rename(folder / "photos")


def grown(folder):
    yolo(folder, range(20, 200))


def relabelled(folder):
    for path in folder.rglob("*.txt"):
        write(path, "1 0.4 0.4 0.2 0.2\n")


@pytest.mark.parametrize("edit", [rearranged, grown, relabelled])
def test_a_moved_and_edited_copy_is_the_same_dataset(convert, tmp_path, out, edit):
    convert(yolo(tmp_path / "a/pets"))
    edit(copy := shutil.copytree(tmp_path / "a/pets", tmp_path / "b/pets"))
    convert(copy)
    assert len(list(corpus.open(out))) == len(list(copy.rglob("*.jpg")))


def test_images_that_were_all_saved_again_are_the_same_dataset(convert, tmp_path, out):
    convert(yolo(tmp_path / "pets"))
    for path in tmp_path.rglob("*.jpg"):
        photo(path, f"again {path}")
    convert(tmp_path / "pets")
    assert len(list(corpus.open(out))) == 20


def test_names_in_any_script_stay_distinct(convert, tmp_path, out):
    names = ["猫", "车", "кот 2", "пёс 2", "कि", "का"]
    for name in names:
        convert(yolo(tmp_path / name, [1]))
    assert {one.title for one in manifest.load(Storage(out)).sources.values()} == set(names)
    for name in names[:2]:
        yolo(tmp_path / "both" / name, [1])
    convert(tmp_path / "both")
    assert counts(out)["both", "bbox", "train"] == 2


@pytest.fixture
def moved(convert, tmp_path):
    """Two datasets with the same file names, converted and then moved."""
    convert(yolo(tmp_path / "all/cats", [1, 2]))
    convert(yolo(tmp_path / "all/автомобили", [1, 2], "car"), "--name", "cars")
    return (tmp_path / "all").rename(tmp_path / "moved")


def test_a_corpus_moves_with_its_datasets(snvc, moved, out, tmp_path):
    shutil.rmtree(out / ".snvc")
    roots = {"cats": moved / "cats", "cars": moved / "автомобили"}
    for data in (moved, roots):
        for row in corpus.open(out, data):
            assert row.images[0].bytes == (roots[row.source] / row.images[0].path).read_bytes()
    snvc("validate", out, "--data", moved)
    snvc("validate", out, "--data", roots["cats"], "--data", f"cars={roots['cars']}")
    assert "no source 'car'" in snvc("validate", out, "--data", f"car={moved}", status=2)
    snvc("export", out, "--to", "sharegpt", "--out", tmp_path / "export", "--data", moved)
    assert "автомобили/images" in (tmp_path / "export/train/cars.bbox.jsonl").read_text()


def test_nothing_shows_another_datasets_pixels(snvc, moved, out, tmp_path):
    wrong, refusal = moved / "cats", "is not the image that this row was built from"
    with pytest.raises(SnvcError, match=f"cars/train/bbox/1: .*{refusal}"):
        list(corpus.open(out, wrong))
    assert "2 image_mismatch" in snvc("validate", out, "--data", wrong, status=1)
    for to in ("sharegpt", "webdataset"):
        arguments = "--to", to, "--out", tmp_path / to, "--data", wrong
        assert refusal in snvc("export", out, *arguments, status=1)
    said = snvc("show", out, "--data", wrong, "--out", tmp_path / "a.html")
    assert "Linked images of cars are not those" in said


@pytest.mark.parametrize("kinds", [["labels"], ["images"], ["labels", "images"]])
@pytest.mark.parametrize(("missing", "status"), [(2, 0), (3, 1)])
def test_a_rebuild_stops_when_files_are_missing(convert, tmp_path, out, kinds, missing, status):
    convert(folder := yolo(tmp_path / "pets"))
    before = contents(out)
    yolo(folder, range(20, 30))
    for kind in kinds:
        for number in range(missing):
            next(folder.glob(f"{kind}/train/{number}.*")).unlink()
    said = convert(folder, "--max-error-rate", 1, status=status)
    if status:
        assert "15% of the items of bbox (train)" in said and contents(out) == before
        convert(folder, "--max-error-rate", 1, "--force")
    assert counts(out) == {("pets", "bbox", "train"): 30 - missing}


def test_a_shorter_annotation_file_is_an_edit_and_a_missing_one_is_not(convert, tmp_path, out):
    for part in "ab":
        names = [photo(tmp_path / f"pets/{part}{n}.jpg").name for n in range(10)]
        document = coco_document(names)
        for record in document["images"]:
            record["id"] = f"{part}{record['id']}"
        for record in document["annotations"]:
            record["image_id"] = f"{part}{record['image_id']}"
        write(tmp_path / f"pets/{part}.json", document)
    write(tmp_path / "pets/snvc.yaml", {"format": "coco", "annotations": "*.json"})
    convert(tmp_path / "pets")
    write(tmp_path / "pets/b.json", document | {"images": document["images"][:4]})
    convert(tmp_path / "pets")
    (tmp_path / "pets/b.json").unlink()
    assert "such as b.json" in convert(tmp_path / "pets", status=1)
    assert counts(out) == {("pets", "bbox", "train"): 14}


@pytest.mark.parametrize("how", ["merged", "unlisted", "vanished"])
def test_a_split_that_has_left(convert, tmp_path, out, how):
    convert(folder := yolo(yolo(tmp_path / "pets"), [30, 31], split="val"))
    for kind in ("images", "labels"):
        for path in (folder / kind / "val").iterdir() if how == "merged" else ():
            path.rename(folder / kind / "train" / path.name)
        shutil.rmtree(folder / kind / "val")
    if how == "unlisted":
        write(folder / "data.yaml", "train: images/train\nnames: [cat, dog]\n")
    if how == "vanished":
        assert "100% of the items of bbox (val)" in convert(folder, status=1)
    assert "Removed bbox (val)" in convert(folder, *["--force"] * (how == "vanished"))
    assert counts(out) == {("pets", "bbox", "train"): 22 if how == "merged" else 20}
    assert_valid(out)


def test_splits_can_be_converted_a_file_at_a_time(convert, tmp_path, out):
    for split in ("train", "val"):
        names = [photo(tmp_path / f"pets/{split}{n}.jpg").name for n in range(3)]
        write(tmp_path / f"pets/{split}.json", coco_document(names))
    for split in ("train", "val"):
        convert(tmp_path / f"pets/{split}.json")
    assert counts(out) == {("pets", "bbox", "train"): 3, ("pets", "bbox", "val"): 3}


def test_a_task_that_was_not_rebuilt_is_said_to_be_old(convert, tmp_path):
    convert(folder := yolo(tmp_path / "pets"), tasks="layout")
    assert "Kept from" not in convert(folder)
    assert "Kept from an earlier build of pets: layout (train)" in convert(yolo(folder, [], "fox"))


@pytest.mark.parametrize(
    ("name", "old", "new"), [("labels/train/3.txt", "0 ", "1 "), ("data.yaml", "cat", "dog")]
)
def test_an_edit_that_keeps_size_and_time_is_noticed(convert, tmp_path, out, name, old, new):
    convert(folder := yolo(tmp_path / "pets"))
    status = (folder / name).stat()
    write(folder / name, (folder / name).read_text().replace(old, new, 1))
    os.utime(folder / name, ns=(status.st_atime_ns, status.st_mtime_ns))
    convert(folder)
    assert any("dog" in row.gpt for row in corpus.open(out))


def test_a_damaged_shard_is_mended(convert, tmp_path, out):
    convert(folder := yolo(tmp_path / "pets"))
    before, shard = contents(out), min(out.glob("data/**/*.parquet"))
    status = shard.stat()
    shard.write_bytes(bytes(status.st_size))
    os.utime(shard, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "Converted 1 of" in convert(folder) and contents(out) == before


def test_a_reader_says_that_the_corpus_changed(convert, tmp_path, out):
    convert(folder := yolo(tmp_path / "pets"))
    reader = corpus.open(out)
    convert(folder, "--seed", 1)
    with pytest.raises(SnvcError, match="changed while it was being read"):
        list(reader)


@pytest.mark.parametrize("error", [KeyError, ValueError])
@pytest.mark.parametrize(
    ("owner", "method", "task"),
    [(Labels, "add", "point"), (Yolo, "prepare", "bbox"), (Yolo, "plain_boxes", "bbox")],
)
def test_an_error_in_our_code_is_our_bug(
    convert, tmp_path, monkeypatch, error, owner, method, task
):
    def faulty(*arguments, **keys):
        raise error("slip")

    monkeypatch.setattr(owner, method, faulty)
    said = convert(yolo(tmp_path / "pets"), "--max-error-rate", 1, status=1, tasks=task)
    assert "snvc has a bug" in said and "label_broken" not in said


def test_a_shared_photo_is_embedded_once(convert, tmp_path, out, monkeypatch):
    monkeypatch.setattr("corpus.store.shards.GROUP_BYTES", 100_000)
    noise = np.random.default_rng(0).integers(0, 255, (600, 800, 3), np.uint8)
    content = write_image(tmp_path / "pets/a.jpg", noise).read_bytes()
    document = coco_document()
    document["images"][0] |= {"width": 800, "height": 600}
    write(tmp_path / "pets/a.json", document)
    convert(tmp_path / "pets", "--embed-images", tasks="interactive_seg")
    assert [row.images[0].bytes for row in corpus.open(out)] == [content] * 12
    assert sum(map(len, contents(out).values())) < 1.3 * len(content)
