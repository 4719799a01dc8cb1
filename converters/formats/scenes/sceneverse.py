"""The SceneVerse++ release: for each scene a mesh, its instances, cameras and, if made, frames."""

import posixpath
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import msgspec
import numpy as np

from converters.cameras.conventions import opencv_pose, pinhole
from converters.formats.base import Proposal, split_of
from converters.io.folder import IMAGE_SUFFIXES, Folder, join
from converters.io.parsing import UTF8, parsing
from converters.io.pictures import read_picture
from converters.reading.base import Format
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.scenes3d import (
    SCENE_COST,
    SPATIAL_TASKS,
    Objects,
    read_vertices,
    upward,
    with_mesh_depth,
)
from corpus.errors import Drop
from corpus.items.base import ANNOTATIONS
from corpus.items.geometry import Frame, Intrinsics
from corpus.items.scene3d import Scene3D, Trajectory
from corpus.splits import Split

MESH, INSTANCES, CAMERAS, INFO = "mesh.ply", "metadata.json", "camera_info.json", "data_info.json"
RELEASE = "sceneverse++"
"""`labels_from` for the release's scenes, whose poses, instances and names models made."""
_FILES = MESH, INSTANCES, CAMERAS
_FRAME_FOLDERS = ("crop_images", "images")


class Labelled(msgspec.Struct):
    point_ids: list[int]
    pred_class_name: str = ""
    pred_class_id: int = 0


class Lens(msgspec.Struct):
    fx: float
    fy: float
    cx: float
    cy: float
    w: int
    h: int


class Cameras(msgspec.Struct):
    intrinsic: Lens
    extrinsic: dict[int, list[list[float]]]
    """The world-to-camera matrices, by the frame's number in its video."""


class Provenance(msgspec.Struct):
    """What `snvc reconstruct` records of a scene that the release's files have no place for."""

    split: Split = "train"
    labels_from: str = ANNOTATIONS
    has_instances: bool = True
    uncertain_classes: list[str] = []
    times: dict[int, float] = {}
    """The seconds into its video of each posed frame."""


class Info(msgspec.Struct):
    snvc: Provenance | None = None


