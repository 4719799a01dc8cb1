"""Indexing a job's excerpts and merging them gives what indexing it in one piece gives."""

import json
import random
import tarfile
import zipfile
from collections import Counter

import pytest
from msgspec.structs import asdict, replace

from converters import formats, sources
from converters.formats.coco.coco import Coco
from converters.formats.per_dataset import PerDatasetFormat
from converters.holdout import HeldOutJob
from converters.io import cutting
from converters.io.folder import Folder
from converters.job import Job
from converters.reading.indexing import index
from corpus.files import listing, packed
from corpus.store.manifest import Settings
from corpus.store.storage import Storage
from pipelines.execution.execute import run_indexing
from pipelines.execution.worker import InlineRunner
from pipelines.planning.work import ExcerptWork, IndexWork, MergeWork
from pipelines.workspace import index_excerpts, shared_stamps
from pipelines.workspace.index_cache import IndexCache
from pipelines.workspace.index_excerpts import ExcerptFiles
from tests.converters.test_contract import FIXTURES, jobs_of
from tests.support.commands import contents
from tests.support.files import coco_document, write, write_image


class Crew(InlineRunner):
    """Stands for several workers, and notes what they are given."""

    local, parallel = False, True

    def __init__(self):
        self.work = []

    def run(self, work):
        self.work += work
        super().run(work[::-1])

    @property
    def way(self):
        if not any(isinstance(one, ExcerptWork) for one in self.work):
            return "whole"
        return "merged" if isinstance(self.work[-1], MergeWork) else "again"


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(cutting, "JSON_BYTES", 100)
    monkeypatch.setattr(cutting, "_FEWEST_EXCERPTS", 2)
    monkeypatch.setattr(cutting, "LINES_BYTES", 20)
    monkeypatch.setattr(cutting, "MOST_EXCERPTS", 6)
    monkeypatch.setattr(index_excerpts, "MERGE_BYTES", 20_000)
    monkeypatch.setattr(index, "UNIT_COST", 4)


def way_of(job, data, tmp_path):
    """How several workers index a job, after checking that one gives the same."""
    results, crew = [], Crew()
    for name, runner in {"one": InlineRunner(), "several": crew}.items():
        out = Storage(tmp_path / name)
        assert not run_indexing(out, runner, [IndexWork(job, str(data), out.url, Settings())])
        found = (cache := IndexCache(out, job, None)).load()
        units = [(unit.name, unit.size, cache.payload(unit)) for unit in found.units]
        results.append((replace(found, units=[]), units))
        assert bool(out.sizes(cache.excerpts)) == (runner is crew and crew.way == "merged")
    assert results[0] == results[1]
    return crew.way


def job(kind, annotations, **options):
    options = {"annotations": annotations, "images": "images", **options}
    return Job("pets", "", "train", kind, options, "pets")


@pytest.fixture
def names(tmp_path):
    """Forty images, of which one is missing."""
    names = [f"{'ab'[number % 2]}/{number}.jpg" for number in range(40)]
    content = write_image(tmp_path / "data/pets/images/c/unread.jpg").read_bytes()
    for name in names[1:]:
        write(tmp_path / "data/pets/images" / name, content)
    return names


@pytest.mark.parametrize("seed", range(6))
def test_coco_in_any_order(seed, names, tmp_path):
    rng, document = random.Random(seed), coco_document(names)
    document["annotations"][5] |= {"image_id": "nobody", "bbox": [float("nan")] * 4}
    rng.shuffle(document["annotations"])
    members = dict(rng.sample(list(document.items()), len(document)))
    write(tmp_path / "data/pets/a.json", json.dumps(members, indent=seed or None).encode())
    options = {"skip_images": [f"images/{names[3]}"]} if seed % 2 else {}
    assert way_of(job("coco", "a.json", **options), tmp_path / "data", tmp_path) == "merged"


def test_workers_ask_for_each_stamp_once_between_them(names, tmp_path, monkeypatch):
    write(tmp_path / "data/pets/a.json", coco_document(names))
    monkeypatch.setattr(shared_stamps, "LOT", 3)
    asked, ask, index = Counter(), listing.local_stamps, ExcerptFiles.index

    def counted(directory, names):
        asked.update(name for name in names if directory.endswith(("/a/", "/b/")))
        return ask(directory, names)

    def in_another_process(*arguments):
        index_excerpts.forget_listings()
        index(*arguments)

    monkeypatch.setattr(listing, "local_stamps", counted)
    monkeypatch.setattr(ExcerptFiles, "index", in_another_process)
    monkeypatch.setattr(cutting, "MOST_EXCERPTS", 30)
    assert way_of(job("coco", "a.json"), tmp_path / "data", tmp_path) == "merged"
    assert list(asked.values()) == [2] * 39  # Once more for the job in one piece.


