from PIL import Image

from converters.conversion import Conversion
from converters.io.folder import Folder
from converters.job import Job
from corpus.errors import Drop
from corpus.store.manifest import Settings
from tests.support.files import write_coco


def test_one_by_one_the_last_entry_seen_is_the_one_being_worked_on(tmp_path):
    """That is the one blamed for a crash."""
    names = [f"{number:02}.jpg" for number in range(40)]
    write_coco(tmp_path / "a.json", tmp_path / "images", names)
    options = {"annotations": "a.json", "images": "images"}
    job = Job("test", "", "train", "coco", options, "", ("referring_seg",))
    folder, seen = Folder(str(tmp_path), ""), []
    (unit,) = job.index(folder).units()

    def trace(entries):
        seen.extend(entries)
        return [None]

    converted = Conversion(job, Settings()).samples(folder, unit.payload, trace, True)
    pairs = [(seen[-1].key, samples[0].images[0].path) for _, samples in converted]
    assert pairs == [(name, f"images/{name}") for name in names]
    assert len(seen) == len(names)


def converted(folder, tasks, **options):
    """Each batch's samples, and the runs, of the COCO file in a folder."""
    job = Job("test", "", "train", "coco", {"annotations": "a.json", "images": "images"}, "", tasks)
    files, conversion = Folder(str(folder), ""), Conversion(job, Settings())
    (unit,) = job.index(files).units()
    batches = list(conversion.samples(files, unit.payload, **options))
    return batches, conversion.runs


def test_batches_give_what_single_items_do(tmp_path, monkeypatch):
    monkeypatch.setattr("converters.conversion.BATCH_ITEMS", 8)
    names = [f"{number:02}.jpg" for number in range(30)]
    write_coco(tmp_path / "a.json", tmp_path / "images", names)
    (tmp_path / "images/03.jpg").unlink()
    (tmp_path / "images/12.jpg").write_bytes(b"no photo")
    Image.new("RGB", (7, 5)).save(tmp_path / "images/18.jpg")

    def outcome(one_by_one):
        batches, runs = converted(
            tmp_path,
            ("bbox", "point", "visual_prompt"),
            refusal=lambda some: [Drop("benchmark") if e.key == "25.jpg" else None for e in some],
            one_by_one=one_by_one,
        )
        rows = [(one.id, one.human, one.gpt, one.meta) for _, own in batches for one in own]
        tallies = {task: run.tally for task, run in runs.items()}
        return sorted(rows), tallies, [run.events for run in runs.values()]

    _, tallies, _ = batched = outcome(False)
    assert batched == outcome(True)
    reasons = "image_missing", "image_broken", "size_mismatch", "benchmark"
    assert tallies["bbox"].items_dropped == dict.fromkeys(reasons, 1)
    assert tallies["point"].rows_written == 26


def test_heavy_items_make_short_batches(tmp_path, monkeypatch):
    write_coco(tmp_path / "a.json", tmp_path / "images", ["a.jpg", "b.jpg", "c.jpg"])
    assert [len(own) for _, own in converted(tmp_path, ("bbox",))[0]] == [3]
    monkeypatch.setattr("converters.conversion.BATCH_BYTES", 2500)
    assert [len(own) for _, own in converted(tmp_path, ("bbox",))[0]] == [1, 1, 1]


def test_masks_weigh_on_a_batch_only_if_a_task_decodes_them(tmp_path, monkeypatch):
    write_coco(tmp_path / "a.json", tmp_path / "images", ["a.jpg", "b.jpg", "c.jpg"])
    monkeypatch.setattr("converters.conversion._ANNOTATION_BYTES", 0)
    monkeypatch.setattr("converters.conversion.BATCH_BYTES", 100)
    assert [len(own) for _, own in converted(tmp_path, ("bbox",))[0]] == [3]
    assert [len(own) for _, own in converted(tmp_path, ("point",))[0]] == [3]
    assert len(converted(tmp_path, ("referring_seg",))[0]) == 3
