import pickle
import subprocess
import sys
from collections import Counter
from itertools import groupby, islice
from types import SimpleNamespace

import fsspec
import numpy as np
import pytest
from fsspec.implementations.memory import MemoryFile
from PIL import Image

import corpus
from corpus.errors import SnvcError, UsageError
from corpus.items.picture import Picture
from corpus.loader import reader as readers
from corpus.loader import shard
from corpus.loader.links import Links
from corpus.store.working import Working
from tests.support.corpora import DOG, PUP, every_task, numbered, write_corpus
from tests.support.files import HEIGHT, WIDTH, write


@pytest.fixture(scope="module")
def pets(tmp_path_factory):
    root = tmp_path_factory.mktemp("pets")
    return write_corpus(root / "corpus", every_task(root / "data")), root / "data"


def ids(rows):
    return [row.id for row in rows]


def kinds(rows):
    return Counter(row.id.split("/")[0] for row in rows)


def mixed(folder, tmp_path, text, **options):
    return corpus.open(folder, mix=write(tmp_path / "mix.yaml", text), **options)


def test_filters_and_their_defaults(many):
    assert kinds(corpus.open(many)) == {"a": 301, "b": 97, "w": 50, "l": 50, "c": 2}
    assert ids(corpus.open(many, source="a")) == [f"a/{n}" for n in range(301)]
    assert kinds(corpus.open(many, task=["bbox"], split=None)) == {"a": 301, "b": 97, "val": 5}
    assert kinds(corpus.open(many, variant="line")) == {"l": 50}
    assert kinds(corpus.open(many, source="c", without_images=True)) == {"blind": 9, "c": 2}
    for wrong in ({"source": "z"}, {"task": "depth"}, {"split": "test"}, {"rank": 1}, {"rows": 3}):
        with pytest.raises(UsageError):
            corpus.open(many, **wrong)


@pytest.mark.parametrize("without_images", [False, True])
def test_slices_without_rows_are_named_as_such(tmp_path, without_images):
    write_corpus(tmp_path, {("a", "bbox", "train"): [], ("a", "bbox", "val"): numbered("v", 1)})
    with pytest.raises(UsageError, match=r"no rows of a/bbox/train: all were dropped.*snvc stats"):
        corpus.open(tmp_path, without_images=without_images)


@pytest.mark.parametrize("seed", [None, 3])
@pytest.mark.parametrize(("ranks", "workers"), [(1, 3), (3, 2), (7, 4)])
def test_no_row_is_lost_or_repeated(many, monkeypatch, seed, ranks, workers):
    expected, seen, lengths = sorted(ids(corpus.open(many))), [], []
    for rank in range(ranks):
        reader = corpus.open(many, seed=seed, rank=rank, world_size=ranks)
        lengths.append(len(reader))
        for worker in range(workers):
            info = SimpleNamespace(id=worker, num_workers=workers)
            loader = SimpleNamespace(get_worker_info=lambda info=info: info)
            monkeypatch.setitem(sys.modules, "torch.utils.data", loader)
            seen += ids(pickle.loads(pickle.dumps(reader)))
        assert len(seen) == sum(lengths)
    assert sorted(seen) == expected and max(lengths) - min(lengths) <= 1


def test_more_ranks_than_rows(many):
    parts = corpus.open(many, source="c", seed=1).divided(5)
    assert sorted(name for part in parts for name in ids(part)) == ["c/0", "c/1"]


def test_the_order_follows_seed_and_epoch_and_mixes_tasks(many):
    orders = [ids(corpus.open(many, seed=s, epoch=e)) for s, e in ((0, 0), (0, 0), (1, 0), (0, 1))]
    assert orders[0] == orders[1] and len({tuple(order) for order in orders}) == 3
    first = kinds(islice(corpus.open(many, seed=0), 100))
    assert abs(first["w"] + first["l"] - 20) <= 2 and first["b"] > 5


