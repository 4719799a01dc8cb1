import random
from itertools import pairwise

import pyarrow.parquet as pq
import pytest

from corpus.items.picture import Picture
from corpus.sample import Sample, Samples
from corpus.store import shards
from corpus.store.storage import Storage
from corpus.store.working import Working


def samples(rows_of_each_photo, text):
    made = []
    for photo, count in enumerate(rows_of_each_photo):
        shown = [Picture(1, 1, bytes([photo]).__bytes__, f"{photo}.jpg", fingerprint="0")]
        made += [Sample(f"{photo}#{n}", "", text, "", shown, (), "", {}) for n in range(count)]
    return made


@pytest.mark.parametrize(
    ("embed", "text", "expected"),
    [(False, "a", [4, 4, 4, 1]), (False, "a" * 40, [3, 3, 3, 3, 1]), (True, "a", [9, 4])],
    ids=["by rows", "by bytes", "not within a photo"],
)
def test_row_groups_do_not_depend_on_batches(embed, text, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "GROUP_ROWS", 4)
    monkeypatch.setattr(shards, "GROUP_BYTES", 100)
    rng, every, out, written = random.Random(0), samples([3, 6, 2, 2], text), Storage(tmp_path), []
    for batches in range(1, 8):
        writer = shards.ShardWriter(out, ("s", "bbox", "train"), "", "0", embed)
        edges = [0, *sorted(rng.choices(range(len(every)), k=batches - 1)), len(every)]
        for start, end in pairwise(edges):
            writer.add(rng.choice([list, Samples.of])(every[start:end]))
        written += writer.finish()
    (path,) = {shard.path for shard in written}
    file = pq.ParquetFile(tmp_path / Working.staged(path))
    assert [file.metadata.row_group(n).num_rows for n in range(file.num_row_groups)] == expected
    assert file.read()["id"].to_pylist() == [sample.id for sample in every]
