"""Tells from a path where an image or a scene comes from, and its id there."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, compress, repeat
from pathlib import Path
from typing import TypeVar

import msgspec
from xxhash import xxh3_128_hexdigest

from corpus import safe_yaml

T = TypeVar("T")

ANY = "*"
"""The id that stands for every image of an origin."""
_BATCH = 4096
_ZEROS = str.maketrans("123456789", "0" * 9)


class _Naming(msgspec.Struct, forbid_unknown_fields=True):
    of: str = ""
    """The origin whose ids these are, if not its own."""
    evident: list[str] = []
    declared: list[str] = []
    above: str = ""
    listed: str = ""


@cache
def _namings() -> dict[str, _Naming]:
    text = Path(__file__).with_suffix(".yaml").read_bytes()
    return msgspec.convert(safe_yaml.load(text), dict[str, _Naming])


@cache
def digest() -> str:
    """A hash of the patterns, so that a change to them makes every build stale."""
    return xxh3_128_hexdigest(msgspec.json.encode(_namings()))


def known(name: str) -> str:
    if name not in _namings():
        raise ValueError(f"there is no origin '{name}', only {', '.join(_namings())}")
    return name


@cache
def _patterns(declared: tuple[str, ...]) -> list[tuple[str, re.Pattern[str]]]:
    return [
        (naming.of or name, re.compile(f"/{pattern}", re.M | re.A))
        for name, naming in _namings().items()
        for pattern in naming.evident + (naming.declared if name in declared else [])
    ]


@cache
def _patterns_of(
    declared: tuple[str, ...], origins: frozenset[str]
) -> list[tuple[str, re.Pattern[str]]]:
    return [(origin, pattern) for origin, pattern in _patterns(declared) if origin in origins]


def _text(items: Iterable[Iterable[str]], declared: Sequence[str]) -> list[str]:
    """Each item's paths as lines that patterns can search."""
    start = "/" + "".join(one for one in declared if one.endswith("/"))
    lines = f"\n{start}".join
    return [start + lines(paths).lower().replace("\\", "/") for paths in items]


def above(root: str) -> tuple[str, ...]:
    """The last folders of a dataset's own path, if they name an origin or a scene of one.

    Given among the declared origins, as `scene0011_00/`, they are put before each of its paths.
    """
    patterns = "|".join(naming.above for naming in _namings().values() if naming.above)
    found = re.search(f"/({patterns})$", root.lower(), re.A)
    return (f"{found[1]}/",) if found else ()


def listed(origin: str, entries: Iterable[str]) -> list[str]:
    """The ids that the entries of a built-in list stand for."""
    if pattern := _namings()[origin].listed:
        entries = re.findall(pattern, " ".join(entries))
    return [entry.lstrip("0") for entry in entries]


def ids(
    paths: Iterable[str], declared: Sequence[str], among: Iterable[str]
) -> Iterator[tuple[str, str]]:
    """Each origin of `among` that the paths show, with an id there."""
    (text,) = _text([paths], declared)
    for origin, pattern in _patterns_of(tuple(declared), frozenset(among)):
        for found in pattern.findall(text):
            yield origin, found.lstrip("0")


def first_found(
    items: Sequence[Sequence[str]], declared: Sequence[str], known: Mapping[str, Mapping[str, T]]
) -> list[T | None]:
    """For each item, the value in `known` of the first origin and id that its paths show.

    The id ANY stands for all of an origin's.
    """
    values: list[T | None] = [None] * len(items)
    (text,), ends = _text([chain.from_iterable(items)], declared), list[int]()
    for origin, pattern in _patterns_of(tuple(declared), frozenset(known)):
        own = known[origin]
        shown = [one.lstrip("0") for one in pattern.findall(text)]  # Twice as fast as `finditer`.
        if not shown or (ANY not in own and own.keys().isdisjoint(shown)):
            continue
        if not ends:
            texts = _text(items, declared)
            text, ends = "\n".join(texts), list(accumulate(len(one) + 1 for one in texts))
        owners = [*map(own.get, shown, repeat(own.get(ANY)))]
        for found, value in compress(zip(pattern.finditer(text), owners, strict=True), owners):
            number = bisect_right(ends, found.start())
            values[number] = values[number] or value
    return values


class Sightings:
    """Collects the origins that a source's paths show. Only their benchmarks can affect it."""

    def __init__(self, declared: Sequence[str] = ()) -> None:
        self._patterns, self._declared = _patterns(tuple(declared)), declared
        self._paths: list[str] = []
        self._seen: set[str] = set()

    def add(self, paths: Iterable[str]) -> None:
        self._paths += paths
        if len(self._paths) >= _BATCH:
            self.origins()

    def origins(self) -> list[str]:
        (text,), self._paths = _text([self._paths], self._declared), []
        # Most paths differ only in their digits, so few remain when those are all made zeros.
        shapes = "\n".join(set(text.translate(_ZEROS).split("\n")))
        for origin, pattern in self._patterns:
            if (
                origin not in self._seen
                and _zeroed(pattern).search(shapes)
                and pattern.search(text)
            ):
                self._seen.add(origin)
        return sorted(self._seen)


@cache
def _zeroed(pattern: re.Pattern[str]) -> re.Pattern[str]:
    """The pattern for paths whose digits are all zeros. Counts such as {12} stay."""
    return re.compile(re.sub(r"\d(?![\d,]*\})", "0", pattern.pattern), pattern.flags)
