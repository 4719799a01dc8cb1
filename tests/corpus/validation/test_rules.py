import hashlib
import json
import shutil

import fsspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from PIL import Image

from corpus.codec import png
from corpus.store.schema import SCHEMA
from corpus.store.working import Working
from corpus.validation import ids, validate
from pipelines.cli.commands.validate import command
from tests.support.corpora import every_task, numbered, write_corpus
from tests.support.files import HEIGHT, WIDTH, write, write_image


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    root = tmp_path_factory.mktemp("good")
    write_corpus(root / "corpus", every_task(root / "data"))
    return root


@pytest.fixture
def good(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy") / "corpus"


def shard_of(folder, task):
    return next(folder.glob(f"data/pets/{task}/train/*.parquet"))


def edit_manifest(folder, change):
    record = json.loads((folder / "manifest.json").read_text())
    change(record["slices"])
    write(folder / "manifest.json", record)


def rewrite(folder, task, table):
    """Replace a shard and its hash, as a faulty writer would."""
    path = shard_of(folder, task)
    pq.write_table(table, path)
    content = path.read_bytes()

    def reseal(slices):
        shard = next(piece for piece in slices if piece["task"] == task)["shards"][0]
        shard.update(bytes=len(content), sha256=hashlib.sha256(content).hexdigest())

    edit_manifest(folder, reseal)


def found(folder, **options):
    return [(one.shard, one.row, one.rule) for one in validate(folder, **options).findings]


def name_of(folder, task):
    return shard_of(folder, task).relative_to(folder).as_posix()


def test_a_good_corpus_passes_in_parallel_and_remotely(good):
    report = validate(good, data=good.parent / "data", workers=2)
    assert report.valid and report.shards == 19 and report.rows_checked == report.rows > 40
    memory = fsspec.filesystem("memory")
    memory.put(f"{good.parent}/", "/validation", recursive=True)
    assert validate("memory://validation/corpus", "memory://validation/data") == report
    memory.rm("/validation", recursive=True)


def said(turn, old, new):
    def change(row):
        text = row["conversations"][turn]["value"]
        assert old in text
        row["conversations"][turn]["value"] = text.replace(old, new, 1)

    return change


def painted(value, width=WIDTH):
    target = png.encode(np.full((HEIGHT, width, 3), value, np.uint8))
    return lambda row: row["targets"][0].update(bytes=target)


ROW_DAMAGE = [
    ("bbox", said(0, "<image>", ""), "image_count"),
    ("depth", lambda row: row.update(targets=[]), "image_count"),
    ("referring_seg", said(1, "<SEG>", "it"), "image_count"),
    ("bbox", said(1, "</bbox>", ""), "grammar"),
    ("depth", lambda row: row["targets"][0].update(bytes=b"junk"), "grammar"),
    ("bbox", said(1, "0.375", "1.375"), "coordinate_range"),
    ("panoptic_seg", painted(7), "legend_colours"),
    ("referring_seg", painted(255, WIDTH + 1), "target_size"),
    ("depth", painted(9, WIDTH - 1), "target_size"),
    ("camera_pose", said(1, "<1000></quat>", "<900></quat>"), "quaternion_norm"),
    ("bbox", lambda row: row.update(meta="{}"), "meta"),
    ("bbox", lambda row: row.update(meta='{"sizes": []}'), "meta"),
    ("bbox", lambda row: row.update(meta="{"), "schema"),
    ("bbox", lambda row: row.update(labels_from=None), "schema"),
    ("bbox", lambda row: row.update(images=None), "schema"),
    ("bbox", lambda row: row.update(targets=None), "schema"),
    ("bbox", lambda row: row["conversations"][1].update(value=None), "schema"),
    ("depth", lambda row: row.update(targets=[None]), "schema"),
    ("bbox", lambda row: row["conversations"].pop(), "schema"),
    ("bbox", lambda row: row["conversations"].reverse(), "schema"),
    ("bbox", lambda row: row.update(split="test"), "manifest"),
    ("bbox", lambda row: row["images"][0].update(path="pets/../../a.jpg"), "image_path"),
    ("bbox", lambda row: row["images"][0].update(path=None), "image_path"),
    ("bbox", lambda row: row["images"][0].update(bytes=b"junk"), "image_broken"),
    ("point", lambda row: row.update(id="pets/train/point/a"), "duplicate_id"),
    ("point", lambda row: row.update(id="farm/train/point/b"), "id"),
    ("point", lambda row: row.update(id="pets/val/point/b"), "id"),
    ("referring", lambda row: row.update(id="pets/train/referring.box/c"), "id"),
    ("bbox", said(1, "0.375", "0.125"), "zero_area"),
    ("ocr", said(1, "0.750, 0.125, 0.750", "0.250, 0.125, 0.250"), "zero_area"),
    ("ocr", said(1, "café", "é" * 24_000), "response_length"),
    ("ocr", said(1, "café", "<|im_end|>"), "grammar"),
    ("bbox", lambda row: row.update(meta='{"sizes": [[64, 48]]}'), "meta"),
]


@pytest.mark.parametrize(("task", "damage", "rule"), ROW_DAMAGE)
def test_a_damaged_row_is_named(good, task, damage, rule):
    rows = pq.read_table(shard_of(good, task)).to_pylist()
    damage(rows[-1])
    rewrite(good, task, pa.Table.from_pylist(rows, SCHEMA))
    assert found(good) == [(name_of(good, task), len(rows) - 1, rule)]


def test_an_unknown_variant(good):
    rows = pq.read_table(shard_of(good, "bbox")).to_pylist()
    rows = [row | {"variant": "x", "id": row["id"].replace("bbox", "bbox.x")} for row in rows]
    rewrite(good, "bbox", pa.Table.from_pylist(rows, SCHEMA))
    assert validate(good).counts["variant"] == len(rows)


def test_links_where_all_was_to_be_embedded_and_a_missing_card(good):
    edit_manifest(good, lambda slices: slices[0]["settings"].update(embed_images=True))
    (good / "README.md").unlink()
    assert validate(good).counts == {"card_missing": 1, "image_path": 2}


def test_slices_of_the_first_release_keep_its_rules(good):
    rows = pq.read_table(shard_of(good, "bbox")).to_pylist()
    said(1, "0.375", "0.125")(rows[0])
    rows[1]["meta"] = '{"sizes": [[64, 48]]}'
    rewrite(good, "bbox", pa.Table.from_pylist(rows, SCHEMA))
    edit_manifest(good, lambda slices: [slices[0].pop("revision"), slices[0].update(tally={})])
    assert not found(good, data=good.parent / "data")
    edit_manifest(
        good, lambda slices: slices[0].update(tally={"items_read": 3, "items_written": 3})
    )
    assert found(good) == [("manifest.json", None, "manifest")]


@pytest.mark.parametrize(
    "drift",
    [
        lambda table: table.drop_columns("meta"),
        lambda table: table.set_column(0, "id", pa.array([1, 2])),
        lambda table: table.replace_schema_metadata(None),
    ],
)
def test_schema_drift(good, drift):
    rewrite(good, "bbox", drift(pq.read_table(shard_of(good, "bbox"))))
    assert found(good) == [(name_of(good, "bbox"), None, "schema")]


@pytest.mark.parametrize(
    ("damage", "rules"),
    [
        (lambda content: None, ["shard_missing"]),
        (lambda content: content[:-9], ["shard_truncated"]),
        (lambda content: content.replace(b"parquet-cpp", b"parquet-xyz"), ["shard_altered"]),
        (lambda content: bytes(len(content)), ["shard_altered", "shard_unreadable"]),
    ],
)
def test_a_damaged_file(good, damage, rules):
    path, name = shard_of(good, "bbox"), name_of(good, "bbox")
    content = damage(path.read_bytes())
    path.unlink() if content is None else path.write_bytes(content)
    assert found(good, sample=1) == [(name, None, rule) for rule in rules]


def test_any_flipped_byte_is_a_finding_and_never_a_crash(tmp_path):
    key = "pets", "interactive_seg", "train"
    folder = write_corpus(tmp_path / "corpus", {key: every_task(tmp_path)[key][:2]})
    path = shard_of(folder, key[1])
    content = path.read_bytes()
    for place in np.random.default_rng(0).integers(len(content), size=60):
        path.write_bytes(content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :])
        assert "shard_altered" in validate(folder).counts


