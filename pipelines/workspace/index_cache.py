"""A job's index, kept so that an unchanged source need not be indexed again."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import BinaryIO

import msgspec
from xxhash import xxh3_128_hexdigest

from converters import formats, origins
from converters.io.folder import Folder
from converters.job import Job
from converters.reading.coverage import Coverage, coverage_of
from converters.reading.indexing.index import Index, Unit
from converters.reading.indexing.merging import Disagreement
from converters.reading.indexing.witnesses import Candidates, witnesses_among
from corpus.errors import InputError, SnvcError
from corpus.store.storage import Storage
from corpus.store.working import Working
from pipelines.workspace import member_tables
from pipelines.workspace.broken_files import index_around
from pipelines.workspace.hashing import digest
from pipelines.workspace.merges import Merge

VERSION = 4
"""Raise it when code that all readers or tasks share changes their output."""


class CachedUnit(msgspec.Struct, array_like=True, frozen=True):
    """A unit, as its job's index records it."""

    name: str
    size: int
    digest: str
    start: int
    end: int
    file: int = 0
    """Its payload lies from `start` to `end` in this one of the job's files of payloads."""
    merged: bool = False
    """Whether what lies there is the Merge that gives its payload, to spare writing that."""


class CachedIndex(msgspec.Struct, frozen=True):
    """What indexing found out about one job."""

    listings: dict[str, str]
    """A digest of each folder that it looked at."""
    units: list[CachedUnit]
    origins: list[str]
    """The collections of images, such as COCO, that a training split's paths come from."""
    witnesses: dict[str, dict[str, str]]
    coverage: Coverage = Coverage()
    broken: list[str] = []
    """What is wrong with each annotation file that it left out."""
    problem: str = ""
    """Why the job cannot be read, in which case it has no units."""

    def is_current(self, folder: Folder) -> bool:
        """Whether indexing again would give the same result."""
        if self.problem:  # Its cure may lie outside the files, such as a package to install.
            return False
        return all(folder.listing(name).digest == known for name, known in self.listings.items())


def job_digest(job: Job) -> str:
    """A hash of everything that decides which items a job reads, apart from its files."""
    version = VERSION, formats.get(job.format).version, origins.digest()
    return digest(version, job.source, job.scope, job.recipe)


def sightings_for(job: Job) -> origins.Sightings | None:
    """A collector of the origins of a job's paths, if benchmarks can affect the job."""
    return origins.Sightings(job.origin) if job.split == "train" else None


class Findings(msgspec.Struct):
    """What indexing a job, or one excerpt of its files, found out besides the entries."""

    listings: dict[str, str]
    origins: list[str]
    candidates: Candidates
    used: set[str]
    subfolders: dict[str, list[str]]
    """Those of each folder that `coverage_of` asks about."""


