"""IDEA's TSV files, as in HumanRef-CoT and RexVerse: base64 images, and labels for them."""

import base64
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice

import msgspec
from msgspec import Raw

from converters.formats.base import Proposal, split_of
from converters.formats.grounding.phrase_boxes import Described, add_phrases
from converters.io.folder import Folder, length_of
from converters.io.parsing import parse_json, parsing, read_lines
from converters.io.pictures import embedded_picture
from converters.reading.base import Format, Paths
from converters.reading.coordinates import BoxOrder, in_pixels
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels, well_formed
from converters.reading.records import Malformed, parsed
from corpus.errors import Absent, Drop, InputError, Missing, Unreadable
from corpus.items.base import Item
from corpus.items.image import Box, Expression

_SAMPLED_LINES, _ENOUGH_BOXES = 500, 200


class Answers(msgspec.Struct, omit_defaults=True):
    """One line's labels: HumanRef's `gt_boxes` and `region_map`, or RexVerse's `boxes`."""

    gt_boxes: list[Box] = []
    """Every candidate."""
    region_map: dict[str, list[int]] | None = None
    """For each expression, the candidates that it means."""
    boxes: list[Raw] | None = None

    def described(self) -> list[Described | Malformed]:
        return [parsed(raw, Described) for raw in self.boxes or ()]


class RexTsv(Format):
    version = 2

    annotations: Paths
    """The TSV file whose lines are each the byte offset of an image's line, a tab, and JSON."""
    images: Paths
    """The TSV file of images, or a pattern for its parts, which are numbered from 0."""
    box_order: BoxOrder = "xywh"

    def expects(self) -> Sequence[Sequence[str]]:
        return [self.annotations, self.images]

    def offers(self) -> frozenset[str]:
        return frozenset({"referring"})

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        matches = list(folder.match("**/*.annotations.tsv"))
        for match in matches:
            path, subset = match.path, match.key if len(matches) > 1 else ""
            images = path[: -len("annotations.tsv")] + "images.tsv"
            if folder.exists(images) and re.search(rb'"(region_map|phrase)"', folder.head(path)):
                proposal = Proposal({"annotations": path, "images": images}, split_of(path), subset)
                if b'"region_map"' not in folder.head(path):
                    proposal.unknown["box_order"] = "`xyxy`, or `xywh` if a box ends with its size"
                yield proposal

    def index(self, folder: Folder, index: Index) -> None:
        path, parts = folder.paths(self.annotations)[0], _Parts(folder, self.images)
        self._require_box_order(folder, path)
        added = set()
        for key, answers in self._lines(folder, path):
            if isinstance(answers, Drop):
                index.add(key, lost=answers)
                continue
            if key not in added:
                added.add(key)
                try:
                    index.add(key, *parts.place(int(key)))
                except Drop as drop:
                    index.add(key, lost=drop)
            index.attach(key, answers)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        offset = entry.record(int)
        name = f"{folder.link(entry.files[0])}@{offset}"
        content = _image_at(folder, entry.files, offset, name)
        labels = Labels(self, entry.key, embedded_picture(content, name, None, self.orientation))
        for line, answers in enumerate(well_formed(labels, entry.attached(Answers))):
            described = well_formed(labels, answers.described(), "phrase")
            add_phrases(labels, described, self.box_order, f"{line}-")
            for text, chosen in (answers.region_map or {}).items():
                try:
                    if not all(0 <= one < len(answers.gt_boxes) for one in chosen):
                        raise Drop("target_missing", text)
                    boxes = (answers.gt_boxes[one] for one in dict.fromkeys(chosen))
                    regions = [labels.target(in_pixels(b, self.box_order, (1, 1))) for b in boxes]
                except Drop as drop:
                    labels.drop(drop.reason, drop.detail)
                else:
                    labels.expression(Expression(str(len(labels.item.expressions)), text, regions))
        yield labels.finish()

    def _lines(self, folder: Folder, path: str) -> Iterator[tuple[str, Answers | Drop]]:
        """Each line's offset and labels, or its place and what is wrong with it."""
        for number, line in read_lines(folder, path, self.encoding):
            try:
                offset, text = line.split(None, 1)
                answers = parse_json(text, Answers)
                if answers.boxes is None and answers.region_map is None:
                    raise ValueError("it has neither `boxes` nor `region_map`")
                if not offset.isdecimal():
                    raise ValueError("it does not start with an offset")
                yield str(int(offset)), answers
            except (ValueError, msgspec.DecodeError) as error:
                where = f"{folder.link(path)}:{number}"
                yield where, Unreadable("label_broken", f"{where}: {error}")

    def _require_box_order(self, folder: Folder, path: str) -> None:
        """Raise InputError if the first boxes prove the other order. IDEA's files come in both."""
        boxes: list[Box] = []
        for _, answers in islice(self._lines(folder, path), _SAMPLED_LINES):
            if isinstance(answers, Answers):
                boxes += answers.gt_boxes
                boxes += (one.bbox for one in answers.described() if isinstance(one, Described))
        if len(boxes) >= _ENOUGH_BOXES:
            cornered = sum(x0 <= x1 and y0 <= y1 for x0, y0, x1, y1 in boxes) / len(boxes)
            shown = "xyxy" if cornered > 0.99 else "xywh" if cornered < 0.7 else self.box_order
            if shown != self.box_order:
                raise InputError(
                    f"The boxes of {folder.link(path)} are {shown}, not {self.box_order}. "
                    f"Declare `box_order: {shown}`."
                )


class _Parts:
    """The file of images, which may be cut into parts. Offsets count from the start of part 0."""

    def __init__(self, folder: Folder, patterns: Sequence[str]) -> None:
        matches = next(filter(None, (list(folder.match(one)) for one in patterns)), [])
        numbered = {int(one.key): one.path for one in matches if one.key.isdecimal()}
        self._is_cut = bool(numbered)
        self._paths = [] if numbered else [one.path for one in matches[:1]]
        while len(self._paths) in numbered:  # No part beyond a gap can be placed.
            self._paths.append(numbered[len(self._paths)])
        lengths = (length_of(folder.stamp(path) or "0") for path in self._paths)
        self._starts = [0, *accumulate(lengths)]

    def place(self, offset: int) -> tuple[int, list[str]]:
        """An offset within its part, with that part and the next, where its line may end."""
        number = bisect_right(self._starts, offset) - 1
        if number < len(self._paths):
            return offset - self._starts[number], self._paths[number : number + 2]
        if self._is_cut:
            raise Absent("image_not_downloaded", f"there is no part {number} of the images")
        raise Missing("image_missing", f"the file of images ends before byte {offset:,}")


def _image_at(folder: Folder, parts: Sequence[str], offset: int, name: str) -> bytes:
    with folder.open(parts[0]) as file:
        file.seek(max(offset - 1, 0))
        if offset and file.read(1) != b"\n":
            raise Missing("image_missing", f"{name}: no line starts there")
        line = file.readline()
    if not line.endswith(b"\n") and parts[1:]:
        with folder.open(parts[1]) as file:
            line += file.readline()
    encoded = line.partition(b"\t")[2].strip()
    with parsing(folder, parts[0]):
        return base64.b64decode(encoded.removeprefix(b"b'").removesuffix(b"'"))


FORMAT = RexTsv
