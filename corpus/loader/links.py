"""Finds a row's linked images, never outside their data root, and refuses any that differ."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from time import perf_counter
from typing import NamedTuple, TypeVar
from weakref import WeakSet

from corpus import images
from corpus.errors import SnvcError, Unreadable, UsageError, Violation
from corpus.files.ahead import Ahead
from corpus.files.faults import is_absent
from corpus.files.pace import Pace
from corpus.files.tables import Sharing
from corpus.files.tree import Tree
from corpus.paths import confined
from corpus.sample import Row, StoredImage
from corpus.store import manifest
from corpus.store.manifest import Slice
from corpus.store.storage import Storage, absolute
from corpus.store.working import Working

T = TypeVar("T")
Location = str | os.PathLike[str]
DataRoots = Location | Mapping[str, Location] | None
"""A data root or the folder that holds several, or else a root for each source by name."""

OTHERS = "*"
"""The key, in a mapping of data roots, for every source that it does not name."""
_MOST_FOLDERS, _MOST_SEARCHES = 1000, 8
"""For each source: the subfolders that one search tries, and the searches that may fail."""


class Link(NamedTuple):
    """A linked image, as a key."""

    source: str
    path: str | None
    fingerprint: str | None


def needs_of(row: Row) -> tuple[list[Link], int]:
    """A row's linked images, and about how many bytes it holds itself: `needs` for `fetching`."""
    links = [Link(row.source, i.path, i.fingerprint) for i in row.images if i.bytes is None]
    embedded = sum(len(image.bytes or b"") for image in row.images)
    return links, embedded + sum(map(len, row.targets)) + len(row.gpt)


class _Root(NamedTuple):
    """A place where a source's links may start."""

    tree: Tree
    folder: str = ""
    """The folder of `tree`, with its slash."""
    search: bool = True
    """Whether archives that are not indexed yet may be looked into."""

    @property
    def url(self) -> str:
        return f"{self.tree.url}/{self.folder}".rstrip("/") if self.folder else self.tree.url


class _State:
    """What one process has learnt."""

    def __init__(self) -> None:
        self.trees: dict[str, Tree] = {}
        self.found: dict[str, _Root] = {}
        """Where each source's latest image was."""
        self.failed = Counter[str]()
        self.pace = Pace()
        self.ahead = Ahead[Link]()


