"""One list of points for each image, in MATLAB or JSON, as crowd-counting datasets have."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from converters.formats.base import Proposal
from converters.formats.probing.pairs import find_pairs
from converters.io.folder import Folder
from converters.io.matlab import read_matlab
from converters.io.parsing import UTF8, parsing
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from converters.reading.paired import Pair, Paired
from corpus.errors import Drop
from corpus.items.base import Item

_USUAL = {"GT_*.mat": "image_info", "*_ann.mat": "annPoints", "*.mat": "annPoints"}
_USUAL |= {"*.json": "points"}


class Points(Paired):
    rank = 2

    label: str
    """What the points mark."""
    variable: str = "points"
    """The MATLAB variable or JSON member that holds them, as x and y in pixels."""

    def offers(self) -> frozenset[str]:
        return frozenset({"point"})

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        labels = Labels.open(self, folder, pair.key, pair.image)
        for x, y in _read(folder, pair.label, self.variable, self.encoding):
            labels.add(self.label, point=(x, y))
        yield labels.finish()

    @classmethod
    def detect(cls, folder: Folder) -> Iterator[Proposal]:
        for name, variable in _USUAL.items():

            def sniff(folder: Folder, path: str, variable: str = variable) -> object:
                with suppress(Drop):
                    return _read(folder, path, variable) or None
                return None

            for found in find_pairs(folder, name, sniff):
                found.proposal.options["variable"] = variable
                found.proposal.unknown["label"] = "what the points mark, such as `person`"
                yield found.proposal


def _read(folder: Folder, path: str, variable: str, encoding: str = UTF8) -> list[list[float]]:
    with parsing(folder, path):
        if path.lower().endswith(".mat"):
            (found,) = read_matlab(folder, path, [variable], squeeze=True)
            found = getattr(found, "location", found)  # ShanghaiTech wraps them in a struct.
        else:
            found = read_json(folder, path, dict[str, Any], encoding).get(variable)
        try:
            points = np.array(found, float, ndmin=2)
        except TypeError as error:
            raise ValueError(error) from error
        if points.size and points.shape[1:] != (2,):
            raise ValueError(f"`{variable}` is not a list of x and y")
        return list(points.reshape(-1, 2).tolist())


FORMAT = Points
