"""Random choices that depend only on a seed and a name."""

from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

T = TypeVar("T")
Rows = NDArray[np.intp]
"""Some places in a column, each once."""

_STEP = 0x9E3779B97F4A7C15
_MASK = (1 << 64) - 1


def _is_below(bits: Any, probability: float) -> Any:
    return bits >> 11 < probability * 2.0**53


class Rng(msgspec.Struct, gc=False):
    """A counter-based generator: cheap to make per sample, and the same in every Python."""

    counter: int
    """At first, the seed."""
    name: str

    def bits(self) -> int:
        """64 random bits, which can also seed a NumPy generator."""
        counter = self.counter = (self.counter + _STEP) & _MASK
        return xxh3_64_intdigest(self.name.encode(), counter)

    def below(self, bound: int) -> int:
        return self.bits() % bound

    def between(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        return low + (high - low) * (self.bits() >> 11) / (1 << 53)

    def chance(self, probability: float) -> bool:
        return bool(_is_below(self.bits(), probability))

    def choice(self, options: Sequence[T]) -> T:
        return options[self.bits() % len(options)]

    def pick(self, options: Sequence[T], count: int) -> list[T]:
        """`count` distinct options in random order."""
        pool, name, counter = list(options), self.name.encode(), self.counter
        for index in range(count):  # `below`, written out: vocabularies are long.
            counter = (counter + _STEP) & _MASK
            other = index + xxh3_64_intdigest(name, counter) % (len(pool) - index)
            pool[index], pool[other] = pool[other], pool[index]
        self.counter = counter
        return pool[:count]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return self.pick(options, len(options))


class Rngs:
    """A column of generators. Each draws what an `Rng` of its seed and name would."""

    def __init__(self, seed: int, names: Sequence[str]) -> None:
        self.names = np.array(names, object)
        self.counters = np.full(len(names), seed & _MASK, np.uint64)

    def bits(self, rows: Rows) -> NDArray[np.uint64]:
        """The next draw of each of these generators."""
        self.counters[rows] += np.uint64(_STEP)
        names, counters = map(str.encode, self.names[rows].tolist()), self.counters[rows].tolist()
        return np.fromiter(map(xxh3_64_intdigest, names, counters), np.uint64, len(rows))

    def below(self, bounds: int | NDArray[np.intp], rows: Rows) -> NDArray[np.intp]:
        return (self.bits(rows) % np.asarray(bounds, np.uint64)).astype(np.intp)

    def chance(self, probability: float, rows: Rows) -> NDArray[np.bool_]:
        drawn: NDArray[np.bool_] = _is_below(self.bits(rows), probability)
        return drawn

    def one(self, row: int) -> Rng:
        """One of them as it now stands. Hand its `counter` back before the column draws again."""
        return Rng(int(self.counters[row]), self.names[row])