def test_both_sides_of_a_holdout_take_the_training_images(names, tmp_path):
    write(tmp_path / "data/pets/a.json", coco_document(names))
    write(tmp_path / "data/pets/train.txt", "".join(f"images/{n}\n" for n in names[9:]).encode())
    fields = asdict(job("coco", "a.json", splits_from="train.txt")) | {"split": "val"}
    assert way_of(HeldOutJob(**fields, holdout=0.5), tmp_path / "data", tmp_path) == "merged"


def two_ids_for_one_name(document):
    document["images"][-1]["file_name"] = document["images"][1]["file_name"]
    document["annotations"] = []


def look_alikes(document):
    document["predictions"] = document["annotations"]


def malformed(document):
    document["annotations"][30]["image_id"] = []


@pytest.mark.parametrize(
    "change", [two_ids_for_one_name, look_alikes, malformed, lambda one: one.pop("images")]
)
def test_coco_is_indexed_again_when_an_assumption_fails(change, names, tmp_path):
    change(document := coco_document(names))
    write(tmp_path / "data/pets/a.json", document)
    assert way_of(job("coco", "a.json"), tmp_path / "data", tmp_path) == "again"


@pytest.mark.parametrize("alike", [True, False])
def test_several_coco_files(alike, names, tmp_path):
    document = coco_document(names)
    write(tmp_path / "data/pets/a.json", document | {"images": document["images"][:9]})
    more = [] if alike else [{"id": 99, "name": "yak"}]
    rest = {"images": document["images"][9:], "categories": document["categories"] + more}
    write(tmp_path / "data/pets/b.json", document | rest)
    way = way_of(job("coco", "*.json"), tmp_path / "data", tmp_path)
    assert way == ("merged" if alike else "again")


def test_a_subclass_that_does_not_say_it_is_divisible_is_indexed_whole(
    names, tmp_path, monkeypatch
):
    class Extended(Coco):
        def index(self, folder, index):
            super().index(folder, index)
            index.attach("1", {"category_id": 1, "bbox": [1, 1, 5, 5]})

    monkeypatch.setattr(formats, "get", lambda _: Extended)
    write(tmp_path / "data/pets/a.json", coco_document(names))
    assert way_of(job("extended", "a.json"), tmp_path / "data", tmp_path) == "whole"


@pytest.mark.parametrize("small_bytes", [0, 1 << 20])
def test_a_file_in_a_tar_is_shared_out(small_bytes, names, tmp_path, monkeypatch):
    monkeypatch.setattr(packed, "SMALL_BYTES", small_bytes)
    write(tmp_path / "a.json", coco_document(names))
    with tarfile.open(tmp_path / "data/pets/labels.tar", "w") as archive:
        archive.add(tmp_path / "a.json", "a.json")
    assert way_of(job("coco", "a.json"), tmp_path / "data", tmp_path) == "merged"


def test_a_file_in_a_zip_is_indexed_whole(names, tmp_path):
    with zipfile.ZipFile(tmp_path / "data/pets/labels.zip", "w") as archive:
        archive.writestr("a.json", json.dumps(coco_document(names)))
    assert way_of(job("coco", "a.json"), tmp_path / "data", tmp_path) == "whole"


def test_a_file_that_changes_between_excerpts_is_indexed_again(names, tmp_path):
    class Meddling(Crew):
        def run(self, work):
            if isinstance(work[0], ExcerptWork):
                write(path, path.read_bytes().replace(b"1.jpg", b"2.jpg"))
            super().run(work)

    write(path := tmp_path / "data/pets/a.json", coco_document(names))
    out, crew = Storage(tmp_path / "out"), Meddling()
    work = IndexWork(job("coco", "a.json"), str(tmp_path / "data"), out.url, Settings())
    assert not run_indexing(out, crew, [work]) and crew.way == "again"


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("kind", ["odgt", "table"])
def test_an_image_with_lines_in_several_excerpts(kind, shuffled, names, tmp_path):
    def line(name, x):
        box = {"tag": "person", "fbox": [x, 1, 9, 9], "vbox": [x, 1, 9, 9]}
        return json.dumps({"ID": name, "gtboxes": [box]}) if kind == "odgt" else f"{name},{x},1,9,9"

    lines = [line(name, x) for name in names for x in range(5)]
    lines[150:150] = ["", '{"ID": []}' if kind == "odgt" else ",1,1,9,9", line(names[9], "x")]
    if shuffled:
        random.Random(0).shuffle(lines)
    header = "image,xmin,ymin,xmax,ymax\r\n" * (kind == "table")
    write(tmp_path / "data/pets/a.txt", (header + "\r\n".join(lines)).encode("utf-8-sig"))
    options = {"label": "cat", "units": "pixels"} if kind == "table" else {}
    options["skip_images"] = [f"images/{names[3]}"]
    assert way_of(job(kind, "a.txt", **options), tmp_path / "data", tmp_path) == "merged"


