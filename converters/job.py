"""One reader's pass over one split of a source, from files to items."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import msgspec
from pydantic import ValidationError

from converters import formats
from converters.declaration import problems
from converters.decontamination.exclusions import Exclusions
from converters.formats.splits import Admission, format_options
from converters.io.excerpts import Excerpt
from converters.io.folder import Folder, is_image
from converters.io.pictures import read_headers
from converters.origins import Sightings
from converters.plain import plain_images
from converters.reading.base import Format
from converters.reading.indexing.entries import IndexEntry, stamped_files
from converters.reading.indexing.index import Index
from corpus.errors import Drop, InputError, Missing, Unreadable
from corpus.items.base import Item
from corpus.items.plain import PlainImage

Admits = Callable[[str], bool] | None
Refusal = Callable[[Sequence[IndexEntry]], Sequence[Drop | None]]
"""A test that gives, for each of some entries, the reason why it must not be read, or None."""


class Lost(NamedTuple):
    """Items that could not be read."""

    key: str
    drop: Drop
    items: int = 1
    annotations: int = 0


def make_reader(name: str, options: dict[str, Any], source: str) -> Format:
    try:
        Admission.model_validate(options)
        return formats.get(name)(**format_options(options))
    except ValidationError as error:
        reader = formats.get(name)
        known = ", ".join(one for one in reader.model_fields if one not in reader.unused)
        raise InputError(
            f"The declaration of {source} does not fit the format {name}. {problems(error)}. "
            f"Its options are {known}."
        ) from error


class Job(msgspec.Struct, frozen=True):
    source: str
    subset: str
    split: str
    format: str
    options: dict[str, Any]
    base: str
    """The folder that paths start from, relative to the data root."""
    tasks: tuple[str, ...] = ()
    engines: dict[str, tuple[str, ...]] = {}
    """For each task whose labels models make, the engines that make them."""
    relabelled: tuple[str, ...] = ()
    """The tasks whose engines set the dataset's own labels aside. Others' only fill their gaps."""
    origin: tuple[str, ...] = ()
    same_as: tuple[str, str, str] | None = None
    """The source, subset and task that give the same rows."""

    @property
    def scope(self) -> str:
        """What its samples' ids start with."""
        return "/".join(filter(None, (self.source, self.subset, self.split)))

    @property
    def recipe(self) -> dict[str, Any]:
        """What a manifest keeps of the job, besides the source and the split."""
        kept = "subset", "format", "options", "base", "origin"
        return {name: getattr(self, name) for name in kept}

    def reader(self) -> Format:
        return make_reader(self.format, self.options, self.source)

    def refusals(
        self, exclusions: Exclusions, folder: Folder, entries: Sequence[IndexEntry]
    ) -> list[Drop | None]:
        """For each entry, why it may not be trained on."""
        link = folder.link
        paths = [[one.key, *map(link, one.files)] for one in entries]
        return exclusions.refusals(paths, self.origin)

    def excerpts(self, folder: Folder) -> list[Excerpt]:
        """Parts of its annotation files that can be indexed apart. None if they cannot be cut."""
        with suppress(InputError), self._explained():
            if (reader := self.reader()).divisible:
                return reader.excerpts(folder)
        return []

    def admission(self, folder: Folder) -> Admits:
        """The test of which images are this split's, unless all are."""
        with self._explained():
            return Admission.model_validate(self.options).test(folder, self.split)

    def index(
        self,
        folder: Folder,
        limit: int | None = None,
        sightings: Sightings | None = None,
        admits: Admits = None,
    ) -> Index:
        """Index the folder, or its excerpt. `admits` is its `admission`, if that is known."""
        reader = self.reader()
        index = Index(folder, limit, sightings, admits or self.admission(folder), self.split)
        with self._explained():
            reader.index(folder, index)
            for problem in folder.problems:  # Nobody can tell whether the job needs what is lost.
                index.add(problem.detail, lost=problem, cost=0)
        return index

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Drop as drop:
            raise InputError(f"Cannot read {drop.detail or self.scope} ({drop.reason}).") from drop
        except UnicodeEncodeError as error:
            raise InputError(f"Rename {error.object!r}: its name is not UTF-8.") from error
        except msgspec.DecodeError as error:
            raise InputError(
                f"{self.scope} is not in the {self.format} format ({error})."
            ) from error

    def items(
        self,
        folder: Folder,
        entries: list[IndexEntry],
        refusal: Refusal | None = None,
        step: int = 1,
        plain: type[PlainImage] | None = None,
    ) -> Iterator[Item | Lost]:
        """The entries' items. So many are tested, and have their headers read, in each `step`.

        An image may come as the `plain` kind.
        """
        reader = self.reader()
        folder.prefetch(stamped_files(entries))
        start = 0
        while some := entries[start : start + step]:
            if plain:  # An image that proves not to be plain is read a second time.
                some = some[: folder.rereadable(one.stamps for one in some)]
            start += len(some)
            refused = refusal(some) if refusal else [None] * len(some)
            drops = [one.drop() if one.loss else no for one, no in zip(some, refused, strict=True)]
            wanted = [one for one, drop in zip(some, drops, strict=True) if not drop]
            if step > 1:
                read_headers(
                    folder, filter(is_image, [one.files[0] for one in wanted if one.files])
                )
            columns = plain_images(plain, reader, folder, wanted) if plain else {}
            for entry, drop in zip(some, drops, strict=True):
                if not drop and entry.join in columns:
                    yield columns[entry.join]
                    continue
                done = 0
                try:
                    if drop:
                        raise drop
                    for item in reader.read(entry, folder):
                        if isinstance(item, Drop):
                            done += 1
                            yield Lost(item.key or entry.key, item)
                        else:
                            done += item.count
                            yield item
                except (Drop, msgspec.DecodeError) as error:  # Anything else is a bug.
                    yield _lost(entry, folder, error, done)


def _lost(entry: IndexEntry, folder: Folder, error: Exception, done: int) -> Lost:
    """What an error costs, once so many of an entry's items are `done`."""
    if isinstance(error, Missing):
        stamps = stamped_files([entry])
        if any(stamp and folder.link(path) == error.detail for path, stamp in stamps):
            raise FileNotFoundError(f"{error.detail} vanished during the build") from error
    drop = error if isinstance(error, Drop) else Unreadable("label_broken", str(error))
    return Lost(entry.key, drop, max(entry.size - done, 1), len(entry.attachments))
