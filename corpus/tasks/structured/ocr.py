"""Read all the text of an image, by word or by line, with boxes or with polygons."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import ClassVar

import msgspec
import numpy as np

from corpus.codec import markup
from corpus.errors import Drop
from corpus.items.image import ImageItem
from corpus.items.plain import TextImage, corners_of
from corpus.sample import Row, Samples
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.drafts import Drafts
from corpus.tasks.prepared import Prepared
from corpus.tasks.structured.base import PreparedTask
from corpus.text import are_free, free_text

_UNITS = {"word": "word", "line": "text line"}
_NOWHERE = ((0.0, 0.0),)


class _Texts(msgspec.Struct, gc=False):
    """An image's texts as columns, with the forms that hold their shapes."""

    levels: Sequence[str] | str
    """Each one's level, or the one of all."""
    texts: Sequence[str]
    boxes: str
    polygons: str
    faults: Sequence[str] = ()
    """Why each one's outline is of no use, or "". It is empty if all are sound."""


class Ocr(PreparedTask):
    name = "ocr"
    version = 2
    tags: ClassVar[Mapping[str, markup.Tag]] = {
        "word_box": "bbox",
        "word_polygon": "polygon",
        "line_box": "bbox",
        "line_polygon": "polygon",
    }
    variants = tuple(tags)
    plain = TextImage

    def annotations(self, item: ImageItem) -> int:
        return len(item.labels if type(item) is TextImage else item.texts)

    def prepare(self, items: Sequence[ImageItem], context: Context) -> Prepared:
        counting, made = msgspec.structs.replace(context), Prepared(items)
        # For each variant, the response of each image that has one.
        rows = {
            (level, shape): dict[int, str]() for level in _UNITS for shape in ("box", "polygon")
        }
        for number, (item, found) in enumerate(zip(items, _texts_of(items), strict=True)):
            counting.item, counting.events = item, made.events[number]
            for level, texts, *forms in _by_level(found, counting):
                boxes, polygons = markup.filled(texts, *forms)
                if len(boxes) > context.longest:
                    counting.drop(TOO_LONG, len(texts), level)
                    continue
                rows[level, "box"][number] = boxes
                made.kept[number] += len(texts)
                if len(polygons) > context.longest:
                    counting.repair("polygon_response_too_long", level)
                else:
                    rows[level, "polygon"][number] = polygons
        drafts, samples, owners = None, Samples(), list[int]()
        for (level, shape), gpts in rows.items():
            if gpts:
                images, every = np.array(list(gpts)), np.arange(len(gpts))
                drafts = Drafts(
                    context, items, images, [""] * len(gpts), f"{level}_{shape}", drafts
                )
                humans = drafts.wordings(shape, every, "<image>", unit=repeat(_UNITS[level]))
                samples.extend(drafts.samples(every, humans, list(gpts.values())))
                owners += gpts
        made.write(samples, np.array(owners, int))
        return made

    def check_instruction(self, row: Row, answered: set[str]) -> None:
        """Check nothing: an OCR instruction names no phrase."""


def _texts_of(items: Sequence[ImageItem]) -> list[_Texts]:
    plain = _of_columns([item for item in items if type(item) is TextImage])
    others = _of_regions([item for item in items if type(item) is not TextImage])
    return [next(plain if type(item) is TextImage else others) for item in items]


def _of_columns(items: Sequence[TextImage]) -> Iterator[_Texts]:
    counts, sizes = [len(one.labels) for one in items], [one.picture.size for one in items]
    pixels = corners_of(items).reshape(-1, 2)
    outlines = markup.Outlines(pixels, np.full(sum(counts), 4), counts, sizes)
    for item, boxes, polygons in zip(items, outlines.boxes(), outlines.polygons(), strict=True):
        yield _Texts(item.level, item.labels, boxes, polygons)


def _of_regions(items: Sequence[ImageItem]) -> Iterator[_Texts]:
    shapes = [[one.polygon or _NOWHERE for one in item.texts] for item in items]
    outlines = markup.Outlines.of(shapes, [item.picture.size for item in items])
    columns = outlines.shown(), outlines.boxes(), outlines.polygons()
    for item, shown, boxes, polygons in zip(items, *columns, strict=True):
        faults = [
            "bad_polygon" if len(one.polygon) < 3 else "" if is_shown else "empty_box"
            for one, is_shown in zip(item.texts, shown, strict=True)
        ]
        levels, texts = [one.level for one in item.texts], [one.text for one in item.texts]
        same = len(set(levels)) == 1
        yield _Texts(levels[0] if same else levels, texts, boxes, polygons, faults)


def _by_level(found: _Texts, context: Context) -> list[tuple[str, Sequence[str], str, str]]:
    """Each level that has usable texts, with those and their two forms."""
    levels, faults = found.levels, found.faults
    if isinstance(levels, str):
        if not any(faults) and are_free(found.texts):
            return [(levels, found.texts, found.boxes, found.polygons)]
        levels = [levels] * len(found.texts)
    kept: dict[str, list[tuple[str, str, str]]] = {level: [] for level in _UNITS}
    boxes, polygons = markup.tags_in(found.boxes), markup.tags_in(found.polygons)
    columns = levels, found.texts, boxes, polygons, faults or repeat("")
    for level, given, box, polygon, fault in zip(*columns, strict=False):
        try:
            text = "" if fault == "bad_polygon" else free_text(given)
            if fault:
                raise Drop(fault)
        except Drop as drop:
            context.leave_out(drop)
        else:
            kept[level].append((text, box, polygon))
    levelled: list[tuple[str, Sequence[str], str, str]] = []
    for level, own in kept.items():
        if own:
            texts, own_boxes, own_polygons = zip(*own, strict=True)
            levelled.append((level, texts, markup.form_of(own_boxes), markup.form_of(own_polygons)))
    return levelled


TASK = Ocr()
