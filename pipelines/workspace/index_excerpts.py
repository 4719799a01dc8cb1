"""The working files through which several workers index one job: cut, index excerpts, merge."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, pairwise
from typing import TypeVar

import msgspec

from converters.io.excerpts import Excerpt
from converters.io.folder import Folder
from converters.job import Admits, Job
from converters.reading.indexing import merging
from converters.reading.indexing.buckets import BUCKETS
from converters.reading.indexing.merging import Disagreement, Outline
from corpus.errors import InputError
from corpus.store.storage import Storage
from pipelines.workspace.index_cache import CachedUnit, Findings, IndexCache, sightings_for
from pipelines.workspace.merges import Merge, buckets_of
from pipelines.workspace.shared_stamps import stamp_together

T = TypeVar("T")

MERGE_BYTES = 32 << 20
"""About the most of a job's records that one merge holds."""
_READ_BYTES = 1 << 19
"""What a merge need take from each excerpt. Small merges reuse memory, and new memory is slow."""
_opened: dict[str, tuple[Folder, Admits]] = {}
"""The folder and admission of this process's latest job, which serve all of its excerpts."""


class _Indexed(msgspec.Struct):
    outline: Outline
    findings: Findings
    offsets: list[int]
    """Where each bucket starts in the excerpt's file, and where the last ends."""


class _Merged(msgspec.Struct):
    units: list[CachedUnit]
    repeated: int


class ExcerptFiles:
    """One job's files. A step whose excerpt or assumption is wrong leaves none."""

    def __init__(self, out: Storage, job: Job, data: str, attempt: str) -> None:
        self._out, self._job, self._data, self._attempt = out, job, data, attempt
        self._cache = IndexCache(out, job, None)
        self._folder = f"{self._cache.excerpts}/{attempt}"

    def cut(self) -> bool:
        """Note the job's excerpts. False if it has fewer than two."""
        excerpts = self._job.excerpts(Folder(self._data, self._job.base))
        if len(excerpts) > 1:
            self._cache.forget()
            self._write("cuts", excerpts)
        return len(excerpts) > 1

    def cuts(self) -> list[Excerpt]:
        """The excerpts that `cut` has noted, if it has."""
        content = self._out.read(f"{self._folder}/cuts")
        return msgspec.msgpack.decode(content, type=list[Excerpt]) if content else []

    def clear(self) -> None:
        """Remove these files, and any that an interrupted build left."""
        self._out.remove(self._out.sizes(self._cache.excerpts))

    def index(self, number: int, excerpt: Excerpt, paths: Sequence[str]) -> None:
        """Index one excerpt of the files at `paths`."""
        job, sightings = self._job, sightings_for(self._job)
        # Indexing the job in one piece says what is wrong, if anything is.
        with suppress(InputError):
            whole, admits = self._whole()
            folder = whole.excerpted(excerpt)
            index = job.index(folder, None, sightings, admits)
            changed = folder.paths(getattr(job.reader(), "annotations", ())) != list(paths)
            if changed or folder.problems or folder.stamp(excerpt.path) != excerpt.stamp:
                return
            with self._cache.writing(buckets_of(self._folder, number)) as file:
                lengths = [file.write(msgspec.msgpack.encode(one)) for one in index.buckets()]
            findings = self._cache.findings(index, folder, sightings)
            offsets = list(accumulate(lengths, initial=0))
            self._write(f"{number}.index", _Indexed(Outline.of(index), findings, offsets))

    def merge(self, work: Merge) -> None:
        """Note the digests of some units, and how a worker merges each of them again."""
        forget_listings()
        with suppress(Disagreement):
            units, repeated = work.run(self._out)
            each = zip(units, work.of_each(), strict=True)
            kept = self._cache.keep(((unit, own) for unit, own in each if unit), work.first)
            self._write(work.name, _Merged(kept, repeated))

    def _whole(self) -> tuple[Folder, Admits]:
        if (found := _opened.get(self._folder)) is None:
            forget_listings()
            folder = Folder(self._data, self._job.base, watch=True)
            folder.stamper = partial(stamp_together, self._out, self._folder)
            found = _opened[self._folder] = folder, self._job.admission(folder)
        return found

    def _write(self, name: str, value: object) -> None:
        self._out.write(f"{self._folder}/{name}", msgspec.msgpack.encode(value), durable=False)

    def _load(self, names: Sequence[str], shape: type[T]) -> list[T]:
        """What steps have left under these names. Raises Disagreement if one left nothing."""
        try:
            contents = self._out.read_all([f"{self._folder}/{name}" for name in names])
        except FileNotFoundError as error:
            raise Disagreement from error
        return [msgspec.msgpack.decode(content, type=shape) for content in contents]


class Merging(ExcerptFiles):
    """Plans the merges of a job's indexed excerpts, and writes its index. Raises Disagreement."""

    def __init__(self, out: Storage, job: Job, data: str, attempt: str, excerpts: int) -> None:
        super().__init__(out, job, data, attempt)
        self._indexed = self._load([f"{number}.index" for number in range(excerpts)], _Indexed)
        self._outlines = [one.outline for one in self._indexed]
        self._shared = merging.shared_value(self._outlines)
        listings: dict[str, str] = {}
        for name, digest in (
            pair for one in self._indexed for pair in one.findings.listings.items()
        ):
            if listings.setdefault(name, digest) != digest:  # It changed meanwhile.
                raise Disagreement
        self._total = merging.units_needed(self._outlines, 0)

    def merges(self) -> list[Merge]:
        total, length = self._total, sum(one.offsets[-1] for one in self._indexed)
        each = min(MERGE_BYTES, _READ_BYTES * len(self._indexed))
        count, width = min(length // each + 1, total), BUCKETS // total
        return [
            Merge(
                self._folder,
                first,
                total,
                self._shared,
                [one.offsets[first * width : end * width + 1 : width] for one in self._indexed],
            )
            for first, end in pairwise(total * number // count for number in range(count + 1))
        ]

    def finish(self) -> bool:
        """Write the index. False if there were so many repeats that `merges` must be done again."""
        merged = self._load([one.name for one in self.merges()], _Merged)
        total = merging.units_needed(self._outlines, sum(one.repeated for one in merged))
        if total != self._total:
            self._total = total
            return False
        units = [unit for one in merged for unit in one.units]
        self._cache.write(self._data, units, [one.findings for one in self._indexed])
        return True


def forget_listings() -> None:
    """Free the listings that this process kept for further excerpts."""
    _opened.clear()
