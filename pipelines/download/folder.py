"""A source's folder as `download` sees it: its loose files, and the record of what was fetched.

The record and unfinished files lie in the folder's own `.download`, so they move and go with it.
"""

import errno
import posixpath
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

import msgspec

from converters.io.folder import Folder, join
from converters.io.wrappers import with_wrappers
from corpus.errors import InputError, SnvcError
from corpus.files import cache
from corpus.files.members import Archive
from corpus.files.store import Stamps, length_of
from corpus.files.tables import is_archive
from corpus.paths import leaves_root
from corpus.store.storage import Storage
from pipelines.download import hub
from pipelines.download.files import Bundle, File
from pipelines.download.rewriting import Output, first_file
from pipelines.download.transfer import partial_of
from pipelines.workspace import lock
from pipelines.workspace.hashing import digest

HIDDEN = ".download"
_RECORDS, _LISTINGS = "done", "listings"


class _Placed(msgspec.Struct):
    path: str
    size: int
    witnesses: tuple[str, ...]


class _Record(msgspec.Struct):
    """What became of one bundle."""

    path: str
    checksum: str | None
    """That which was declared. None for a file of the user's that no download names."""
    files: list[_Placed]


class SourceFolder:
    def __init__(self, data: str, name: str) -> None:
        """Look at the folder `name` of the data root `data`. Nothing is written until `locked`."""
        self.name, self._data = name, data
        self._storage = Storage(f"{data}/{name}")
        self._hidden = Storage(f"{data}/{name}/{HIDDEN}")
        self.local = self._storage.local
        self._scans: dict[str, Stamps] = {}
        self._confirm: Callable[[], None] = lambda: None

    @property
    def placed(self) -> list[str]:
        """The files that `download` has put here or checked."""
        return [file.path for record in self._records.values() for file in record.files]

    @cached_property
    def work(self) -> Path:
        """The local folder of unfinished files."""
        if self.local:
            return Path(self._hidden.full("work"))
        return cache.root() / "downloads" / digest(self._storage.url)

    def loose(self, path: str) -> Archive | None:
        """The file at a path, as it was when its folder was first looked at."""
        folder, name = posixpath.split(path)
        if name not in (stamps := self._scan(folder)):
            return None
        store, full = self._storage.store, self._storage.full(path)
        stamps[name] = stamps[name] or store.stamp(full)
        return Archive(store, full, stamps[name], path)

    def has_unpacked(self, archive: Archive) -> bool:
        """Whether an archive's first file lies loose beside it, or in a folder just below."""
        if not (name := first_file(archive)) or leaves_root(name):
            return False
        store, beside = self._storage.store, posixpath.dirname(archive.full)
        return any(
            store.kind(f"{beside}/{join(one, name)}") for one in ("", *store.scan(beside)[1])
        )

    def strangers(self) -> list[str]:
        """The files at the top that `download` neither put there nor checked."""
        return sorted(self._scan("").keys() - self.placed)

    def has(self, bundle: Bundle) -> bool:
        """Whether a bundle was fetched, and its files are still there, packed or unpacked."""
        record = self._records.get(bundle.path)
        if record is None:  # The user may have joined its pieces.
            return bundle.is_pieces and bool(self.loose(bundle.path))
        if bundle.checksum and record.checksum not in (bundle.checksum, None):
            return False
        return all(map(self._remains, record.files))

    def staged(self, bundle: Bundle, piece: File) -> Path:
        """Where a fetched piece waits for the rest of its bundle."""
        name = posixpath.basename(piece.path).encode()[-150:].decode(errors="ignore")
        return self.work_of(bundle) / f"{digest(piece.path, piece.checksum)[:8]}-{name}"

    def work_of(self, bundle: Bundle) -> Path:
        return self.work / digest(bundle.path)

    def bytes_staged(self, bundle: Bundle, piece: File) -> int:
        whole = self.staged(bundle, piece)
        return next((one.stat().st_size for one in (whole, partial_of(whole)) if one.exists()), 0)

    def listing(self, key: object) -> list[hub.Entry] | None:
        """The files that a download from the Hub was last found to have."""
        saved = self._hidden.read(f"{_LISTINGS}/{digest(key)}.json")
        try:
            return msgspec.json.decode(saved or b"", type=list[hub.Entry])
        except msgspec.DecodeError:
            return None

    def save_listing(self, key: object, entries: list[hub.Entry]) -> None:
        self._hidden.update(f"{_LISTINGS}/{digest(key)}.json", msgspec.json.encode(entries))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other downloads out, and look at the folder anew. Raises InputError if one is in."""
        with ExitStack() as stack:
            try:
                self._confirm = stack.enter_context(lock.held(self._hidden))
            except lock.Busy:
                raise InputError(f"Another download is writing to {self._storage.url}.") from None
            self._scans = {}
            for stale in ("_records", "_tree"):
                vars(self).pop(stale, None)
            yield

    def place(self, bundle: Bundle, outputs: Sequence[Output], brought: Sequence[Archive]) -> None:
        """Give files their names and record them. They replace the pieces that the user `brought`.

        No other file is overwritten: that raises InputError, unless it has the same size.
        """
        storage, own = self._storage, {one.full for one in brought}
        moving = []
        for output in outputs:
            full = storage.full(output.path)
            if full in own or not storage.store.kind(full):
                moving += [output] if output.file.full != full else []
            elif length_of(storage.store.stamp(full)) != output.file.size:
                raise InputError(
                    f"{output.path} is in the way of {bundle.path}. Move or delete it."
                )
        try:
            self._confirm()
        except lock.Busy:
            raise SnvcError(f"Another download has taken over {storage.url}.") from None
        for output in moving:
            self._move(output.file, output.path, output.file.full in own)
        files = [_Placed(one.path, one.file.size, one.witnesses) for one in outputs]
        checksum = bundle.checksum if bundle.pieces[0].url else None
        record = msgspec.json.encode(_Record(bundle.path, checksum, files))
        self._hidden.write(f"{_RECORDS}/{digest(bundle.path)}.json", record)
        storage.remove({one.link for one in brought} - {one.path for one in outputs})
        self.discard(bundle)

    def discard(self, bundle: Bundle) -> None:
        """Delete a bundle's unfinished files."""
        shutil.rmtree(self.work_of(bundle), ignore_errors=True)

    def _move(self, file: Archive, path: str, brought: bool) -> None:
        storage = self._storage
        try:
            if brought:
                storage.move({file.link: path})
            else:
                storage.keep(file.full, path)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            # The user has linked a folder to another disk.
            folder, name = posixpath.split(storage.full(path))
            storage.keep(shutil.copyfile(file.full, f"{folder}/.{name}.partial"), path)

    def _remains(self, file: _Placed) -> bool:
        if loose := self.loose(file.path):  # A label file may have been mended since.
            return loose.size == file.size or not is_archive(file.path)
        # Desktops unpack an archive into a folder of its name.
        folder, namesake = posixpath.dirname(file.path), file.path.rpartition(".")[0]
        return bool(file.witnesses) and any(
            all(self._tree.exists(join(base, name)) for name in file.witnesses)
            for bases in ([folder, namesake], with_wrappers(self._tree, [folder]))
            for base in bases
        )

    def _scan(self, folder: str) -> Stamps:
        if folder not in self._scans:
            self._scans[folder] = self._storage.store.scan(self._storage.full(folder))[0]
        return self._scans[folder]

    @cached_property
    def _tree(self) -> Folder:
        return Folder(self._data, self.name)

    @cached_property
    def _records(self) -> dict[str, _Record]:
        hidden, records = self._hidden, {}
        names = hidden.store.scan(hidden.full(_RECORDS))[0]
        for content in hidden.read_all([f"{_RECORDS}/{name}" for name in names]) if names else ():
            try:
                record = msgspec.json.decode(content, type=_Record)
            except msgspec.DecodeError:
                continue  # Its files are checked again.
            records[record.path] = record
        return records
