"""ICDAR's text files: one for each image, with a line of corners and text for each region."""

import csv
import io
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Literal

import msgspec

from converters.formats.base import Proposal, drop_needless_subsets, split_of, subset_of
from converters.formats.probing.images import homes_of
from converters.formats.text.base import TextFormat, propose_level
from converters.io.folder import IMAGE_SUFFIXES, Folder, join
from converters.io.parsing import floats, read_text
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from converters.reading.paired import Pair, Paired
from converters.reading.plain import PlainTexts
from corpus.errors import Unreadable
from corpus.items.base import Item

_SCRIPTS = "Arabic|Bangla|Chinese|Hindi|Japanese|Korean|Latin|Mixed|None|Symbols"
_COLUMNS = {"difficult": r'[01]\s*,\s*"', "script": rf"(?:{_SCRIPTS}),"}
_QUOTED = re.compile(r'"(.*)"')
_UNCLOSED = re.compile(r'"(?:[^"]|"")*+')
_CELLS = {mark: re.compile(rf'"[^"{mark}]*+(?:{mark}|"")(?:[^"]|"")*+"') for mark in ",;"}
"""For each separator, a text as CSV quotes it, because it holds that or a quote."""
_WORD = re.compile(r"\w+")
_CORNERS = re.compile(rf"\n({'[-0-9. ]++,' * 8})(?=[^\S\r\n]*+\S)")
"""The start of a usual line: eight plain numbers with commas, before a text."""
_SAMPLED_FILES = 20
_decode_numbers = msgspec.json.Decoder(list[float]).decode

Fields = tuple[list[float], str, str]
"""A line's corners, its column if it has one, and its text."""


def _fields(corners: int, column: bool, line: str) -> Fields | None:
    """A line's fields, by the first separator that fits. The text may hold any of them."""
    count, line = 2 * corners, line.lstrip("\ufeff")
    if line.startswith('"'):  # Saved as CSV, with every cell in quotes.
        with suppress(csv.Error):
            line = ",".join(next(csv.reader([line], strict=True)))
    for separator in (",", None, ";"):
        fields = line.split(separator, count + column)
        if len(fields) >= count + column:
            try:
                outline = floats(fields[:count])
            except ValueError:
                continue
            value = fields[count].strip() if column else ""
            if not column or _WORD.fullmatch(value):
                return outline, value, fields[-1].lstrip() if len(fields) > count + column else ""
    return None


def _spreadsheet_marks(texts: Sequence[str], quoted: bool) -> str | None:
    """What a spreadsheet may have added to a file's texts, which then cannot be told from them."""
    for mark in ",;":
        padded = len(texts) > 1 and mark in texts[0] and any(one[-1:] == mark for one in texts)
        if padded and len({one.count(mark) for one in texts}) == 1:
            return f"the '{mark}' that ends a text"
    if quoted or '"' not in "".join(texts):
        return None
    for mark, cell in _CELLS.items():
        if all(cell.fullmatch(one) for one in texts if '"' in one or mark in one):
            return "the quotes around a text"
    return None


