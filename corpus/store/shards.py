"""Writes samples into Parquet shards that are named by their content."""

import hashlib
import io
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import compress, count
from operator import not_
from typing import Any

import pyarrow.parquet as pq

from corpus.sample import Sample, Samples
from corpus.store.manifest import Shard
from corpus.store.schema import INPUT_BYTES, SCHEMA, SHARED_SCHEMA, to_table
from corpus.store.storage import Storage
from corpus.store.working import Working

GROUP_BYTES = 32 << 20
GROUP_ROWS = 4096
EXPANDED_BYTES = 1 << 30
"""The limit for a row group with its images copied into each row. Arrow cannot read 2 GB."""
SHARD_BYTES = 460 << 20
"""The size at which a shard ends, with the row group that passes it."""
_BATCH_BYTES = 512 << 10
"""About how much of a row group Parquet's writer takes at a time."""

_LABELS = ["source", "task", "variant", "split", "labels_from", "conversations.list.element.from"]
_TEXTS = ["id", "meta", "conversations.list.element.value", "images.list.element.path"]
_OPTIONS = {
    # The dictionary stores an input once for all the rows of a group that share it.
    "use_dictionary": [*_LABELS, INPUT_BYTES],
    "dictionary_pagesize_limit": 1 << 30,
    "compression": dict.fromkeys(_TEXTS, "zstd"),
    "write_statistics": _LABELS,
    # With SHARED_SCHEMA stored in the file, other readers would be given dictionaries too.
    "store_schema": False,
}


class _HashedFile(io.FileIO):
    def __init__(self, path: str) -> None:
        super().__init__(path, "w")
        self.sha256 = hashlib.sha256()

    def write(self, content: Any) -> int:
        self.sha256.update(content)
        rest = memoryview(content)
        while rest:
            rest = rest[super().write(rest) :]
        return len(content)


class ShardWriter:
    """Writes the shards of one slice and subset, whose names start with `stem`.

    `key` is the source, task and split. Shards wait under `Working.staged(shard.path)` until a
    commit moves them.
    """

    def __init__(
        self,
        storage: Storage,
        key: tuple[str, str, str],
        subset: str,
        stem: str,
        embed_images: bool,
    ) -> None:
        self._storage, self._embed_images = storage, embed_images
        self._slice, self._subset = key, subset
        self._stem = "/".join(("data", *key, stem))
        self._group = Samples()
        self._photo: bytes | None = None
        self._answers = self._expanded = 0
        """The open row group's bytes: without input images, and with a copy in each row."""
        self._variants, self._without_images = Counter[str](), Counter[str]()
        self._file: _HashedFile | None = None
        self._writer: Any = None
        self._shards: list[Shard] = []

    def add(self, samples: Iterable[Sample]) -> None:
        """Add samples. A full row group goes on while rows share its photo, to store it once."""
        new, start, full = Samples.of(samples), 0, GROUP_ROWS - len(self._group)
        embed, shown, inputs, first, leads = self._embed_images, None, 0, None, False
        photo, answers, expanded = self._photo, self._answers, self._expanded
        each = zip(count(), new.humans, new.gpts, new.images, new.targets)
        for row, human, gpt, images, targets in each:
            size = len(human) + len(gpt)
            if targets:
                size += sum(map(len, targets))
            if images is not shown:
                shown, inputs, first = images, 0, None
                for image in shown:
                    if embed or not image.fingerprint:
                        inputs += len(content := image.content())
                        first = content if first is None else first
                leads = bool(first) and (embed or not shown[0].fingerprint)
            if leads and first == photo:
                ends = expanded >= EXPANDED_BYTES or answers >= 4 * GROUP_BYTES
            else:
                ends = expanded >= GROUP_BYTES or row >= full
            if ends:
                self._group.extend(new[start:row])
                self._write_group()
                start, full, answers, expanded = row, row + GROUP_ROWS, 0, 0
            photo = first
            answers += size
            expanded += size + inputs
        self._group.extend(new[start:])
        self._photo, self._answers, self._expanded = photo, answers, expanded

    def add_table(self, table: Any) -> None:
        """Add rows of another shard, as one row group."""
        if len(table):
            images = table["images"].combine_chunks().value_lengths().to_pylist()
            variants = table["variant"].to_pylist()
            imageless = list(compress(variants, map(not_, images)))
            self._write(table.cast(SHARED_SCHEMA), variants, imageless)

    def finish(self) -> list[Shard]:
        """Close and list the shards. No samples give none: an empty shard breaks `datasets`."""
        self._write_group()
        self._end_shard()
        return self._shards

    def abandon(self) -> None:
        if self._file:
            with suppress(OSError):
                self._writer.close()
            self._file.close()
            with suppress(OSError):
                os.unlink(self._file.name)

    def _write_group(self) -> None:
        group, self._group = self._group, Samples()
        self._answers = self._expanded = 0
        if group:
            table = to_table(group, *self._slice, self._embed_images)
            imageless = list(compress(group.variants, map(not_, group.images)))
            self._write(table, group.variants, imageless)

    def _write(self, table: Any, variants: list[str], imageless: list[str]) -> None:
        """Write one row group, given the variants of all its rows and of those without images."""
        if self._file is None:
            self._file = _HashedFile(self._storage.scratch())
            # A page ends only between batches, and one that outgrows the cache is slow to assemble.
            batch = min(max(_BATCH_BYTES * len(table) // table.get_total_buffer_size(), 16), 1024)
            options = _OPTIONS | {"write_batch_size": batch}
            self._writer = pq.ParquetWriter(self._file, SHARED_SCHEMA, **options)
            self._writer.add_key_value_metadata(SCHEMA.metadata)
        self._writer.write_table(table)
        self._variants.update(variants)
        self._without_images.update(imageless)
        if self._file.tell() >= SHARD_BYTES:
            self._end_shard()

    def _end_shard(self) -> None:
        if self._file is None:
            return
        self._writer.close()
        size, digest = self._file.tell(), self._file.sha256.hexdigest()
        if self._storage.local and hasattr(os, "posix_fadvise"):
            # This sets the disk to work without waiting for it. The commit waits.
            os.posix_fadvise(self._file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        self._file.close()
        path = f"{self._stem}-{len(self._shards)}-{digest[:16]}.parquet"
        self._storage.keep(str(self._file.name), Working.staged(path), durable=False)
        shard = Shard(
            path=path,
            rows=self._variants.total(),
            bytes=size,
            sha256=digest,
            subset=self._subset,
            variants=dict(self._variants),
            without_images=dict(self._without_images),
        )
        self._shards.append(shard)
        self._file, self._variants, self._without_images = None, Counter(), Counter()
