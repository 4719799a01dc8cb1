"""Collects one image's labels, applying the rules that hold for every format."""

from collections.abc import Iterable, Mapping, Sequence
from math import isfinite

from converters.formats.base import Format
from converters.reading.folder import Folder
from converters.reading.pictures import Size, read_picture
from corpus.errors import Drop
from corpus.items.base import Note
from corpus.items.image import (
    Box,
    Caption,
    Expression,
    ImageItem,
    Point,
    Region,
    TextLevel,
    TextRegion,
    around,
)
from corpus.items.masks import Mask
from corpus.items.picture import Picture

_ROUNDING = 0.01
"""A shape that leaves the image by less than this many pixels is clipped without a note."""


def from_xywh(x: float, y: float, width: float, height: float) -> Box:
    return x, y, x + width, y + height


def pairs(values: Sequence[float]) -> list[Point]:
    """x1, y1, x2, y2, ... as points."""
    rest = iter(values)
    return list(zip(rest, rest, strict=True))


class Labels:
    """Coordinates are pixels of the picture. Whatever is left out or mended is noted."""

    __slots__ = ("_names", "_seen", "height", "item", "width")

    def __init__(self, reader: Format, key: str, picture: Picture) -> None:
        self.item = ImageItem(key=key, picture=picture)
        self.width, self.height = picture.width, picture.height
        self._names = reader.class_names
        self._seen: set[object] = set()

    @classmethod
    def open(
        cls, reader: Format, folder: Folder, key: str, path: str, declared: Size | None = None
    ) -> "Labels":
        """Begin with the image at `path`, and the size that the annotation gives for it."""
        unknown = declared is not None and not (declared[0] and declared[1])
        picture = read_picture(folder, path, None if unknown else declared, reader.orientation)
        labels = cls(reader, key, picture)
        if unknown:
            labels.repair("size_from_header")
        return labels

    def drop(self, reason: str, detail: str = "", count: int = 1) -> None:
        """Count an annotation that is left out."""
        self.item.notes += [Note("dropped", reason, detail)] * count

    def repair(self, reason: str, detail: str = "") -> None:
        self.item.notes.append(Note("repaired", reason, detail))

    def region(
        self,
        name: str,
        box: Box | None = None,
        mask: Mask | None = None,
        point: Point | None = None,
        keypoints: Mapping[str, Point | None] | None = None,
        crowd: bool = False,
    ) -> Region | None:
        """A region for an expression or a caption to mention. None if it had to be dropped."""
        try:
            label = self._names[name]
            if point:
                point = self._point(point)
            if box and not (
                0 <= box[0] < box[2] <= self.width and 0 <= box[1] < box[3] <= self.height
            ):
                box = self._clipped(box, needed=not (mask or point or keypoints))
        except Drop as drop:
            self.drop(drop.reason, drop.detail)
            return None
        if keypoints:
            width, height = self.width, self.height
            keypoints = {
                joint: at and (at if 0 < at[0] < width and 0 < at[1] < height else self._joint(at))
                for joint, at in keypoints.items()
            }
        return Region(label, box, mask, point, keypoints, crowd)

    def target(self, box: Box | None, mask: Mask | None = None, crowd: bool = False) -> Region:
        """A nameless region. Raises Drop, for the caller to count the words that go with it."""
        if not (box or mask):
            raise Drop("no_shape")
        if box and not (0 <= box[0] < box[2] <= self.width and 0 <= box[1] < box[3] <= self.height):
            box = self._clipped(box, needed=not mask)
        return Region("", box, mask, crowd=crowd)

    def add(
        self,
        name: str,
        box: Box | None = None,
        mask: Mask | None = None,
        point: Point | None = None,
        keypoints: Mapping[str, Point | None] | None = None,
        crowd: bool = False,
    ) -> Region | None:
        """A region labelled by class ("" if none is named). Set its rarer fields on the result."""
        region = self.region(name, box, mask, point, keypoints, crowd)
        if region is None:
            return None
        place: object = (box or point) if region.box or region.point else None
        if not place and keypoints and any(keypoints.values()):
            place = tuple(keypoints.values())
        if place and (name or not mask):
            identity = region.label, place, crowd
            if identity in self._seen:
                self.drop("duplicate", region.label)
                return None
            self._seen.add(identity)
        self.item.regions.append(region)
        return region

    def text(self, text: str, polygon: Sequence[Point], level: TextLevel) -> None:
        """A transcript and its outline. Tasks clean the text."""
        try:
            box = around(polygon) if len(polygon) >= 3 else None
            if box is None or not isfinite(box[0] + box[1]):
                raise Drop("bad_polygon", text)
            inside = 0 <= box[0] < box[2] <= self.width and 0 <= box[1] < box[3] <= self.height
            if not inside:
                self._clipped(box, needed=True)
        except Drop as drop:
            self.drop(drop.reason, drop.detail)
            return
        identity = text, level, tuple(polygon)
        if identity in self._seen:
            self.drop("duplicate", text)
            return
        self._seen.add(identity)
        outline = polygon if inside else list(map(self._nearest, polygon))
        self.item.texts.append(TextRegion(text, level, outline))

    def expression(self, expression: Expression) -> None:
        self.item.expressions.append(expression)

    def caption(self, caption: Caption) -> None:
        self.item.captions.append(caption)

    def finish(self, vocabulary: Sequence[str] = (), partial: Iterable[str] = ()) -> ImageItem:
        """Both take normalised names, as `Format.class_names.of` gives them."""
        self.item.vocabulary = vocabulary
        if partial:
            self.item.partial = frozenset(partial)
        return self.item

    def _clipped(self, box: Box, needed: bool) -> Box | None:
        x0, y0 = self._nearest(box[:2])
        x1, y1 = self._nearest(box[2:])
        if not isfinite(sum(box)):
            reason = "box_not_finite"
        elif box[0] > box[2] or box[1] > box[3]:
            reason = "box_inverted"
        elif box[0] == box[2] or box[1] == box[3]:
            reason = "box_empty"
        elif x0 == x1 or y0 == y1:
            reason = "box_outside"
        else:
            if max(x0 - box[0], y0 - box[1], box[2] - x1, box[3] - y1) > _ROUNDING:
                self.repair("box_clipped")
            return x0, y0, x1, y1
        if needed:
            raise Drop(reason, ", ".join(f"{value:g}" for value in box))
        self.repair(f"{reason}_ignored")
        return None

    def _nearest(self, point: Point) -> Point:
        return min(max(0.0, point[0]), self.width), min(max(0.0, point[1]), self.height)

    def near(self, point: Point) -> bool:
        """Within a pixel of the image, which allows for 1-based origins and rounding."""
        return -1 <= point[0] <= self.width + 1 and -1 <= point[1] <= self.height + 1

    def _point(self, point: Point) -> Point:
        if not self.near(point):
            raise Drop("point_outside", f"{point[0]:g}, {point[1]:g}")
        return self._nearest(point)

    def _joint(self, point: Point) -> Point | None:
        if self.near(point):
            return self._nearest(point)
        self.repair("joint_outside_unlabelled")
        return None
