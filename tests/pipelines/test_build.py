"""What is built again, what is left alone, and what is refused."""

import json

import pytest

from converters.formats.coco.coco import Coco
from converters.io import fetching
from corpus import tasks
from corpus.store import manifest
from corpus.store.storage import Storage
from pipelines.execution import steps
from pipelines.workspace import lock
from templates import picker
from tests.support.commands import assert_valid, contents, write_source
from tests.support.files import write, write_image


def slices(out):
    return {piece.key: piece for piece in manifest.load(Storage(out)).slices}


@pytest.fixture
def build(snvc, data, out):
    def run(*arguments, **keys):
        return snvc("build", "--data", data, "--out", out, *arguments, **keys)

    return run


def test_a_build_counts_its_rows_and_names_what_is_absent(build, out):
    output = build()
    assert {key: piece.rows for key, piece in slices(out).items()} == {
        ("farm", "bbox", "train"): 4,
        ("farm", "referring_seg", "train"): 8,
        ("pets", "bbox", "train"): 16,
        ("pets", "referring_seg", "train"): 32,
    }
    assert "60 rows" in output and "Absent:" in output and "coco" in output
    assert_valid(out)


def test_nothing_is_done_again_and_the_data_root_is_remembered(snvc, build, out):
    build()
    before = {path: path.stat().st_mtime_ns for path in out.glob("[!.]*/**/*.parquet")}
    assert "Converted 0 of 5 units" in snvc("build", "--out", out)
    assert before == {path: path.stat().st_mtime_ns for path in before}
    assert "Converted 5 of 5 units" in build("--force")


def test_one_changed_image_or_label_redoes_one_unit(build, data, out):
    build()
    before = contents(out)
    write_image(data / "pets/images/00003.jpg", quality=20)
    assert "Converted 1 of 5 units" in build()
    assert len(contents(out).keys() - before.keys()) == 2  # The new image's fingerprint.
    before = contents(out)

    document = json.loads((data / "pets/labels.json").read_text())
    document["annotations"][7]["bbox"] = [16, 12, 16, 12]
    write(data / "pets/labels.json", document)
    assert "Converted 1 of 5 units" in build()
    [changed] = contents(out).keys() - before.keys()
    assert changed.startswith("data/pets/bbox/") and len(contents(out)) == len(before)
    assert_valid(out)


@pytest.mark.parametrize("change", ["seed", "declaration", "reader", "task", "templates", "credit"])
def test_what_makes_a_source_stale(change, build, data, out, monkeypatch):
    build("farm")
    if change == "declaration":
        write_source(data / "farm", 4, rename={"cat": "goat"})
    elif change == "credit":
        write(
            data / "farm/snvc.yaml",
            json.loads((data / "farm/snvc.yaml").read_text()) | {"title": "Farm"},
        )
    elif change == "reader":
        monkeypatch.setattr(Coco, "version", Coco.version + 1)
    elif change == "task":
        monkeypatch.setattr(type(tasks.get("bbox")), "version", 99)
    elif change == "templates":
        original = picker.source
        monkeypatch.setattr(picker, "source", lambda task: original(task) + b"\n")
    output = build("farm", *(["--seed", 1] if change == "seed" else []))
    assert f"Converted {0 if change == 'credit' else 1} of 1 units" in output
    assert ("Farm" in (out / "README.md").read_text()) == (change == "credit")
    assert_valid(out)


def test_another_task_adds_to_a_corpus_as_if_built_together(snvc, build, data, out, tmp_path):
    build("--tasks", "point")
    build("pets", "--tasks", "bbox")
    build("farm", "--tasks", "bbox")
    snvc("build", "--data", data, "--out", tmp_path / "once", "--tasks", "bbox,point")
    assert contents(out) == contents(tmp_path / "once")


def test_the_data_root_does_not_reach_the_corpus(snvc, build, data, out, tmp_path):
    build()
    snvc("build", "--data", data.rename(tmp_path / "moved"), "--out", tmp_path / "other")
    assert contents(out) == contents(tmp_path / "other")


def test_a_trial_replaces_a_full_build_only_when_forced(build, out):
    build("pets", "--limit", 3)
    assert slices(out)["pets", "bbox", "train"].rows == 3
    assert "orphan" not in slices(out)["pets", "bbox", "train"].tally.annotations_dropped
    build("pets")
    assert "--force" in build("pets", "--limit", 3, status=1)
    assert slices(out)["pets", "bbox", "train"].rows == 16
    build("pets", "--limit", 3, "--force")
    assert slices(out)["pets", "bbox", "train"].rows == 3
    assert_valid(out)