class Sceneverse(Format):
    version = 2

    scenes: str = "*"
    """The scenes' folders."""

    def expects(self) -> Sequence[Sequence[str]]:
        needs = [MESH], [INSTANCES, INFO], [CAMERAS]
        return [[join(self.scenes, name) for name in need] for need in needs]

    def offers(self) -> frozenset[str]:
        return SPATIAL_TASKS

    def index(self, folder: Folder, index: Index) -> None:
        folder.will_read(folder.paths([join(self.scenes, INFO)]))
        for scene in folder.match(f"{self.scenes}/"):
            files = [folder.locate([scene.path], name) for name in _FILES]
            if not any(map(folder.exists, files)):
                continue
            key = scene.key or "scene"
            try:
                made = _provenance(folder, scene.path, self.encoding)
                if index.split == "train" and made and made.split != "train":
                    raise Drop("held_out", f"{key} was reconstructed from a `{made.split}` split")
            except Drop as drop:
                index.add(key, files=files, lost=drop)
                continue
            patterns = (join(scene.path, f"{name}/*") for name in _FRAME_FOLDERS)
            frames = [folder.paths([pattern], IMAGE_SUFFIXES) for pattern in patterns]
            files += [path for paths in frames for path in paths]
            index.add(key, (frames, made), files, cost=SCENE_COST)
            if index.full:
                break

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Scene3D]:
        mesh, metadata, camera_info = entry.files[:3]
        vertices, objects = read_vertices(folder, mesh), Objects(self, entry.key)
        choices, made = entry.record(tuple[list[list[str]], Provenance | None])
        instances = {}
        if not made or made.has_instances or entry.stamps[1]:
            instances = read_json(folder, metadata, dict[str, Labelled], self.encoding)
        for labelled in instances.values():
            if labelled.pred_class_id == -1:
                objects.drop("unknown_class", labelled.pred_class_name)
                objects.doubt([labelled.pred_class_name])
            else:
                with parsing(folder, metadata):
                    # This is over twice as fast as NumPy's own reading of a list.
                    members = np.asarray(array("Q", labelled.point_ids), np.intp)
                objects.add_vertices(labelled.pred_class_name, vertices, members)

        cameras = read_json(folder, camera_info, Cameras, self.encoding)
        numbers = sorted(cameras.extrinsic)
        with parsing(folder, camera_info):
            camera = pinhole(*msgspec.structs.astuple(cameras.intrinsic))
            matrices = [cameras.extrinsic[at] for at in numbers] or np.empty((0, 4, 4))
            stack = opencv_pose(matrices, direction="world_to_camera")
            poses = dict(zip(numbers, stack, strict=True))
        if not made and upward(list(poses.values())) != "+z":
            raise Drop("not_z_up", folder.link(camera_info))
        images = _images(folder, choices, camera)
        if 2 * len(images.keys() & poses.keys()) < len(images):
            raise Drop("frames_without_pose", f"{folder.link(camera_info)} numbers other frames")

        objects.doubt(made.uncertain_classes if made else ())
        scene = objects.scene
        scene.labels_from = made.labels_from if made else RELEASE
        frames = (
            Frame(path, partial(read_picture, folder, path), intrinsics=camera, pose=pose)
            for number, pose in poses.items()
            if (path := images.get(number))
        )
        scene.frames = with_mesh_depth(frames, vertices)
        positions = np.reshape([pose[:3, 3] for pose in poses.values()], (-1, 3))
        stations = [station for station, number in enumerate(poses) if number in images]
        timed = made and made.times.keys() >= poses.keys()
        times = np.array([made.times[number] for number in poses]) if made and timed else None
        scene.trajectory = Trajectory(positions, times, stations)
        yield scene

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        for scenes in (".", "*", *(join(parent, "*") for parent in folder.paths(["*/"])[:12])):
            if all(any(map(folder.has, need)) for need in cls(scenes=scenes).expects()):
                yield Proposal({"scenes": scenes}, _split(folder, scenes))


def _provenance(folder: Folder, scene: str, encoding: str = UTF8) -> Provenance | None:
    path = folder.find(join(scene, INFO))
    return read_json(folder, path, Info, encoding).snvc if path else None


def _split(folder: Folder, scenes: str) -> str:
    """The split that these scenes' folder names or, failing that, that they all record."""
    recorded = set()
    for scene in folder.match(f"{scenes}/") if split_of(scenes) == "train" else ():
        if folder.has(join(scene.path, MESH)):
            with suppress(Drop):
                recorded.add((_provenance(folder, scene.path) or Provenance()).split)
        if "train" in recorded:
            return "train"
    return max(recorded, default=split_of(scenes))


def _images(folder: Folder, choices: list[list[str]], camera: Intrinsics) -> dict[int, str]:
    """The images by frame number, from the folder whose pictures have the camera's shape."""
    sizes = []
    for paths in filter(None, choices):
        stems = {posixpath.basename(path).rpartition(".")[0]: path for path in paths}
        width, height = _size(folder, paths)
        sizes.append(f"{width}x{height}")
        if abs(width * camera.height / (height * camera.width) - 1) < 0.005:
            return {int(stem): path for stem, path in stems.items() if stem.isdecimal()}
    if sizes:
        problem = f"the camera is {camera.width}x{camera.height}, the frames {' and '.join(sizes)}"
        raise Drop("size_mismatch", problem)
    return {}


def _size(folder: Folder, paths: Sequence[str]) -> tuple[int, int]:
    """The size of the first picture that can be read."""
    for path in paths[:-1]:
        with suppress(Drop):
            return read_picture(folder, path).size
    return read_picture(folder, paths[-1]).size


FORMAT = Sceneverse
