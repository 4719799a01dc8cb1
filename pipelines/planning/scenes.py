"""The plan of `snvc reconstruct`: which jobs to index, and a work item for each of their scenes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import msgspec
from msgspec import Raw

from converters import engines
from converters.io.folder import Folder
from converters.job import Job
from converters.reading.indexing.entries import IndexEntry, unpack
from converters.reconstruction import capture, scene
from corpus.errors import InputError
from corpus.splits import SPLITS, Split
from corpus.store.manifest import Settings
from corpus.store.storage import Storage
from pipelines.planning.sources import SourcePlan
from pipelines.planning.work import IndexWork, SceneWork, Share
from pipelines.workspace.benchmarks import Benchmarks
from pipelines.workspace.hashing import digest
from pipelines.workspace.index_cache import CachedIndex, CachedUnit, IndexCache, job_digest

_LONGEST_NAME = 160
"""In bytes, which leaves room for suffixes within what file systems allow."""
_THINNING = ("every", "sampling")
"""Options that choose frames for rows. A reconstruction chooses its own."""


@dataclass(frozen=True)
class Jobs:
    frames: list[Job]
    """Those that give sequences or videos."""
    objects: list[Job]
    """Those that may label the same pictures."""


@dataclass
class _Found:
    """A scene, while its entries are gathered from the units."""

    job: Job
    key: str
    split: Split
    note: str = ""
    units: dict[int, dict[CachedUnit, list[str]]] = field(default_factory=dict)
    """The keys of its entries in each unit of each job, which is numbered."""
    digests: list[str] = field(default_factory=list)

    def add(self, number: int, unit: CachedUnit, entry: IndexEntry) -> None:
        self.units.setdefault(number, {}).setdefault(unit, []).append(entry.key)
        records = [*map(bytes, entry.all_attached(Raw))]
        parts = entry.key, entry.files, entry.stamps, entry.raw, entry.loss, records
        self.digests.append(digest(*parts, entry.common[Raw]))


def jobs_of(source: SourcePlan, splits: Sequence[str]) -> Jobs:
    """A source's jobs that a reconstruction reads. Raises InputError if it has none."""
    posed = [job for job in source.jobs if capture.has_frames(job.reader())]
    if not posed and source.survey:  # A part with a sensor's depth may serve no task by default.
        posed = [*source.survey.select(SPLITS, ["point_map"]).jobs]
    frames = [
        msgspec.structs.replace(
            job, options={key: one for key, one in job.options.items() if key not in _THINNING}
        )
        for job in posed
        if capture.has_frames(job.reader())
    ]
    if not frames:
        read = " and ".join(dict.fromkeys(job.format for job in source.jobs))
        raise InputError(
            f"A mesh takes a video, or frames with depth, poses and intrinsics. {source.name}, "
            f"read as {read}, has neither."
        )
    if not (wanted := [job for job in frames if job.split in (splits or SPLITS)]):
        known = " or ".join(dict.fromkeys(job.split for job in frames))
        raise InputError(f"{source.name} has no {' or '.join(splits)} split. Give --split {known}.")
    # Where two parts read one sequence, the first counts, and id maps are the most to have.
    wanted.sort(key=lambda job: "spatial_qa" not in job.tasks or job.reader().footage)
    return Jobs(wanted, [job for job in source.jobs if capture.has_objects(job.reader())])


def index_work(out: Storage, data: str, jobs: Jobs, force: bool) -> list[IndexWork]:
    """The jobs whose index is missing or stale."""

    def is_ready(job: Job) -> bool:
        cache = IndexCache(out, job, None)
        index = None if force or not out.fs.exists(out.full(cache.payloads)) else cache.load()
        return index is not None and index.is_current(Folder(data, job.base))

    stale = {job_digest(job): job for job in (*jobs.frames, *jobs.objects) if not is_ready(job)}
    return [IndexWork(job, data, out.url, Settings()) for job in stale.values()]