def test_two_names_for_one_image_in_different_excerpts(names, tmp_path):
    rows = [f"{name},1,1,9,9\n" for name in (*names, f"C:/photos/{names[1]}")]
    write(tmp_path / "data/pets/a.csv", "".join(["image,xmin,ymin,xmax,ymax\n", *rows]).encode())
    table = job("table", "a.csv", label="cat", units="pixels")
    assert way_of(table, tmp_path / "data", tmp_path) == "again"


def test_every_format_of_lines_gives_the_same_on_its_fixture(tmp_path):
    readers = {name: formats.get(name) for name in formats.names()}
    lined = {n for n, one in readers.items() if one.divisible and issubclass(one, PerDatasetFormat)}
    users = {n for n in sources.names() if lined & {part.format for part in sources.get(n).parts}}
    ways = set()
    for number, (case, fixture) in enumerate(FIXTURES.items()):
        if (name := case.partition("/")[0]) in lined | users:
            fixture((data := tmp_path / str(number) / "data") / name)
            for one in jobs_of(name, str(data), ())[1]:
                if one.format in lined - {kind for kind, way in ways if way != "whole"}:
                    folder = Folder(str(data), one.base)
                    for path in map(folder.link, folder.paths(one.reader().annotations)):
                        write(data / path, as_lines((data / path).read_bytes()) * 3)
                    ways.add((one.format, way_of(one, data, data.parent)))
    # An image that an export labels twice is ambiguous, which only the whole file can show.
    expected = {(name, "again" if name == "imagefolder" else "merged") for name in lined}
    assert {pair for pair in ways if pair[1] != "whole"} == expected


def as_lines(content):
    if content.startswith(b"["):
        content = "\n".join(map(json.dumps, json.loads(content))).encode()
    return content + b"\n"


def test_coco_panoptic(samples, tmp_path):
    masks, name = "annotations/panoptic_val2017", "coco-panoptic"
    panoptic = job(name, f"{masks}.json", images="val2017", masks=masks)
    assert way_of(replace(panoptic, source=name, base=name), samples, tmp_path) == "merged"


@pytest.mark.parametrize("damage", ["gone", "cut", "zeroed", "changed"])
def test_a_damaged_excerpt_gives_no_rows_and_is_indexed_again(
    damage, snvc, data, out, tmp_path, monkeypatch
):
    snvc("build", "pets", "--data", data, "--out", tmp_path / "whole")
    monkeypatch.setattr(InlineRunner, "parallel", True)
    finish = index_excerpts.Merging.finish

    def finish_and_damage(merging):
        for path in out.glob(".snvc/indexes/**/*.buckets"):
            old = path.read_bytes()
            path.unlink()
            changed = old.replace(b"bbox", b"bbux")
            left = {"cut": old[: len(old) // 2], "zeroed": bytes(len(old)), "changed": changed}
            if damage in left:
                path.write_bytes(left[damage])
        return finish(merging)

    with monkeypatch.context() as patch:
        patch.setattr(index_excerpts.Merging, "finish", finish_and_damage)
        assert "was damaged" in snvc("build", "pets", "--data", data, "--out", out, status=1)
    assert not list(out.glob("data/**/*.parquet"))
    snvc("build", "pets", "--data", data, "--out", out)
    assert contents(out) == contents(tmp_path / "whole")


def test_a_build_redoes_one_unit_after_a_label_moved_every_cut(
    snvc, data, out, tmp_path, monkeypatch
):
    snvc("build", "--data", data, "--out", tmp_path / "whole")
    monkeypatch.setattr(InlineRunner, "parallel", True)
    snvc("build", "--data", data, "--out", out)
    assert contents(out) == contents(tmp_path / "whole")
    assert {path.suffix for path in out.glob(".snvc/indexes/**/*") if path.is_file()} == {".json"}

    document = json.loads((data / "pets/labels.json").read_bytes())
    document["annotations"][0]["bbox"][0] += 0.123456789
    write(data / "pets/labels.json", document)
    assert "Converted 1 of 5" in snvc("build", "--data", data, "--out", out)
