"""Cuts a sequence into windows, each an entry of the index, and makes Scenes of them."""

from collections.abc import Callable, Iterator, Sequence, Set
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
from msgspec.structs import replace

from converters.index import Entry, Index
from converters.reading.cameras import Lens
from corpus.items.geometry import Floats, Frame, Scene
from corpus.items.picture import Picture

T = TypeVar("T")

WINDOW = 128
"""Frames of an entry, unless view sets reach further than this."""
STRETCH = 1024
"""Up to this many frames go to one worker, whose windows then share what they decode."""
SCENE = 32
"""Frames that tasks are given at once."""
_DEPTH_BYTES = 320 << 20
_PICTURE_PIXELS = 128 << 20
"""A picture's file, once it is loaded, takes about a byte for each."""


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


class _Kept(Generic[T]):
    """What frames load, kept for their other tasks while it fits."""

    def __init__(self, most: int, size: Callable[[T], int]) -> None:
        self._most, self._room, self._size = most, most, size
        self._wanted: Set[str] = frozenset()
        self._kept: dict[str, T] = {}

    def get(self, key: str, load: Callable[[], T], wanted: Set[str]) -> T:
        """`wanted` has the keys of the frames that are still worth keeping."""
        if key in self._kept:
            return self._kept[key]
        if wanted is not self._wanted:
            self._wanted = wanted
            for old in self._kept.keys() - wanted:
                self._room += self._size(self._kept.pop(old))
        value = load()
        if key in wanted and self._size(value) <= self._room:
            self._room -= self._size(value)
            self._kept[key] = value
        return value


class Scenes:
    """Makes short scenes of windows, so that few frames' pixels and samples are held at once."""

    def __init__(self) -> None:
        self._depths = _Kept[Floats](_DEPTH_BYTES, lambda depth: depth.nbytes)
        self._pictures = _Kept[Picture](_PICTURE_PIXELS, lambda one: one.width * one.height)
        self._wanted: Set[str] = frozenset()

    def read(
        self, entry: Entry, frame_of: Callable[[str, Shot], Frame], reach: int
    ) -> Iterator[Scene]:
        window = entry.record(_Window)
        frames = [self._keeping(frame_of(window.sequence, unpacked(s)), s) for s in window.shots]
        focus = window.start - window.first
        for first in range(focus, focus + entry.size, SCENE):
            end = min(first + SCENE, focus + entry.size)
            self._wanted = {frame.key for frame in frames[first : end + reach]}
            yield Scene(
                key=entry.key,
                sequence=window.sequence or ".",
                before=frames[max(first - reach, 0) : first],
                frames=frames[first:end],
                after=frames[end : end + reach],
                start=window.first + first,
                length=window.length,
                pose_scale=window.pose_scale,
            )

    def _keeping(self, frame: Frame, shot: Shot) -> Frame:
        key, picture, depth = frame.key, frame.picture, frame.depth
        frame = replace(frame, picture=lambda: self._pictures.get(key, picture, self._wanted))
        # An .npy file is read again faster than memory is found to keep it.
        if depth and not (shot.depth or "").endswith(".npy"):
            frame = replace(frame, depth=lambda: self._depths.get(key, depth, self._wanted))
        return frame