def test_a_stray_unless_a_commit_is_adding_it(good):
    write(good / "data/.DS_Store", "")
    write(good / "data/pets/old.parquet", "")
    assert found(good) == [("data/pets/old.parquet", None, "shard_stray")]
    write(good / Working.JOURNAL, ["data/pets/old.parquet"])
    assert not found(good)


@pytest.mark.parametrize(
    "damage",
    [
        lambda slices: slices[0]["shards"][0].update(rows=3),
        lambda slices: slices[0]["shards"][0].update(bytes=3),
        lambda slices: slices[0]["shards"][0].update(variants={"other": 2}),
        lambda slices: slices[0]["tally"].update(items_read=1),
        lambda slices: slices[0]["tally"].update(annotations_written=1),
        lambda slices: slices[0]["tally"].update(rows_written=3),
        lambda slices: slices[0].update(source="other"),
        lambda slices: slices[0].update(task="other"),
        lambda slices: slices[0].pop("shards"),
        lambda slices: slices.append(slices[0] | {"shards": []}),
    ],
)
def test_a_manifest_that_disagrees(good, damage):
    edit_manifest(good, damage)
    assert list(validate(good).counts) == ["manifest"]


def rotate(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    write_image(path, exif=exif)


@pytest.mark.parametrize(
    ("damage", "rule"),
    [
        (lambda path: path.unlink(), "image_missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:-60]), "image_broken"),
        (lambda path: write_image(path, size=(9, 9)), "image_size"),
        (rotate, "image_rotated"),
    ],
)
def test_linked_images_are_decoded_only_with_a_data_root(good, damage, rule):
    damage(good.parent / "data/pets/a.jpg")
    assert not found(good)
    now = "image_missing" if rule == "image_missing" else "image_mismatch"
    assert found(good, data=good.parent / "data")[0] == (name_of(good, "bbox"), 0, now)

    rows = pq.read_table(shard_of(good, "bbox")).to_pylist()
    without_fingerprints = [row | {"meta": '{"sizes": [[64, 48]]}'} for row in rows]
    rewrite(good, "bbox", pa.Table.from_pylist(without_fingerprints, SCHEMA))
    edit_manifest(good, lambda slices: slices[0].pop("revision"))
    assert found(good, data=good.parent / "data")[0] == (name_of(good, "bbox"), 0, rule)


def test_repeats_are_found_across_buckets_and_all_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(ids, "IDS_IN_MEMORY", 64)
    rows = numbered("a", 500) + numbered("a", 130)
    write_corpus(tmp_path, {("s", "spatial_qa", "train"): rows}, shard_rows=250)
    report = validate(tmp_path, sample=7)
    assert (report.rows_checked, report.counts["duplicate_id"]) == (7, 130)
    repeats = [one for one in report.findings if one.rule == "duplicate_id"]
    assert len(repeats) == 100
    assert all(one.id == f"a/{one.row}" and "00500" in one.shard for one in repeats)
    assert all(one.message.endswith(f"row {one.row}") for one in repeats)


def test_the_command_gates_and_reports(good):
    arguments = [str(good), "--workers", "1"]
    assert CliRunner().invoke(command, arguments).exit_code == 0
    write(good / "data/x\n::error::y", "")
    text = CliRunner().invoke(command, arguments)
    assert text.exit_code == 1 and text.output.startswith("data/x\\n::error::y: shard_stray")
    report = json.loads(CliRunner().invoke(command, [*arguments, "--json"]).output)
    assert (report["valid"], report["counts"]) == (False, {"shard_stray": 1})
