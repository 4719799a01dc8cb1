"""Indexes a job without those of its annotation files that are broken, if it has others."""

import msgspec

from converters.io.folder import Folder
from converters.job import Job
from converters.origins import Sightings
from converters.reading.indexing.index import Index
from corpus.errors import Drop, InputError

REASON = "annotation_file_broken"
"""Each such file counts as one dropped item, since nobody can tell how many it held."""


def index_around(
    job: Job, folder: Folder, limit: int | None, sightings: Sightings | None
) -> tuple[Index, list[str]]:
    """The job's index, and what is wrong with each file that it leaves out. Raises InputError.

    Nothing of a broken file is kept: an image's other labels may lie in the part that is lost.
    """
    try:
        return job.index(folder, limit, sightings), []
    except InputError:
        paths = folder.paths(getattr(job.reader(), "annotations", ()))
        broken = {
            path: why for path in paths if len(paths) > 1 and (why := _fault(job, path, folder))
        }
        if not 0 < len(broken) < len(paths):
            raise
    folder.set_aside.update(broken)
    index = job.index(folder, limit, sightings)
    for path, why in broken.items():
        index.add(path, lost=Drop(REASON, why))
    return index, list(broken.values())


def _fault(job: Job, path: str, folder: Folder) -> str:
    """Why one annotation file cannot be indexed alone, or nothing."""
    try:
        msgspec.structs.replace(job, options=job.options | {"annotations": [path]}).index(folder)
    except InputError as error:
        return str(error)
    return ""
