"""The base of formats in which a few files list every image with its labels."""

import posixpath
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, ClassVar, TypeVar

import msgspec

from converters.formats.base import Proposal, drop_needless_subsets, split_of, subset_of
from converters.formats.probing.images import annotation_files, homes_of
from converters.io.cutting import cut_lines
from converters.io.excerpts import Excerpt
from converters.io.folder import IMAGE_SUFFIXES, Folder, is_image, join
from converters.io.json_stream import record_of
from converters.io.parsing import parsing
from converters.io.pictures import read_picture
from converters.reading.base import Format, Paths
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels, well_formed
from corpus.errors import Absent, Drop
from corpus.items.base import Item

T = TypeVar("T")
Locate = Callable[[Folder, Sequence[str], str], str]

_SAMPLED = 50
_SIZE: type[Any] = tuple[float | None, float | None]


class StatedSize(msgspec.Struct):
    width: float | None = None
    height: float | None = None


class ImageRecord(msgspec.Struct, gc=False):
    """Some of an image's annotations. An image may have any number of such records."""

    image: str
    """The image's file name. Empty if another record with this `id` gives it."""
    rows: Sequence[object] = ()
    size: tuple[float | None, float | None] = (None, None)
    id: str | None = None


class PerDatasetFormat(Format):
    annotations: Paths
    """The annotation files. Every file that matches is read, as one dataset."""
    images: Paths = [""]
    """The folders that file names start from."""
    partial_download: bool = False
    """Whether images are fetched one by one, so that an absent one is counted but is no error."""

    row: ClassVar[Any]
    """The type of one annotation."""
    class_field: ClassVar[str | int | None] = None
    """Where an annotation names its class or phrase, to tell what a malformed one costs."""
    box_field: ClassVar[str | None] = None
    """Where an annotation has a box that its other shapes can do without."""
    locate: ClassVar[Locate] = Folder.locate
    """How a file is found from its name, given the folders that names start from."""
    signature: ClassVar[re.Pattern[bytes]]
    """A pattern that is found near the start of a file in this format."""
    suffixes: ClassVar[tuple[str, ...]] = (".json", ".jsonl")
    placeholders: ClassVar[dict[str, Any]] = {}
    """Values for required options, so that `detect` can list a file before they are known."""

    @abstractmethod
    def image_records(self, folder: Folder, path: str) -> Iterable[ImageRecord | Drop]:
        """The records of the file at `path`, or a Drop with a key for one that names no image."""

    @abstractmethod
    def annotate(self, labels: Labels, rows: list[Any]) -> None:
        """Add one image's well-formed `rows`, each of the type `row`, to its `labels`."""

    def add_options(self, proposal: Proposal, sample: list[ImageRecord], folder: Folder) -> None:
        """Add the format's own options to `proposal`, or name them as unknown, from a `sample`."""

    def expects(self) -> Sequence[Sequence[str]]:
        return [self.annotations, [f"{directory or '.'}/" for directory in self.images]]

    def excerpts(self, folder: Folder) -> list[Excerpt]:
        """Runs of lines, for an `image_records` that reads each line of `json_records` alone."""
        return cut_lines(folder, folder.paths(self.annotations), self.encoding)

    def index(self, folder: Folder, index: Index) -> None:
        added, homes = set(), folder.expanded(self.images)
        for path in folder.documents(self.annotations):
            with parsing(folder, path):
                for record in self.image_records(folder, path):
                    if isinstance(record, Drop):
                        index.add(record.key or path, lost=record)
                        continue
                    key = record.id or record.image.replace("\\", "/")
                    if key not in added and record.image:
                        added.add(key)
                        self._add(key, record, folder, homes, index)
                    index.attach_many(key, record.rows)

    def _add(
        self, key: str, record: ImageRecord, folder: Folder, homes: Sequence[str], index: Index
    ) -> None:
        index.assumptions.first(key, record.image)
        try:
            image = locate_image(folder, homes, record.image, type(self).locate)
            if self.partial_download and not folder.exists(image):
                raise Absent("image_not_downloaded", record.image)
            index.add(key, record.size, (image,))
        except Drop as drop:
            index.add(key, lost=drop)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Item | Drop]:
        width, height = entry.record(_SIZE)
        size = None if width is None or height is None else (width, height)
        labels = Labels.open(self, folder, entry.key, entry.files[0], size)
        rows = entry.attached(self.row)
        self.annotate(labels, well_formed(labels, rows, self.class_field, self.box_field, self.row))
        yield labels.finish()

    @classmethod
    def fits(cls, folder: Folder, path: str) -> bool:
        """Whether a file is in this format, by its start."""
        return bool(cls.signature.search(folder.head(path)))

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        proposals: list[Proposal] = []
        for paths in annotation_files(folder, cls.suffixes, partial(cls.fits, folder)):
            proposals += (one for path in _as_patterns(paths) for one in cls._propose(folder, path))
        drop_needless_subsets(proposals)
        return proposals

    @classmethod
    def _propose(cls, folder: Folder, pattern: str) -> Iterator[Proposal]:
        sample: list[ImageRecord] = []
        for path in folder.paths([pattern])[:_SAMPLED]:
            reader = cls(annotations=[path], **cls.placeholders)
            with parsing(folder, path):
                records = reader.image_records(folder, path)
                named = (one for one in records if isinstance(one, ImageRecord) and one.image)
                sample += islice(named, _SAMPLED)
        if not sample:
            return
        homes = homes_of(folder, [one.image for one in sample], pattern)
        options = {"annotations": pattern, "images": homes[:1] or [""]}
        proposal = Proposal(options, split_of(pattern), subset_of(pattern.rpartition(".")[0]))
        if len(homes) != 1:
            proposal.unknown["images"] = f"the folder that holds {sample[0].image}"
        reader.add_options(proposal, sample, folder)
        yield proposal


def _as_patterns(paths: list[str]) -> list[str]:
    """A folder's label files or, if they are many and of one split, one pattern for them all."""
    kinds = {(split_of(path), posixpath.splitext(path)[1]) for path in paths}
    if len(paths) <= _SAMPLED or len(kinds) > 1:
        return paths
    return [join(posixpath.dirname(paths[0]), f"*{kinds.pop()[1]}")]


def locate_image(
    folder: Folder, directories: Sequence[str], name: str, locate: Locate = Folder.locate
) -> str:
    """The file that an annotation names, with or without its extension."""
    if is_image(name):
        return locate(folder, directories, name)
    paths = (locate(folder, directories, name + suffix) for suffix in (*IMAGE_SUFFIXES, ""))
    return next(filter(folder.exists, paths), None) or folder.locate(directories, f"{name}.jpg")


def sampled_rows(sample: Iterable[ImageRecord], shape: type[T]) -> list[T]:
    """The well-formed annotations of some records, for autodetection to look at."""
    rows = (record_of(msgspec.json.encode(row), shape, "") for one in sample for row in one.rows)
    return [row for row in rows if not isinstance(row, Drop)]


def sampled_with_sizes(
    sample: Iterable[ImageRecord], shape: type[T], folder: Folder, directories: Sequence[str]
) -> Iterator[tuple[T, tuple[int, int]]]:
    """The annotations of `sampled_rows` whose image can be read, each with that image's size."""
    for record in sample:
        with suppress(Drop):
            size = read_picture(folder, locate_image(folder, directories, record.image)).size
            yield from ((row, size) for row in sampled_rows([record], shape))
