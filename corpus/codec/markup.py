"""Boxes, points, polygons and keypoints as tagged text, in fractions of the image's size.

<p>dog</p><bbox>[0.500, 0.500, 0.999, 0.999]</bbox>, <p>cat</p><bbox>[...]</bbox>.
<p>person</p><ins><bbox>[...]</bbox>nose<kpt>[0.250, 0.200]</kpt>neck<kpt>unvisible</kpt></ins>.

Shapes are encoded for many images at once, since an array of numbers costs little more than one.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.codec import coordinates
from corpus.codec.coordinates import LARGEST
from corpus.decoded import Shape
from corpus.errors import Violation
from corpus.images import Size
from corpus.items.image import Box, Point, around

Tag = Literal["bbox", "point", "polygon"]
Tags = list[list[str]]
"""The encoded shapes of each image."""

UNLABELLED = "unvisible"  # The trained models expect this spelling.
POINTS = {"point": 1, "bbox": 2}
LONGEST_SHAPE = len("<bbox>[0.000, 0.000, 0.000, 0.000]</bbox>")
"""The characters in the tag of a box, which is longer than that of a point."""
_BOX, _POLYGON_TAG = ("<bbox>[", "]</bbox>"), ("<polygon>[", "]</polygon>")
_SLOT = ", <p>%s</p>"
_KPT, _NO_KPT = np.dtype("S25"), f"<kpt>{UNLABELLED}</kpt>".encode()
_FILLING = bytes(_KPT.itemsize - len(_NO_KPT))


class Poses(NamedTuple):
    """Some people or animals on one image, which have the same joints."""

    joints: tuple[str, ...]
    phrases: Sequence[str]
    boxes: NDArray[np.float64] | None
    points: NDArray[np.float64]
    """Instances x joints x 2, with NaN where a joint is not labelled."""


class Shapes:
    """The boxes or the points on some images, as columns. A box is at least one step in size."""

    def __init__(
        self, tag: Tag, pixels: NDArray[np.float64], counts: Sequence[int], sizes: Sequence[Size]
    ) -> None:
        """`pixels` has a row for each shape, and the images have `counts` of them."""
        points, steps = POINTS[tag], coordinates.box_steps if tag == "bbox" else coordinates.steps
        self.counts, extents = counts, coordinates.extents(counts, sizes)
        self.fractions = coordinates.within(pixels.reshape(-1, points, 2), extents)
        self._steps, self._around = steps(self.fractions), (f"<{tag}>[", f"]</{tag}>")
        self.width = len(coordinates.written(np.zeros((1, points, 2), int), *self._around))
        """The characters in each one's tag."""

    @classmethod
    def of(cls, tag: Tag, shapes: Sequence[Sequence[Any]], sizes: Sequence[Size]) -> "Shapes":
        pixels = coordinates.array(chain(*shapes), POINTS[tag])
        return cls(tag, pixels, list(map(len, shapes)), sizes)

    def text(self, order: NDArray[np.intp]) -> str:
        """The tags of these shapes, one after another."""
        return coordinates.written(self._steps[order], *self._around)

    def tags(self) -> list[str]:
        return coordinates.tags(self._steps, *self._around)

    def by_image(self) -> Tags:
        return coordinates.in_runs(self.tags(), self.counts)


def encode_boxes(boxes: Sequence[Sequence[Box]], sizes: Sequence[Size]) -> Tags:
    """The `<bbox>` tags of the boxes on each image."""
    return Shapes.of("bbox", boxes, sizes).by_image()


def encode_polygons(polygons: Sequence[Sequence[Sequence[Point]]], sizes: Sequence[Size]) -> Tags:
    """The `<polygon>` tags of each image. One that rounding leaves without area becomes its box."""
    return list(map(tags_in, Outlines.of(polygons, sizes).polygons()))


