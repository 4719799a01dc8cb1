"""KITTI's object labels: a text file for each image, with a class and 14 numbers on each row."""

import posixpath
import re
from collections.abc import Iterator

from converters.formats.base import BOX_TASKS, Proposal
from converters.formats.probing.pairs import find_pairs
from converters.io.folder import Folder, join
from converters.io.parsing import read_lines
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from converters.reading.paired import Pair, Paired
from converters.reading.shapes import marks_ignore
from corpus.errors import Unreadable
from corpus.items.base import Item

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_ROW = re.compile(rf"([^\W\d][^\s:]*(?:\s+[^\W\d][^\s:]*)*)((?:\s+{_NUMBER}){{14,15}})")
_NO_SCORE = (-1, 0, 1)
"""What exporters such as CVAT write in the sixteenth column, where a detector has its score."""


class Kitti(Paired):
    def offers(self) -> frozenset[str]:
        return BOX_TASKS

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        labels = Labels.open(self, folder, pair.key, pair.image)
        for number, line in read_lines(folder, pair.label, self.encoding):
            if not (row := _ROW.fullmatch(line)):
                labels.lose(None, "malformed_annotation", f"line {number}")
            elif _is_scored(row):
                raise Unreadable("scored_detections", f"{folder.link(pair.label)}: line {number}")
            else:
                x0, y0, x1, y1 = map(float, row[2].split()[3:7])
                ignored = marks_ignore(row[1])
                labels.add("" if ignored else row[1], (x0, y0, x1, y1), crowd=ignored)
        yield labels.finish()

    @classmethod
    def detect(cls, folder: Folder) -> Iterator[Proposal]:
        for proposal, directory, seen in find_pairs(folder, "*.txt", _has_scores):
            proposal.scored = any(seen)
            # The boxes of `label_2` are those of the left colour camera, not of `image_3`.
            above, name = posixpath.split(directory)
            camera = folder.paths([join(above, name.replace("label_", "image_") + "/")])
            if camera and camera[0] != directory:
                proposal.options["images"] = join(camera[0], "*")
                proposal.unknown.pop("images", None)
            yield proposal


def _is_scored(row: re.Match[str]) -> bool:
    numbers = row[2].split()
    return len(numbers) == 15 and float(numbers[14]) not in _NO_SCORE


def _has_scores(folder: Folder, path: str) -> bool | None:
    """Whether a file holds detections; None for one in another format."""
    lines = folder.head(path).decode("utf-8-sig", "replace").strip().splitlines()[:20]
    rows = [row for line in lines if (row := _ROW.fullmatch(line.strip()))]
    return any(map(_is_scored, rows)) if 2 * len(rows) > len(lines) else None


FORMAT = Kitti