class Links:
    """The linked images of a corpus, loose or in archives.

    A source's root may be the given folder or one directly inside it. Fingerprints tell which.
    """

    def __init__(self, roots: Mapping[str, str], tables: str = "") -> None:
        """Take each source's data root, and the folder in which builds left their member tables."""
        self._roots, self._tables, self._state = roots, tables, _State()
        _IN_USE.add(self)

    @classmethod
    def of(cls, storage: Storage, data: DataRoots, slices: Iterable[Slice]) -> "Links":
        """The links under `data` or, for a source that it leaves out, where that was built."""
        given = data if isinstance(data, Mapping) else {} if data is None else {OTHERS: data}
        roots = {name: Storage(url) for name, url in given.items()}
        if named := roots.keys() - {OTHERS}:
            known = {piece.source for piece in manifest.load(storage).slices}
            for name in sorted(named - known):
                raise UsageError(f"There is no source '{name}', only {', '.join(sorted(known))}.")
        files = {root for root in roots.values() if _is_file(root)}
        chosen = {one.source: roots.get(one.source, roots.get(OTHERS)) for one in slices}
        urls = {source: root.url for source, root in chosen.items() if root}
        built = manifest.data_roots(storage) if files or len(urls) < len(chosen) else {}
        for source, url in built.items():
            # A compressed tar is read from the plain copy that moves with the corpus.
            _, inside, rest = url.partition(f"/{Working.REPACKED}/")
            if source not in urls or (inside and chosen[source] in files):
                urls[source] = f"{storage.url}{inside}{rest}" if inside else url
        return cls(urls, f"{storage.url}/{Working.ARCHIVES}")

    def __reduce__(self) -> tuple[type["Links"], tuple[Mapping[str, str], str]]:
        return Links, (self._roots, self._tables)

    def read(self, source: str, image: StoredImage) -> bytes:
        """A linked image's bytes. Raises Violation if it is missing or is another image."""
        state, link = self._state, Link(source, image.path, image.fingerprint)
        if state.pace.slow and (content := state.ahead.take(link)) is not None:
            return content
        began = perf_counter()
        content = self._search(state, link, _whole)
        state.pace.note(began, len(content))
        return content

    def locate(self, source: str, image: StoredImage) -> str | bytes:
        """A linked image's local file or, in a bucket or an archive, its bytes. See `read`."""
        state, link = self._state, Link(source, image.path, image.fingerprint)
        content = state.ahead.take(link) if state.pace.slow else None
        if content is not None and "://" in self.root(source):
            return content
        began = perf_counter()
        found = self._search(state, link, _file)
        state.pace.note(began, len(found))
        return found

    def root(self, source: str) -> str:
        """Where a source's latest image was found or, before that, the folder that was given."""
        if source not in self._roots:
            raise SnvcError(f"{source} links its images. Give their data root (--data, or data=).")
        found = self._state.found.get(source)
        return found.url if found else self._roots[source]

    def fetching(
        self, items: Iterable[T], needs: Callable[[T], tuple[Iterable[Link], int]]
    ) -> Iterator[T]:
        """The items, in order. Once storage proves slow, the next ones' images are fetched ahead.

        `needs` gives an item's links, and the bytes that it holds itself.
        """
        state, rest = self._state, iter(items)
        for item in rest:
            yield item
            if state.pace.slow:
                yield from state.ahead.over(rest, needs, self._read_ahead)

    def _read_ahead(self, link: Link) -> bytes | None:
        """An image that is where its source's others were. Searching is left to `read`."""
        content, fingerprint = _whole(self._likeliest(link.source), confined(link.path))
        return content if link.fingerprint in (None, fingerprint) else None

    def _likeliest(self, source: str) -> _Root:
        return self._state.found.get(source) or _Root(self._tree(self.root(source)))

    def _search(self, state: _State, link: Link, load: Callable[[_Root, str], tuple[T, str]]) -> T:
        path, other, damage = confined(link.path), None, None
        for root in self._candidates(state, link.source, link.fingerprint is not None):
            try:
                result, fingerprint = load(root, path)
            except OSError as error:
                if not is_absent(error):
                    raise
            except Unreadable as drop:
                damage = damage or drop
            else:
                if link.fingerprint in (None, fingerprint):
                    state.found[link.source] = root if root.search else root._replace(search=True)
                    return result
                other = other or root
        state.failed[link.source] += 1
        if damage:
            raise Violation("image_broken", damage.detail)
        if other:
            problem = "is not the image that this row was built from: it changed, or is another's"
            raise Violation("image_mismatch", f"{other.url}/{path} {problem}")
        root = self._likeliest(link.source)
        problems = root.tree.listing((root.folder + path).rpartition("/")[0]).problems
        causes = "".join(f"; {drop.detail}" for _, drop in problems[:3])
        raise Violation("image_missing", f"there is no {root.url.rstrip('/')}/{path}{causes}")

    def _candidates(self, state: _State, source: str, searchable: bool) -> Iterator[_Root]:
        if found := state.found.get(source):
            yield found
            if not searchable:
                return
        tree = self._tree(self._roots.get(source) or self.root(source))
        yield _Root(tree)
        yield _Root(tree, f"{source}/")
        if searchable and state.failed[source] < _MOST_SEARCHES:
            names = tree.listing("").folders[:_MOST_FOLDERS]
            # One lost image is no reason to index every other dataset's archives.
            for search in (False,) if found else (False, True):
                yield from (_Root(tree, f"{name}/", search) for name in names)

    def _tree(self, url: str) -> Tree:
        state = self._state
        if url not in state.trees:
            tree = state.trees.setdefault(url, Tree(absolute(url), Sharing(self._tables)))
            state.pace.slow |= tree.store.asynchronous
        return state.trees[url]


def _start_afresh() -> None:
    """Forget in a fork what its parent has learnt, since it has none of the threads."""
    for links in _IN_USE:
        links._state = _State()


_IN_USE = WeakSet[Links]()
os.register_at_fork(after_in_child=_start_afresh)


def _is_file(root: Storage) -> bool:
    """Whether a data root is an archive. Raises SnvcError if there is no such root."""
    kind = root.store.kind(root.root)
    if kind is None and not Tree(root.url).exists():
        raise SnvcError(f"The data root {root.url} does not exist.")
    return kind == "file"


def _whole(root: _Root, path: str) -> tuple[bytes, str]:
    content = root.tree.read(root.folder + path, root.search)
    return content, images.fingerprint(content)


def _file(root: _Root, path: str) -> tuple[str | bytes, str]:
    if not (root.tree.store.local and os.path.isfile(full := root.tree.full(root.folder + path))):
        return _whole(root, path)
    with open(full, "rb") as file:
        head = file.read(images.HEAD_BYTES)
        if not head.startswith((images.JPEG, images.PNG)):
            return full, images.fingerprint(head + file.read())
        length = file.seek(0, os.SEEK_END)
        file.seek(max(length - images.TAIL_BYTES, 0))
        return full, images.fingerprint_of_ends(head, file.read(), length)