class Outlines:
    """The polygons on some images, of one point or more each, as columns.

    They are written as a form for each image (see `form_of`), which `filled` makes a response.
    """

    def __init__(
        self,
        pixels: NDArray[np.float64],
        corners: Sequence[int] | coordinates.Steps,
        counts: Sequence[int],
        sizes: Sequence[Size],
    ) -> None:
        """`pixels` has every point. Polygons have so many `corners`, and images `counts`."""
        self._counts, self._corners = counts, np.asarray(corners, np.intp)
        self._starts = self._corners.cumsum() - self._corners
        self._quadrangles = bool((self._corners == 4).all())
        self._extents = coordinates.extents(counts, sizes)
        self._points = coordinates.within(pixels, self._extents[:, 0].repeat(self._corners, 0))
        self._around = np.stack(
            [self._reduced(each, pixels) for each in (np.minimum, np.maximum)], 1
        )
        self._boxes = coordinates.box_steps(coordinates.within(self._around, self._extents))

    @classmethod
    def of(cls, polygons: Sequence[Sequence[Sequence[Point]]], sizes: Sequence[Size]) -> "Outlines":
        outlines = list(chain(*polygons))
        pixels = coordinates.array(chain(*outlines), 1)[:, 0]
        return cls(pixels, list(map(len, outlines)), list(map(len, polygons)), sizes)

    def _reduced(self, each: np.ufunc, pixels: NDArray[np.float64]) -> Any:
        if self._quadrangles:  # Most texts, far quicker.
            return each.reduce(np.ascontiguousarray(pixels.reshape(-1, 8).T).reshape(4, 2, -1)).T
        return each.reduceat(pixels, self._starts)

    def shown(self) -> list[list[bool]]:
        """Whether some area of each polygon's box lies in its image."""
        inside = self._around.clip(0, self._extents)
        shown = np.isfinite(self._around).all(1) & (inside[:, 0] < inside[:, 1])
        return coordinates.in_runs(shown.all(1).tolist(), self._counts)

    def boxes(self) -> list[str]:
        """The forms with the `<bbox>` tags of the upright boxes around them."""
        return self._forms(self._boxes, *_BOX)

    def polygons(self) -> list[str]:
        steps, starts = coordinates.steps(self._points), self._starts
        flat = np.flatnonzero(~coordinates.have_area(steps, starts)) if len(starts) else starts
        boxes = self._boxes[flat].reshape(-1, 4)[:, [0, 1, 2, 1, 2, 3, 0, 3]]
        if self._quadrangles:
            steps = steps.reshape(-1, 8)
            steps[flat] = boxes
            return self._forms(steps, *_POLYGON_TAG)
        text, stride = coordinates.written(steps, "", ", "), len("0.000, 0.000, ")
        edges = pairwise([*(starts * stride).tolist(), len(text)])
        tags = [f"<polygon>[{text[start : end - 2]}]</polygon>" for start, end in edges]
        for number, box in zip(flat, coordinates.tags(boxes, *_POLYGON_TAG), strict=True):
            tags[number] = box
        return list(map(form_of, coordinates.in_runs(tags, self._counts)))

    def _forms(self, steps: coordinates.Steps, before: str, after: str) -> list[str]:
        text = coordinates.written(steps, _SLOT + before, after)
        width = len(text) // max(len(steps), 1)
        return coordinates.in_runs(text, [count * width for count in self._counts])


def form_of(tags: Iterable[str]) -> str:
    """A form: a response that still lacks its phrases, as `, <p>%s</p><bbox>[...]</bbox>`."""
    return _SLOT.join(["", *tags])


def tags_in(form: str) -> list[str]:
    return form.split(_SLOT)[1:]


def filled(phrases: Sequence[str], *forms: str) -> list[str]:
    """The response of each form, given a phrase for each of its tags. A repeated one comes once."""
    if len(set(given := tuple(phrases))) == len(given):
        return [f"{form[2:]}." % given for form in forms]
    return [_grouped(given, tags_in(form)) for form in forms]


def _grouped(phrases: Sequence[str], tags: Sequence[str]) -> str:
    shapes: dict[str, list[str]] = {phrase: [] for phrase in phrases}
    for phrase, tag in zip(phrases, tags, strict=True):
        shapes[phrase].append(tag)
    return encode_groups(shapes)


def encode_phrases(phrases: Iterable[str]) -> str:
    """One or more phrases, as an instruction lists them."""
    return f"<p>{'</p>, <p>'.join(phrases)}</p>"


def groups(phrases: Iterable[str], shapes: Iterable[str]) -> list[str]:
    """Each phrase with its encoded shapes."""
    return [f"<p>{phrase}</p>{own}" for phrase, own in zip(phrases, shapes, strict=True)]


def response(groups: Iterable[str]) -> str:
    """A whole response, from its `groups`."""
    return ", ".join(groups) + "."


def lone_groups(phrases: Iterable[str], shapes: Iterable[str]) -> list[str]:
    """For each phrase with its encoded shapes, the response that has only that group."""
    return [f"<p>{phrase}</p>{own}." for phrase, own in zip(phrases, shapes, strict=True)]


def encode_groups(shapes: Mapping[str, Iterable[str]]) -> str:
    """A whole response, from each phrase's encoded shapes."""
    return response(groups(shapes, map("".join, shapes.values())))


def encode_poses(poses: Sequence[Poses], sizes: Sequence[Size]) -> Tags:
    """The text of each instance on each image. A response joins some, and ends in a full stop."""
    alike: dict[tuple[tuple[str, ...], bool], list[int]] = {}
    for number, own in enumerate(poses):
        alike.setdefault((own.joints, own.boxes is None), []).append(number)
    found: dict[int, list[str]] = {}
    for numbers in alike.values():
        each = _instances([poses[one] for one in numbers], [sizes[one] for one in numbers])
        found.update(zip(numbers, each, strict=True))
    return [found[number] for number in range(len(poses))]


