"""Reads a committed slice's items again from its source, as its build read them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from converters import engines
from converters.conversion import route_of
from converters.decontamination.exclusions import Exclusions
from converters.holdout import HeldOutJob
from converters.io.folder import Folder
from converters.job import Job
from converters.reading.indexing.entries import IndexEntry, unpack
from corpus.errors import Drop, SnvcError
from corpus.images import fingerprint
from corpus.items.base import Item
from corpus.items.geometry import FrameWindow
from corpus.loader.links import Links
from corpus.paths import confined
from corpus.store import manifest
from corpus.store.manifest import Slice, data_roots
from corpus.store.storage import Storage
from corpus.store.working import Working
from pipelines.workspace.benchmarks import Benchmarks
from pipelines.workspace.photos import Photos, among, numbers_of


class ReplayedUnit(NamedTuple):
    """One unit of a slice, in a form that can be sent to another process."""

    job: Job
    data: str
    payload: Path
    size: int
    route: engines.Route
    engine_cache: str
    exclusions: Exclusions
    evaluated: tuple[Path, ...] = ()
    """Files of the sorted fingerprints that training may not show, if any row was withheld."""

    @property
    def scope(self) -> str:
        return self.job.scope

    def entries(self) -> list[IndexEntry]:
        return unpack(self.payload.read_bytes())[0]

    def items(self, entries: list[IndexEntry] | None = None) -> Iterator[Item]:
        """The items that the task was given, with the engines' labels: all, or some entries'."""
        folder = Folder(self.data, self.job.base, cache=self.engine_cache)
        refusal = partial(self.job.refusals, self.exclusions, folder)
        read = self.job.items(folder, self.entries() if entries is None else entries, refusal)
        usable = (item for item in read if isinstance(item, Item) and not self._is_copy(item))
        enriched = self.route.enrich(usable, self.engine_cache)
        return (item for item in enriched if isinstance(item, Item))

    def _is_copy(self, item: Item) -> bool:
        """Whether a window has a frame of `val` or `test`, drawn for a row or not."""
        if not (self.evaluated and isinstance(item, FrameWindow)):
            return False
        marks = []
        for frame in item.frames:
            with suppress(Drop):
                picture = frame.picture()
                marks.append(int(picture.fingerprint or fingerprint(picture.content()), 16))
        own = np.array(marks, np.uint64)
        return any(among(own, np.load(file, "r")).any() for file in self.evaluated)


def units(corpus: str, piece: Slice, data: str, scratch: Path) -> Iterator[ReplayedUnit]:
    """A slice's units, indexed again from the data root. Their payloads go into `scratch`."""
    storage, engine_cache = Storage(corpus), f"{corpus}/{Working.ENGINES}"
    exclusions = _exclusions(piece, storage, data)
    evaluated = tuple(_evaluated(storage, scratch)) if piece.withheld else ()
    for number, recipe in enumerate(piece.jobs):
        kind = HeldOutJob if "holdout" in recipe else Job
        job = msgspec.convert(recipe | {"source": piece.source, "split": piece.split}, kind)
        reader = job.reader()
        routes = engines.routes(piece.settings.engines, reader.offers(), reader.footage)
        engines.check(specs := routes.get(piece.task, ()))
        route = route_of(msgspec.structs.replace(job, engines={piece.task: specs}), piece.task)
        folder = Folder(data, job.base and confined(job.base))
        for unit in job.index(folder, piece.settings.limit).units():
            (payload := scratch / f"{number}-{unit.name}").write_bytes(unit.payload)
            yield ReplayedUnit(
                job, data, payload, unit.size, route, engine_cache, exclusions, evaluated
            )


def _exclusions(piece: Slice, corpus: Storage, data: str) -> Exclusions:
    """The benchmarks that kept items out of the slice."""
    needed = (
        [name for name in piece.screening.benchmarks if piece.excluded(name)]
        if piece.screening
        else []
    )
    if not (piece.screening and needed):
        return Exclusions({})
    roots = [data, *data_roots(corpus).values()]
    gathered = Benchmarks(corpus, roots, manifest.load(corpus).benchmarks, save=False)
    # The first release did not keep the ids of a split file.
    for name in set(needed) - gathered.affecting(piece.screening.origins).keys():
        raise SnvcError(
            f"{piece.source} was built without the benchmark {name}, whose split files have "
            "gone since. Restore them, or build it again."
        )
    return gathered.exclusions(needed)


def _evaluated(corpus: Storage, scratch: Path) -> Iterator[Path]:
    record = manifest.load(corpus)
    slices = [piece for piece in record.slices if piece.split != "train"]
    photos = Photos(corpus, Links.of(corpus, None, slices), save=False)
    shards = [(piece, shard) for piece in slices for shard in piece.shards]
    batches = (fingerprints for _, fingerprints in photos.batches(shards))
    for number, fingerprints in enumerate(chain(batches, [numbers_of(record.removed_images)])):
        np.save(file := scratch / f"evaluated-{number}.npy", fingerprints)
        yield file
