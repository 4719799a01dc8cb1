"""The step of `snvc reconstruct`: from one sequence or video to its scenes' folders."""

import shutil
from collections.abc import Iterator

from converters.io.folder import Folder
from converters.job import Refusal
from converters.reading.indexing.entries import unpack
from converters.reconstruction import capture, layout
from converters.reconstruction.scene import reconstruct
from corpus.errors import Drop, SnvcError, Unreadable
from corpus.store.storage import Storage
from corpus.store.working import Working
from pipelines.planning.work import SceneWork, Share
from pipelines.workspace import scene_folders
from pipelines.workspace.index_cache import IndexCache
from pipelines.workspace.scene_folders import Outcome, Record


def write(work: SceneWork, trace: Refusal | None) -> None:
    """Write the scenes, or record why each is too poor. Raises SnvcError for broken files."""
    out = Storage(work.out)
    earlier = scene_folders.load(out, work.stem).outcomes
    # Checked again at the end. Here it saves the work.
    scene_folders.require_unchanged(out, {one.folder for one in earlier if one.files}, earlier)
    outcomes, staged = [], {}
    try:
        for key, found in _captures(work, trace):
            # A video's scenes are numbered by their first frames.
            name = "_".join(filter(None, (work.stem, key.removeprefix(work.key).lstrip("@"))))
            outcome = Outcome(f"{work.split}/{name}")
            try:
                if isinstance(found, Drop):
                    raise found
                scene = reconstruct(found, work.fusion)
                about = work.about | {"settings": work.fusion}
                files = layout.files(scene, work.split, about)
                staged[outcome.folder], outcome.files = scene_folders.stage(out, files)
                outcome.quality = scene.quality
            except Unreadable as fault:
                raise SnvcError(f"{fault}.") from fault
            except Drop as drop:
                outcome.reason = str(drop)
            outcomes.append(outcome)
        scene_folders.commit(out, work.stem, Record(work.recipe, work.origin, outcomes), staged)
    finally:
        for folder in staged.values():
            shutil.rmtree(folder, ignore_errors=True)


def _captures(
    work: SceneWork, trace: Refusal | None
) -> Iterator[tuple[str, capture.Capture | Drop]]:
    cache = f"{work.out}/{Working.ENGINES}"
    own, *objects = (_entries(work, share, cache) for share in work.shares)
    try:
        if trace and (refusal := trace(own.entries[:1])[0]):
            raise refusal
        for found in capture.captures(work.key, own, objects, work.engines, cache):
            key = found.key or ""
            yield key if key.startswith(f"{work.key}@") else work.key, found
    except Drop as drop:
        yield work.key, drop


def _entries(work: SceneWork, share: Share, cache: str) -> capture.Entries:
    index, entries = IndexCache(Storage(work.out), share.job, None), []
    for unit, keys in share.units:
        wanted = set(keys)
        entries += [entry for entry in unpack(index.payload(unit))[0] if entry.key in wanted]
    entries.sort(key=lambda entry: entry.key)
    return capture.Entries(share.job, Folder(work.data, share.job.base, cache=cache), entries)