def _instances(poses: Sequence[Poses], sizes: Sequence[Size]) -> Tags:
    """The same for poses of one skeleton, which all have boxes or all have none."""
    skeletons, phrases, boxes, each = zip(*poses, strict=True)
    counts, points = list(map(len, phrases)), np.concatenate(each)
    steps = coordinates.steps(coordinates.within(points, coordinates.extents(counts, sizes)))
    written = coordinates.written(steps.reshape(-1, 2), "<kpt>[", "]</kpt>")
    tags = np.frombuffer(bytearray(written, "ascii"), _KPT).reshape(points.shape[:2])
    tags[np.isnan(points[..., 0])] = _NO_KPT
    columns: list[Any] = []
    if boxes[0] is not None:
        text = Shapes("bbox", np.concatenate(boxes), counts, sizes).text(np.arange(len(points)))
        columns.append(np.frombuffer(text.encode(), f"S{LONGEST_SHAPE}"))
    for name, own in zip(skeletons[0], tags.T, strict=True):
        columns += np.full(len(points), name.encode()), own
    columns.append(np.full(len(points), b"</ins>\n"))
    # NumPy fills the shorter tags with zeros.
    lines = np.rec.fromarrays(columns).tobytes().replace(_FILLING, b"").decode().split("\n")
    texts = [f"<p>{one}</p><ins>{line}" for one, line in zip(chain(*phrases), lines, strict=False)]
    return coordinates.in_runs(texts, counts)


_PHRASE = r"(?!</p>)[^<\n]*+(?:<(?!/?p>)[^<\n]*+)*+"
_PHRASES = re.compile(rf"<p>({_PHRASE})</p>")
_NOT_A_FRACTION = 2
"""The least number taken for pixels or another unit. Clipping it would invent a shape."""
_NUMBERS = re.compile(r"-?(?:\d+\.?\d*|\.\d+)")
# The lookahead passes over a shape that was cut off in the middle of its numbers.
_TOKENS = re.compile(
    rf"<p>(?P<phrase>{_PHRASE})</p>"
    r"|<(?P<tag>bbox|point|polygon|kpt)>(?P<body>[^<\]]*)(?=[<\]])"
    r"|<(?P<instance>/?ins)>"
)


def phrases(text: str) -> list[str]:
    return _PHRASES.findall(text)


def decode(text: str, width: int = 1, height: int = 1) -> list[Shape]:
    """Every shape that can be made out, clipped to the image. The rest is passed over."""
    shapes: list[Shape] = []
    phrase, end = "", 0
    joints: dict[str, Point | None] | None = None  # Set while inside an <ins>.
    for token in _TOKENS.finditer(text):
        tag = token["tag"]
        points = _points(token["body"], width, height) if tag else []
        if token["phrase"]:
            phrase, joints = token["phrase"].strip(), None
        elif token["instance"] == "ins":
            joints = {}
            shapes.append(Shape(phrase, keypoints=joints))
        elif token["instance"]:
            joints = None
        elif tag == "kpt" and joints is not None:
            name = text[end : token.start()].rpartition(">")[2].strip(" ,:]\n")
            joints[name] = points[0] if len(points) == 1 else None
        elif tag == "bbox" and len(points) == 2:
            if joints is None:
                shapes.append(Shape(phrase))
            shapes[-1].box = around(points)
        elif tag == "point" and len(points) == 1:
            shapes.append(Shape(phrase, point=points[0]))
        elif tag == "polygon" and len(points) >= 3:
            shapes.append(Shape(phrase, polygon=points))
        end = token.end()
    return shapes


def _points(body: str, width: int, height: int) -> list[Point]:
    values = list(map(float, _NUMBERS.findall(body)))
    if len(values) % 2 or max(map(abs, values), default=0) >= _NOT_A_FRACTION:
        return []
    values = [1.0 if v > 1 else v if v > 0 else 0.0 for v in values]
    return [(x * width, y * height) for x, y in zip(values[::2], values[1::2], strict=True)]


def _grammar(number: str) -> dict[str, re.Pattern[str]]:
    """The pattern of a response with each tag, given that of a number. `ins` is for keypoints."""
    pair = f"{number}, {number}"
    shapes = {
        "bbox": rf"<bbox>\[{pair}, {pair}\]</bbox>",
        "point": rf"<point>\[{pair}\]</point>",
        "polygon": rf"<polygon>\[{pair}(?:, {pair}){{2,}}+\]</polygon>",
    }
    found = {tag: rf"(?:^|(?!^), )<p>{_PHRASE}</p>(?:{shape})++" for tag, shape in shapes.items()}
    joint = rf"[^<>\n]++<kpt>(?:\[{pair}\]|{UNLABELLED})</kpt>"
    found["ins"] = rf"<p>{_PHRASE}</p><ins>(?:{shapes['bbox']})?+(?:{joint})++</ins>"
    return {tag: re.compile(rf"(?:{one})++\.", re.ASCII) for tag, one in found.items()}


