"""A shard may change only together with a version that makes earlier builds stale.

After raising the version, run this test with RECORD=1 to record the new shards.
"""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from converters import formats
from corpus import tasks
from corpus.store import manifest
from corpus.store.storage import Storage
from corpus.store.working import Working
from pipelines.workspace import index_cache
from pipelines.workspace.hashing import digest
from templates import picker

RECORD = Path(__file__).with_name("demo_shards.jsonl")
SIMD = np.show_config("dicts")["SIMD Extensions"].get("found")
pytestmark = [
    pytest.mark.pinned,
    # Other instruction sets may round and deflate differently.
    pytest.mark.skipif(SIMD != ["X86_V3"], reason="recorded on x86-64 with AVX2 and no AVX-512"),
]


def state(out, piece):
    readers = sorted({formats.get(job["format"]).version for job in piece.jobs})
    files = sorted((out / Working.DEMO / piece.source).rglob("*"))
    return {
        "slice": "/".join(piece.key),
        "versions": [index_cache.VERSION, *readers, tasks.get(piece.task).version],
        "templates": digest(picker.source(piece.task))[:8],
        "inputs": digest([file.read_bytes() for file in files if file.is_file()])[:8],
        "shards": digest([shard.sha256 for shard in piece.shards])[:8],
    }


def test_the_demos_shards_change_only_with_a_version(snvc, out, monkeypatch):
    monkeypatch.setattr("converters.reading.indexing.index.UNIT_COST", 1024)
    snvc("demo", "--out", out)
    now = [state(out, piece) for piece in manifest.load(Storage(out)).slices]
    recorded = list(map(json.loads, RECORD.read_text().splitlines()))
    unexplained = [
        new["slice"]
        for new in now
        for old in recorded
        if new != old and new == old | {"shards": new["shards"]}
    ]
    assert not unexplained, "Raise the reader's or the task's `version`, or index_cache.VERSION."
    if os.environ.get("RECORD"):
        RECORD.write_text("".join(json.dumps(one) + "\n" for one in now))
    else:
        assert now == recorded, __doc__
