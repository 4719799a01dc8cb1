"""Screenshots with instructions and the boxes that they mean, as JSON or JSON Lines."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Raw

from converters.formats.base import Proposal
from converters.formats.per_dataset import ImageRecord, PerDatasetFormat, sampled_with_sizes
from converters.formats.probing.coordinates import propose_conventions
from converters.io.folder import Folder
from converters.io.json_stream import record_batches
from converters.reading.coordinates import BoxOrder, Units, in_pixels, scale_of
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from converters.reading.plain import PlainBoxes
from corpus.errors import Drop
from corpus.items.image import Box, Expression

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_RANGES = re.compile(r"slider|(?:scroll|seek|progress).?bar|indicator|splitter", re.IGNORECASE)


class Screen(msgspec.Struct, gc=False):
    """A screenshot's record. Without `elements`, the record is itself the one element."""

    img_filename: str = ""
    image: str = ""
    elements: list[Raw] | None = None

    def __post_init__(self) -> None:
        if not (self.img_filename or self.image):
            raise ValueError("no `img_filename` or `image`")


class Element(msgspec.Struct, gc=False):
    instruction: str | int | float
    bbox: Box
    data_type: Any = None
    """The kind of control, as its accessibility tree names it."""

    @property
    def is_reading(self) -> bool:
        """Whether its text is only the value of a slider or the like, which names no element."""
        return bool(
            _NUMBER.fullmatch(str(self.instruction)) and _RANGES.search(str(self.data_type))
        )


class GuiJson(PerDatasetFormat):
    version = 2

    box_order: BoxOrder
    units: Units

    row = Element
    divisible = True
    placeholders = {"box_order": "xyxy", "units": "pixels"}
    signature = re.compile(rb'(?s)^(?=.*"instruction"\s*:)(?=.*"bbox"\s*:)')

    def offers(self) -> frozenset[str]:
        return frozenset({"gui"})

    def image_records(self, folder: Folder, path: str) -> Iterator[ImageRecord | Drop]:
        for screens, records in record_batches(folder, path, Screen, self.encoding):
            # The elements of one screenshot mostly follow one another.
            start = 0
            for screen, run in groupby(screens):
                own = records[start : (start := start + len(list(run)))]
                if isinstance(screen, Drop):
                    yield screen
                else:
                    rows = own if screen.elements is None else screen.elements * len(own)
                    yield ImageRecord(screen.img_filename or screen.image, rows)

    def annotate(self, labels: Labels, rows: list[Element]) -> None:
        scale, order, seen = scale_of(self.units, labels), self.box_order, set()
        for number, element in enumerate(rows):
            text = str(element.instruction)
            if element.data_type and element.is_reading:
                labels.drop("not_an_instruction", text)
            elif (identity := (text, element.bbox)) in seen:
                labels.drop("duplicate", text)
            elif region := labels.region("", in_pixels(element.bbox, order, scale)):
                seen.add(identity)
                labels.expression(Expression(str(number), text, [region], "gui"))

    def plain_elements(self, entry: IndexEntry, folder: Folder) -> PlainBoxes | None:
        texts = []
        numbers: list[float] = []
        for element in entry.all_attached(Element):
            if element.data_type and element.is_reading:
                return None
            texts.append(str(element.instruction))
            numbers += element.bbox
        return PlainBoxes(texts, numbers, self.box_order, self.units)

    def add_options(self, proposal: Proposal, sample: list[ImageRecord], folder: Folder) -> None:
        sized = sampled_with_sizes(sample, Element, folder, proposal.options["images"])
        propose_conventions(proposal, [(element.bbox, size) for element, size in sized])


FORMAT = GuiJson