def test_a_subset_that_went_missing_does_not_shrink_a_build(build, data, out):
    parts = [{"subset": "a"}, {"subset": "b", "annotations": "more.json"}]
    write_source(data / "farm", 4, parts=parts)
    more = write(data / "farm/more.json", (data / "farm/labels.json").read_bytes())
    build("farm")
    more.unlink()
    assert "built with b" in build("farm", status=1)
    assert slices(out)["farm", "bbox", "train"].rows == 8


def test_a_failing_source_keeps_its_earlier_build_and_others_go_on(build, data, out):
    build("pets")
    before = slices(out)
    (data / "pets/images/00001.jpg").unlink()
    write(data / "pets/images/00002.jpg", b"")
    output = build(status=1)
    assert "2 of 16 items" in output and "pets/images/00001.jpg" in output
    assert before.items() <= slices(out).items() and len(slices(out)) == 4
    assert_valid(out)

    assert "Converted 0 of" in build("--max-error-rate", 0.2)
    tally = slices(out)["pets", "bbox", "train"].tally
    assert tally.items_dropped == {"image_broken": 1, "image_missing": 1}
    assert (tally.annotations_read, tally.annotations_written) == (48, 42)


def test_what_is_asked_for_by_name_must_be_there(build, data):
    assert "Did you mean coco" in build("cocoo", status=2)
    assert "There is no" in build("coco", status=1)
    assert "no task 'boxes'" in build("--tasks", "boxes", status=2)
    assert "keypoint" in build("--tasks", "keypoint", status=1)
    assert "no val split" in build("pets", "--split", "val", status=1)
    (data / "farm/labels.json").rename(data / "farm/labels.7z")
    assert "no farm/labels.json; unpack farm/labels.7z" in build()
    assert "no farm/labels.json" in build("farm", status=1)


def test_a_source_may_keep_its_archives_top_folder(build, data, out):
    (data / "farm/v1/release").mkdir(parents=True)
    for name in ("images", "labels.json"):
        (data / "farm" / name).rename(data / "farm/v1/release" / name)
    build("farm")
    assert slices(out)["farm", "bbox", "train"].rows == 4


def test_a_broken_annotation_file_is_named(build, data):
    write(data / "farm/labels.json", (data / "farm/labels.json").read_bytes()[:-40])
    output = build("farm", status=1)
    assert "farm/labels.json" in output and "Traceback" not in output


def test_only_our_own_files_are_touched(snvc, build, data, out):
    write(out / "thesis.txt", "mine")
    assert "neither empty nor a corpus" in build(status=2)
    assert [path.name for path in out.iterdir()] == ["thesis.txt"]
    (out / "thesis.txt").unlink()

    build()
    mine = write(out / "data/pets/bbox/train/mine.parquet", "mine")
    build("--seed", 5)
    assert mine.read_text() == "mine"
    assert "outside" in snvc("build", "--data", data, "--out", data / "pets/out", status=2)
    assert not (data / "pets/out").exists()


def test_a_second_build_into_one_output_is_turned_away(build, out):
    with lock.exclusive(Storage(out)):
        assert "Another build" in build(status=1)
    build()


def test_a_lost_shard_is_made_again(build, out):
    build()
    before = contents(out)
    next(out.glob("data/pets/bbox/*/*")).unlink()
    assert "Converted 1 of 5" in build()
    assert contents(out) == before


@pytest.mark.parametrize("fault", [TimeoutError, FileNotFoundError])
def test_a_passing_storage_error_is_never_a_bad_item(fault, build, out, monkeypatch):
    faults, ends, convert = [fault] * 32, fetching._local_ends, steps._convert

    def flaky(*arguments):
        if faults:
            raise faults.pop()("slow")
        return ends(*arguments)

    def converting(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(fetching, "_local_ends", flaky)
            convert(*arguments)

    monkeypatch.setattr(steps, "_convert", converting)
    monkeypatch.setattr(steps, "RETRY_PAUSES", (0, 0, 0, 0))
    assert "Storage kept failing" in build("farm", status=1)
    build("farm")
    assert not faults and slices(out)["farm", "bbox", "train"].tally.items_written == 4


def test_emptied_folders_go_from_data_but_stay_where_workers_write(out):
    place, paths = Storage(out), ["data/a/bbox/train/x.parquet", ".snvc/begun/x"]
    for path in paths:
        place.write(path, b"")
    place.remove(paths)
    assert list((out / "data").iterdir()) == [] and (out / ".snvc/begun").is_dir()
