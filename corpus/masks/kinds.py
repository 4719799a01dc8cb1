"""Masks in the forms that sources use. Each is decoded only when a task asks, and only its box."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVarTuple

import numpy as np
from numpy.typing import NDArray

from corpus.errors import Drop
from corpus.masks import polygons, rle
from corpus.masks.polygons import Ring, packed
from corpus.masks.spans import Drawing, Integers, Spans

Ts = TypeVarTuple("Ts")

_BATCH = 64
_FILLED = 256
"""The most polygons that are filled together."""
_MOST_KEPT = 2048
"""The most polygons whose spans one fill keeps. To bound memory, others are filled on demand."""


class Patch(NamedTuple):
    """The tight box of a mask, and the mask inside it."""

    left: int
    top: int
    pixels: NDArray[np.bool_]

    @classmethod
    def around(cls, pixels: NDArray[np.bool_], left: int = 0, top: int = 0) -> "Patch":
        rows, columns = np.flatnonzero(pixels.any(axis=1)), np.flatnonzero(pixels.any(axis=0))
        if not len(rows):
            raise Drop("empty_mask")
        inside = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        return cls(left + int(columns[0]), top + int(rows[0]), inside)

    @property
    def box(self) -> tuple[int, int, int, int]:
        height, width = self.pixels.shape
        return self.left, self.top, self.left + width, self.top + height


class Mask(ABC):
    """A set of an image's pixels. Every method raises Drop if the mask is empty or broken."""

    repairs: Sequence[str] = ()
    """What had to be mended; known once the mask has been decoded."""

    @abstractmethod
    def patch(self) -> Patch: ...

    def bounds(self) -> tuple[float, float, float, float]:
        return self.patch().box

    def area(self) -> int:
        return int(np.count_nonzero(self.patch().pixels))

    def spans(self) -> Spans:
        left, top, pixels = self.patch()
        return Spans.of_pixels(pixels, left, top)

    def parsed(self) -> "Mask":
        return self

    def same_as(self, other: "Mask") -> bool:
        """Whether two masks have the same pixels, or are broken in the same way."""
        return self is other or _comparable(self) == _comparable(other)


def _comparable(mask: Mask) -> object:
    try:
        return [part.tolist() for part in mask.spans()]
    except Drop as drop:
        return drop.reason


class Bitmap(Mask):
    """A mask whose pixels are already known."""

    def __init__(self, patch: Patch) -> None:
        self._patch = patch

    def patch(self) -> Patch:
        return self._patch


class Deferred(Mask):
    """A mask whose description has not been parsed yet, so that box tasks never pay for it."""

    _mask: Mask | None = None

    def __init__(self, parse: Callable[[*Ts], Mask], *arguments: *Ts) -> None:
        self._parse: Callable[..., Mask] = parse
        self._arguments: tuple[object, ...] = arguments

    def parsed(self) -> Mask:
        if self._mask is None:
            self._mask = self._parse(*self._arguments).parsed()
            self.repairs = self._mask.repairs
        return self._mask

    def patch(self) -> Patch:
        return self.parsed().patch()

    def bounds(self) -> tuple[float, float, float, float]:
        return self.parsed().bounds()

    def area(self) -> int:
        return self.parsed().area()

    def spans(self) -> Spans:
        return self.parsed().spans()


class Outlined(Mask):
    """A mask whose spans are known without its pixels."""

    @abstractmethod
    def spans(self) -> Spans: ...

    def patch(self) -> Patch:
        spans = self.spans()
        box = spans.box
        return Patch(box[0], box[1], spans.pixels(box))

    def bounds(self) -> tuple[float, float, float, float]:
        return self.spans().box

    def area(self) -> int:
        return self.spans().area


class Polygons(Outlined):
    """The union of rings, filled exactly as pycocotools fills them."""

    _spans: Spans | None = None
    known_area = 0
    """Its area, if `fill` has kept its spans."""

    def __init__(self, rings: Sequence[Ring], width: int, height: int) -> None:
        self.rings = [*filter(None, map(packed, rings))]
        if len(self.rings) < len(rings):
            self.repairs = ["bad_ring_dropped"] * (len(rings) - len(self.rings))
        self.size = width, height

    @staticmethod
    def fill(masks: Iterable["Polygons"]) -> None:
        """Fill many masks at once, which is quicker than one by one, and keep their spans."""
        usable = [mask for mask in masks if mask.rings][:_MOST_KEPT]
        for start in range(0, len(usable), _FILLED):
            batch = usable[start : start + _FILLED]
            found = polygons.fill([(mask.rings, mask.size) for mask in batch])
            for mask, filled in zip(batch, found, strict=False):
                mask._spans, mask.known_area = filled

    def spans(self) -> Spans:
        if not self.rings:
            raise Drop("bad_polygon")
        spans = self._spans or self._filled(self.rings)
        if not len(spans.columns):
            raise Drop("empty_mask")
        return spans

    def _filled(self, rings: Sequence[bytes]) -> Spans:
        if found := polygons.fill([(rings, self.size)]):
            return found[0][0]
        half = len(rings) // 2
        return Spans.union([self._filled(rings[:half]), self._filled(rings[half:])])

    def bounds(self) -> tuple[float, float, float, float]:
        if not self.rings:
            raise Drop("bad_polygon")
        values = memoryview(b"".join(self.rings)).cast("d").tolist()
        xs, ys = values[0::2], values[1::2]
        return min(xs), min(ys), max(xs), max(ys)


