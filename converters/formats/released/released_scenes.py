"""SN-VC-50M's reconstruction records: a scene's source images, with released depth and cameras."""

import posixpath
import struct
from collections.abc import Iterable, Iterator

import msgspec

from converters.cameras.conventions import Lens, opencv_pose, pinhole
from converters.cameras.files import pose_matrices
from converters.formats.released.base import Finder, ReleaseFormat
from converters.io.arrays import read_array, read_depth
from converters.io.folder import Folder, join
from converters.io.parsing import Id, identifier
from converters.io.tables import read_numbers
from converters.reading.indexing.entries import IndexEntry
from converters.reading.sequences import FrameSequence, SequenceFormat
from converters.reading.windows import FrameFiles
from corpus.errors import Drop, Unreadable
from corpus.images import PNG
from corpus.items.base import ANNOTATIONS
from corpus.items.geometry import Floats, FrameWindow, Pose

_COLUMNS = "fx fy cx cy qx qy qz qw tx ty tz"


class Record(msgspec.Struct):
    id: Id
    image: list[str]
    depth: list[str]
    trajectory: list[str]


class ReleasedScenes(ReleaseFormat, SequenceFormat):
    version = 2
    unused = frozenset(
        {"sequences", "ids", "exclude", "official_ids", "official_exclude", "listed_if"}
    )

    labels_from: str = ANNOTATIONS

    def offers(self) -> frozenset[str]:
        return frozenset({"point_map"})

    def frame_sequences(self, folder: Folder) -> Iterator[FrameSequence | Drop]:
        images, assets = self.finders(folder)
        for record in self.records(folder, Record):
            if isinstance(record, Drop):
                yield record
                continue
            home = posixpath.dirname(record.image[0]) if record.image else ""
            name = join(home, identifier(record.id))  # An id alone may recur in a file.
            try:
                if not len(record.image) == len(record.depth) == len(record.trajectory):
                    raise Unreadable("label_broken", "its three lists differ in length")
                files = zip(record.image, record.depth, record.trajectory, strict=True)
                frame_files = [
                    FrameFiles(
                        image.removeprefix(f"{home}/"),
                        images.find(self.image_name(image)),
                        _depth_file(folder, assets, depth),
                        camera_file=assets.find(camera),
                    )
                    for image, depth, camera in files
                ]
            except Drop as drop:
                drop.key = name
                yield drop
            else:
                yield FrameSequence(name, frame_files)

    def camera(self, files: FrameFiles, folder: Folder) -> tuple[Lens, Pose]:
        assert files.camera_file and files.depth
        values = [v for row in read_numbers(folder, files.camera_file, self.encoding) for v in row]
        if len(values) != len(_COLUMNS.split()):
            raise ValueError(f"it must hold {_COLUMNS}")
        fx, fy, cx, cy = values[:4]
        lens = Lens(pinhole(fx, fy, cx, cy, *_size(folder, files.depth)))
        return lens, opencv_pose(pose_matrices([values], _COLUMNS)[0])

    def read_depth(self, files: FrameFiles, folder: Folder) -> Floats:
        if files.depth and files.depth.lower().endswith(".npy"):  # Metres, whatever the scale.
            return read_depth(folder, files.depth, 1)
        return super().read_depth(files, folder)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterable[FrameWindow]:
        for window in super().read(entry, folder):
            yield msgspec.structs.replace(window, labels_from=self.labels_from)


def _depth_file(folder: Folder, assets: Finder, name: str) -> str:
    """The file of a depth map. Records may name X.npy or X.png.npy where the release has X.png."""
    path = assets.find(name)
    if name.endswith(".npy") and not folder.exists(path):
        return assets.find(name.removesuffix(".npy").removesuffix(".png") + ".png")
    return path


def _size(folder: Folder, depth: str) -> tuple[int, int]:
    """A depth map's width and height, which the intrinsics refer to."""
    head = folder.head(depth)
    if head.startswith(PNG) and len(head) >= 24:
        return struct.unpack_from(">II", head, 16)
    height, width = read_array(folder, depth).squeeze().shape
    return width, height


FORMAT = ReleasedScenes
