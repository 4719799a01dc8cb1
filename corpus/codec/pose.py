"""Camera poses as tokens: a quaternion, a direction and a distance for each view."""

import math
import re
from collections.abc import Sequence

import numpy as np

from corpus.errors import Violation
from corpus.items.geometry import Pose, pose_from, quaternion_of

SHORTEST, LONGEST = 0.01, 10.0
"""The distances that the scale token can hold, in metres."""

VOCABULARY = (
    *(f"<{number}>" for number in range(-1000, 1001)),
    *(f"<{end}{tag}>" for tag in ("frame", "quat", "offset", "scale") for end in ("", "/")),
)
"""The 2,009 special tokens that a tokenizer needs."""

_ROUNDING = 2
"""How far, in thousandths, rounding may take a unit vector's length from 1."""


def _entry(number: str, gap: str) -> str:
    parts = [
        f"<{tag}>{gap}{(number + gap) * count}</{tag}>"
        for tag, count in (("quat", 4), ("offset", 3), ("scale", 1))
    ]
    return gap.join(parts)


_WRITTEN = f"<frame>{_entry('<%d>', '')}</frame>"
_STRICT = re.compile(f"<frame>{_entry('<(0|-?[1-9][0-9]{0,8})>', '')}</frame>\n?")
_LENIENT = re.compile(_entry(r"<([-+]?[0-9]{1,9})>", r"\s*"))


def encode(poses: Sequence[Pose]) -> str:
    """The tokens of camera-to-first-camera poses, each SHORTEST to LONGEST metres away."""
    entries = []
    for pose in poses:
        offset = pose[:3, 3].tolist()
        distance = math.hypot(*offset)
        units = *quaternion_of(pose), *[value / distance for value in offset]
        numbers = *[round(value * 1000) for value in units], min(round(distance * 100), 1000)
        entries.append(_WRITTEN % numbers)
    return "".join(entries)


def decode(text: str) -> list[Pose]:
    """The 4 x 4 pose of each `<frame>`. A garbled one is all NaN, so that the rest do not shift."""
    poses = []
    for entry in re.split("</frame>|<frame>", text):
        if match := _LENIENT.search(entry):
            numbers = np.array(match.groups(), float)
            poses.append(pose_from(numbers[:4], numbers[4:7] / 1000 * numbers[7] / 100))
        elif re.search("<(?:quat|offset|scale)>", entry):
            poses.append(np.full((4, 4), np.nan))
    return poses


def check(text: str) -> int:
    """The number of poses in a response. Raises Violation unless it is well formed."""
    count = position = 0
    while position < len(text) or not count:
        if not (match := _STRICT.match(text, position)):
            raise Violation("grammar", f"no pose entry at character {position}")
        numbers = [int(number) for number in match.groups()]
        count, position = count + 1, match.end()
        if max(map(abs, numbers)) > 1000 or numbers[7] < 1:
            raise Violation("coordinate_range", f"pose {count} has a token out of range")
        if abs(math.hypot(*numbers[:4]) - 1000) > _ROUNDING:
            raise Violation("quaternion_norm", f"pose {count} is not a unit quaternion")
        if abs(math.hypot(*numbers[4:7]) - 1000) > _ROUNDING:
            raise Violation("coordinate_range", f"the offset of pose {count} is not a unit vector")
    return count
