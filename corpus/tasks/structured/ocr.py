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
        kept: dict[str, list[tuple[str, str, str]]] = {level: [] for level in _UNITS}
        for region, shown, box, polygon in zip(item.texts, *item.memo[self.name], strict=True):
            try:
                if len(region.polygon) < 3:
                    raise Drop("bad_polygon")
                text = free_text(region.text)
                if not shown:
                    raise Drop("empty_box")
            except Drop as drop:
                context.leave_out(drop)
            else:
                kept[region.level].append((text, box, polygon))

        for level, own in kept.items():
            if not own:
                continue
            (texts, boxes, polygons), count = zip(*own, strict=True), len(own)
            responses = {"box": _response(texts, boxes), "polygon": _response(texts, polygons)}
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


def _response(texts: Sequence[str], shapes: Sequence[str]) -> str:
    """Each text once, with all its shapes."""
    if len(set(texts)) == len(texts):
        return markup.response(markup.groups(texts, shapes))
    groups: dict[str, list[str]] = {text: [] for text in texts}
    for text, shape in zip(texts, shapes, strict=True):
        groups[text].append(shape)
    return markup.encode_groups(groups)


TASK = Ocr()
