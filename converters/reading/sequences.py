"""The base of formats that give frames with depth, normals or camera poses."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property, partial
from typing import Annotated, Literal, NamedTuple, Self

import msgspec
import numpy as np
from pydantic import Field, PlainValidator, model_validator

from converters.cameras import reprojection
from converters.cameras.conventions import Lens, ray_lengths
from converters.io.arrays import read_depth
from converters.io.folder import Folder, is_image, join
from converters.io.parsing import parsing
from converters.io.pictures import read_picture
from converters.reading import windows
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.scene_folders import SceneFolders
from converters.reading.windows import FrameFiles
from corpus.codec.depth import limits
from corpus.errors import Absent, Drop, InputError, Unreadable
from corpus.items.geometry import (
    Floats,
    Frame,
    FrameWindow,
    Pose,
    Scoring,
    ViewSampling,
    normalising_scale,
    same_shape,
)
from corpus.items.picture import Picture

OUTSIDE = ""
"""The stand-in for a path that leaves the source."""
_CHECKED = frozenset({0, *(4**power for power in range(12))})
"""Which sequences are reprojected: a few, from all over a large source."""
_PROBED = 3

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
DepthKind = Literal["z", "ray"]
DEPTH_OPTIONS = frozenset(f"depth_{one}" for one in ("scale", "kind", "invalid", "sky", "channel"))


class FrameSequence(NamedTuple):
    """A sequence's name, and the files of its frames in capture order."""

    name: str
    frame_files: Sequence[FrameFiles]


class BrokenScene(NamedTuple):
    """A folder whose sequences cannot be read, and about how many frames are lost with it."""

    name: str
    frames: int
    drop: Drop


Sequences = Iterable[FrameSequence | BrokenScene | Drop]


def each_scene(
    folder: Folder, names: Iterable[str], read: Callable[[str], Iterable[FrameSequence]]
) -> Iterator[FrameSequence | BrokenScene]:
    """The sequences that `read` finds for each name. A fault in one costs only that one.

    If none can be read, the fault probably lies in the declaration, and the first is raised.
    """
    first_fault: Exception | None = None
    any_read = False
    for name in names:
        try:
            for sequence in read(name):
                any_read = True
                yield sequence
        except (Drop, InputError) as fault:
            first_fault = first_fault or fault
            drop = fault if isinstance(fault, Drop) else Unreadable("scene_broken", str(fault))
            images = (sum(map(is_image, folder.listing(one).files)) for one in folder.descend(name))
            yield BrokenScene(name, max(1, *images), drop)
    if first_fault and not any_read:
        raise first_fault


def named(folder: Folder, directories: Sequence[str], name: str) -> str:
    """A path as `Folder.locate` finds it, or OUTSIDE, which costs only the frame that has it."""
    try:
        return folder.locate(directories, name)
    except Drop:
        return OUTSIDE


def in_order(name: str) -> list[tuple[float, str]]:
    """A sort key under which frame 9 precedes frame 10."""
    parts = re.split(r"(\d+(?:\.\d+)?)", name)
    return [(float(part), "") if odd % 2 else (0, part) for odd, part in enumerate(parts)]


def tasks_from(depth: bool, intrinsics: bool, poses: bool, normals: bool = False) -> frozenset[str]:
    """The tasks that frames with these kinds of label can serve: a result for `offers`."""
    served = {
        "depth": depth,
        "normal": normals or (depth and intrinsics),
        "point_map": depth and intrinsics and poses,
        "camera_pose": poses,
    }
    return frozenset(task for task, possible in served.items() if possible)


