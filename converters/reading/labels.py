"""Collects one image's labels, applying the rules that hold for every format."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from math import isfinite
from typing import Any, TypeVar

from converters.io.folder import Folder
from converters.io.pictures import Size, read_picture
from converters.reading.base import Format
from converters.reading.records import Malformed
from corpus.errors import Drop
from corpus.items.base import Note
from corpus.items.image import (
    Box,
    Caption,
    Expression,
    ExpressionKind,
    ImageItem,
    Point,
    Region,
    TextLevel,
    TextRegion,
    around,
)
from corpus.items.picture import Picture
from corpus.masks.kinds import LabelMap, MapSegment, Mask

T = TypeVar("T")

_ROUNDING = 0.01
"""The pixels by which a shape may leave the image and be clipped without a note."""
_CLIPPED = Note("repaired", "box_clipped")


_NO_OBJECT = ("box_empty", "box_outside", "point_outside")
"""Drop reasons of shapes that mark nothing in the image, so that no answer misses them."""


def from_xywh(x: float, y: float, width: float, height: float) -> Box:
    return x, y, x + width, y + height


def pairs(values: Sequence[float]) -> list[Point]:
    """The points of a flat list x1, y1, x2, y2, ..."""
    if len(values) % 2:
        raise ValueError(f"{len(values)} numbers are no list of points")
    rest = iter(values)
    return [*zip(rest, rest)]  # noqa: B905 (A keyword would double the time.)


class Labels:
    """Builds one image's item from labels in pixels, noting whatever is left out or mended."""

    __slots__ = (
        "_bottom",
        "_first",
        "_lost",
        "_names",
        "_right",
        "_seen",
        "_texts",
        "height",
        "item",
        "width",
    )

    def __init__(self, reader: Format, key: str, picture: Picture) -> None:
        self.item = ImageItem(key=key, picture=picture)
        width, height = self.width, self.height = picture.width, picture.height
        # Floats compare with floats several times as fast as with integers.
        self._right, self._bottom = width + 0.0, height + 0.0
        self._names = reader.class_names
        self._first: dict[object, Region] = {}
        self._seen: dict[object, list[Region]] = {}
        """The first region in each place, and by class all those of a place that has several."""
        self._texts: set[tuple[object, ...]] = set()
        self._lost: set[str | None] = set()

    @classmethod
    def open(
        cls, reader: Format, folder: Folder, key: str, path: str, declared: Size | None = None
    ) -> "Labels":
        """Begin the item `key` with the image at `path` in `folder`. Raises Drop if it is unfit.

        `reader` gives the class names and the EXIF rule. `declared` is the width and height that
        the annotation states, if it does: the image must have that size.
        """
        unknown = declared is not None and not (declared[0] and declared[1])
        picture = read_picture(folder, path, None if unknown else declared, reader.orientation)
        labels = cls(reader, key, picture)
        if unknown:
            labels.repair("size_from_header")
        return labels

    def drop(self, reason: str, detail: str = "", count: int = 1) -> None:
        """Count `count` annotations as left out for `reason`, where no answer would miss them."""
        self.item.notes += [Note("dropped", reason, detail)] * count

    def lose(self, name: object, reason: str, detail: str = "") -> None:
        """Count an object of class `name` that is in the image but cannot be read for `reason`.

        Its class is then neither asked for in full nor offered as absent. If `name` is not a
        class's name, as when that cannot be read either, the same goes for every class.
        """
        self.drop(reason, detail)
        with suppress(Drop):  # No row names a class that is left out.
            self._lost.add(self._names[name].lower() or None if isinstance(name, str) else None)

    def is_lost(self, name: str) -> bool:
        """Whether `lose` may have been given an object of this class or phrase."""
        return None in self._lost or any(
            one.lower() in self._lost for one in self._names.of([name]) if self._lost
        )

    def repair(self, reason: str, detail: str = "") -> None:
        """Count an annotation that was mended, under `reason`."""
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
        """Check a region as `add` does, without adding it: for an expression or a caption."""
        try:
            label = self._names[name]
            if point:
                point = self._point(point)
            if box:
                x0, y0, x1, y1 = box
                if not (0.0 <= x0 < x1 <= self._right and 0.0 <= y0 < y1 <= self._bottom):
                    box = self.clipped(box, not (mask or point or keypoints is not None))
        except Drop as drop:
            if drop.reason in _NO_OBJECT:
                self.drop(drop.reason, drop.detail)
            else:
                self.lose(name, drop.reason, drop.detail)
            return None
        if keypoints:
            right, low = self._right, self._bottom
            keypoints = {
                joint: at and (at if 0.0 < at[0] < right and 0.0 < at[1] < low else self._joint(at))
                for joint, at in keypoints.items()
            }
        return Region(label, box, mask, point, keypoints, crowd)

    def target(self, box: Box | None, mask: Mask | None = None, crowd: bool = False) -> Region:
        """A nameless region that words refer to. Raises Drop, for the caller to count the words."""
        if not (box or mask):
            raise Drop("no_shape")
        if box and not (0 <= box[0] < box[2] <= self.width and 0 <= box[1] < box[3] <= self.height):
            box = self.clipped(box, needed=not mask)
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
        """Add an object of class `name`, in the source's spelling, or "" if it has none.

        It needs one or more of `box` (x0, y0, x1, y1), `mask`, `point` and `keypoints` (by joint
        name, None where unlabelled). `crowd` marks a group or an area to ignore. Returns the
        region, on which to set any rarer fields, or None if it was dropped.
        """
        label = self._names.get(name)
        if (
            label
            and box
            and not (point or keypoints)
            and 0.0 <= box[0] < box[2] <= self._right
            and 0.0 <= box[1] < box[3] <= self._bottom
        ):  # Most objects, in which `region` would find nothing to mend.
            region = Region(label, box, mask, None, keypoints, crowd)
        elif not (box or mask or point or keypoints):
            self.lose(name, "no_shape")
            return None
        elif checked := self.region(name, box, mask, point, keypoints, crowd):
            region = checked
            if not (name or crowd):
                self._lost.add(None)  # It could be of any class that the other objects have.
        else:
            return None
        place: Any = (box or point) if region.box or region.point else None
        if not place and keypoints and any(keypoints.values()):
            place = tuple(keypoints.values())
        taken = place and self._first.setdefault(place, region) is not region
        if taken and self._repeats(region, place):
            return None
        self.item.regions.append(region)
        return region

    def _repeats(self, region: Region, place: object) -> bool:
        """Whether a region is an earlier one again, which then gains any shape that it lacks."""
        first = self._first[place]
        self._seen.setdefault((first.label, place, first.crowd), [first])
        twins = self._seen.setdefault((region.label, place, region.crowd), [])
        for twin in twins:
            if _same_object(twin, region):
                twin.mask, twin.point = twin.mask or region.mask, twin.point or region.point
                twin.keypoints = _joints(twin) or _joints(region) or twin.keypoints
                self.drop("duplicate", region.label)
                return True
        twins.append(region)
        return False

    def text(self, text: str, polygon: Sequence[Point], level: TextLevel) -> None:
        """Add a word or a line of `text` with its outline. Tasks clean the text."""
        try:
            outline = self.outline(polygon, text)
        except Drop as drop:
            self.drop(drop.reason, drop.detail)
            return
        known = len(self._texts)
        self._texts.add((text, level, *polygon))
        if len(self._texts) == known:
            self.drop("duplicate", text)
        else:
            self.item.texts.append(TextRegion(text, level, outline))

    def outline(self, polygon: Sequence[Point], text: str = "") -> Sequence[Point]:
        """A text's polygon, moved into the image. Raises Drop if no part of its box is there."""
        box = around(polygon) if len(polygon) >= 3 else None
        if box is None or not isfinite(box[0] + box[1]):
            raise Drop("bad_polygon", text)
        x0, y0, x1, y1 = box
        if 0.0 <= x0 < x1 <= self._right and 0.0 <= y0 < y1 <= self._bottom:
            return polygon
        self.clipped(box)
        return list(map(self._nearest, polygon))

    def illegible(self, polygon: Sequence[Point]) -> None:
        """Count a word or a line that cannot be read, and keep its outline for evaluation."""
        self.drop("illegible")
        if len(polygon) >= 3 and isfinite(sum(around(polygon))):
            self.item.illegible.append(list(map(self._nearest, polygon)))

    def void(self, segments: LabelMap, background: Collection[int] = ()) -> None:
        """Mark the values of a map that have given no region as unlabelled, for evaluation.

        Those in `background` are instead known to show none of the classes.
        """
        masks = (region.mask for region in self.item.regions)
        known = {*background, *(mask.value for mask in masks if isinstance(mask, MapSegment))}
        self.item.void = [segments.segment(one) for one in segments.values if one not in known]

    def expression(self, expression: Expression) -> None:
        self.item.expressions.append(expression)

    def described(
        self,
        key: str,
        text: str,
        shapes: Sequence[Mapping[str, Any]],
        kind: ExpressionKind = "referring",
    ) -> None:
        """Add an expression `text` for several objects, each given as arguments of `region`.

        `key` is unique in the image. If an object is lost, so is the expression: it would be wrong.
        """
        unnamed_loss = None in self._lost
        regions = [region for shape in shapes if (region := self.region("", **shape))]
        whole = not self.is_lost(text)
        if not unnamed_loss:
            self._lost.discard(None)  # What was lost just now belongs to this expression alone.
        if not whole:
            self.drop("targets_incomplete", text, len(regions))
        elif regions:
            self.expression(Expression(key, text, regions, kind))

    def caption(self, caption: Caption) -> None:
        self.item.captions.append(caption)

    def finish(self, vocabulary: Sequence[str] = (), partial: Iterable[str] = ()) -> ImageItem:
        """The finished item. Both arguments take names as `Format.class_names.of` gives them.

        `vocabulary` is the classes that were looked for, so that those without a region are absent.
        `partial` is the classes of which only some objects are labelled.
        """
        self.item.vocabulary = vocabulary
        if lost := self._lost:
            names = {*vocabulary, *(region.label for region in self.item.regions)} - {""}
            partial = [*partial, *(one for one in names if None in lost or one.lower() in lost)]
        if partial:
            self.item.partial = frozenset(partial)
        return self.item

    def clipped(self, box: Box, needed: bool = True) -> Box | None:
        """The part of a box that is in the image. If there is none, a `needed` one raises Drop."""
        left, top, right, bottom = box
        (x0, y0), (x1, y1) = self._nearest((left, top)), self._nearest((right, bottom))
        if not isfinite(left + top + right + bottom):
            reason = "box_not_finite"
        elif x0 < x1 and y0 < y1:
            if max(x0 - left, y0 - top, right - x1, bottom - y1) > _ROUNDING:
                self.item.notes.append(_CLIPPED)
            return x0, y0, x1, y1
        elif left > right or top > bottom:
            reason = "box_inverted"
        else:
            reason = "box_empty" if left == right or top == bottom else "box_outside"
        if needed:
            raise Drop(reason, ", ".join(f"{value:g}" for value in box))
        self.repair(f"{reason}_ignored")
        return None

    def _nearest(self, point: Point) -> Point:
        x, y = point
        return (
            self.width if x > self._right else x if x > 0.0 else 0.0,
            self.height if y > self._bottom else y if y > 0.0 else 0.0,
        )

    def near(self, point: Point) -> bool:
        """Whether a point is within a pixel of the image, as 1-based or rounded ones may be."""
        return -1 <= point[0] <= self.width + 1 and -1 <= point[1] <= self.height + 1

    def _point(self, point: Point) -> Point:
        if not self.near(point):
            reason = "point_outside" if isfinite(sum(point)) else "point_not_finite"
            raise Drop(reason, f"{point[0]:g}, {point[1]:g}")
        return self._nearest(point)

    def _joint(self, point: Point) -> Point | None:
        if self.near(point):
            return self._nearest(point)
        self.repair("joint_outside_unlabelled")
        return None


def _joints(region: Region) -> Mapping[str, Point | None] | None:
    """A region's keypoints, if any of them is labelled."""
    return region.keypoints if region.keypoints and any(region.keypoints.values()) else None


def _same_object(one: Region, other: Region) -> bool:
    """Whether two regions of one class and box agree in every other shape that both have."""
    if _joints(one) and _joints(other) and one.keypoints != other.keypoints:
        return False
    if one.point and other.point and one.point != other.point:
        return False
    return not (one.mask and other.mask) or one.mask.same_as(other.mask)


def well_formed(
    labels: Labels,
    rows: Iterable[T | Malformed],
    class_field: str | int | None = None,
    box_field: str | None = None,
    shape: Any = None,
) -> list[T]:
    """The `rows` that can be read. The rest are lost objects of the class in `class_field`.

    A row of type `shape` whose `box_field` alone is broken is kept without that box.
    """
    kept = []
    for row in rows:
        if not isinstance(row, Malformed):
            kept.append(row)
        elif box_field and (rest := row.without(box_field, shape)):
            labels.repair("malformed_box_ignored", row.detail)
            kept.append(rest)
        else:
            name = None if class_field is None else row.field(class_field)
            labels.lose(name, row.reason, row.detail)
    return kept
