"""A source's files: local or remote, loose or in archives. Readers open files in no other way."""

import copy
import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from operator import attrgetter
from typing import BinaryIO

from converters.io.excerpts import Excerpt
from converters.io.fetching import LISTINGS_AHEAD, SMALL, Ends, Fetcher
from converters.io.patterns import Match, Names
from converters.io.prefetch import kept_together
from corpus.errors import Drop, Missing
from corpus.files.faults import is_absent
from corpus.files.listing import Listing
from corpus.files.listing import fold as fold
from corpus.files.members import Archive
from corpus.files.store import length_of as length_of
from corpus.files.tree import CACHED_NAMES, Tree
from corpus.items.picture import Picture
from corpus.paths import leaves_root

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".gif", ".ppm")
_SMALL_FILE = 16 << 10
"""The length below which `Folder.hold` reads a file ahead."""
_MATCHES = 256
"""The most files that `Folder.match_columns` gives at a time."""
_NAME = attrgetter("string")


def join(directory: str, name: str) -> str:
    if directory in ("", "."):
        return name
    return directory + name if directory.endswith("/") else f"{directory}/{name}"


def split_source(path: str) -> tuple[str, str]:
    """The folder of another source that a path starts with, if any, and the path inside it."""
    if not path.startswith("/"):
        return "", path
    source, _, rest = path[1:].partition("/")
    return f"/{source}", rest


def last_parts(path: str, count: int | None) -> str:
    """The last `count` names of a path with either kind of slash; None keeps them all."""
    return "/".join(path.replace("\\", "/").split("/")[-(count or 0) :])


def is_image(path: str) -> bool:
    return path.lower().endswith(IMAGE_SUFFIXES)


