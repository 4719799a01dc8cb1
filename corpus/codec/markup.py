"""Boxes, points, polygons and keypoints as tagged text, in fractions of the image's size.

<p>dog</p><bbox>[0.500, 0.500, 0.999, 0.999]</bbox>, <p>cat</p><bbox>[...]</bbox>.
<p>person</p><ins><bbox>[...]</bbox>nose<kpt>[0.250, 0.200]</kpt>neck<kpt>unvisible</kpt></ins>.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import floor, nextafter
from typing import Literal

from corpus.decoded import Shape
from corpus.errors import Violation
from corpus.items.image import Box, Point, around

Tag = Literal["bbox", "point", "polygon"]

LARGEST = 0.999
UNLABELLED = "unvisible"  # The trained models expect this spelling.


def fraction(value: float, extent: int) -> float:
    value /= extent
    return LARGEST if value > LARGEST else value if value > 0 else 0.0


def _rounds_up_from(step: int) -> float:
    """The smallest float that `%.3f` prints as more than `step` thousandths."""
    middle = (2 * step + 1) / 2000
    return nextafter(middle, 1) if f"{middle:.3f}" == _PRINTED[step] else middle


# These give the digits of `%.3f` in half its time. round(v * 1000) differs on ties such as 8 / 640.
_PRINTED = [f"0.{step:03d}" for step in range(1000)]
_UP = [_rounds_up_from(step) for step in range(1000)]


def _pair(point: Point, width: int, height: int) -> str:
    x, y = point[0] / width, point[1] / height
    if not (0.0 <= x <= LARGEST and 0.0 <= y <= LARGEST):
        x, y = fraction(x, 1), fraction(y, 1)
    a, b = floor(x * 1000.0), floor(y * 1000.0)
    return f"{_PRINTED[a + 1 if x >= _UP[a] else a]}, {_PRINTED[b + 1 if y >= _UP[b] else b]}"


def encode_box(box: Box, width: int, height: int) -> str:
    """Two `_pair`s, written out because this is the hottest code of a box build."""
    x0, y0, x1, y1 = box
    x0, y0, x1, y1 = x0 / width, y0 / height, x1 / width, y1 / height
    if not (0.0 <= x0 <= x1 <= LARGEST and 0.0 <= y0 <= y1 <= LARGEST):
        x0, y0, x1, y1 = fraction(x0, 1), fraction(y0, 1), fraction(x1, 1), fraction(y1, 1)
    a, b, c, d = floor(x0 * 1000.0), floor(y0 * 1000.0), floor(x1 * 1000.0), floor(y1 * 1000.0)
    return (
        f"<bbox>[{_PRINTED[a + 1 if x0 >= _UP[a] else a]}, "
        f"{_PRINTED[b + 1 if y0 >= _UP[b] else b]}, "
        f"{_PRINTED[c + 1 if x1 >= _UP[c] else c]}, "
        f"{_PRINTED[d + 1 if y1 >= _UP[d] else d]}]</bbox>"
    )


def encode_point(point: Point, width: int, height: int) -> str:
    return f"<point>[{_pair(point, width, height)}]</point>"


def encode_polygon(polygon: Sequence[Point], width: int, height: int) -> str:
    return f"<polygon>[{', '.join([_pair(point, width, height) for point in polygon])}]</polygon>"


def encode_phrases(phrases: Iterable[str]) -> str:
    """One or more phrases, as an instruction lists them."""
    return f"<p>{'</p>, <p>'.join(phrases)}</p>"


def encode_groups(groups: Mapping[str, Iterable[str]]) -> str:
    """A whole response, from each phrase's encoded shapes."""
    return ", ".join([f"<p>{phrase}</p>{''.join(tags)}" for phrase, tags in groups.items()]) + "."


def encode_instances(instances: Iterable[Shape], width: int, height: int) -> str:
    """A whole keypoint response, from shapes in pixels."""
    parts = []
    for instance in instances:
        parts.append(f"<p>{instance.phrase}</p><ins>")
        if instance.box:
            parts.append(encode_box(instance.box, width, height))
        for name, joint in (instance.keypoints or {}).items():
            place = f"[{_pair(joint, width, height)}]" if joint else UNLABELLED
            parts.append(f"{name}<kpt>{place}</kpt>")
        parts.append("</ins>")
    return "".join(parts) + "."


