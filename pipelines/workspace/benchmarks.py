"""Gathers the ids of the benchmarks that bear on a build, into working files that workers read.

A benchmark's ids are those built in, those in its split files, and those that the manifest
remembers from split files that have since gone.
"""

import threading
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import msgspec

from converters import origins
from converters.decontamination.benchmark import Benchmark, Ids, SplitFiles, catalogue
from converters.decontamination.exclusions import Exclusions
from converters.io.folder import Folder
from corpus.errors import Drop, InputError, SnvcError
from corpus.store import manifest
from corpus.store.storage import Storage
from corpus.store.working import Working
from pipelines.workspace.hashing import digest

VERSION = 2
"""Raise it when a split file is read differently."""

_Pairs = set[tuple[str, str]]
"""Origins with an id there."""


class _Saved(msgspec.Struct):
    """The working file of one benchmark."""

    stamps: str
    """A digest of the split files that were read."""
    read: dict[int, _Pairs]
    """What they hold, by their number among the benchmark's lists."""
    ids: Ids
    digest: str


class _Known(NamedTuple):
    record: manifest.Benchmark
    ids: Ids
    digest: str
    damage: str


class Benchmarks:
    """The benchmarks that a corpus keeps out of its training rows.

    Each is looked for under `roots` only when some source first shows its origin.
    """

    def __init__(
        self,
        storage: Storage,
        roots: Iterable[str],
        remembered: Mapping[str, manifest.Benchmark],
        kept: Iterable[str] = (),
        save: bool = True,
    ) -> None:
        self._storage, self._remembered, self._save = storage, remembered, save
        self._roots = [Folder(root) for root in sorted(set(roots))]
        self.kept = tuple(sorted(set(kept)))
        """The benchmarks that the user lets into training rows."""
        self._known: dict[str, _Known] = {}
        self._lock = threading.Lock()

    @property
    def damaged(self) -> list[str]:
        """What is wrong with each split file that was needed and could not be read."""
        return [one.damage for _, one in sorted(self._known.items()) if one.damage]

    def affecting(self, seen: Collection[str]) -> dict[str, str]:
        """The digest of each benchmark that has ids in these origins."""
        bearing = self._bearing(seen)
        return {name: one.digest for name, one in bearing.items() if one.ids.keys() & set(seen)}

    def require_whole(self, seen: Collection[str]) -> None:
        """Raise InputError if a benchmark with ids in these origins has a damaged split file."""
        for one in self._bearing(seen).values():
            if one.damage:
                title = one.record.title
                raise InputError(f"It may show images of {title}, whose list is damaged.")

    def require_listed(self, declared: Collection[str], root: str) -> None:
        """Raise InputError if a benchmark that was drawn from these origins has no list."""
        for name, benchmark in catalogue().items() if declared else ():
            if name in self.kept or not set(declared) & set(benchmark.drawn_from):
                continue
            known = self._get(name)
            if 0 not in known.record.lists and not known.damage:
                raise InputError(
                    f"It may hold images of {benchmark.title}. Get "
                    f"{root}/{benchmark.expected} from {benchmark.address}\n"
                    f"  with `snvc download --benchmarks --data {root}` or, to train on them, "
                    f"add --keep-benchmarks {name}"
                )

    def exclusions(self, names: Iterable[str]) -> Exclusions:
        """The ids of the named benchmarks, ready to be matched with paths."""
        return Exclusions({name: self._get(name).ids for name in names})

    def records(self, seen: Collection[str]) -> dict[str, manifest.Benchmark]:
        """What the manifest says of the benchmarks of these origins, and of remembered lists."""
        found = {name: one for name, one in self._remembered.items() if any(one.lists.values())}
        found |= {name: one.record for name, one in self._bearing(seen).items()}
        return {name: found[name] for name in catalogue() if name in found}

    def _bearing(self, seen: Collection[str]) -> dict[str, _Known]:
        return {
            name: self._get(name)
            for name, benchmark in (catalogue().items() if seen else ())
            if name not in self.kept and benchmark.every_origin & set(seen)
        }

    def _get(self, name: str) -> _Known:
        with self._lock:
            if name not in self._known:
                self._known[name] = self._gather(name, catalogue()[name])
            return self._known[name]

    def _gather(self, name: str, benchmark: Benchmark) -> _Known:
        found = [(root, listed) for root in self._roots for listed in benchmark.find(root)]
        files = [(root.data, one, list(map(root.stamp, one.paths))) for root, one in found]
        stamps, damage = digest(VERSION, origins.digest(), benchmark.lists, files), ""
        saved = _saved(self._storage, name)
        try:
            read = saved.read if saved and saved.stamps == stamps else _read(benchmark, found)
        except (Drop, InputError) as error:
            read, stamps = {}, ""
            damage = error.detail if isinstance(error, Drop) else str(error)

        earlier = self._remembered.get(name)
        lists = {n: _pairs(_split(ids)) for n, ids in (earlier.lists if earlier else {}).items()}
        # A pattern may now match fewer files than it did, so only a single file replaces its list.
        adding = {listed.number for _, listed in found if "*" in listed.pattern}
        lists |= {n: new | lists.get(n, set()) if n in adding else new for n, new in read.items()}
        built_in, note = benchmark.own_ids(), benchmark.note
        own = _pairs(built_in) if lists else set()  # Only a list needs them in this slow form.
        if benchmark.replaceable and lists.get(0) == own:
            del lists[0]
        elif benchmark.replaceable and 0 in lists:
            if lacking := len(own - lists[0]):
                note = (
                    f"{benchmark.expected} is taken at its word, although it lacks {lacking:,} of "
                    f"the {len(own):,} images that are built in."
                )
            built_in, own = {}, set()
        ids = _merged(built_in, *map(_ids, lists.values()))

        problem = ""
        if damage:
            problem = "a split file is damaged"
        elif benchmark.needs_files and not lists:
            problem = f"no {benchmark.expected}"
        elif not ids:
            problem = "its files hold no name of a known form"
        patterns = {listed.pattern for _, listed in found} | set(earlier.files if earlier else ())
        record = manifest.Benchmark(
            title=benchmark.title,
            unit=benchmark.unit,
            size=benchmark.size(ids),
            files=tuple(sorted(patterns)),
            note=note,
            problem=problem,
            lists={n: _joined(_ids(pairs - own)) for n, pairs in sorted(lists.items())},
        )
        known = _Known(record, ids, digest(ids), damage)
        if self._save and not (saved and (saved.stamps, saved.digest) == (stamps, known.digest)):
            content = msgspec.json.encode(_Saved(stamps, read, ids, known.digest))
            self._storage.write(Working.benchmark(name), content, durable=False)
        return known