class SequenceFormat(SceneFolders):
    """A format of frames in sequences. A subclass defines `frame_sequences`, `expects`, `offers`.

    For files that it reads its own way, it overrides `camera`, `picture`, `read_depth` or
    `read_normals`. Each of them gets one frame's `files`, and runs on a worker.
    """

    version = 2

    depth_scale: Positive | None = None
    """Metres for each stored unit."""
    depth_kind: DepthKind = "z"
    depth_invalid: float | None = None
    """A stored value, besides 0, that marks a hole."""
    depth_sky: Annotated[float, Field(ge=0)] | None = None
    """The stored value of sky or empty background. Unless it is 0, larger ones count too."""
    depth_channel: str = ""
    """The EXR channel or HDF5 dataset, where a file has several."""
    metric: bool = True
    sampling: Annotated[
        ViewSampling, PlainValidator(lambda given: msgspec.convert(given, ViewSampling))
    ] = ViewSampling()
    scoring: Annotated[Scoring, PlainValidator(lambda given: msgspec.convert(given, Scoring))] = (
        Scoring()
    )
    every: Annotated[int, Field(ge=1)] = 1
    """Reads only each sequence's first frame and every nth after it."""
    images_optional: bool = False
    """Whether a camera without an image is no error, as in reconstructions that were cut down."""

    @model_validator(mode="after")
    def _sky_is_no_hole(self) -> Self:
        if self.depth_sky == 0 and self.depth_invalid is not None:
            raise ValueError("with `depth_sky: 0`, no value is left for `depth_invalid` to become")
        return self

    @abstractmethod
    def frame_sequences(self, folder: Folder) -> Sequences:
        """Every sequence of `folder`, in a fixed order, or a Drop with its key.

        Read them through `each_scene`, so that a broken one does not cost the others.
        """

    def camera(self, files: FrameFiles, folder: Folder) -> tuple[Lens | None, Pose | None]:
        """A frame's lens and OpenCV camera-to-world pose. Override it to read `camera_file`."""
        return files.lens, files.pose

    def picture(self, files: FrameFiles, folder: Folder, lens: Lens | None) -> Picture:
        """A frame's picture, which must have the shape that `lens` describes."""
        picture = read_picture(folder, files.image, None, self.orientation)
        if lens is None or same_shape(picture.size, size := lens.camera[4:]):
            return picture
        # An EXIF rotation may explain the difference; if none does, this raises.
        turned = picture.height, picture.width
        declared = turned if same_shape(turned, size) else size
        return read_picture(folder, files.image, declared, self.orientation)

    def read_depth(self, files: FrameFiles, folder: Folder) -> Floats:
        """A frame's depth in metres, of the declared `depth_kind`."""
        if self.depth_scale is None:
            raise InputError("Declare `depth_scale`: the metres that one stored unit stands for.")
        assert files.depth
        options = self.depth_scale, self.depth_invalid, self.depth_channel
        return read_depth(folder, files.depth, *options)

    def read_normals(self, files: FrameFiles, folder: Folder) -> Floats:
        """A frame's normals as `arrays.unit_normals` gives them, if `files` can name any."""
        raise NotImplementedError

    def frame(self, sequence: str, files: FrameFiles, folder: Folder) -> Frame:
        lens, pose, error = files.lens, None, None
        try:
            with parsing(folder, files.camera_file) if files.camera_file else nullcontext():
                lens, pose = self.camera(files, folder)
        except Drop as drop:
            error = drop
        except InputError as fault:
            error = Unreadable("label_broken", str(fault))

        def depth() -> Floats:
            values = self.read_depth(files, folder)
            if self.depth_sky == 0:
                values = np.where(values == 0, np.float32(np.inf), values)
            # Sky that lies out of range anyway is left as it is, which saves a pass.
            elif self._sky and (self._sky <= limits(self.metric)[1] or self.depth_kind == "ray"):
                values = np.where(values >= self._sky, np.float32(np.inf), values)
            if self.depth_kind == "z":
                return values
            if lens is None:
                raise error or InputError("Depth along the ray needs the camera's `intrinsics`.")
            camera = lens.camera.resized(*values.shape[::-1])
            return values / ray_lengths(lens._replace(camera=camera))

        frame = Frame(
            join(sequence, files.key),
            partial(self.picture, files, folder, lens),
            depth if files.depth else None,
            partial(self.read_normals, files, folder) if files.normals else None,
            lens and lens.camera,
            pose,
            error,
        )
        # No pose depends on distortion, so a frame without maps keeps its own file.
        if lens and lens.distorts and (files.depth or files.normals):
            from converters.cameras.lenses import undistorted

            return undistorted(frame, lens)
        return frame

    def index(self, folder: Folder, index: Index) -> None:
        checked = []
        for number, sequence in enumerate(self._readable(folder, index)):
            name, frame_files = sequence.name, self._usable_frames(sequence, folder, index)
            frame_of = partial(self.frame, name, folder=folder)
            if number == 0:
                self._require_a_camera(frame_files, folder)
            if number in _CHECKED and any(files.depth for files in frame_files):
                checked.append((folder.link(name), frame_files, frame_of))
            frame_files, scale = frame_files[: index.room], None
            if not self.metric:
                folder.will_read(files.camera_file for files in frame_files if files.camera_file)
                scale = normalising_scale(frame_of(files).pose for files in frame_files)
            windows.add(index, name, frame_files, self._reach, scale)
            if index.full:
                break
        sampled = [files for _, each, _ in checked for files in reprojection.probable(each)]
        folder.will_read(windows.files_of(sampled))
        reprojection.check(checked)

    def _require_a_camera(self, frame_files: Sequence[FrameFiles], folder: Folder) -> None:
        """Raise the InputError that the first few cameras all give: the declaration's fault."""
        faults = []
        for files in frame_files[:_PROBED]:
            try:
                with suppress(Drop), parsing(folder, files.camera_file or ""):
                    self.camera(files, folder)
                return
            except InputError as fault:
                faults.append(fault)
        if faults:
            raise faults[0]

    def _readable(self, folder: Folder, index: Index) -> Iterable[FrameSequence]:
        for sequence in self.frame_sequences(folder):
            if isinstance(sequence, BrokenScene):
                size = sequence.frames if index.room is None else 1
                index.add(sequence.name or ".", size=size, cost=0, lost=sequence.drop)
            elif not isinstance(sequence, Drop):
                yield sequence
            elif index.room is None or isinstance(sequence, Unreadable):
                index.add(sequence.key or ".", lost=sequence)

    def _usable_frames(
        self, sequence: FrameSequence, folder: Folder, index: Index
    ) -> list[FrameFiles]:
        """A sequence's frames without those that are no part of it, which are counted."""
        if not sequence.frame_files:
            index.add(sequence.name or ".", lost=Unreadable("sequence_empty", "it lists no frame"))
        kept: dict[str, FrameFiles] = {}
        for position, files in enumerate(sequence.frame_files[:: self.every]):
            if OUTSIDE in (files.image, files.depth):
                drop = Drop("path_outside_source")
            elif files.key in kept:
                drop = Drop("listed_twice")
            elif self.images_optional and not folder.exists(files.image):
                drop = Absent("camera_without_image")
            else:
                kept[files.key] = files
                continue
            if index.room is None:  # --limit counts only the frames that can be used.
                key = join(sequence.name, files.key)
                index.add(key, join=f"{key}#{position}", lost=drop)
        return list(kept.values())

    def read(self, entry: IndexEntry, folder: Folder) -> Iterable[FrameWindow]:
        for window in self._window_reader.read(
            entry, partial(self.frame, folder=folder), self._reach
        ):
            yield msgspec.structs.replace(
                window,
                metric=self.metric,
                sky=self._sky,
                sampling=self.sampling,
                scoring=self.scoring,
            )

    @cached_property
    def _sky(self) -> float | None:
        """`depth_sky` in metres, rounded as the depth is."""
        if self.depth_sky is None:
            return None
        return float(np.multiply(self.depth_sky or np.inf, self.depth_scale or 1, dtype=np.float32))

    @cached_property
    def _window_reader(self) -> windows.WindowReader:
        return windows.WindowReader()

    @cached_property
    def _reach(self) -> int:
        return self.sampling.reach if self.offers() & {"point_map", "camera_pose"} else 0
