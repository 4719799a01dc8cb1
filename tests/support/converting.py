"""Converts a folder in this process, without Beam, and keeps all that it gives."""

from dataclasses import dataclass, field

from converters.conversion import Conversion
from converters.declaration import Declaration
from converters.io.folder import Folder
from converters.job import Job, Lost
from converters.reading.indexing.entries import unpack
from converters.survey import Survey
from corpus import tasks as task_registry
from corpus.items.image import ImageItem
from corpus.sample import Samples
from corpus.splits import SPLITS
from corpus.store.manifest import Settings
from corpus.store.schema import to_rows, to_table, well_formed
from corpus.tally import Tally


@dataclass
class Converted:
    items: list = field(default_factory=list)
    lost: list = field(default_factory=list)
    rows: dict = field(default_factory=dict)
    """By task, as a shard would give them back."""
    tallies: dict = field(default_factory=dict)


def run_jobs(jobs, data, folder_type=Folder, **settings):
    settings, result = Settings(**settings), Converted()
    for job in jobs:
        for unit in job.index(Folder(str(data), job.base), settings.limit).units():
            folder = folder_type(str(data), job.base)
            entries, _ = unpack(unit.payload)
            folder.allowed = {path for entry in entries for path in entry.files}
            folder.payload = unit.payload
            for item in job.items(folder, entries):
                (result.lost if isinstance(item, Lost) else result.items).append(item)
            conversion = Conversion(job, settings)
            for task, samples in conversion.samples(folder, unit.payload):
                table = to_table(
                    Samples.of(samples), job.source, task, job.split, settings.embed_images
                )
                result.rows.setdefault(task, []).extend(map(well_formed, to_rows(table)))
            for task, run in conversion.runs.items():
                result.tallies[task] = result.tallies.get(task, Tally()) + run.tally
    return result


def read(folder, format, tasks=(), **options):
    """Read a folder with one format and its options."""
    return run_jobs([Job("test", "", "train", format, options, "", tuple(tasks))], folder)


def convert(folder, declaration, tasks=None, splits=SPLITS):
    """Read a folder as a declaration (an object, or its keys) describes it."""
    if isinstance(declaration, dict):
        declaration = Declaration.model_validate({"name": "test"} | declaration)
    return run_jobs(Survey(declaration, str(folder), "").select(splits, tasks).jobs, folder)


def check_counts(result):
    for tally in result.tallies.values():
        assert tally.items_read == tally.items_written + sum(tally.items_dropped.values())
        dropped = sum(tally.annotations_dropped.values())
        assert tally.annotations_read == tally.annotations_written + dropped


def check_result(result):
    check_counts(result)
    for task, rows in result.rows.items():
        for row in rows:
            task_registry.get(task).check(row)
    for item in result.items:
        if isinstance(item, ImageItem):
            check_geometry(item)


def check_geometry(item):
    mentioned = [*item.expressions, *(p for caption in item.captions for p in caption.phrases)]
    for region in (*item.regions, *(region for one in mentioned for region in one.regions)):
        points = [region.point, *(region.keypoints or {}).values()]
        if region.box:
            assert region.box[0] < region.box[2] and region.box[1] < region.box[3]
            points += [region.box[:2], region.box[2:]]
        if region.mask:
            points += [region.mask.patch().box[:2], region.mask.patch().box[2:]]
        assert all(inside(point, item.picture) for point in points if point)
    assert all(inside(point, item.picture) for text in item.texts for point in text.polygon)


def inside(point, picture):
    return 0 <= point[0] <= picture.width and 0 <= point[1] <= picture.height