def scene_work(
    out: Storage, source: SourcePlan, jobs: Jobs, settings: scene.Settings, specs: Sequence[str]
) -> list[SceneWork]:
    """A work item for each sequence or video of the indexed jobs, in the order of their names."""
    every = [*jobs.frames, *jobs.objects]
    found = _gather(out, source.data, jobs)
    stems = [_stem(source.name, one) for one in found]
    counts = Counter(stem.lower() for stem in stems)
    work = []
    for one, stem in zip(found, stems, strict=True):
        if counts[stem.lower()] > 1 or len(stem.encode()) > _LONGEST_NAME:
            short = stem.encode()[:_LONGEST_NAME].decode(errors="ignore")
            stem = f"{short}-{digest(one.job.scope, one.key)[:8]}"
        shares = [Share(every[n], list(units.items())) for n, units in sorted(one.units.items())]
        used = capture.engines_for(one.job.reader(), len(shares) > 1, specs)
        about = {"source": source.name, "key": one.key, "licence": source.declaration.licence}
        recipe = digest(
            (scene.VERSION, settings, one.split, about, engines.fingerprint([*used.values()])),
            [job_digest(share.job) for share in shares],
            sorted(one.digests),
        )
        own = stem, one.key, one.split, one.note, shares, settings, used, about, recipe
        work.append(SceneWork(one.job, source.data, out.url, Settings(), *own))
    return sorted(work, key=lambda item: item.stem)


def _gather(out: Storage, data: str, jobs: Jobs) -> list[_Found]:
    benchmarks = Benchmarks(out, [data], {}, save=False)
    found: dict[tuple[str, str], _Found] = {}
    showing: dict[str, _Found] = {}
    for number, job in enumerate(jobs.frames):
        index, reader, folder = _index(out, job), job.reader(), Folder(data, job.base)
        benchmarks.require_whole(index.origins)
        exclusions = benchmarks.exclusions(benchmarks.affecting(index.origins))
        for unit, entry in _entries(out, job, index):
            if (key := capture.scene_of(reader, entry)) is None:
                continue
            one = found.setdefault((job.scope, key), _Found(job, key, _split(job)))
            if one.job is not job:
                continue
            one.add(number, unit, entry)
            if jobs.objects:
                showing.update(dict.fromkeys(map(folder.link, entry.files), one))
            if one.split == "train" and (refusal := job.refusals(exclusions, folder, [entry])[0]):
                one.split, one.note = "test", refusal.reason

    for number, job in enumerate(jobs.objects, len(jobs.frames)):
        folder = Folder(data, job.base)
        for unit, entry in _entries(out, job, _index(out, job)):
            if entry.files and (shown := showing.get(folder.link(entry.files[0]))):
                shown.add(number, unit, entry)
                if shown.split == "train" and job.split != "train":
                    shown.split, shown.note = _split(job), "held_out"
    return list(found.values())


def _split(job: Job) -> Split:
    return SPLITS[SPLITS.index(job.split)]


def _index(out: Storage, job: Job) -> CachedIndex:
    index = IndexCache(out, job, None).load()
    if index is None or index.problem:
        raise InputError(index.problem if index else "Its index vanished. Run again.")
    return index


def _entries(out: Storage, job: Job, index: CachedIndex) -> Iterator[tuple[CachedUnit, IndexEntry]]:
    cache = IndexCache(out, job, None)
    return ((unit, entry) for unit in index.units for entry in unpack(cache.payload(unit))[0])


def _stem(source: str, one: _Found) -> str:
    """A folder's name for a scene, which tells its source too."""
    key = one.key.rpartition(".")[0] if one.job.reader().footage else one.key
    names = (
        re.sub(r"[^\w.+-]+", "-", name).strip("-.") for name in (one.job.subset, *key.split("/"))
    )
    return "_".join(dict.fromkeys(filter(None, (source, *names))))
