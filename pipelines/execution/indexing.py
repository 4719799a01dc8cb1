"""The rounds of work that index a source's jobs, with each large file shared out."""

import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from msgspec.structs import replace

from converters.io.excerpts import Excerpt
from converters.reading.indexing.merging import Disagreement
from corpus.files.store import concurrently
from corpus.store.storage import Storage
from pipelines.planning.work import ExcerptWork, IndexWork, MergeWork
from pipelines.workspace.index_cache import job_digest
from pipelines.workspace.index_excerpts import ExcerptFiles, Merging


def rounds(out: Storage, work: Sequence[IndexWork], parallel: bool) -> Iterator[list[IndexWork]]:
    """The rounds after which every job has its index. Without `parallel`, no file is cut."""
    if not parallel or any(one.settings.limit for one in work):
        yield list(work)
        return
    # Jobs that differ only in their tasks have one index.
    attempt, work = uuid.uuid4().hex, list({job_digest(one.job): one for one in work}.values())
    yield [replace(one, attempt=attempt) for one in work]
    files = [ExcerptFiles(out, one.job, one.data, attempt) for one in work]
    found = zip(work, files, concurrently(ExcerptFiles.cuts, files), strict=True)
    each = (_shared_out(out, one, attempt, own, cuts) for one, own, cuts in found if cuts)
    for together in zip_longest(*each, fillvalue=()):
        yield list(chain(*together))


def _shared_out(
    out: Storage, work: IndexWork, attempt: str, files: ExcerptFiles, excerpts: Sequence[Excerpt]
) -> Iterator[Sequence[IndexWork]]:
    """The rounds for a job that a worker has cut, instead of indexing it."""
    common = work.job, work.data, work.out, work.settings, attempt
    paths = list(dict.fromkeys(one.path for one in excerpts))
    # The odd ones go first: in COCO JSON they hold the images, which take far longer to index.
    alike = Counter((one.starts_in, one.ends_in) for one in excerpts)
    order = sorted(enumerate(excerpts), key=lambda pair: alike[pair[1].starts_in, pair[1].ends_in])
    yield [ExcerptWork(*common, number=n, excerpt=one, paths=paths) for n, one in order]
    try:
        merging, done = Merging(out, work.job, work.data, attempt, len(excerpts)), False
        while not done:
            yield [MergeWork(*common, merge=one) for one in merging.merges()]
            done = merging.finish()
    except Disagreement:
        files.clear()
        yield [work]
