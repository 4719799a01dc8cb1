from itertools import product

import pytest
from PIL import Image

from pipelines.cli import running
from tests.support.distant import alone, distant, made
from tests.support.files import write


@pytest.mark.parametrize(
    ("cores", "specs", "data", "workers"),
    [
        (8, (), None, 8),
        (8, (), "datasets", 8),
        (8, (), "gs://bucket/datasets", 12),
        (1, (), "gs://bucket/datasets", 2),
        (8, ("caption",), "gs://bucket/datasets", 8),
    ],
)
def test_a_bucket_gets_more_workers_unless_each_has_a_model(
    monkeypatch, cores, specs, data, workers
):
    monkeypatch.setattr(running, "available_cores", lambda: cores)
    assert running.default_workers(specs, data) == workers


def test_converting_from_a_bucket_waits_alone_only_for_the_list_of_classes(snvc, tmp_path, out):
    write(tmp_path / "pets/classes.txt", "cat\n")
    (tmp_path / "pets/images").mkdir()
    for number in range(200):
        Image.new("RGB", (32, 24)).save(tmp_path / f"pets/images/{number}.jpg")
        write(tmp_path / f"pets/labels/{number}.txt", "0 0.5 0.5 0.2 0.2\n")
    snvc("convert", distant(tmp_path / "pets"), "--tasks", "bbox", "--out", out)
    assert len(set(made("read"))) == 401
    assert alone("read") <= len(made("read", "classes.txt"))


@pytest.mark.parametrize("photos", [1, 5])
def test_many_small_folders_cost_no_wait_each(snvc, tmp_path, out, photos):
    write(tmp_path / "pets/classes.txt", "cat\n")
    for folder, number in product(range(100), range(photos)):
        label = write(tmp_path / f"pets/clip{folder}/{number}.txt", "0 0.5 0.5 0.2 0.2\n")
        Image.new("RGB", (32, 24)).save(label.with_suffix(".jpg"))
    snvc("convert", distant(tmp_path / "pets"), "--tasks", "bbox", "--out", out)
    assert len(set(made("read"))) == 200 * photos + 1
    assert alone("read") + alone("ls") < 20
