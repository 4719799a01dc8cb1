"""The work that no converter, validator or reader could leave out, by plain library calls.

A build's floor reads and parses the label files, reads each photo's first bytes, deflates the
finished PNG rows, and writes and hashes the finished table. It joins nothing, fills no polygon,
and computes no pixel and no text.
"""

import hashlib
import io
import os
import struct
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import msgspec
import numpy as np
import pyarrow.parquet as pq
from isal import isal_zlib
from PIL import Image

from corpus.images import HEAD_BYTES, PNG

Work = Callable[[], object]


class _Annotation(msgspec.Struct, gc=False):
    id: int
    image_id: int
    category_id: int
    bbox: list[float]
    keypoints: list[float] | None = None


class _WithoutMasks(msgspec.Struct):
    images: list[Any]
    annotations: list[_Annotation]


def _read(path: str, most: int) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    content = os.read(descriptor, most)
    os.close(descriptor)
    return content


def _load(content: bytes) -> None:
    Image.open(io.BytesIO(content)).load()


def _parser(path: Path, skips: Sequence[str]) -> Callable[[bytes], object] | None:
    """The function that parses a label file; None for a photo, whose header is enough."""
    if path.name == "labels.json" and "segmentation" in skips:
        return msgspec.json.Decoder(_WithoutMasks).decode
    parsers: dict[str, Callable[[bytes], object]] = {
        ".json": msgspec.json.decode,
        ".xml": ElementTree.fromstring,
        ".txt": bytes.split,
        ".npy": np.frombuffer,
        ".ply": len,
    }
    return _load if path.match("labels/*.png") else parsers.get(path.suffix)


def _made_pngs(table: Any) -> Iterator[bytes]:
    """A table's targets and drawn prompts. One that several rows of an image share comes once."""
    seen = set()
    for row in table.select(["images", "targets"]).to_pylist():
        for number, image in enumerate(row["images"] + row["targets"]):
            key = row["images"][0]["path"], number, image["bytes"]
            if image["bytes"] and key not in seen:
                seen.add(key)
                yield image["bytes"]


def _scanlines(content: bytes) -> bytes:
    offset, parts = len(PNG), []
    while offset < len(content):
        length, kind = struct.unpack_from(">I4s", content, offset)
        parts += [content[offset + 8 :][:length]] * (kind == b"IDAT")
        offset += length + 12
    return isal_zlib.decompress(b"".join(parts))


def build(source: Path, shards: Sequence[Path], skips: Sequence[str]) -> Work:
    tables = [pq.read_table(shard, partitioning=None) for shard in shards]
    paths = [path for path in source.rglob("*.*") if path.suffix != ".yaml"]
    if "unshown depth" in skips:
        rows = (images for table in tables for images in table["images"].to_pylist())
        shown = {f"{Path(image['path']).stem}_depth" for images in rows for image in images}
        paths = [path for path in paths if path.suffix != ".npy" or path.stem in shown]
    files = [(str(path), _parser(path, skips)) for path in paths]
    pngs = [content for table in tables for content in _made_pngs(table)]
    distinct = {content: _scanlines(content) for content in set(pngs)}
    texts = ["id", "meta", "conversations.list.element.value", "images.list.element.path"]
    written = source.parent / "floor.parquet"

    def work() -> None:
        for path, parse in files:
            size = os.stat(path).st_size
            content = _read(path, size if parse else HEAD_BYTES)
            if parse:
                parse(content)
        for content in pngs:
            isal_zlib.compress(distinct[content], 1)
        for table in tables:
            options = {"use_dictionary": False, "write_statistics": False}
            pq.write_table(table, written, compression=dict.fromkeys(texts, "zstd"), **options)
            hashlib.sha256(written.read_bytes())

    return work


def _rows(shards: Sequence[Path]) -> Iterator[Any]:
    for shard in shards:
        for batch in pq.ParquetFile(shard).iter_batches(256, use_threads=False):
            yield from batch.to_pylist()


def validate(shards: Sequence[Path]) -> None:
    """Hash each shard, turn its rows into Python values, and decode every embedded image."""
    for shard in shards:
        hashlib.sha256(shard.read_bytes())
    for row in _rows(shards):
        for image in row["images"] + row["targets"]:
            if image["bytes"]:
                _load(image["bytes"])


def read(shards: Sequence[Path], data: Path) -> None:
    """Turn the rows into Python values, and read every linked image's file."""
    for row in _rows(shards):
        for image in row["images"]:
            if not image["bytes"]:
                with open(f"{data}/{image['path']}", "rb", buffering=0) as file:
                    file.read()