WEIGHTS = """
weights:
  - {task: ocr, variant: word, weight: 5}
  - {task: bbox, weight: 3}
  - {source: c, weight: 2}
"""


@pytest.mark.parametrize("seed", [None, 5])
def test_realised_shares_match_the_weights(many, tmp_path, seed):
    reader = mixed(many, tmp_path, WEIGHTS, rows=1000, seed=seed)
    rows = list(reader)
    counts, times = kinds(rows), Counter(ids(rows))
    assert (counts["w"], counts["a"] + counts["b"], counts["c"], counts["l"]) == (500, 300, 200, 0)
    assert abs(counts["b"] - 300 * 97 / 398) < 1
    assert {times[f"w/{n}"] for n in range(50)} == {10}
    assert max(times[f"a/{n}"] for n in range(301)) == 1
    assert abs(kinds(rows[400:500])["w"] - 50) <= 2
    parts = [list(part) for part in reader.divided(7)]
    assert Counter(name for part in parts for name in ids(part)) == times
    assert all(abs(kinds(part)["w"] - 500 / 7) < 1 for part in parts)


@pytest.mark.parametrize("seed", [None, 2])
@pytest.mark.parametrize("mix", [False, True])
def test_skipping_gives_the_rest_of_the_same_order(many, tmp_path, monkeypatch, seed, mix):
    monkeypatch.setattr(readers, "OPEN_SHARDS", 6)  # Boxes then take several waves of shards.
    options = {"seed": seed, "epoch": 1, "rank": 0, "world_size": 2, "images": False}
    if mix:
        options |= {"mix": write(tmp_path / "mix.yaml", WEIGHTS), "rows": 500}
    order = ids(corpus.open(many, **options))
    for skip in (1, 2, 3, *range(7, 249, 31), 249, 250):
        rest = corpus.open(many, skip=skip, **options)
        assert ids(rest) == order[skip:] and len(rest) == 250 - skip
    for skip in (-1, 251):
        with pytest.raises(UsageError, match="a rank has 250"):
            corpus.open(many, skip=skip, **options)


def test_divided_readers_skip_the_turns_that_they_had(many):
    parts = [ids(part) for part in corpus.open(many, seed=0).divided(3)]
    rests = [ids(part) for part in corpus.open(many, seed=0, skip=100).divided(3)]
    assert rests == [parts[0][34:], parts[1][33:], parts[2][33:]]


def test_skipped_rows_are_neither_read_nor_gone_through(many, tmp_path, monkeypatch):
    made, to_rows = [], shard.to_rows
    monkeypatch.setattr(shard, "to_rows", lambda table: made.extend(table["id"]) or to_rows(table))
    opened, open_shard = [], shard.open_shard
    monkeypatch.setattr(shard, "open_shard", lambda file: opened.append(1) or open_shard(file))
    assert len(ids(corpus.open(many, seed=0, skip=498))) == len(made) == 2 >= len(opened)
    long = {"seed": 0, "rows": 10**7}
    last = ids(mixed(many, tmp_path, WEIGHTS, skip=10**7 - 20, **long))
    assert ids(mixed(many, tmp_path, WEIGHTS, skip=10**7 - 5, **long)) == last[15:]


