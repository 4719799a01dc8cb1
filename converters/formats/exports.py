"""The base of files that a labelling tool exports, which name images as that tool saw them."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain, islice
from typing import ClassVar, TypeVar

import msgspec

from converters.formats.base import (
    Proposal,
    drop_needless_subsets,
    named_split,
    split_of,
    subset_of,
)
from converters.formats.per_dataset import ImageRecord, PerDatasetFormat, sampled_rows
from converters.formats.probing.homes import Homes
from converters.formats.probing.images import annotation_files
from converters.io.folder import Folder, join
from converters.io.image_names import ImageFinder, spellings
from converters.io.parsing import parsing
from converters.io.pictures import read_picture
from converters.reading.indexing.index import Index
from corpus.errors import Absent, Drop, InputError, Missing, Unreadable

T = TypeVar("T")

_SAMPLED = 2000
_TRIED = 8


class Predictions(InputError):
    """A file holds a model's scored detections, which are not labels."""


class ExportFormat(PerDatasetFormat):
    """A format whose image names may be URLs, or paths of another machine.

    A record without an `id` holds all of an image's annotations. One that holds only some has the
    image's name as its `id`.
    """

    per_image: ClassVar[str] = ""
    """The pattern of its files' names, if the tool may also write one for each image."""

    def sections(self, folder: Folder, path: str) -> list[str]:
        """The subsets that a file assigns its images to. If it has any, `section` selects one."""
        return []

    def no_images(self, name: str) -> str:
        """What to ask for when the image `name` is not found."""
        return f"the folder that holds {name}"

    def index(self, folder: Folder, index: Index) -> None:
        finder, directories = ImageFinder(folder), folder.expanded(self.images)
        joins: dict[str, str] = {}
        contents: dict[str, int] = {}  # A hash of each file's labels, if one record gave them all.
        for number, record in enumerate(self._all_records(folder), 1):
            if isinstance(record, ImageRecord) and not (record.id or record.image):
                record = Unreadable("label_broken", f"record {number} names no image")
            if isinstance(record, Drop):
                if not record.key:  # An excerpt cannot tell the record's number in the job.
                    index.assumptions.whole()
                index.add(record.key or f"record {number}", lost=record)
                continue
            key = (record.id or record.image).replace("\\", "/")
            lost = None
            try:
                image = joins.get(key) or finder.find(directories, key)
            except Drop as drop:
                image, lost = None, drop
            if image is None:
                image, lost = f"?{key}", lost or self._absence(record, folder.link(directories[0]))
            content = hash(msgspec.json.encode(record.rows)) if record.rows and not record.id else 0
            is_new = bool(record.image) and key not in joins
            if is_new:
                index.assumptions.first(image, key if record.id else None)
            if is_new and image not in contents:
                contents[image] = 0
                index.add(_shown(key), record.size, () if lost else (image,), join=image, lost=lost)
            elif is_new or (content and contents[image]):
                if not content or content != contents[image]:
                    # Two names for one file, or two sets of labels. Both entries become ambiguous.
                    index.add(_shown(key), join=image, lost=Drop("ambiguous_id"))
                content, record = 0, msgspec.structs.replace(record, rows=())
            if record.image:
                joins[key], contents[image] = image, content or contents[image]
            index.attach_many(image, record.rows)

    def _absence(self, record: ImageRecord, directory: str) -> Drop:
        if self.partial_download:
            return Absent("image_not_downloaded", record.image)
        kind = Missing if record.rows else Absent
        is_relative = not re.search("^[/.]|[:\\\\?]", record.image)
        name = record.image if is_relative else _file_of(record.image)
        return kind("image_missing", join(directory, name))

    def _all_records(self, folder: Folder) -> Iterator[ImageRecord | Drop]:
        paths = folder.documents(self.annotations)
        one_each = self.per_image and len(paths) > 1
        for path in paths:
            try:
                with parsing(folder, path):
                    records = iter(self.image_records(folder, path))
                    if first := next(records, None):
                        yield from chain([first], records)
                    elif one_each:
                        raise ValueError("it describes no image")
            except Unreadable as drop:
                if not one_each:
                    raise
                stray = (head := folder.head(path)) and not self.signature.search(head)
                yield (
                    Drop("other_format", path, path)
                    if stray
                    else Unreadable(drop.reason, drop.detail, path)
                )

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        exports = list(cls._exports(folder))
        homes = Homes(folder, exports)
        proposals: list[Proposal] = []
        scored: dict[str, Predictions] = {}
        for path in exports:
            whole = cls(annotations=[path], **cls.placeholders)
            sections = [] if "*" in path else whole.sections(folder, path)
            for section in sections or [""]:
                try:
                    found = list(whole._proposals(folder, homes, section))
                except Predictions as error:
                    scored[path] = error
                    continue
                if found and not named_split(section) and any(map(named_split, sections)):
                    found[0].unknown["splits"] = f"the split of `{section}`, as in {{val: val}}"
                proposals += found
        if scored and not proposals:
            raise next(iter(scored.values()))
        drop_needless_subsets(proposals)
        return proposals + [Proposal({"annotations": path}, scored=True) for path in scored]

    def _proposals(self, folder: Folder, homes: Homes, section: str) -> Iterator[Proposal]:
        path, chosen = self.annotations[0], {"section": section} if section else {}
        reader = type(self)(annotations=[path], **self.placeholders | chosen)
        records = (one for one in reader._all_records(folder) if isinstance(one, ImageRecord))
        sample = list(islice((one for one in records if one.image and one.rows), _SAMPLED))
        if not sample:
            return
        names = list(dict.fromkeys(one.image for one in sample))
        found = homes.of(names, path, section)
        place = join(path.rpartition(".")[0], section)
        options = {"annotations": path, "images": found[:1] or [""]} | chosen
        proposal = Proposal(options, split_of(place), subset_of(place))
        if not found:
            proposal.unknown["images"] = reader.no_images(_file_of(names[0]))
        elif found[1:]:
            proposal.unknown["images"] = f"the images of {path}: in {' or '.join(found[:4])}"
        reader.add_options(proposal, sample, folder)
        yield proposal

    @classmethod
    def _exports(cls, folder: Folder) -> Iterator[str]:
        """The files in this format. A folder's are one pattern if each describes one image."""
        for paths in annotation_files(folder, cls.suffixes, partial(cls.fits, folder)):
            tried = paths[:_TRIED] if cls.per_image else []
            if sum(cls._has_one_image(folder, path) for path in tried) > 1:
                yield join(posixpath.dirname(paths[0]), cls.per_image)
            else:
                yield from paths

    @classmethod
    def _has_one_image(cls, folder: Folder, path: str) -> bool:
        try:
            with parsing(folder, path):
                records = cls(annotations=[path], **cls.placeholders).image_records(folder, path)
                return len(list(islice(records, 2))) == 1
        except (Drop, InputError):
            return False


def sampled_with_sizes(
    sample: Iterable[ImageRecord], shape: type[T], folder: Folder, directories: Sequence[str]
) -> Iterator[tuple[T, tuple[int, int]]]:
    """The well-formed annotations of some records, each with the size of its image."""
    finder, size_of = ImageFinder(folder), cache(lambda path: read_picture(folder, path).size)
    for record in sample:
        with suppress(Drop):
            if path := finder.find(directories, record.image):
                yield from ((row, size_of(path)) for row in sampled_rows([record], shape))


def _shown(name: str) -> str:
    """An image's name as its key: a URL loses its query, which may hold a signature."""
    return "/".join(spellings(name)[-1]) if "?" in name else name


def _file_of(name: str) -> str:
    return next((parts[-1] for parts in reversed(spellings(name))), posixpath.basename(name))
