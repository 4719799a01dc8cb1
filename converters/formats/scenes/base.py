"""The base of formats that read a posed sequence whole, as one scene with objects."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from converters.cameras import reprojection
from converters.formats.base import Proposal
from converters.formats.rgbd.rgbd import Rgbd
from converters.io.folder import Folder
from converters.reading import windows
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.scenes3d import SCENE_COST, SPATIAL_TASKS
from converters.reading.windows import FrameFiles
from corpus.errors import Drop
from corpus.items.geometry import Frame
from corpus.items.scene3d import Scene3D

MAX_FRAMES = 400
"""The most frames of a scene. A longer sequence is thinned evenly."""


class SceneFormat(Rgbd):
    unused = frozenset(
        {"sampling", "scoring", "every", "images_optional", "normals", "normal_axes"}
    )

    @abstractmethod
    def scenes(self, folder: Folder) -> list[str]:
        """The sequences' folders."""

    @abstractmethod
    def label_files(
        self, name: str, frame_files: Sequence[FrameFiles], folder: Folder
    ) -> list[str]:
        """The files that `scene` opens, besides the frames."""

    @abstractmethod
    def scene(self, key: str, files: list[str], frames: list[Frame], folder: Folder) -> Scene3D:
        """The scene `key`, from its `frames` and the `files` that `label_files` gave."""

    def offers(self) -> frozenset[str]:
        return SPATIAL_TASKS

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        return ()

    def index(self, folder: Folder, index: Index) -> None:
        for number, name in enumerate(self.scenes(folder)):
            try:
                frame_files = self.sequence(name, folder).frame_files
            except Drop as drop:
                index.add(name, lost=drop)
                continue
            if number == 0 and self.depth:
                frame_of = partial(self.frame, name, folder=folder)
                reprojection.check([(folder.link(name), frame_files, frame_of)])
            frame_files = frame_files[:: -(-len(frame_files) // MAX_FRAMES) or 1]
            labels = self.label_files(name, frame_files, folder)
            record = name, labels, list(map(windows.packed, frame_files))
            paths = labels + windows.files_of(frame_files)
            index.add(name or "scene", record, paths, cost=SCENE_COST)
            if index.full:
                break

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Scene3D]:  # type: ignore[override]
        yield self.scene(entry.key, *self.unpacked(entry, folder), folder)

    def unpacked(self, entry: IndexEntry, folder: Folder) -> tuple[list[str], list[Frame]]:
        """A scene's label files, and its frames."""
        name, labels, frame_files = entry.record(tuple[str, list[str], list[FrameFiles]])
        return labels, [self.frame(name, windows.unpacked(files), folder) for files in frame_files]
