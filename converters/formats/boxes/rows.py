"""One text file for each image, with a delimited row for each object, as VisDrone has."""

import re
from collections.abc import Iterator
from functools import cached_property

from converters import sources
from converters.formats.base import Proposal
from converters.formats.boxes.base import COLUMN_HELP, DelimitedFormat, Layout, is_heading, split
from converters.formats.probing.pairs import find_pairs
from converters.io.folder import Folder
from converters.io.parsing import read_text
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from converters.reading.paired import Pair, Paired
from corpus.errors import Unreadable
from corpus.items.base import Item

_PREAMBLE = re.compile(r"\d+|\w+:.*|# .*")
_VISDRONE = re.compile(r"(?:-?\d+,){4}[01],(?:\d|1[01]),[012],[012],?")


class Rows(DelimitedFormat, Paired):
    version = 2
    rank = 3

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self, self.columns, self.named)

    def prepare(self, folder: Folder) -> int:
        return self._layout.least  # Wrong columns fail here, before any work.

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        labels = Labels.open(self, folder, pair.key, pair.image)
        layout, rows, problem = self._layout, [], ""
        for number, line in enumerate(read_text(folder, pair.label, self.encoding).splitlines(), 1):
            fields = layout.fields(line := line.strip())
            try:
                rows.append(layout.row(fields))
            except ValueError as error:
                if line.strip(",;") and not _PREAMBLE.fullmatch(line):
                    problem = f"line {number}: {error}"
                    if rows or not is_heading(line):
                        labels.lose(layout.class_of(fields), "malformed_annotation", problem)
        if problem and not rows:
            raise Unreadable("label_broken", f"{folder.link(pair.label)}: {problem}")
        self.annotate(labels, rows)
        yield labels.finish()

    @classmethod
    def detect(cls, folder: Folder) -> Iterator[Proposal]:
        for proposal, directory, files in find_pairs(folder, "*.txt", _short_rows):
            named = "visdrone" in f"{folder.data}/{directory}".lower()
            if named and all(_VISDRONE.fullmatch(line) for lines in files for line in lines):
                known = sources.get("visdrone").parts[0].options("train")
                proposal.options = known | proposal.options
            else:
                proposal.unknown["columns"] = f"for rows such as `{files[0][0]}`, {COLUMN_HELP}"
                proposal.unknown["units"] = "`pixels`, `fractions`, `percent` or `thousandths`"
                proposal.unknown["classes"] = "names for numbered classes, as in {1: car}, or []"
            yield proposal


def first_rows(folder: Folder, path: str) -> list[str]:
    """A file's first lines, without headings."""
    lines = folder.head(path).decode("utf-8-sig", "replace").splitlines()[:20]
    return [line.strip() for line in lines if not is_heading(line)]


def _short_rows(folder: Folder, path: str) -> list[str] | None:
    """Rows of one length that are not a matrix of decimals, as a camera's pose is."""
    lines = first_rows(folder, path)
    lengths = {len(split(line.rstrip(","), 2)) for line in lines}
    matrix = len(lines) in (3, 4) and lengths <= {3, 4} and "." in lines[0]
    return lines if len(lengths) == 1 and max(lengths) < 20 and not matrix else None


FORMAT = Rows
