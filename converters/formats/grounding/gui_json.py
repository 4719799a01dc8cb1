"""Screenshots with instructions and the boxes that they mean, as JSON or JSON Lines."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Raw

from converters.formats.base import Proposal
from converters.formats.per_dataset import ImageRecord, PerDatasetFormat, sampled_with_sizes
from converters.formats.probing.coordinates import propose_conventions
from converters.io.folder import Folder
from converters.io.json_stream import json_records, record_of
from converters.reading.coordinates import BoxOrder, Units, in_pixels, scale_of
from converters.reading.labels import Labels
from corpus.errors import Drop, Unreadable
from corpus.items.image import Box, Expression

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_RANGES = re.compile(r"slider|(?:scroll|seek|progress).?bar|indicator|splitter", re.IGNORECASE)


class Screen(msgspec.Struct, gc=False):
    """A screenshot's record. Without `elements`, the record is itself the one element."""

    img_filename: str = ""
    image: str = ""
    elements: list[Raw] | None = None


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
        for where, text in json_records(folder, path, self.encoding):
            screen = record_of(text, Screen, where)
            if isinstance(screen, Drop):
                yield screen
            elif name := screen.img_filename or screen.image:
                yield ImageRecord(name, [Raw(text)] if screen.elements is None else screen.elements)
            else:
                yield Unreadable("label_broken", f"{where}: no `img_filename` or `image`", where)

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

    def add_options(self, proposal: Proposal, sample: list[ImageRecord], folder: Folder) -> None:
        sized = sampled_with_sizes(sample, Element, folder, proposal.options["images"])
        propose_conventions(proposal, [(element.bbox, size) for element, size in sized])


FORMAT = GuiJson
