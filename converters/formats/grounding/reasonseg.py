"""ReasonSeg: beside each image, a JSON file of questions and the polygons that answer them."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import msgspec
import numpy as np

from converters.formats.base import Proposal
from converters.formats.probing.pairs import containing, find_pairs
from converters.io.folder import Folder
from converters.io.pictures import Orientation
from converters.reading.base import Paths
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.labels import Labels
from converters.reading.paired import Pair, Paired
from corpus.errors import Drop, InputError
from corpus.items.base import Item
from corpus.items.image import Expression, around
from corpus.masks.kinds import Bitmap, Deferred, Mask, Patch
from corpus.masks.polygons import MAX_OUTLINE

_SIGNATURE = re.compile(rb'"is_sentence"\s*:')
_TARGET, _IGNORE = 1, 2


class Shape(msgspec.Struct):
    label: str
    points: list[tuple[float, float]]


class Questions(msgspec.Struct):
    text: list[str] | str
    is_sentence: bool
    shapes: list[Shape]


class Explanation(msgspec.Struct):
    image: str
    outputs: str


class Reasonseg(Paired):
    rank = -1  # Its files are LabelMe's with more keys.

    orientation: Orientation = "upright"
    explanations: Paths = []
    """The file of explanations, such as `explanatory/train.json`. Read if it is there."""
    second_encoding: str | None = None
    """The encoding of files that are not in `encoding`; the official download mixes two."""

    def offers(self) -> frozenset[str]:
        return frozenset({"reasoning_seg"})

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        for proposal, home, _ in find_pairs(folder, "*.json", containing(_SIGNATURE)):
            above, name = posixpath.split(home)
            if folder.exists(path := posixpath.join(above, "explanatory", f"{name}.json")):
                proposal.options["explanations"] = path
            yield proposal

    def prepare(self, folder: Folder) -> dict[str, str]:
        return {
            one.image: one.outputs
            for path in folder.paths(self.explanations)
            for one in read_json(folder, path, list[Explanation], self.encoding)
        }

    def read_pair(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        questions = self._questions(folder, pair.label)
        labels = Labels.open(self, folder, pair.key, pair.image)
        painted = partial(_mask, questions.shapes, labels.width, labels.height)
        mask, void = Deferred(painted, _TARGET), Deferred(painted, _IGNORE)
        regions = [labels.target(None, mask)]
        reason = entry.shared(dict[str, str]).get(posixpath.basename(pair.image))
        texts = [questions.text] if isinstance(questions.text, str) else questions.text
        for number, text in enumerate(texts):
            is_question = questions.is_sentence
            labels.expression(
                Expression(str(number), text, regions, "reasoning", is_question, reason, void)
            )
        yield labels.finish()

    def _questions(self, folder: Folder, path: str) -> Questions:
        if self.second_encoding:
            with suppress(InputError):
                return read_json(folder, path, Questions, self.encoding)
        return read_json(folder, path, Questions, self.second_encoding or self.encoding)


def _mask(shapes: list[Shape], width: int, height: int, wanted: int) -> Mask:
    """The target, or what is to be ignored, with the shapes filled in order and `flag` skipped.

    A shape that lies within another comes after it, as in the benchmark's own masks.
    """
    import cv2

    drawn = [one for one in shapes if one.points and one.label.strip().lower() != "flag"]
    boxes = [around(one.points) for one in drawn]
    if not all(abs(side) <= MAX_OUTLINE for box in boxes for side in box):
        raise Drop("bad_polygon")
    if not boxes:
        raise Drop("empty_mask")
    extents = np.array(boxes) * (-1, -1, 1, 1)
    depths = [(extents >= extent).all(axis=1).sum() for extent in extents]
    # Only the part of the image that the shapes reach.
    left, top, right, bottom = (extents.max(axis=0) * (-1, -1, 1, 1)).astype(int).tolist()
    left, top = min(max(left, 0), width - 1), min(max(top, 0), height - 1)
    right, bottom = min(max(right, left) + 1, width), min(max(bottom, top) + 1, height)
    canvas = np.zeros((bottom - top, right - left), np.uint8)
    for number in np.argsort(depths, kind="stable"):
        ring = np.array(drawn[number].points).astype(np.int32) - np.array((left, top), np.int32)
        ignored = "ignore" in drawn[number].label.lower()
        cv2.fillPoly(canvas, [ring], [_IGNORE if ignored else _TARGET])
    return Bitmap(Patch.around(canvas == wanted, left, top))


FORMAT = Reasonseg
