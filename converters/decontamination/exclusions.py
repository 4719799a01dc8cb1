"""The ids that training rows must not show."""

from collections.abc import Iterable, Mapping, Sequence

from converters import origins
from converters.decontamination.benchmark import Ids
from corpus.errors import Drop
from corpus.store.manifest import Benchmark


class Exclusions:
    def __init__(self, benchmarks: Mapping[str, Ids]) -> None:
        """Take each benchmark's ids. An image of several benchmarks counts for the first."""
        self._owners: dict[str, dict[str, str]] = {}
        for name, by_origin in reversed(list(benchmarks.items())):
            for origin, ids in by_origin.items():
                if ids:
                    self._owners.setdefault(origin, {}).update(dict.fromkeys(ids, name))

    def owner(self, paths: Iterable[str], declared: Sequence[str]) -> str | None:
        """The benchmark whose image an item's key or paths from the data root show."""
        return origins.first_found([list(paths)], declared, self._owners)[0]

    def refusals(
        self, items: Sequence[Sequence[str]], declared: Sequence[str]
    ) -> list[Drop | None]:
        """For each item, a Drop if its paths have an `owner`."""
        owners = origins.first_found(items, declared, self._owners)
        return [Drop(Benchmark.reason(owner)) if owner else None for owner in owners]
