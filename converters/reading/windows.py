"""Cuts a sequence into windows, each an entry of the index, and makes a Scene of each."""

from collections.abc import Callable, Sequence, Set
from functools import partial
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from converters.index import Entry, Index
from converters.reading.cameras import Lens
from corpus.items.geometry import Floats, Frame, Scene

WINDOW = 128
"""Frames in focus at once, unless view sets reach further than this."""
STRETCH = 1024
"""Up to this many frames go to one worker, whose windows then share what they decode."""
_KEPT_BYTES = 320 << 20


class Shot(msgspec.Struct, array_like=True, gc=False):
    """One frame's files, and what is known of it without opening them."""

    key: str
    """Unique within the sequence."""
    image: str
    depth: str | None = None
    normals: str | None = None
    camera_file: str | None = None
    """The frame's own file of pose or intrinsics, which `Sequences.camera` reads."""
    lens: Lens | None = None
    pose: Any = None
    """A Pose, already in the corpus's convention."""
    extra: Any = None
    """Any JSON that the format's methods need."""
    mask: str | None = None
    """A map that is 0 where the frame's labels are not valid, for the format's methods."""


class _Window(msgspec.Struct, array_like=True):
    sequence: str
    shots: list[Shot]
    first: int
    """The position of `shots[0]` in the sequence, as `start` is of the first in focus."""
    start: int
    length: int
    pose_scale: float | None


def packed(shot: Shot) -> Shot:
    """For the index, whose JSON has no NaN, which lost poses hold."""
    return shot if shot.pose is None else replace(shot, pose=shot.pose.tobytes().hex())


def unpacked(shot: Shot) -> Shot:
    if shot.pose is not None:
        shot.pose = np.frombuffer(bytes.fromhex(shot.pose)).reshape(4, 4)
    return shot


def files_of(shots: Sequence[Shot]) -> list[str]:
    paths = (path for s in shots for path in (s.image, s.depth, s.normals, s.camera_file, s.mask))
    return list(dict.fromkeys(filter(None, paths)))


def add(
    index: Index, name: str, shots: Sequence[Shot], reach: int, pose_scale: float | None
) -> None:
    """Each window also carries the `reach` shots on either side."""
    stored = list(map(packed, shots))
    step = max(WINDOW, reach)
    for start in range(0, len(shots), step):
        first = max(0, start - reach)
        near = stored[first : start + step + reach]
        files = files_of(near)
        window = _Window(name, near, first, start, len(shots), pose_scale)
        key, size = f"{name}@{start:07d}", min(step, len(shots) - start)
        index.add(key, window, files, size=size, group=(name, start // STRETCH) if reach else None)


class Depths:
    """Decoded depth, kept for a window's other tasks and for the next window while it fits."""

    def __init__(self) -> None:
        self._window: Set[str] = frozenset()
        self._kept: dict[str, Floats] = {}
        self._room = _KEPT_BYTES

    def get(self, window: Set[str], key: str, load: Callable[[], Floats]) -> Floats:
        """`window` has the keys of the frames that are worth keeping."""
        if window is not self._window:
            self._window = window
            self._kept = {name: kept for name, kept in self._kept.items() if name in window}
            self._room = _KEPT_BYTES - sum(kept.nbytes for kept in self._kept.values())
        if key in self._kept:
            return self._kept[key]
        values = load()
        if values.nbytes <= self._room:
            self._room -= values.nbytes
            self._kept[key] = values
        return values


def read(entry: Entry, frame_of: Callable[[str, Shot], Frame], depths: Depths) -> Scene:
    window, frames, keys = entry.record(_Window), [], set[str]()
    for shot in window.shots:
        frame = frame_of(window.sequence, unpacked(shot))
        # An .npy file is read again faster than memory is found to keep it.
        if frame.depth and not (shot.depth or "").endswith(".npy"):
            keys.add(frame.key)
            frame = replace(frame, depth=partial(depths.get, keys, frame.key, frame.depth))
        frames.append(frame)
    focus = window.start - window.first
    return Scene(
        key=entry.key,
        sequence=window.sequence or ".",
        before=frames[:focus],
        frames=frames[focus : focus + entry.size],
        after=frames[focus + entry.size :],
        start=window.start,
        length=window.length,
        pose_scale=window.pose_scale,
    )
