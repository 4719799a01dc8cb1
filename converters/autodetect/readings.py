"""A reading: one format's way to read some files, with the files that it turns out to read.

They are learnt by running the format's `index`, so a format needs to declare nothing more.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import msgspec
from msgspec import Raw
from pydantic import ValidationError

from converters import formats
from converters.autodetect.inventory import Inventory
from converters.formats.base import Proposal
from converters.formats.splits import format_options
from converters.io.folder import Folder, is_image
from converters.reading.base import Format
from converters.reading.indexing.buckets import BUCKETS
from converters.reading.indexing.entries import IndexEntry, pack, unpack
from converters.reading.indexing.index import Index
from converters.reading.paired import Pair, Paired
from converters.reading.scene_folders import SceneFolders
from corpus.errors import Drop, InputError
from corpus.items.base import Item
from corpus.items.image import ImageItem

FAULTS = (Drop, InputError, ValidationError, msgspec.DecodeError, UnicodeError)
"""What bad files or options raise."""
_SAMPLED = 16
_SCENE_TASKS = frozenset({"depth", "normal", "camera_pose", "spatial_qa", "navigation"})


@dataclass(eq=False)
class Reading:
    folder: Folder
    format: str
    proposal: Proposal
    reader: Format | None = None
    """None while the options are incomplete."""
    images: dict[str, Sequence[str]] = field(default_factory=dict)
    """The first file of each entry, which is its image or holds it, and the entry's other files."""
    documents: set[str] = field(default_factory=set)
    """The files that describe many entries."""
    joins: dict[str, str] = field(default_factory=dict)
    """What the index calls the entry of each image."""
    absent: list[str] = field(default_factory=list)
    """The images that it describes and that are not there."""
    inner: int = 0
    """How many more items it has than entries, as when one file holds many images."""
    sample: Sequence[IndexEntry] = ()
    stated: bool = False
    """Whether the dataset says what its split is."""
    tasks: list[str] | None = None
    """Its share of the tasks, where other readings have the same images."""
    whole: "Reading | None" = None
    """What it would be if its declaration admitted every image."""

    @property
    def name(self) -> str:
        """Its label files, as messages name them."""
        options = self.proposal.options
        own = strings(options.get(key) for key in ("labels", "annotations", "depth", "poses"))
        return own[0] if own else self.paths

    @property
    def paths(self) -> str:
        texts = strings(self.proposal.options.values())
        return ", ".join(([one for one in texts if set(one) & set("./*")] or texts)[:4])

    @property
    def size(self) -> int:
        return len(self.images) + self.inner

    @property
    def labels(self) -> set[str]:
        """The files that it reads besides the images."""
        own = (path for path in self.images if not is_image(path))
        return self.documents.union(own, *self.images.values())

    @property
    def files(self) -> set[str]:
        return self.documents.union(self.images, *self.images.values())

    @property
    def is_flat(self) -> bool:
        """Whether its items are single labelled images, and no scenes or bare pictures."""
        kind = formats.get(self.format)
        if issubclass(kind, SceneFolders) or kind.family or kind.prebuilt or kind.footage:
            return False
        offers = self.reader.offers() if self.reader else {"bbox"}
        return bool(offers) and not _SCENE_TASKS & offers

    def entries(self, images: Iterable[str] | None = None) -> Iterator[IndexEntry]:
        """The index entries of some images, or of all. Each call indexes anew."""
        if self.reader:
            joins = None if images is None else {self.joins[one] for one in images}
            index = Index(self.folder) if joins is None else _Recorder(self.folder, joins)
            with _left_to_the_build():
                self.reader.index(self.folder, index)
                if isinstance(index, _Recorder):
                    yield from index.sample()
                else:
                    yield from (one for unit in index.units() for one in unpack(unit.payload)[0])

    def items(self, entry: IndexEntry) -> Iterator[ImageItem]:
        """The items of an entry, as far as they can be read."""
        if self.reader and not entry.loss:
            with _left_to_the_build():
                items = self.reader.read(entry, self.folder)
                yield from (one for one in items if isinstance(one, ImageItem))

    def fault(self, entry: IndexEntry) -> Drop | None:
        """Why an entry is left out as a whole, if it is."""
        with _left_to_the_build():
            try:
                list(self.reader.read(entry, self.folder) if self.reader else ())
            except Drop as drop:
                return drop
        return None


