"""IRS: the left camera's disparity and normals in EXR, and Unreal poses in a folder apart."""

import posixpath
from collections.abc import Iterable, Sequence

import numpy as np

from converters.cameras.conventions import Axes, facing
from converters.formats.base import Proposal
from converters.formats.probing.scenes import holding, proposals
from converters.formats.rgbd.rgbd import Camera, Pixels, Recording
from converters.io.arrays import read_array, unit_normals
from converters.io.folder import Folder
from converters.reading.base import Paths
from converters.reading.sequences import Positive, tasks_from
from converters.reading.windows import FrameFiles
from corpus.items.geometry import Floats

_BASELINE = 0.1
_TRACE = "UE_Trace.txt"


class Irs(Recording):
    unused = Recording.unused | {"depth_sky"}

    images: Paths = ["l_*.png"]
    depth: Paths = ["d_*.exr"]
    depth_scale: Positive | None = 1.0
    depth_channel: str = "G"
    traces: str = ""
    """The folder with each scene's UE_Trace.txt, by group and scene. Some scenes have none."""
    pose_columns: str = "tx ty tz qx qy qz qw"
    first_frame: int | None = 1
    axes: Axes | None = "unreal"
    pose_unit: Positive = 0.01
    intrinsics: Camera = (480, 480, 479.5, 269.5)
    intrinsics_of: Pixels = (960, 540)

    def expects(self) -> Sequence[Sequence[str]]:
        traces = [[f"{self.traces}/*/*/{_TRACE}"]] if self.traces else []
        return [*super().expects(), *self.within(["n_*.exr"]), *traces]

    def offers(self) -> frozenset[str]:
        return tasks_from(depth=True, intrinsics=True, poses=bool(self.traces))

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        traces = {"traces": path} if (path := folder.find("Auxiliary/CameraPos")) else {}
        return proposals(holding(folder, "l_*.png", "d_*.exr", "n_*.exr"), traces)

    def folders(self, folder: Folder, *signs: str) -> list[str]:
        """Each scene's fullest folder: IRS_small may repeat a scene that lies elsewhere too."""
        copies: dict[str, list[str]] = {}
        for path in super().folders(folder, *signs):
            copies.setdefault(posixpath.basename(path), []).append(path)
        return sorted(
            max(paths, key=lambda path: len(folder.listing(path).files))
            for paths in copies.values()
        )

    def frame_files(self, name: str, folder: Folder) -> list[FrameFiles]:
        frame_files = super().frame_files(name, folder)
        for files in frame_files:
            files.normals = folder.locate([name], f"n_{files.key}.exr")
        trace = f"{self.traces}/*/{posixpath.basename(name)}/{_TRACE}"
        for path in folder.paths([trace] if self.traces else [])[:1]:
            self.assign(self.read_poses(folder, path), frame_files, folder.link(path))
        return frame_files

    def read_depth(self, files: FrameFiles, folder: Folder) -> Floats:
        assert files.lens
        disparity = super().read_depth(files, folder)
        focal = files.lens.camera.resized(*disparity.shape[::-1]).fx
        with np.errstate(divide="ignore"):
            return np.float32(focal * _BASELINE) / disparity

    def read_normals(self, files: FrameFiles, folder: Folder) -> Floats:
        from corpus.codec.normals import only_where, squared_lengths  # They import OpenCV.

        assert files.normals and files.lens
        colours = read_array(folder, files.normals, "RGB").astype(np.float32)
        # No unit vector is stored as black.
        vectors = only_where(squared_lengths(colours) > 0, colours * 2 - 1)
        return facing(unit_normals(vectors, np.eye(3)), files.lens.camera)


FORMAT = Irs
