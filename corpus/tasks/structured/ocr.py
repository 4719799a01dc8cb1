"""Read all the text of an image, by word or by line, with boxes or with polygons."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from corpus.codec import markup
from corpus.errors import Drop
from corpus.items.image import ImageItem
from corpus.sample import Row, Sample
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.structured.base import StructuredTask
from corpus.text import free_text

Groups = dict[str, list[str]]

_UNITS = {"word": "word", "line": "text line"}
_NOWHERE = ((0.0, 0.0),)


class Ocr(StructuredTask):
    name = "ocr"
    version = 2
    tags: ClassVar[Mapping[str, markup.Tag]] = {
        "word_box": "bbox",
        "word_polygon": "polygon",
        "line_box": "bbox",
        "line_polygon": "polygon",
    }
    variants = tuple(tags)

    def annotations(self, item: ImageItem) -> int:
        return len(item.texts)

    def prepare(self, items: Sequence[ImageItem], context: Context) -> None:
        polygons = [[one.polygon or _NOWHERE for one in item.texts] for item in items]
        outlines = markup.Outlines(polygons, [item.picture.size for item in items])
        columns = outlines.shown(), outlines.boxes(), outlines.polygons()
        for item, *prepared in zip(items, *columns, strict=True):
            item.memo[self.name] = prepared

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        groups: dict[str, tuple[Groups, Groups]] = {level: ({}, {}) for level in _UNITS}
        for region, shown, box, polygon in zip(item.texts, *item.memo[self.name], strict=True):
            try:
                if len(region.polygon) < 3:
                    raise Drop("bad_polygon")
                text = free_text(region.text)
                if not shown:
                    raise Drop("empty_box")
            except Drop as drop:
                context.leave_out(drop)
                continue
            boxes, polygons = groups[region.level]
            if text in boxes:
                boxes[text].append(box)
                polygons[text].append(polygon)
            else:
                boxes[text], polygons[text] = [box], [polygon]

        for level, (boxes, polygons) in groups.items():
            if not boxes:
                continue
            responses = {
                "box": markup.encode_groups(boxes),
                "polygon": markup.encode_groups(polygons),
            }
            count = sum(map(len, boxes.values()))
            if len(responses["box"]) > context.longest:
                context.drop(TOO_LONG, count, level)
                continue
            context.keep(count)
            for shape, gpt in responses.items():
                if len(gpt) > context.longest:
                    context.repair(f"{shape}_{TOO_LONG}", level)
                    continue
                draft = context.draft(f"{level}_{shape}")
                human = "<image>" + draft.wording(shape, unit=_UNITS[level])
                yield draft.sample(human, gpt, (item.picture,))

    def check_instruction(self, row: Row, answered: set[str]) -> None:
        """Check nothing: an OCR instruction names no phrase."""


TASK = Ocr()