def reading_of(folder: Inventory, format_name: str, proposal: Proposal) -> Reading:
    """What a proposal reads or, where its options are incomplete, would read."""
    reading, kind = Reading(folder, format_name, proposal), formats.get(format_name)
    options = format_options(proposal.options)
    if not proposal.unknown:
        with suppress(*FAULTS):
            # With no class dropped, `class_names` ends up with every name that was met.
            reading.reader = kind(**options | {"drop": []})
    if not (reading.reader and _record(reading, reading.reader, folder)):
        stand_in = _stand_in(kind, proposal)
        if not (stand_in and _record(reading, stand_in, folder)):
            matched = (folder.paths([one]) for one in strings(proposal.options.values()))
            reading.documents = {path for paths in matched for path in paths}
        reading.documents.update(filter(folder.exists, strings(proposal.options.values())))
        reading.documents.update(folder.paths(strings([options.get("instances")])))
        reading.sample = ()
    return reading


def strings(values: Iterable[Any]) -> list[str]:
    """The texts among some options' values and in their lists."""
    lists = (one if isinstance(one, list) else [one] for one in values)
    return [value for several in lists for value in several if isinstance(value, str)]


@contextmanager
def _left_to_the_build() -> Iterator[None]:
    """Pass over a reader's failure, which the build meets again and reports as what it is."""
    try:
        yield
    except OSError:  # It may not come again, and the files would be misjudged.
        raise
    except Exception:
        return


def _stand_in(kind: type[Format], proposal: Proposal) -> Format | None:
    """A reader that finds the same files, and needs no classes or units to do so."""
    with suppress(*FAULTS):
        if issubclass(kind, Paired):
            defaults = {key: kind.model_fields[key].default for key in ("by_name", "skip")}
            shared = {k: one for k, one in proposal.options.items() if k in Paired.model_fields}
            return _Pairs(**defaults | shared)
        known = {key: one for key, one in format_options(proposal.options).items() if one}
        placeholders = getattr(kind, "placeholders", {})
        reader = kind(**placeholders | known)
        reader.model_fields_set.difference_update(placeholders.keys() - known)  # Nobody gave them.
        return reader
    return None


def _record(reading: Reading, reader: Format, folder: Inventory) -> bool:
    recorder = _Recorder(folder)
    folder.opened = set()
    indexed = False
    with _left_to_the_build():
        reader.index(folder, recorder)
        indexed = True
    if not indexed:
        return False
    reading.documents, folder.opened = folder.opened, set()
    for join, files, size in recorder.added:
        if folder.exists(files[0]):
            reading.joins[files[0]] = join
            earlier = reading.images.get(files[0])
            reading.inner += size - (earlier is None)
            others = *files[1:], *recorder.attached.get(join, ())
            reading.images[files[0]] = tuple({*earlier, *others}) if earlier else others
        else:
            reading.absent.append(files[0])
    reading.absent += recorder.missing
    reading.sample = recorder.sample() if "bbox" in reader.offers() else []
    return True


class _Pairs(Paired):
    def offers(self) -> frozenset[str]:
        return frozenset()

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterable[Item]:
        return ()


class _Recorder(Index):
    """An index that notes each entry's files, and keeps only the `wanted` entries or a few."""

    def __init__(self, folder: Folder, wanted: Collection[str] | None = None) -> None:
        super().__init__(folder)
        self._wanted = set(wanted or ())
        self._room = _SAMPLED if wanted is None else 0
        self._kept: list[bytes] = []
        self.added: list[tuple[str, Sequence[str], int]] = []
        self.attached: dict[str, list[str]] = {}
        self.missing: list[str] = []

    def add(self, key: str, record: object = None, files: Sequence[str] = (), **more: Any) -> None:
        join, lost, size = more.get("join") or key, more.get("lost"), more.get("size", 1)
        if lost and lost.reason == "image_missing":
            self.missing.append(key)
        if lost or not files:
            return
        self.added.append((join, files, size))
        if join in self._wanted or len(self._wanted) < self._room:
            self._wanted.add(join)
            entry = join, key, size, files, [None] * len(files), record
            self._kept.append(msgspec.json.encode(entry) + b",")

    def attach(self, join: str, record: object, files: Sequence[str] = ()) -> None:
        if files:
            self.attached.setdefault(join, []).extend(files)
        self.attach_many(join, [record])

    def attach_all(
        self, joins: Sequence[str], records: Iterable[object], bulks: Iterable[Raw] | None = None
    ) -> None:
        kept = [*map(self._wanted.__contains__, joins)]
        own = [*compress(joins, kept)], compress(records, kept), bulks and compress(bulks, kept)
        super().attach_all(*own)

    def attach_many(self, join: str, records: Iterable[object]) -> None:
        if join in self._wanted:
            super().attach_many(join, records)

    def sample(self) -> list[IndexEntry]:
        """The entries that are kept, ready to be read."""
        with closing(self._attachments):
            attached = self._attachments.take(range(BUCKETS))
        return unpack(pack(self.shared, self._kept, attached))[0]