class Folder:
    """A source's files. Paths start from its folder or, with a leading `/`, from the data root."""

    def __init__(
        self, data: str, base: str = "", watch: bool = False, cache: str = "memory://snvc-cache"
    ) -> None:
        """Open the folder `base` under the data root `data`, a path or an fsspec URL.

        With `watch`, it records what is listed and read in `digests` and `opened`.
        """
        self.data, self.base, self._prefix = data, base, join(base, "")
        self.cache = cache
        """Where a reader may keep what is costly to work out from these files."""
        self.digests: dict[str, str] = {}
        """A hash of each listing. While none changes, indexing gives the same result."""
        self.stamper: Callable[[Listing], None] | None = None
        """What may fill in a listing's stamps in less time, before its digest needs them all."""
        self._tree = Tree(data)
        self._fetcher = Fetcher(self._tree)
        self._watch = watch
        self._listings: dict[str, Listing] = {}
        self._listed_names = 0
        self._problems: dict[str, Drop] = {}
        self.opened: set[str] = set()
        """Every file that was read, if `watch` is set."""
        self.used: set[str] = set()
        """Every directory with a file that was read or stamped, if `watch` is set."""
        self.set_aside: set[str] = set()
        """Files that `paths` leaves out."""
        self.pictures: dict[str, Picture] = {}
        """What the image headers that were read ahead have shown, until a reader asks."""
        self._held: dict[str, bytes] = {}
        self.excerpt: Excerpt | None = None
        """All that this process is to index of the job's annotation files, if others share them."""

    def at(self, base: str) -> "Folder":
        """Another folder under the same data root, which need not list what this one has."""
        other = Folder(self.data, base, self._watch, self.cache)
        other._tree, other._fetcher = self._tree, Fetcher(self._tree)
        return other

    def excerpted(self, excerpt: Excerpt | None) -> "Folder":
        """A copy for indexing one excerpt. It has this folder's listings, but its own records."""
        other = copy.copy(self)
        other.excerpt, other._fetcher = excerpt, Fetcher(self._tree)
        other.digests, other._problems = dict(self.digests), dict(self._problems)
        other.opened, other.used = set(self.opened), set(self.used)
        other._listings, other._listed_names = {}, 0
        return other

    def documents(self, patterns: Iterable[str]) -> list[str]:
        """The annotation files to index: the `paths` of these patterns, or the excerpt's."""
        return [self.excerpt.path] if self.excerpt else self.paths(patterns)

    @property
    def archives(self) -> list[Archive]:
        """The archives that were looked into."""
        return list(self._tree.archives.values())

    @property
    def problems(self) -> list[Drop]:
        """What could not be listed of the archives that may fill the directories seen so far."""
        return [self._problems[key] for key in sorted(self._problems)]

    def link(self, path: str) -> str:
        """The path from the data root, as shards and messages give it."""
        return path[1:] if path[:1] == "/" else self._prefix + path

    def listing(self, directory: str = "") -> Listing:
        """A directory's files and folders, without hidden ones. An absent directory is empty."""
        listing = self._listings.get(directory)
        if listing is None:
            listing = self._fetcher.listing(self.link(directory).rstrip("/"))
            if self._watch:
                if self.stamper:
                    self.stamper(listing)
                self.digests[directory] = listing.digest
            for archive, drop in listing.problems:
                if self._may_fill(archive, directory):
                    self._problems[drop.detail] = drop
            names = 0 if listing.on_disk else len(listing.files)
            self._listed_names += names
            if self._listed_names > CACHED_NAMES:
                self._listings, self._listed_names = {}, names
                self._tree.forget()
            self._listings[directory] = listing
        return listing

    def stamp(self, path: str) -> str | None:
        """A file's length, a colon and a mark of its version; None if there is no such file."""
        directory, slash, name = path.rpartition("/")
        directory = directory or slash
        stamp = (self._listings.get(directory) or self.listing(directory)).stamp(name)
        if stamp and self._watch:
            self.used.add(directory)
        return stamp

    def exists(self, path: str) -> bool:
        directory, slash, name = path.rpartition("/")
        return name in self.listing(directory or slash).files

    def is_zipped(self, path: str) -> bool:
        """Whether a file is a member of a zip."""
        return self.exists(path) and self._fetcher.is_zipped(self.link(path))

    def find(self, path: str) -> str | None:
        """A file or folder as it is stored, whatever the case and Unicode form of `path`."""
        found = "/" if path.startswith("/") else ""
        for name in path.split("/"):
            if name not in ("", "."):
                if (stored := self.listing(found).spelling(name)) is None:
                    return None
                found = join(found, stored)
        return found

    def locate(self, directories: Sequence[str], name: str) -> str:
        """The path of the file `name`, as an annotation spells it, in the first directory with it.

        A missing file gets the path where it was expected, so that reading it names that. Raises
        Drop for a name that leaves the source.
        """
        rooted = f"/{name}"
        if "\\" in name or ":" in name or "\0" in name or "//" in rooted or "/." in rooted:
            paths = [_contained(directory, name) for directory in directories]
        else:
            paths = [join(directory, name) for directory in directories]
        for path in paths:
            if self.exists(path):
                return path
        return next(filter(None, map(self.find, paths)), paths[0])

    def match(self, pattern: str, suffixes: Sequence[str] = ()) -> Iterator[Match]:
        """The files that fit `pattern`, in a fixed order, ignoring case; folders if it ends in `/`.

        `*` stands for part of a name and `**` for any number of folders. Unless the pattern ends in
        one of `suffixes`, it is followed by any of them.
        """
        for paths, captures in self.match_columns(pattern, suffixes):
            yield from map(Match, paths, captures)

    def match_columns(
        self, pattern: str, suffixes: Sequence[str] = ()
    ) -> Iterator[tuple[list[str], list[tuple[str, ...]]]]:
        """The paths and captures that `match` gives, many at a time."""
        folders, names = self._searched(pattern, suffixes)
        for directory, captures in folders:
            if not names:
                yield [directory], [captures]
                continue
            listing, prefix = self.listing(directory), join(directory, "")
            found = names.among(listing.files)
            found = found if listing.on_disk else iter(sorted(found, key=_NAME))
            while some := list(islice(found, _MATCHES)):
                paths = [prefix + one.string for one in some]
                yield paths, [captures + one.groups() for one in some]

    def paths(self, patterns: Iterable[str], suffixes: Sequence[str] = ()) -> list[str]:
        """The paths that `match` gives for the first of `patterns` that has any."""
        found = ([match.path for match in self.match(one, suffixes)] for one in patterns)
        return [path for path in next(filter(None, found), []) if path not in self.set_aside]

    def expanded(self, directories: Iterable[str]) -> list[str]:
        """The directories, each one that has a `*` replaced by the folders that it matches."""
        found = (("*" in one and self.paths([f"{one}/"])) or [one] for one in directories)
        return [path for paths in found for path in paths]

    def has(self, pattern: str, suffixes: Sequence[str] = ()) -> bool:
        """Whether `match` finds anything."""
        folders, names = self._searched(pattern, suffixes)
        for directory, _ in folders:
            if not names:
                return True
            few = () if self._watch else self._fetcher.glimpse(self.link(directory).rstrip("/"))
            if any(names.among(few)) or any(names.among(self.listing(directory).files)):
                return True
        return False

    def open(self, path: str) -> BinaryIO:
        """A file opened for reading bytes. Like `read`, it raises Missing if there is none."""
        try:
            return self._fetcher.open(self._opening(path))
        except OSError as error:
            raise self._failure(path, error) from None

    def read(self, path: str) -> bytes:
        if content := self._held.pop(path, None):
            return content
        try:
            return self._fetcher.read(self._opening(path))
        except OSError as error:
            raise self._failure(path, error) from None

    def head(self, path: str) -> bytes:
        """The first HEAD_BYTES of a file."""
        return self.ends(path, tail=False)[0]

    def ends(self, path: str, tail: bool = True) -> Ends:
        """A file's head, enough of its tail to tell how an image ends, and its length.

        Without `tail`, only the head is sure to be right.
        """
        try:
            return self._fetcher.ends(self._opening(path), tail)
        except OSError as error:
            raise self._failure(path, error) from None

    def quick_ends(self, paths: Sequence[str], head: int) -> Iterator[tuple[str, str, Ends | None]]:
        """The path, link and `ends` of files, for as long as they are loose on a warm disk.

        Their heads have up to `head` bytes. One that cannot be read has no ends.
        """
        links = [] if self._watch else list(map(self.link, paths))
        return zip(paths, links, self._fetcher.quick_ends(links, head), strict=False)

    def hold(self, lengths: Mapping[str, int]) -> None:
        """Read the small ones of these files, whose lengths are given, for `read` to hand out.

        On a warm disk, one loop over them is quicker than a read between other work.
        """
        small = [at for at, length in lengths.items() if length < _SMALL_FILE]
        found = self.quick_ends(small, _SMALL_FILE)
        self._held = {at: ends[0] for at, _, ends in found if ends and len(ends[0]) == lengths[at]}

    def prefetch(self, files: Iterable[tuple[str, str | None]]) -> None:
        """Name the files that may be read next, in order, each with its stamp.

        Slow storage then has them fetched ahead. What fails is tried again when it is read.
        """
        self._fetcher.expect({self.link(path): stamp for path, stamp in files})

    def rereadable(self, stamps: Iterable[Iterable[str | None]]) -> int | None:
        """How many groups of files can be read in turn, and then again without a request.

        None if storage is so quick that it does not matter.
        """
        sizes = (map(length_of, filter(None, group)) for group in stamps)
        return kept_together(sizes) if self._fetcher.pace.slow else None

    def will_read(self, paths: Iterable[str]) -> None:
        """`prefetch`, for `index`, which may list folders to learn the stamps."""
        if self._fetcher.pace.slow:
            self.prefetch((path, self.stamp(path)) for path in paths)

    def will_sample(self, paths: Iterable[str]) -> None:
        """`will_read`, for `detect`. Large files are left out, since their start may be enough."""
        self.will_read(path for path in paths if length_of(self.stamp(path) or "0") <= SMALL)

    def _opening(self, path: str) -> str:
        if self._watch and self.stamp(path):
            self.opened.add(path)
        return self.link(path)

    def _failure(self, path: str, error: OSError) -> Exception:
        if not is_absent(error):
            return error
        kind = "image" if is_image(path) else "file"
        return Missing(f"{kind}_missing", self.link(path))

    def _may_fill(self, archive: Archive, directory: str) -> bool:
        """Whether an archive is the source's. Beside other sources, it must have its name."""
        source = split_source(directory)[0][1:] or self.base.partition("/")[0]
        return "/" in archive.link or archive.link.lower().startswith(source.lower())

    def _listed_ahead(self, directory: str, names: Sequence[str]) -> Iterator[str]:
        """The paths of some subfolders, each given once those after it are being listed."""
        paths = [join(directory, name) for name in names]
        for number, path in enumerate(paths):
            if len(paths) > 1 and number % (LISTINGS_AHEAD // 4) == 0:
                self._fetcher.list_ahead(map(self.link, paths[number : number + LISTINGS_AHEAD]))
            yield path

    def _searched(
        self, pattern: str, suffixes: Sequence[str]
    ) -> tuple[Iterator[Match], Names | None]:
        """The folders that a pattern leads to and, unless it asks for those, the files' names."""
        parts = [part for part in pattern.split("/") if part not in ("", ".")]
        start = Match("/" if pattern.startswith("/") else "", ())
        if pattern.endswith("/") or not parts:
            return self._folders(start, parts), None
        endings = () if pattern.lower().endswith(tuple(suffixes)) else tuple(suffixes)
        last = "*" if parts[-1] == "**" else parts.pop()
        return self._folders(start, parts), Names(last, endings)

    def _folders(self, start: Match, parts: Sequence[str]) -> Iterator[Match]:
        if not parts:
            yield start
        elif parts[0] == "**":
            for below in self.descend(start.path):
                capture = below[len(start.path) :].lstrip("/")
                yield from self._folders(Match(below, (*start.captures, capture)), parts[1:])
        else:
            matches = list(Names(parts[0]).among(self.listing(start.path).folders))
            paths = self._listed_ahead(start.path, [one.string for one in matches])
            for path, found in zip(paths, matches, strict=True):
                yield from self._folders(Match(path, start.captures + found.groups()), parts[1:])

    def descend(self, directory: str) -> Iterator[str]:
        """A folder, and every folder below it. A forbidden one joins `problems`."""
        yield directory
        for inner in self._listed_ahead(directory, self.listing(directory).folders):
            try:
                self.listing(inner)
            except PermissionError:
                self._problems[inner] = Drop("folder_forbidden", self.link(inner))
            else:
                yield from self.descend(inner)


def _contained(directory: str, name: str) -> str:
    """The path of a name in a folder. It may climb, but not out of the source that it starts in."""
    name = name.replace("\\", "/")
    source, inner = split_source(directory)
    path = posixpath.normpath(posixpath.join(inner, name))
    if leaves_root(path) or leaves_root(name.replace("..", ".")):
        raise Drop("path_outside_source", name)
    return join(source, path)