def load(out: str, digests: Mapping[str, str]) -> Exclusions:
    """The ids that were saved for these benchmarks, as a worker needs them."""
    return _load(out, tuple(digests.items()))


@lru_cache(maxsize=4)
def _load(out: str, digests: tuple[tuple[str, str], ...]) -> Exclusions:
    storage, ids = Storage(out), {}
    for name, wanted in digests:
        saved = _saved(storage, name)
        if saved is None or saved.digest != wanted:
            where = f"{out}/{Working.benchmark(name)}"
            raise SnvcError(f"The working file {where} was damaged. Run again.")
        ids[name] = saved.ids
    return Exclusions(ids)


def _saved(storage: Storage, name: str) -> _Saved | None:
    with suppress(msgspec.DecodeError):
        saved = msgspec.json.decode(storage.read(Working.benchmark(name)) or b"", type=_Saved)
        if saved.digest == digest(saved.ids):
            return saved
    return None


def _read(benchmark: Benchmark, found: Iterable[tuple[Folder, SplitFiles]]) -> dict[int, _Pairs]:
    read: dict[int, _Pairs] = {}
    for root, listed in found:
        for path in listed.paths:
            read.setdefault(listed.number, set()).update(benchmark.read(root, listed.form, path))
    return read


def _pairs(ids: Ids) -> _Pairs:
    return {(origin, one) for origin, own in ids.items() for one in own}


def _ids(pairs: _Pairs) -> Ids:
    ids: Ids = {}
    for origin, one in pairs:
        ids.setdefault(origin, []).append(one)
    return {origin: sorted(ids[origin]) for origin in sorted(ids)}


def _merged(*several: Ids) -> Ids:
    ids: dict[str, dict[str, None]] = {}
    for each in several:
        for origin, own in each.items():
            ids.setdefault(origin, {}).update(dict.fromkeys(own))
    return {origin: sorted(ids[origin]) for origin in sorted(ids) if ids[origin]}


def _joined(ids: Ids) -> dict[str, str]:
    return {origin: "\n".join(own) for origin, own in ids.items()}


def _split(joined: Mapping[str, str]) -> Ids:
    return {origin: own.split("\n") for origin, own in joined.items()}
