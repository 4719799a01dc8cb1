"""`python -m benchmarks.curation`: how well and how fast copies are found. Linux only."""

import hashlib
import io
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click
import numpy as np
import pyarrow as pa
from PIL import Image

from benchmarks.scale import watch
from corpus.images import to_rgb
from corpus.items.picture import Picture
from corpus.sample import Sample, Samples
from corpus.store import manifest
from corpus.store.manifest import Manifest, Settings, Slice
from corpus.store.schema import to_table
from corpus.store.shards import ShardWriter
from corpus.store.storage import Storage
from corpus.tally import Tally
from pipelines.curation import perceptual
from pipelines.output.commit import commit

_SHARD_ROWS, _SHARDS_PER_COPY = 20_000, 10
_NOT_PHOTOS = ("annot", "depth", "label", "mask", "normal", "panoptic", "segm", "synthetic", "_ids")


def _saved(image: Image.Image, shrink: int, quality: int, how: Image.Resampling) -> bytes:
    small = image.resize((image.width // shrink, image.height // shrink), how)
    small.save(file := io.BytesIO(), "JPEG", quality=quality)
    return file.getvalue()


_COPIES: dict[str, Callable[[Image.Image], bytes]] = {
    "half size": lambda image: _saved(image, 2, 75, Image.Resampling.LANCZOS),
    "quality 50": lambda image: _saved(image, 1, 50, Image.Resampling.LANCZOS),
    "both": lambda image: _saved(image, 2, 50, Image.Resampling.BILINEAR),
    "half size, nearest pixel": lambda image: _saved(image, 2, 75, Image.Resampling.NEAREST),
    "quarter size": lambda image: _saved(image, 4, 75, Image.Resampling.BICUBIC),
}


@click.group(context_settings={"show_default": True})
def main() -> None:
    pass


@main.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def recall(folder: Path) -> None:
    """Copy each photo under FOLDER in several ways, and count the copies that are found."""
    paths = dict(_photos(folder))
    photos = list(paths)
    squares = list(map(perceptual.grey, photos))
    alone = _groups(squares)
    click.echo(f"{len(photos)} photos in {len(set(alone))} groups")
    for number in sorted({n for n in alone if (alone == n).sum() > 1}):
        click.echo(f"  joined: {[paths[photos[at]] for at in np.flatnonzero(alone == number)]}")
    for name, copy in _COPIES.items():
        copies = (copy(to_rgb(Image.open(io.BytesIO(photo)))) for photo in photos)
        own, theirs = np.split(_groups([*squares, *map(perceptual.grey, copies)]), 2)
        joined = len(set(alone)) - len(set(own))
        click.echo(f"{name}: {(own == theirs).mean():.1%} found; {joined} more photos joined")


def _photos(folder: Path) -> Iterator[tuple[bytes, str]]:
    """Each JPEG, and each PNG in colour whose path does not call it a label, with its path."""
    for path in sorted(folder.rglob("*")):
        name, suffix = str(path.relative_to(folder)), path.suffix.lower()
        if suffix in (".jpg", ".jpeg", ".png"):
            image = Image.open(path)
            colour = image.mode in ("RGB", "RGBA")
            label = not colour or any(word in name.lower() for word in (*_NOT_PHOTOS, "fewshot"))
            if min(image.size) >= 32 and not (suffix == ".png" and label):
                yield path.read_bytes(), name


def _groups(squares: list[perceptual.Pixels]) -> perceptual.Indices:
    hashes = np.array(list(map(perceptual.hash_of, squares)))
    small = np.array(list(map(perceptual.thumbnail_of, squares)))
    return perceptual.alike(hashes, small.__getitem__)


@main.command()
@click.option("--hashes", default=1_000_000)
def search(hashes: int) -> None:
    """Search random hashes, of which one in a hundred is a copy with 4 bits changed."""
    rng = np.random.default_rng(0)
    for count in (hashes // 10, hashes, hashes * 10):
        own, copies = rng.integers(0, 256, (count, perceptual.HASH_BYTES), np.uint8), count // 100
        flips = np.argsort(rng.random((copies, 256)), axis=1) < 4
        own[-copies:] = own[:copies] ^ np.packbits(flips, axis=1)
        start = time.process_time()
        found = perceptual.alike(own, lambda chosen: np.zeros((len(chosen), 1024), np.uint8))
        seconds, hits = time.process_time() - start, (found[:copies] == found[-copies:]).sum()
        wrong = count - hits - len(np.unique(found))
        click.echo(f"{count:,}: {seconds:.1f} s; {hits:,} of {copies:,} copies, {wrong} wrong")


@main.command()
@click.option("--rows", default=20_000_000, help="Of training. A quarter as many are evaluated on.")
def copies(rows: int) -> None:
    """Compare the splits of a corpus whose rows each link a photo with a random fingerprint."""
    with tempfile.TemporaryDirectory() as folder:
        out, shards = Storage(folder), rows // _SHARD_ROWS
        slices = [_slice(out, "pets", "train", shards), _slice(out, "exam", "val", shards // 4)]
        slices += [_slice(out, "spare", "train", 1), _slice(out, "spare", "val", 1)]
        slices.append(_slice(out, "extra", "train", 1))
        commit(out, Manifest(), Manifest(slices=tuple(slices)), lambda: None)
        click.echo(f"The first comparison: {_removing(folder, 'extra')}")
        click.echo(f"With val unchanged: {_removing(folder, 'spare', '--split=train')}")
        click.echo(f"With val changed: {_removing(folder, 'spare')}")
        withheld = sum(sum(piece.removed.values()) for piece in manifest.load(out).slices)
        click.echo(f"Withheld {withheld:,} rows, of {shards // _SHARDS_PER_COPY:,} that are copies")


def _removing(*arguments: str) -> str:
    """What `snvc remove` costs, which ends as every change does."""
    before = sum(os.times()[2:4])
    measured = watch("remove", *arguments)
    return f"{measured}; {sum(os.times()[2:4]) - before:.1f} s of CPU"


def _slice(out: Storage, source: str, split: str, count: int) -> Slice:
    """Random fingerprints. In `pets`, every tenth shard starts with one that `exam` has."""
    picture = Picture(640, 480, bytes, "photo.jpg", "0")
    row = Sample("", "", "<image>Find the cat.", "<p>cat</p>", [picture], [], "annotations", {})
    table, shards = to_table(Samples.of([row] * _SHARD_ROWS), source, "bbox", split, False), []
    for number in range(count):
        marks = _marks(f"{source} {split} {number}", _SHARD_ROWS)
        if source == "pets" and number % _SHARDS_PER_COPY == 0:
            marks[0] = _marks(f"exam val {number // _SHARDS_PER_COPY}", 1)[0]
        metas = pa.array([f'{{"sizes":[[640,480]],"fingerprints":["{one}"]}}' for one in marks])
        writer = ShardWriter(out, (source, "bbox", split), "", f"{number:05d}", False)
        writer.add_table(table.set_column(table.column_names.index("meta"), "meta", metas))
        shards += writer.finish()
    key = {"source": source, "task": "bbox", "split": split}
    return Slice.model_validate(key | {"settings": Settings(), "tally": Tally(), "shards": shards})


def _marks(seed: str, count: int) -> list[str]:
    return hashlib.shake_128(seed.encode()).digest(8 * count).hex(" ", 8).split()


if __name__ == "__main__":
    main()