def test_epochs_go_through_a_large_group_but_a_cap_keeps_its_rows(many, tmp_path):
    def seen(text):
        epochs = (mixed(many, tmp_path, text, rows=100, epoch=n, seed=1) for n in range(4))
        return {row.id for epoch in epochs for row in epoch}

    weights = "weights: [{source: a, weight: 1}]\n"
    assert len(seen(weights)) >= 295
    assert len(seen(weights + "caps: [{source: a, rows: 120}]")) == 120
    counts = kinds(mixed(many, tmp_path, "caps: [{task: [bbox, ocr], rows: 98}]"))
    assert (counts["a"], counts["b"], counts["w"] + counts["l"], counts["c"]) == (98, 97, 98, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("weights: [{task: boxes, weight: 1}]", "no task 'boxes'"),
        ("weights: [{source: [a, z], weight: 1}]", "source 'z'"),
        ("weights: [{task: bbox, weight: 1}, {source: a, weight: 2}]", "Rule 2 .* never applies"),
        ("weights: [{task: bbox, weight: -1}]", "weights 1 weight"),
        ("weights: [{task: bbox, weight: .nan}]", "weights 1 weight"),
        ("weights: [{task: bbox, weight: 0}]", "no weight"),
        ("weights: [{tasks: bbox, weight: 1}]", "tasks"),
        ("weights: [{task: bbox, task: ocr, weight: 1}]", "repeated"),
        ("weights: !!python/object:os.system x", "Cannot read"),
        ("weights: [{source: [], weight: 1}]", "at least 1 item"),
        ("", "neither"),
    ],
)
def test_a_wrong_mixture_is_refused(many, tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        mixed(many, tmp_path, text)


def test_the_published_weights(pets):
    counts = Counter(row.task for row in corpus.open(*pets, mix="published", rows=3535))
    # All weigh 13.0875; general data takes 3.75, and this corpus has no dense source, 0.5.
    expected = {"bbox": 150, "ocr": 400, "referring": 200, "camera_pose": 624, "depth": 268}
    assert all(abs(counts[task] - rows) <= 1 for task, rows in expected.items()), counts


def test_linked_images_come_from_the_given_or_remembered_root(pets, tmp_path):
    folder, data = pets
    row = next(iter(corpus.open(folder, data)))
    assert row.images[0].bytes == (data / "pets/a.jpg").read_bytes()
    assert row.images[0].open().size == (WIDTH, HEIGHT)
    assert next(iter(corpus.open(folder, linked=False))).images[0].bytes is None
    with pytest.raises(SnvcError, match="data root"):
        list(corpus.open(folder))
    with pytest.raises(SnvcError, match=r"bbox/a: there is no .*pets/a\.jpg"):
        list(corpus.open(folder, tmp_path))
    remembered = write(folder / Working.DATA_ROOTS, {"pets": str(data)})
    assert next(iter(corpus.open(folder))) == row
    remembered.unlink()


@pytest.mark.parametrize("path", ["../secret", "a/../../secret", "a\\..\\..\\secret", "{}/secret"])
@pytest.mark.parametrize("images", [True, False])
def test_no_path_leaves_the_data_root(tmp_path, path, images):
    write(tmp_path / "secret", "secret")
    (tmp_path / "data/a").mkdir(parents=True)
    picture = Picture(1, 1, bytes, path.format(tmp_path), fingerprint="0")
    write_corpus(tmp_path / "corpus", {("s", "bbox", "train"): numbered("s", 1, [picture])})
    with pytest.raises(SnvcError, match="leaves the data root"):
        list(corpus.open(tmp_path / "corpus", tmp_path / "data", images=images))


def test_neighbouring_rows_share_one_read_of_their_image(pets, monkeypatch):
    reads, read = [], Links.read
    monkeypatch.setattr(Links, "read", lambda *args: reads.append(args[2].path) or read(*args))
    images = [row.images[0] for row in corpus.open(*pets, task="referring")]
    assert reads == [path for path, _ in groupby(image.path for image in images)]
    assert 1 < len(reads) < len(images)
    assert all(one.bytes == (pets[1] / one.path).read_bytes() for one in images)


def test_text_only_reading_fetches_no_image(monkeypatch):
    noise = [Picture.of(np.random.default_rng(0).bytes(2_000_000), 1, 1)]
    url = write_corpus("memory://text-only", {("s", "bbox", "train"): numbered("s", 3, noise)})
    fetched, read = [], MemoryFile.read
    monkeypatch.setattr(
        MemoryFile, "read", lambda file, size=-1: fetched.append(size) or read(file, size)
    )
    rows = list(corpus.open(url, images=False))
    assert [(row.gpt, row.images[0].bytes) for row in rows] == [("1", None)] * 3
    assert 0 < sum(fetched) < 100_000
    assert len(next(iter(corpus.open(url))).images[0].bytes) == 2_000_000
    fsspec.filesystem("memory").rm(url, recursive=True)


def test_decoding_rows_and_a_models_output(pets):
    rows = {row.task: row for row in corpus.open(*pets)}
    boxes = [shape.box for shape in corpus.decode(rows["bbox"]).shapes]
    assert np.allclose(boxes, [DOG, PUP], atol=0.1)
    assert np.allclose(corpus.decode(rows["depth"]).depth[0, [0, -1]], [2, 3], atol=0.01)
    said = "Sure: <p>dog</p><bbox>[0.1,0.2, 0.5,0.5]</bbox><bbox>[0.3"
    assert corpus.decode("bbox", said, size=(200, 100)).shapes[0].box == (20, 20, 100, 50)
    pixels = np.uint8([[10, 240], [200, 30]])
    for image in (pixels, [Image.fromarray(pixels)], pixels > 127, np.dstack([pixels] * 3)):
        mask = corpus.decode("referring_seg", "<SEG>", image).segments[0].mask
        assert mask.tolist() == [[False, True], [True, False]]
    with pytest.raises(UsageError, match="uint8"):
        corpus.decode("depth", "", pixels / 255)


def test_importing_the_package_is_cheap():
    code = "import sys, corpus.errors; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_datasets_opens_a_corpus(pets, tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    options = {"cache_dir": str(tmp_path / "cache")}
    folder = write_corpus(tmp_path / "corpus", every_task(tmp_path), embed_images=True)
    loaded = datasets.load_dataset(str(folder), **options)
    assert {name: len(rows) for name, rows in loaded.items()} == {
        split: len(corpus.open(folder, split=split)) for split in ("train", "val")
    }
    row = datasets.load_dataset(str(folder), "depth", split="train", **options)[0]
    assert row["images"][0].size == row["targets"][0].size == (WIDTH, HEIGHT)
    depth = corpus.decode("depth", row["conversations"][1]["value"], row["targets"], row["meta"])
    assert depth.depth[0, 0] == pytest.approx(2)
    linked = datasets.load_dataset(str(pets[0]), "pets", split="val", **options)
    paths = linked.cast_column("images", [datasets.Image(decode=False)])[0]["images"]
    assert paths == [{"bytes": None, "path": "pets/a.jpg"}]


def test_duckdb_opens_a_corpus(pets):
    import duckdb

    query = f"""SELECT images[1].path, conversations[2].value, meta->>'sizes'
        FROM '{pets[0]}/data/**/*.parquet' WHERE task = 'depth' ORDER BY id"""
    assert duckdb.sql(query).fetchall() == [
        (f"pets/room/{n}.png", "<image>", "[[64,48]]") for n in range(3)
    ]


def test_an_image_that_does_not_decode_names_its_row(tmp_path):
    rows = numbered("a", 1, [Picture.of(b"\xff\xd8 no more", 1, 1)])
    (row,) = corpus.open(write_corpus(tmp_path, {("s", "bbox", "train"): rows}))
    with pytest.raises(SnvcError, match="a/0: its image does not decode"):
        row.images[0].open()


def test_depth_and_normals_are_decoded_at_the_rows_size():
    painted = np.zeros((4, 4, 3), np.uint8)
    painted[:, 2:] = 255
    depth = corpus.decode("depth", "", [painted], {"sizes": [[8, 6]], "depth_range": [1, 5]}).depth
    assert depth.tolist() == [[5] * 4 + [1] * 4] * 6
    assert corpus.decode("normal", "", [painted], size=(8, 6)).normals.shape == (6, 8, 3)