class IndexCache:
    """The working files of one job: its index, and the payloads of its units."""

    def __init__(self, out: Storage, job: Job, limit: int | None) -> None:
        self._out, self._job, self._limit = out, job, limit
        self._stem = f"{Working.indexes(job.source)}/{job_digest(job)}-{limit or 'all'}"
        self._path = f"{self._stem}.json"
        self.payloads = self.payload_file(0)
        """The first file of payloads. Without it, the job must be indexed before it is read."""
        self.excerpts = f"{self._stem}.excerpts"
        """The folder in which workers that share the indexing leave their results."""

    def load(self) -> CachedIndex | None:
        """The index, or None if there is none that can be read."""
        try:
            return msgspec.json.decode(self._out.read(self._path) or b"", type=CachedIndex)
        except msgspec.DecodeError:
            return None

    def payload_file(self, file: int) -> str:
        """The path of one of the files of payloads."""
        return f"{self._stem}.{file}.records"

    def payload(self, unit: CachedUnit) -> bytes:
        """A unit's records. Raises SnvcError if they are damaged."""
        path = self.payload_file(unit.file)
        content = self._out.read(path, unit.start, unit.end) or b""
        if unit.merged:
            content = self._merged(content)
        if xxh3_128_hexdigest(content) != unit.digest:
            self._out.remove({path, self.payloads})
            raise SnvcError(f"The working file {self._out.url}/{path} was damaged. Run again.")
        return content

    def spent(self, present: Iterable[str]) -> list[str]:
        """Those of some paths that are the job's, and of no use once its rows are committed."""
        return [path for path in present if path.startswith(self._stem) and path != self._path]

    def forget(self) -> None:
        """Remove all of the job's working files."""
        present = self._out.sizes(Working.indexes(self._job.source))
        self._out.remove([self._path, *self.spent(present)])

    def make(self, data: str) -> None:
        """Index the job's files under a data root in one piece, and write the working files."""
        job, folder = self._job, Folder(data, self._job.base, watch=True)
        sightings = sightings_for(job)
        try:
            index, broken = index_around(job, folder, self._limit, sightings)
        except InputError as error:  # The source's other jobs may still be built.
            self._write(
                CachedIndex({}, [], [], {}, problem=str(error).encode(errors="replace").decode())
            )
            return
        self._out.remove([self._path])
        units = self.keep(((unit, None) for unit in index.units()), 0)
        self.write(data, units, [self.findings(index, folder, sightings)], broken)

    def keep(self, units: Iterable[tuple[Unit, Merge | None]], file: int) -> list[CachedUnit]:
        """Write one of the files of payloads. A unit that comes with its Merge is kept as that."""
        kept = []
        with self.writing(self.payload_file(file)) as stream:
            for (name, size, payload), merge in units:
                start, mark = stream.tell(), xxh3_128_hexdigest(payload)
                end = start + stream.write(msgspec.msgpack.encode(merge) if merge else payload)
                kept.append(CachedUnit(name, size, mark, start, end, file, merge is not None))
        return kept

    @contextmanager
    def writing(self, path: str) -> Iterator[BinaryIO]:
        """A file that appears at `path` once the block has ended well."""
        scratch = self._out.scratch()
        try:
            with open(scratch, "wb") as file:
                yield file
            # Not synced: workers check each payload against its digest.
            self._out.keep(scratch, path, durable=False)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(scratch)

    def findings(
        self, index: Index, folder: Folder, sightings: origins.Sightings | None
    ) -> Findings:
        """What `folder` watched while `index` was filled. Keeps its archives' tables."""
        subfolders: dict[str, list[str]] = {}

        def noted(directory: str) -> list[str]:
            return subfolders.setdefault(directory, folder.listing(directory).folders)

        self._coverage(folder, folder.used, noted)
        member_tables.keep(self._out, folder.archives)
        candidates = Candidates.of(index.sampler, folder)
        seen = sightings.origins() if sightings else []
        return Findings(folder.digests, seen, candidates, folder.used, subfolders)

    def write(
        self,
        data: str,
        units: list[CachedUnit],
        findings: Sequence[Findings],
        broken: Sequence[str] = (),
    ) -> None:
        """Write the index, from the findings of the whole job or of each of its excerpts."""
        folder = Folder(data, self._job.base)
        listings = {name: known for one in findings for name, known in one.listings.items()}
        subfolders = {name: inner for one in findings for name, inner in one.subfolders.items()}
        used = {directory for one in findings for directory in one.used}
        coverage = self._coverage(folder, used, subfolders.__getitem__)
        witnesses = witnesses_among([one.candidates for one in findings], folder).model_dump()
        seen = sorted({origin for one in findings for origin in one.origins})
        self._write(CachedIndex(listings, units, seen, witnesses, coverage, list(broken)))

    def _merged(self, content: bytes) -> bytes:
        """The payload that a stored Merge gives. It is empty if any file of that is damaged."""
        with suppress(FileNotFoundError, msgspec.DecodeError, Disagreement):
            (unit,), _ = msgspec.msgpack.decode(content, type=Merge).run(self._out)
            return unit.payload if unit else b""
        return b""

    def _coverage(
        self, folder: Folder, used: Iterable[str], subfolders: Callable[[str], list[str]]
    ) -> Coverage:
        job = self._job
        return coverage_of(folder, job.source, used, subfolders) if job.base else Coverage()

    def _write(self, index: CachedIndex) -> None:
        self._out.write(self._path, msgspec.json.encode(index), durable=False)