_IN_RANGE, _WELL_FORMED = _grammar(r"0\.\d{3}+"), _grammar(r"-?+\d++\.\d{3}+")
_OUT_OF_RANGE = re.compile(r"[\[ ](?!0\.)(-?\d+\.\d{3})[,\]]")
_BOXES = re.compile(r"<bbox>\[(.....), (.....), (.....), (.....)\]")
_FLAT_BOX = re.compile(r"<bbox>\[-?(.....), -?(.....), (?:-?\1, [^\]]*|[^,]*, -?\2)\]</bbox>")
_PAIR = r"-?+\d{1,3}+\.\d{3}+, -?+\d{1,3}+\.\d{3}+"
_POLYGON = re.compile(rf"<polygon>\[({_PAIR}(?:, {_PAIR})++)\]</polygon>", re.ASCII)


def check_groups(text: str, tags: Sequence[Tag]) -> set[str]:
    """The phrases of a response. Raises Violation unless its shapes are all one of `tags`."""
    in_range = _matches(_IN_RANGE, tags, text)
    if not (in_range or _matches(_WELL_FORMED, tags, text)):
        raise Violation("grammar", f"expected <p> phrases with <{'> or <'.join(tags)}> shapes")
    parts = _PHRASES.split(text)
    if len(named := set(parts[1::2])) < len(parts) // 2:
        raise Violation("grammar", "a phrase has more than one group")
    _check_coordinates("".join(parts[::2]), in_range)
    return named


def check_instances(text: str) -> set[str]:
    """The phrases of a keypoint response. Raises Violation if `text` is not one."""
    in_range = _matches(_IN_RANGE, ["ins"], text)
    if not (in_range or _matches(_WELL_FORMED, ["ins"], text)):
        raise Violation("grammar", "expected <p> phrases, each with an <ins> of <kpt> joints")
    parts = _PHRASES.split(text)
    _check_coordinates("".join(parts[::2]), in_range)
    if len(parts) > 3 and len(set(map(_skeleton, parts[2::2]))) > 1:
        raise Violation("grammar", "instances must list the same joints in the same order")
    return set(parts[1::2])


def _matches(grammar: Mapping[str, re.Pattern[str]], tags: Iterable[str], text: str) -> bool:
    for tag in tags:  # noqa: SIM110 (`any` would take as long as a short response's match)
        if grammar[tag].fullmatch(text):
            return True
    return False


def without_area(text: str) -> list[str]:
    """The boxes and polygons of well-formed responses that have no area, as their tags."""
    boxes = [found[0] for found in _FLAT_BOX.finditer(text)]
    if not (polygons := _POLYGON.findall(text)):
        return boxes
    steps = np.fromstring(",".join(polygons).replace(".", ""), np.int64, sep=",")
    starts = list(accumulate((own.count(".") // 2 for own in polygons[:-1]), initial=0))
    flat = np.flatnonzero(~coordinates.have_area(steps.reshape(-1, 2), starts))
    return boxes + [f"<polygon>[{polygons[one]}]</polygon>" for one in flat]


def widened(tag: str) -> str:
    """One of the tags that `without_area` finds, with the least area that can be written."""
    (shape,) = decode(tag)
    if shape.box:
        return encode_boxes([[shape.box]], [(1, 1)])[0][0]
    return encode_polygons([[shape.polygon or []]], [(1, 1)])[0][0]


def skeletons(text: str) -> set[tuple[str, ...]]:
    """The joints' names of each instance in a well-formed keypoint response."""
    found = set(map(_skeleton, _PHRASES.split(text)[2::2]))
    return {tuple(names.split("<")[:-1]) for names in found}


def _skeleton(instance: str) -> str:
    """An instance's joints' names, each with a `<` after it."""
    return "".join(instance.split("kpt>")[:-1:2]).rpartition(">")[2]


def _check_coordinates(shapes: str, in_range: bool) -> None:
    """Raise Violation if a well-formed response, without its phrases, has a bad coordinate."""
    if not in_range:
        shapes = shapes.replace("-0.000", "0.000")  # The published corpus has a few.
        if outside := _OUT_OF_RANGE.search(shapes):
            raise Violation("coordinate_range", f"{outside[1]} is not between 0.000 and {LARGEST}")
    for x0, y0, x1, y1 in _BOXES.findall(shapes):
        if x0 > x1 or y0 > y1:  # Numbers of this one form sort as text.
            raise Violation("coordinate_range", f"the box [{x0}, {y0}, {x1}, {y1}] is inverted")
