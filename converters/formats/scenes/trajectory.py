"""A file of poses along a walk, with or without some of its frames."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Self

import numpy as np
from pydantic import model_validator

from converters.cameras.conventions import Axes, Direction, opencv_pose
from converters.cameras.files import POSE_COLUMNS, pose_matrices
from converters.formats.base import Proposal
from converters.io.folder import IMAGE_SUFFIXES, Folder, fold, join
from converters.io.parsing import parsing, read_lines
from converters.io.pictures import read_picture
from converters.io.tables import numbers, read_numbers
from converters.reading.base import Format, Paths
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.scenes3d import SCENE_COST, Up, require_upright, to_z_up
from converters.reading.sequences import Positive, in_order
from corpus.errors import Missing, Unreadable
from corpus.items.geometry import Frame
from corpus.items.scene3d import Scene3D, Trajectory

_TUM_COLUMNS = "time tx ty tz qx qy qz qw"


class TrajectoryFormat(Format):
    rank = 2

    poses: Paths
    """Patterns of the pose files. Each file is one walk."""
    pose_columns: str = ""
    """For quaternions, a row's columns. One called `time` holds seconds."""
    direction: Direction
    pose_unit: Positive
    """Metres for each unit of position."""
    up: Up
    """The world's axis that points at the ceiling."""
    axes: Axes | None = None
    """The camera's axes. Without them only positions are used."""
    images: str = ""
    """A pattern from the pose file's folder, such as `images/*`."""
    frame_names: str = ""
    """A file beside the poses that names each row's image. Needed if some rows have none."""

    @model_validator(mode="after")
    def _nothing_is_guessed(self) -> Self:
        if self.images and not self.axes:
            raise ValueError("`images` need the camera's `axes`, to tell which look along the path")
        if self.pose_columns and not set(POSE_COLUMNS) <= set(self.pose_columns.split()):
            raise ValueError(f"`pose_columns` must name {' '.join(POSE_COLUMNS)}")
        return self

    def expects(self) -> Sequence[Sequence[str]]:
        return [self.poses]

    def offers(self) -> frozenset[str]:
        return frozenset({"navigation"})

    def index(self, folder: Folder, index: Index) -> None:
        for path in folder.paths(self.poses):
            home = posixpath.dirname(path)
            images = folder.paths([join(home, self.images)], IMAGE_SUFFIXES) if self.images else []
            names = [folder.locate([home], self.frame_names)] if self.frame_names else []
            record = names, sorted(images, key=in_order)
            index.add(posixpath.splitext(path)[0], record, [path, *names, *images], cost=SCENE_COST)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Scene3D]:
        path, columns = entry.files[0], self.pose_columns.split()
        with parsing(folder, path):
            rows = read_numbers(folder, path, self.encoding)
            matrices = pose_matrices(rows, self.pose_columns)
            times = None
            if "time" in columns:
                times = np.array([row[columns.index("time")] for row in rows])
                if len(times) > 1 and not 0 < np.median(np.diff(times)) < 10:
                    raise ValueError("the `time` column must hold seconds, in rising order")
        poses = opencv_pose(matrices, self.axes or "opencv", self.direction, self.pose_unit)
        poses = to_z_up(self.up) @ poses
        if self.axes:
            require_upright(list(poses), self.up, folder.link(path))
        images = self._images(entry, len(poses), folder) if self.images else {}
        picture = partial(read_picture, folder, orientation=self.orientation)
        frames = [Frame(it, partial(picture, it), pose=poses[row]) for row, it in images.items()]
        trajectory = Trajectory(poses[:, :3, 3], times, list(images))
        yield Scene3D(key=entry.key, frames=frames, trajectory=trajectory)

    def _images(self, entry: IndexEntry, rows: int, folder: Folder) -> dict[int, str]:
        lists, images = entry.record(tuple[list[str], list[str]])
        names = (
            [name for _, name in read_lines(folder, lists[0], self.encoding)] if lists else images
        )
        if len(names) != rows:
            problem = (
                f"{rows} poses for {len(names)} frames; list each row's image in `frame_names`"
            )
            raise Unreadable("label_broken", f"{folder.link(entry.files[0])}: {problem}")
        present = {_stem(image): image for image in images}
        found = {row: present[_stem(it)] for row, it in enumerate(names) if _stem(it) in present}
        if not found:
            raise Missing("image_missing", f"no frame of {folder.link(entry.files[0])}")
        return found

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        for path in (path for depth in ("", "*/") for path in folder.paths([f"{depth}*.txt"])[:20]):
            if (width := _row_width(folder.head(path))) not in (8, 12, 16):
                continue
            options = {"poses": path}
            unknown = {
                "direction": "camera_to_world or world_to_camera",
                "pose_unit": "the metres in one unit of position",
                "up": "the world's axis that points at the ceiling, such as +z or -y",
            }
            if width == 8:
                unknown["pose_columns"] = f"the columns in order, such as {_TUM_COLUMNS}"
            for name, pattern in (("images", "images/*"), ("frame_names", "frame_names.txt")):
                if folder.has(join(posixpath.dirname(path), pattern)):
                    options[name] = pattern
            if "images" in options:
                unknown["axes"] = "the camera's axes: opencv, opengl, ned, pytorch3d or unreal"
            return [Proposal(options, unknown=unknown)]
        return []


def _stem(name: str) -> str:
    base = fold(name).replace("\\", "/").rpartition("/")[2]
    return posixpath.splitext(base)[0] if base.endswith(IMAGE_SUFFIXES) else base


def _row_width(head: bytes) -> int:
    """How many numbers each of the first twenty rows holds; 0 if they are fewer or differ."""
    lines = [line.strip() for line in head.decode("utf-8-sig", "replace").splitlines()]
    rows = [line for line in lines if line and line[0] != "#"][:20]
    with suppress(ValueError):
        (width,) = {len(numbers(row, 0)) for row in rows}
        return width if len(rows) == 20 else 0
    return 0


FORMAT = TrajectoryFormat
