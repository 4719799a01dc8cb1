"""Finds the files that a slice was built from, and tells how they stand today."""

from collections.abc import Iterator
from contextlib import suppress

from converters import sources
from converters.declaration import FILE_NAME
from converters.io.folder import Folder
from converters.reading.indexing import witnesses
from corpus.errors import SnvcError
from corpus.files.tree import Tree
from corpus.store.manifest import Slice

_MOST_FOLDERS = 1000


def data_root(piece: Slice, given: str) -> str:
    """The folder `given`, or the one directly inside it, that holds the slice's files."""
    marks = piece.witnesses.inputs or piece.witnesses.documents
    if not Tree(given).exists():
        raise SnvcError(f"{piece.source} was built from {given}, which is gone. Give --data.")
    if not marks:
        return given
    edited = None
    for root in _candidates(given, piece.source):
        folder = Folder(root)
        present = [path for path in marks if folder.exists(path)]
        if any(witnesses.mark(folder, path) == marks[path] for path in present):
            return root
        edited = edited or (root if present else None)
    if edited:
        return edited
    raise SnvcError(
        f"The truth of {piece.source} is read from its files, and {given} has no "
        f"{next(iter(marks))}. Give their data root with --data."
    )


def _candidates(given: str, source: str) -> Iterator[str]:
    yield given
    folders = Folder(given).listing("").folders
    for name in sorted(folders, key=lambda name: name != source)[:_MOST_FOLDERS]:
        yield f"{given}/{name}"


def changed_files(piece: Slice, root: str) -> list[str]:
    """Those of the few files that the manifest has a record of, that are no longer the same."""
    known, folder = piece.witnesses, Folder(root)
    marks = known.documents | known.labels | known.inputs
    return [path for path, mark in marks.items() if witnesses.mark(folder, path) != mark]


def with_jobs(piece: Slice, root: str) -> Slice:
    """The slice with its jobs. The first release kept none, so they are worked out once more."""
    if piece.jobs:
        return piece
    from converters.autodetect.describe import describe
    from converters.survey import Survey, declared

    folder, jobs = Folder(root), []
    with suppress(SnvcError):
        named = piece.source in sources.names() and piece.source in folder.listing("").folders
        if named or folder.exists(f"{piece.source}/{FILE_NAME}"):
            survey = Survey(declared(folder, piece.source), root)
        else:
            survey = Survey(describe(root, name=piece.source).declaration, root, "")
        jobs = list(survey.select([piece.split], [piece.task], piece.settings.engines).jobs)
    if not jobs:
        raise SnvcError(
            f"{piece.source} was built by snvc 0.1.0, which did not record how it was read, and "
            f"{root} does not show that. Build it again, then evaluate."
        )
    return piece.model_copy(update={"jobs": tuple(job.recipe for job in jobs)})