_PHRASE = r"(?!</p>)[^<\n]*(?:<(?!/?p>)[^<\n]*)*"
_PHRASES = re.compile(rf"<p>({_PHRASE})</p>")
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
    values = [1.0 if v > 1 else v if v > 0 else 0.0 for v in map(float, _NUMBERS.findall(body))]
    if len(values) % 2:
        return []
    return [(x * width, y * height) for x, y in zip(values[::2], values[1::2], strict=True)]


_NUMBER = r"-?+\d++\.\d\d\d"
_PAIR = f"{_NUMBER}, {_NUMBER}"
_SHAPES: dict[Tag, str] = {
    "bbox": rf"<bbox>\[{_PAIR}, {_PAIR}\]</bbox>",
    "point": rf"<point>\[{_PAIR}\]</point>",
    "polygon": rf"<polygon>\[{_PAIR}(?:, {_PAIR}){{2,}}\]</polygon>",
}
_GROUPS = {
    tag: re.compile(rf"(?:(?:^|(?!^), )<p>{_PHRASE}</p>(?:{shape})+)+\.", re.ASCII)
    for tag, shape in _SHAPES.items()
}
_JOINT = rf"[^<>\n]++<kpt>(?:\[{_PAIR}\]|{UNLABELLED})</kpt>"
_INSTANCES = re.compile(
    rf"(?:<p>{_PHRASE}</p><ins>(?:{_SHAPES['bbox']})?(?:{_JOINT})+</ins>)+\.", re.ASCII
)
_JOINT_NAMES = re.compile(r">([^<>]++)<kpt>")
_OUT_OF_RANGE = re.compile(r"[\[ ](?!0\.)(-?\d+\.\d{3})[,\]]")
_BOXES = re.compile(r"<bbox>\[(.....), (.....), (.....), (.....)\]")


def check_groups(text: str, tags: Sequence[Tag]) -> None:
    """Raise Violation unless `text` is a response whose shapes are all one of `tags`."""
    if not any(_GROUPS[tag].fullmatch(text) for tag in tags):
        raise Violation("grammar", f"expected <p> phrases with <{'> or <'.join(tags)}> shapes")
    parts = _PHRASES.split(text)
    if len(set(parts[1::2])) < len(parts) // 2:
        raise Violation("grammar", "a phrase has more than one group")
    _check_coordinates("".join(parts[::2]))


def check_instances(text: str) -> None:
    """Raise Violation unless `text` is a keypoint response."""
    if not _INSTANCES.fullmatch(text):
        raise Violation("grammar", "expected <p> phrases, each with an <ins> of <kpt> joints")
    _check_coordinates(_PHRASES.sub("", text))


def skeletons(text: str) -> set[tuple[str, ...]]:
    """The joints' names of each instance in a well-formed keypoint response."""
    instances = _PHRASES.sub("", text).split("<ins")[1:]
    return {tuple(_JOINT_NAMES.findall(instance)) for instance in instances}


def _check_coordinates(shapes: str) -> None:
    """Of a well-formed response without its phrases."""
    shapes = shapes.replace("-0.000", "0.000")  # The published corpus has a few.
    # Counting is far quicker than searching: as a rule, each dot but the last follows a lone 0.
    usual = shapes.count(".") - 1 == shapes.count("[0.") + shapes.count(" 0.")
    if not usual and (outside := _OUT_OF_RANGE.search(shapes)):
        raise Violation("coordinate_range", f"{outside[1]} is not between 0.000 and {LARGEST}")
    for x0, y0, x1, y1 in _BOXES.findall(shapes):
        if x0 > x1 or y0 > y1:  # Numbers of this one form sort as text.
            raise Violation("coordinate_range", f"the box [{x0}, {y0}, {x1}, {y1}] is inverted")
