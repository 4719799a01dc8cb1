"""Cuts a sequence into entries of the index, and reads each entry back as FrameWindows."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from converters.cameras.conventions import Lens
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from corpus.items.frame_cache import FrameCache, Shelf
from corpus.items.geometry import Floats, Frame, FrameWindow
from corpus.items.picture import Picture

ENTRY_FRAMES = 128
"""Frames of an entry, unless view sets reach further than this."""
STRETCH = 1024
"""The most frames that go to one worker, whose windows then share what they decode."""
WINDOW_FRAMES = 32
"""Frames that tasks are given at once."""
_DEPTH_BYTES = 320 << 20
_PICTURE_PIXELS = 128 << 20
"""The pixels of the pictures that are cached. A loaded file takes about a byte for each."""


class FrameFiles(msgspec.Struct, array_like=True, gc=False):
    """One frame's files, and what is known of it without opening them."""

    key: str
    """The frame's name, unique within the sequence."""
    image: str
    depth: str | None = None
    normals: str | None = None
    camera_file: str | None = None
    """The frame's own file of pose or intrinsics, which `SequenceFormat.camera` reads."""
    lens: Lens | None = None
    pose: Any = None
    """A Pose, already in the corpus's convention."""
    extra: Any = None
    """Any JSON that the format's methods need."""
    mask: str | None = None
    """A map that is 0 where the frame's labels are not valid, for the format's methods."""


class _Record(msgspec.Struct, array_like=True):
    sequence: str
    frame_files: list[FrameFiles]
    first: int
    """The position of `frame_files[0]` in the sequence. The entry's own frames begin at `start`."""
    start: int
    length: int
    pose_scale: float | None


def packed(files: FrameFiles) -> FrameFiles:
    """A frame's files with the pose in hex, since the index's JSON has no NaN for lost poses."""
    return files if files.pose is None else replace(files, pose=files.pose.tobytes().hex())


def unpacked(files: FrameFiles) -> FrameFiles:
    if files.pose is not None:
        files.pose = np.frombuffer(bytes.fromhex(files.pose)).reshape(4, 4)
    return files


def files_of(frame_files: Sequence[FrameFiles]) -> list[str]:
    paths = (p for f in frame_files for p in (f.image, f.depth, f.normals, f.camera_file, f.mask))
    return list(dict.fromkeys(filter(None, paths)))


def add(
    index: Index, name: str, frame_files: Sequence[FrameFiles], reach: int, pose_scale: float | None
) -> None:
    """Add a sequence to the index. Each entry also carries the `reach` frames on either side."""
    stored = list(map(packed, frame_files))
    step = max(ENTRY_FRAMES, reach)
    for start in range(0, len(frame_files), step):
        first = max(0, start - reach)
        near = stored[first : start + step + reach]
        files = files_of(near)
        record = _Record(name, near, first, start, len(frame_files), pose_scale)
        key, size = f"{name}@{start:07d}", min(step, len(frame_files) - start)
        # Quarters would decode too many frames twice if view sets reach far.
        quarter = start % STRETCH * 4 // STRETCH if reach <= ENTRY_FRAMES else 0
        group = (name, start // STRETCH, quarter) if reach else None
        index.add(key, record, files, size=size, group=group)


class WindowReader:
    """Cuts index entries into short windows, so that few frames' pixels are held at once."""

    def __init__(self) -> None:
        self._cache = FrameCache()
        self._depths: Shelf[Floats] = self._cache.shelf("depth", _DEPTH_BYTES)
        self._pictures: Shelf[Picture] = self._cache.shelf("picture", _PICTURE_PIXELS)

    def read(
        self, entry: IndexEntry, frame_of: Callable[[str, FrameFiles], Frame], reach: int
    ) -> Iterator[FrameWindow]:
        """An entry's windows, each with `reach` neighbouring frames on either side."""
        record = entry.record(_Record)
        frames = [
            self._cached(
                frame_of(record.sequence, unpacked(files)), files, record.sequence, position
            )
            for position, files in enumerate(record.frame_files, record.first)
        ]
        focus = record.start - record.first
        for first in range(focus, focus + entry.size, WINDOW_FRAMES):
            end = min(first + WINDOW_FRAMES, focus + entry.size)
            for shelf in (self._depths, self._pictures):
                shelf.advance(record.sequence, record.first + first)
            yield FrameWindow(
                key=entry.key,
                sequence=record.sequence or ".",
                before=frames[max(first - reach, 0) : first],
                frames=frames[first:end],
                after=frames[end : end + reach],
                start=record.first + first,
                length=record.length,
                pose_scale=record.pose_scale,
                cache=self._cache,
            )

    def _cached(self, frame: Frame, files: FrameFiles, sequence: str, position: int) -> Frame:
        picture = partial(self._pictures.get, sequence, position, frame.picture, _pixel_count)
        depth = frame.depth
        # An .npy file is read again faster than memory is found to keep it.
        if depth and not (files.depth or "").endswith(".npy"):
            depth = partial(self._depths.get, sequence, position, depth, attrgetter("nbytes"))
        return replace(frame, picture=picture, depth=depth)


def _pixel_count(picture: Picture) -> int:
    return picture.width * picture.height