class Icdar(TextFormat, Paired):
    version = 5

    corners: Literal[2, 4] = 4
    """The corners on each line: 4, or 2 for the top left and bottom right of a rectangle."""
    column: Literal["difficult", "script"] | None = None
    """What stands between the corners and the text. Difficult regions are left out."""
    quoted: bool = False
    """Whether each text stands in double quotes that are not part of it."""

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        labels = Labels.open(self, folder, pair.key, pair.image)
        lines = [*map(str.strip, io.StringIO(read_text(folder, pair.label, self.encoding), None))]
        self._read_lines(labels, lines, folder.link(pair.label))
        yield labels.finish()

    def plain_texts(self, entry: IndexEntry, folder: Folder) -> PlainTexts | None:
        if self.corners != 4 or self.column or self.quoted:
            return None
        before, *parts = _CORNERS.split("\n" + read_text(folder, entry.files[1], self.encoding))
        texts = [*map(str.strip, parts[1::2])]
        joined = "".join(texts)
        if before.strip() or "\n" in joined or "\r" in joined:  # A line has another form.
            return None
        if _spreadsheet_marks(texts, self.quoted):
            return None
        return self.quadrangles(texts, _decode_numbers(f"[{''.join(parts[::2])[:-1]}]"))

    def _read_lines(self, labels: Labels, lines: list[str], link: str) -> None:
        parse = self._fields if self.quoted else partial(_fields, self.corners, bool(self.column))
        rows = [(number, parse(line)) for number, line in enumerate(lines, 1) if line]
        if rows and not any(fields for _, fields in rows):
            problem = f"no line has {2 * self.corners} numbers and then text"
            raise Unreadable("label_broken", f"{link}: {problem}")
        for place, ((number, fields), (_, following)) in enumerate(pairwise(rows)):
            if fields and not following and _UNCLOSED.fullmatch(fields[-1]):
                rows[place] = number, None  # CSV lets a text in quotes go on in the next line.
        if marks := _spreadsheet_marks([fields[-1] for _, fields in rows if fields], self.quoted):
            problem = f"a spreadsheet may have added {marks}; use the file as it was before"
            raise Unreadable("label_broken", f"{link}: {problem}")
        quoted, rated = self.quoted, self.column == "difficult"
        for number, fields in rows:
            if fields is None:
                labels.drop("malformed_annotation", f"line {number}")
                continue
            outline, column, text = fields
            if len(outline) == 4:
                x0, y0, x1, y1 = outline
                if x0 > x1 or y0 > y1:
                    labels.drop("box_inverted", text)
                    continue
                outline = [x0, y0, x1, y0, x1, y1, x0, y1]
            if quoted and (inner := _QUOTED.fullmatch(text)):
                text = inner[1].replace('\\"', '"')
            self.transcribe(labels, text, outline, not rated or column == "0")

    def _fields(self, line: str) -> Fields | None:
        """A line's fields. Where quotes show its text, it may have the other number of corners."""
        for corners in (2, 4) if self.quoted else ():
            fields = _fields(corners, bool(self.column), line)
            if fields and _QUOTED.fullmatch(fields[-1]):
                return fields
        return _fields(self.corners, bool(self.column), line)

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        proposals = []
        patterns = (join(directory, "*.txt") for directory in folder.paths(["**/"]))
        samples = [folder.paths([pattern])[:_SAMPLED_FILES] for pattern in patterns]
        folder.will_sample(path for paths in samples for path in paths)
        for paths in samples:
            heads = [folder.head(path).decode("utf-8-sig", "replace") for path in paths]
            lines = [line.strip() for head in heads for line in head.splitlines() if line.strip()]
            if proposal := _layout(lines):
                _propose_files(proposal, folder, paths)
                proposals.append(proposal)
        drop_needless_subsets(proposals)
        return proposals


def _layout(lines: list[str]) -> Proposal | None:
    """The options that fit these lines; None unless their text follows a comma or is quoted."""
    corners = 4
    telling = [line for line in lines if re.match(r'[^,;\s]+\s*[,;]|.*"$', line)]
    texts = [fields[-1] for line in telling if (fields := _fields(4, False, line))]
    if 2 * sum(bool(re.fullmatch(r'\d+\s+".*"', text)) for text in texts) > len(texts):
        return None  # A character's colour, centre and box, which go with a mask.
    if len(texts) <= len(lines) / 2:
        corners = 2
        texts = [fields[-1] for line in lines if (fields := _fields(2, False, line))]
        texts = list(filter(_QUOTED.fullmatch, texts))
    if len(texts) <= len(lines) / 2 or not re.search(r"[^\W\deE]|###", "".join(texts)):
        return None

    def usually(pattern: str) -> bool:
        return sum(bool(re.match(pattern, text)) for text in texts) > 0.9 * len(texts)

    proposal = Proposal({} if corners == 4 else {"corners": 2})
    if column := next((name for name, form in _COLUMNS.items() if usually(form)), None):
        proposal.options["column"] = column
        texts = [text.partition(",")[2].strip() for text in texts]
    if usually(r'".*"$|###$') and any(map(_QUOTED.fullmatch, texts)):
        proposal.options["quoted"] = True
        texts = [text.strip('"') for text in texts]
    propose_level(proposal, texts)
    return proposal


def _propose_files(proposal: Proposal, folder: Folder, paths: list[str]) -> None:
    directory = posixpath.dirname(paths[0])
    proposal.split = split_of(directory)
    proposal.subset = subset_of(directory)
    for prefix in ("", "gt_"):
        stems = [posixpath.basename(path)[:-4].removeprefix(prefix) for path in paths]
        names = [stem + suffix for suffix in IMAGE_SUFFIXES for stem in stems]
        proposal.options["labels"] = join(directory, f"{prefix}*.txt")
        if homes := homes_of(folder, names, paths[0]):
            proposal.options["images"] = join(homes[0], "*")
            break
    if len(homes) != 1:
        proposal.unknown["images"] = f"the images that {paths[0]} and its neighbours describe"


FORMAT = Icdar