class Rle(Outlined):
    """COCO's column-major runs, as a list or as its compressed string."""

    _spans: Spans | None = None

    def __init__(self, counts: str | bytes | Sequence[int], width: int, height: int) -> None:
        self._counts, self._width, self._height = counts, width, height

    def spans(self, keep: bool = True) -> Spans:
        if self._spans:
            return self._spans
        spans = Spans.of_runs(rle.checked(self._counts, self._width * self._height), self._height)
        if not len(spans.columns):
            raise Drop("empty_mask")
        if keep and len(spans.columns) <= len(self._counts):  # So memory grows only with the input.
            self._spans = spans
        return spans


class Union:
    """The union of some masks of one image. Memory does not grow with their number."""

    __slots__ = ("_areas", "_parts", "_size")

    def __init__(self, width: int, height: int) -> None:
        self._size = width, height
        self._parts: list[Spans] = []
        self._areas: list[int] = []

    def add(self, mask: Mask) -> None:
        """Add a mask. Raises Drop, and adds nothing, if it is empty or broken."""
        mask = mask.parsed()
        spans = mask.spans()
        if isinstance(mask, Polygons) and mask.size == self._size:
            self._areas.append(mask.known_area or spans.area)
        else:
            require_inside(spans.box, *self._size)
            self._areas.append(spans.area)
        self._parts.append(spans)
        if len(self._parts) > _BATCH:
            self.spans()

    def area(self) -> int:
        return self.spans().area

    def covers(self, share: float) -> bool:
        """Whether it has this share of the image or more. Mostly its masks' own areas tell."""
        areas, pixels = self._areas, self._size[0] * self._size[1]
        return sum(areas) / pixels >= share and (
            max(areas, default=0) / pixels >= share or self.area() / pixels >= share
        )

    def drawing(self) -> Drawing:
        return self._parts or [self.spans()], *self._size

    def spans(self) -> Spans:
        if not self._parts:
            return Spans(*np.zeros((3, 0), np.int64))
        if len(self._parts) > 1:
            self._parts = [Spans.union(self._parts)]
        return self._parts[0]


def require_inside(box: tuple[int, int, int, int], width: int, height: int) -> None:
    if box[0] < 0 or box[1] < 0 or box[2] > width or box[3] > height:
        raise Drop("mask_size_mismatch", f"the mask reaches outside {width} x {height}")


class LabelMap:
    """An image of segment ids, read on first use. Its segments never overlap."""

    def __init__(self, read: Callable[[], NDArray[np.integer]]) -> None:
        self._read = read

    @cached_property
    def ids(self) -> NDArray[np.integer]:
        return self._read()

    @cached_property
    def _runs(self) -> tuple[Integers, Integers, Integers, list[int]]:
        """The runs of equal ids in each row: flat starts, lengths and indices into the ids."""
        flat = self.ids.reshape(-1)
        begins = np.empty(flat.size + 1, bool)
        np.not_equal(flat[1:], flat[:-1], out=begins[1:-1])
        begins[:: self.ids.shape[1]] = True
        edges = begins.nonzero()[0]
        labels = flat.take(edges[:-1])
        ordered = np.sort(labels)  # Several times as fast as `numpy.unique`.
        values = np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])
        return edges[:-1], edges[1:] - edges[:-1], values.searchsorted(labels), values.tolist()

    @cached_property
    def extents(self) -> dict[int, list[int]]:
        """Left, top, right, bottom and area of each id, from one pass over the image."""
        height, width = self.ids.shape
        starts, lengths, which, values = self._runs
        rows = starts // width
        columns = starts - rows * width
        table = np.array([[width], [height], [0], [0], [0]]).repeat(len(values), axis=1)
        np.minimum.at(table[0], which, columns)
        np.minimum.at(table[1], which, rows)
        np.maximum.at(table[2], which, columns + lengths)
        np.maximum.at(table[3], which, rows + 1)
        np.add.at(table[4], which, lengths)
        return dict(zip(values, table.T.tolist(), strict=True))

    @property
    def values(self) -> list[int]:
        """The ids that occur, ascending."""
        return list(self.extents)

    def painted(self, indices: Mapping[int, int]) -> NDArray[np.uint8]:
        """The map with each id replaced by its index, or by 0 if it has none."""
        _, lengths, which, values = self._runs
        table = np.array([indices.get(value, 0) for value in values], np.uint8)
        return table.take(which).repeat(lengths).reshape(self.ids.shape)

    def segment(self, value: int) -> Mask:
        return MapSegment(self, value)


class MapSegment(Mask):
    def __init__(self, labels: LabelMap, value: int) -> None:
        self.labels, self.value = labels, value

    def _extent(self) -> list[int]:
        if self.value not in self.labels.extents:
            raise Drop("empty_mask")
        return self.labels.extents[self.value]

    def bounds(self) -> tuple[int, int, int, int]:
        left, top, right, bottom, _ = self._extent()
        return left, top, right, bottom

    def area(self) -> int:
        return self._extent()[4]

    def patch(self) -> Patch:
        left, top, right, bottom = self.bounds()
        return Patch(left, top, self.labels.ids[top:bottom, left:right] == self.value)
