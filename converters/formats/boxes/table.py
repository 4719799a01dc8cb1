"""One table with a row for each object of every image: Open Images, TensorFlow, CelebA."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from converters.formats.base import Proposal, split_of, subset_of
from converters.formats.boxes.base import COLUMN_HELP, DelimitedFormat, Layout, Row, is_heading
from converters.formats.exports import ExportFormat, Predictions, sampled_with_sizes
from converters.formats.per_dataset import ImageRecord
from converters.formats.probing.extents import propose_extents
from converters.formats.probing.headers import LOOSE_BOX, box_columns, joint_columns, roles_of
from converters.formats.probing.images import annotation_files, homes_of
from converters.formats.probing.pairs import nearby
from converters.io.excerpts import Excerpt
from converters.io.folder import Folder, is_image
from converters.io.tables import read_rows
from converters.reading.base import Paths
from converters.reading.coordinates import BoxOrder
from converters.reading.indexing.index import Index
from corpus.errors import Drop, InputError, Unreadable

_RETINANET = ["image", "x0", "y0", "x1", "y1", "class", "width", "height"]
_HEADER = (
    rb"(?<![a-z])(?:x[_ ]?(?:m(?:in|ax)|[01]|tl|c|cent(?:er|re))|(?:min|start|center|c)[_ ]?x"
    rb"|left|x|(?:bounding[_ ]?|b)?box(?:es)?|\w*\dx)(?![a-z])"
)
_ORDERS = {"xyxy": "x0 y0 x1 y1", "xywh": "x0 y0 w h", "cxcywh": "cx cy w h"}
_TOTAL = re.compile(r"(?i)(?:grand |sub-?)?totals?\b|(?:sum|mean|average|count)\W*$")
_IN_LIST = re.compile(r"[^\s,;()\[\]]+")
_NUMBER = re.compile(r"[-+]?\d[\d.,．]*(?:[eE][-+]?\d+)?")
_SPLIT_FOLDER = re.compile(r"(?i)train|val|test")
_SCORE = re.compile(r"\d*[.,]\d*[1-9]")
_SAMPLED = 200
_BLANK = "(blank)"


class Table(DelimitedFormat, ExportFormat):
    version = 3

    columns: list[str] = []
    """The columns' roles, with `image` among them, and `width` and `height` for its size.
    By default the header names them or, without one, they are RetinaNet's."""
    label_field: str | None = None
    """The header of the class column, if it has none of the usual names."""
    box_order: BoxOrder | None = None
    """The order of the numbers in a `bbox` list, or in columns named `x`, `y`, `w` and `h`."""
    section: str | None = None
    """Read only the rows that have this value in the `split` column."""
    names: Paths = []
    """A CSV file of class ids and their names."""

    row = Row
    class_field = 0
    divisible = True
    signature = re.compile(rb"(?i)%b|\.(?:jpe?g|png)" % _HEADER)
    suffixes = (".csv", ".tsv", ".txt")
    placeholders = {"units": "pixels", "label": "", "box_order": "xyxy"}

    def expects(self) -> list[list[str]]:
        return [*map(list, super().expects()), *filter(None, [self.names])]

    @classmethod
    def fits(cls, folder: Folder, path: str) -> bool:
        if not super().fits(folder, path):
            return False
        try:
            return "image" in cls(annotations=[path], **cls.placeholders)._columns(folder, path)
        except (Unreadable, InputError):
            if path.lower().endswith(".txt"):  # Any text may end so.
                return False
            raise

    @classmethod
    def guess(cls, folder: Folder) -> Iterator[Proposal]:
        """A proposal for each table of images and numbers that has no known header."""
        found = annotation_files(folder, cls.suffixes, partial(_row_of_numbers, folder))
        for path in chain.from_iterable(found):
            cells = _row_of_numbers(folder, path)
            homes = homes_of(folder, [next(filter(is_image, cells))], path)
            options = {"annotations": path, "images": homes[:1] or [""]}
            proposal = Proposal(options, split_of(path), subset_of(path.rpartition(".")[0]))
            if len(homes) != 1:
                proposal.unknown["images"] = f"the folder that holds the images of {path}"
            proposal.unknown["columns"] = (
                f"for rows such as `{', '.join(cells[:12])}`: `image`, and {COLUMN_HELP}. "
                "Add `label` if there is no class, and `classes` if it is a number"
            )
            proposal.unknown["units"] = "`pixels`, `fractions`, `percent` or `thousandths`"
            yield proposal

    def idle_options(self) -> list[str]:
        if self.label:
            return ["classes", "names", "label_field"]
        return ["label_field"] if self.columns else []

    def sections(self, folder: Folder, path: str) -> list[str]:
        columns = self._columns(folder, path)
        if "split" not in columns:
            return []
        place, rows = columns.index("split"), self._rows(folder, path, columns)
        return sorted({_section(cells, place) for _, cells in rows if _has_numbers(cells)})

    def excerpts(self, folder: Folder) -> list[Excerpt]:
        return [] if self.section else super().excerpts(folder)

    def index(self, folder: Folder, index: Index) -> None:
        for path in folder.paths(self.annotations):
            self._require_fitting_options(folder, path)
        # Where each split has its own folder, one name may well stand for several images.
        if self.section and not any(map(_SPLIT_FOLDER.search, self.images)):
            for path in folder.paths(self.annotations):
                self._require_whole_images(folder, path)
        super().index(folder, index)

    def _require_fitting_options(self, folder: Folder, path: str) -> None:
        columns, name = self._columns(folder, path), folder.link(path)
        if not (self.columns or self.joints or _has_box(columns)) and self._joints(folder, path):
            raise InputError(f"The columns of {name} are keypoints. Declare their `joints`.")
        is_declared = self.box_order and "box_order" in self.model_fields_set
        ordered = "box" in columns or set(_ORDERS[self.box_order or "xyxy"].split()) <= set(columns)
        if is_declared and columns and not ordered:
            raise InputError(
                f"The columns of {name} are not in the `box_order` {self.box_order}. "
                "Remove it, and give `columns` if their header misleads."
            )

    def _joints(self, folder: Folder, path: str) -> list[str]:
        """The keypoints that the header names."""
        return list(joint_columns(self._top(folder, path)[0]).values())

    def _require_whole_images(self, folder: Folder, path: str) -> None:
        columns, sections = self._columns(folder, path), dict[str, str]()
        if not {"image", "split"} <= set(columns):
            return
        image, split = columns.index("image"), columns.index("split")
        for _, cells in self.model_copy(update={"section": None})._rows(folder, path, columns):
            name, section = _cell(cells, image), _section(cells, split)
            if name and sections.setdefault(name, section) != section and _has_numbers(cells):
                raise InputError(
                    f"{folder.link(path)} has rows of {name} in both `{sections[name]}` and "
                    f"`{section}`, so each would miss objects. Give an image's rows one split."
                )

    def image_records(self, folder: Folder, path: str) -> Iterator[ImageRecord | Drop]:
        columns = self._columns(folder, path)
        if "image" not in columns:
            raise InputError(f"Declare `columns` for {folder.link(path)}: `image`, {COLUMN_HELP}.")
        listed = columns.index("box") if _is_listed(columns) else None
        layout = Layout(self, self._ordered(columns, folder.link(path)), self._names(folder))
        place = columns.index("image")
        sides = [columns.index(side) for side in ("width", "height") if side in columns]
        score = columns.index("score") if "score" in columns and not self.columns else None
        for number, fields in self._rows(folder, path, columns):
            if len(fields) > len(columns):
                fields = layout.trimmed(fields) if self.joints else list(filter(str.strip, fields))
            image, short = (
                _cell(fields, place),
                len(fields) < layout.least - 4 * (listed is not None),
            )
            if score is not None and _SCORE.match(_cell(fields, score)):
                raise Predictions(
                    f"{folder.link(path)}: line {number} has a score, so it holds a model's "
                    "detections, not labels."
                )
            if listed is not None and len(fields) <= len(columns):
                numbers = _IN_LIST.findall(_cell(fields, listed)) or [""] * 4
                fields = [*fields, *[""] * (len(columns) - len(fields)), *numbers]
            size: tuple[float | None, float | None] = None, None
            try:
                if len(sides) == 2 and len(fields) > max(sides):
                    width, height = (float(fields[side].strip() or 0) for side in sides)
                    size = width, height
                rows: list[object] = [layout.row(fields)]
            except ValueError as error:
                blank = image and not short and not any(_cell(fields, n) for n in layout.places)
                if (blank or not _has_numbers(fields)) and not is_image(image):
                    continue  # A title or a header.
                # A record that does not fit Row is counted as malformed when it is read.
                rows = [] if blank else [[layout.class_of(fields), f"line {number}: {error}"]]
            if image:
                yield ImageRecord(image, rows, size, image)
            else:
                where = f"{folder.link(path)}:{number}"
                yield Unreadable("label_broken", f"{where}: no image and box", where)

    def _rows(
        self, folder: Folder, path: str, columns: list[str]
    ) -> Iterator[tuple[int, list[str]]]:
        """The rows of the chosen section, without totals."""
        image = columns.index("image")
        if self.section and "split" not in columns:
            raise InputError(
                f"{folder.link(path)} has no `split` column for `section` to choose by."
            )
        split = columns.index("split") if self.section else None
        chosen = (self.section or "").lower()
        for number, cells in read_rows(
            folder, path, self.encoding, _least(columns), folder.excerpt
        ):
            first = next(filter(None, map(str.strip, cells)))
            if _TOTAL.match(first) and not is_image(_cell(cells, image)):
                continue
            if split is None or _section(cells, split) == chosen:
                yield number, cells

    def _ordered(self, columns: list[str], name: str) -> list[str]:
        """The roles with `box_order` applied. A list's four numbers follow the last column."""
        if "box" not in columns:
            return columns
        if self.box_order is None:
            raise InputError(f"Declare `box_order` for {name}: {', '.join(_ORDERS)}.")
        roles = _ORDERS[self.box_order].split()
        if "box_y" not in columns:
            return [*columns, *roles]
        return [dict(zip(LOOSE_BOX, roles, strict=True)).get(role, role) for role in columns]

    def _names(self, folder: Folder) -> dict[str, str]:
        paths = folder.paths(self.names)
        rows = (row for path in paths for _, row in read_rows(folder, path, self.encoding))
        return {row[0].strip(): row[1] for row in rows if len(row) > 1} | self.named

    def _columns(self, folder: Folder, path: str) -> list[str]:
        if self.columns:
            return self.columns
        header, rows = self._top(folder, path)
        if not header:
            named = [row for row in rows if is_image(_cell(row, 0)) and _cell(row, 1)]
            return _RETINANET if 2 * sum(map(_is_retinanets, named)) > len(named) else []
        roles = roles_of(header, rows)
        if self.label_field is not None:
            names = [name.strip().lower() for name in header]
            if self.label_field.lower() not in names:
                raise InputError(f"{folder.link(path)} has no column `{self.label_field}`.")
            roles = ["_" if role == "class" else role for role in roles]
            roles[names.index(self.label_field.lower())] = "class"
        return roles

    def _top(self, folder: Folder, path: str) -> tuple[list[str], list[list[str]]]:
        """A table's header, which titles may precede, and its first rows."""
        rows = [cells for _, cells in islice(read_rows(folder, path, self.encoding, 3), _SAMPLED)]
        if len(max(rows, key=len, default=[])) < 3:
            rows = [cells for _, cells in islice(read_rows(folder, path, self.encoding), _SAMPLED)]
        for number, header in enumerate(rows[:20]):
            if box_columns(header) or joint_columns(header):
                rest = rows[number + 1 :]
                # CelebA and R give the column of row names no heading.
                unheaded = all(len(_cells(row)) == len(_cells(header)) + 1 for row in rest)
                if unheaded and rest and is_image(_cell(rest[0], 0)):
                    return ["image", *header], rest
                return header, rest
        return [], rows

    def add_options(self, proposal: Proposal, sample: list[ImageRecord], folder: Folder) -> None:
        path, options = self.annotations[0], proposal.options
        columns = self._columns(folder, path)
        joints = self._joints(folder, path)
        self._propose_classes(proposal, columns, folder, bool(joints))
        if joints:
            options["columns"] = columns
            proposal.unknown["joints"] = (
                f"names for its {len(joints)} keypoints, in order, such as [{', '.join(joints)}]"
                + ", or [] to read only its boxes" * _has_box(columns)
            )
        if "iscrowd" in columns:
            options["ignore"] = {"iscrowd": [1]}
        if "IsGroupOf" in columns:
            options |= {
                "units": "fractions",
                "ignore": {"IsGroupOf": [1]},
                "partial_download": True,
            }
            return
        if self.section:  # A small split may prove nothing, but the whole table has one convention.
            whole = self.model_copy(update={"section": None}).image_records(folder, path)
            first = (one for one in islice(whole, _SAMPLED) if isinstance(one, ImageRecord))
            sample = [*sample[: _SAMPLED // 2], *first]
        sized = sampled_with_sizes(sample[:_SAMPLED], Row, folder, options["images"])
        boxes: Any = [(row.values, size) for row, size in sized]
        propose_extents(proposal, boxes, "box_y" in columns)
        # TensorFlow's tables, which give the size, RetinaNet's and VoTT's are defined in pixels.
        defined = "width" in columns or path.lower().endswith("-export.csv")
        if defined and "units" in proposal.unknown:
            del proposal.unknown["units"]
            options["units"] = "pixels"
        if "box" not in columns:  # The header gives the order, unless most boxes contradict it.
            options.pop("box_order", None)
            proposal.unknown.pop("box_order", None)
            inverted = sum(x0 > x1 or y0 > y1 for (x0, y0, x1, y1), _ in boxes)
            if inverted > 0.3 * len(boxes):
                options.pop("columns", None)
                proposal.unknown["columns"] = f"`image`, and {COLUMN_HELP}"

    def _propose_classes(
        self, proposal: Proposal, columns: list[str], folder: Folder, has_joints: bool
    ) -> None:
        path = self.annotations[0]
        rows = [row for row in self._top(folder, path)[1] if _has_numbers(row)]
        if "class" in columns:
            values = {_cell(row, columns.index("class")) for row in rows} - {""}
            if any(value.startswith("/m/") for value in values):
                described = nearby(folder, posixpath.dirname(path), ["*class-descriptions*.csv"])
                if names := next(described, None):
                    proposal.options["names"] = names
                else:
                    proposal.unknown["names"] = "Open Images' file of class descriptions"
            elif any(value.removesuffix(".0").isdigit() for value in values):
                proposal.unknown["classes"] = "names for the numbered classes, as in {1: car}"
        elif has_joints:
            proposal.unknown["label"] = "the class of its objects"
        elif others := [role[1:] for role in columns if role[1:] and role[0] == "_"]:
            proposal.unknown["label_field"] = (
                f"the column that holds the class, among {', '.join(others)}. "
                "If none does, write null and add one `label` for all"
            )
        else:
            proposal.unknown["label"] = "the class of its boxes"


def _row_of_numbers(folder: Folder, path: str) -> list[str]:
    """A row of a table in which most rows name an image and have four numbers or more."""
    with suppress(Unreadable, InputError):
        rows = [cells for _, cells in islice(read_rows(folder, path, least=5), _SAMPLED)]
        fitting = [
            cells
            for cells in rows
            if any(map(is_image, cells))
            if len(numbers := list(filter(_NUMBER.fullmatch, cells))) >= 4
            if not set(numbers) <= {"-1", "0", "1"}  # Those are the classes of whole images.
        ]
        is_even = any(len({len(kept(one)) for one in fitting}) == 1 for kept in (list, _cells))
        if 2 * len(fitting) > len(rows) and is_even:
            return fitting[0]
    return []


def _cells(row: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, row)))


def _has_box(columns: list[str]) -> bool:
    return not {"x0", "cx", "box"}.isdisjoint(columns)


def _is_retinanets(cells: list[str]) -> bool:
    """Whether an image's name is followed by four numbers and a class's name."""
    numeric = [bool(_NUMBER.fullmatch(cell.strip())) for cell in cells[1:6]]
    return numeric == [True] * 4 + [False] and bool(cells[5].strip())


def _is_listed(columns: list[str]) -> bool:
    """Whether one cell lists a box's four numbers."""
    return "box" in columns and "box_y" not in columns


def _least(columns: list[str]) -> int:
    """The cells that a row has at least."""
    return 2 if _is_listed(columns) else min(len(columns), 5)


def _section(cells: list[str], place: int) -> str:
    return _cell(cells, place).strip(".").lower() or _BLANK


def _cell(cells: list[str], place: int) -> str:
    return cells[place].strip() if place < len(cells) else ""


def _has_numbers(cells: list[str]) -> bool:
    return not is_heading(" ".join(_IN_LIST.findall(" ".join(cells))))


FORMAT = Table
