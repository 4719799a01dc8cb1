"""What every sequence format inherits, tried through the plainest one."""

import gc
import io
from collections import Counter

import cv2
import numpy as np
import OpenEXR
import pytest
from PIL import Image

from converters.cameras.conventions import opencv_pose
from converters.cameras.files import pose_matrices
from converters.conversion import Conversion
from converters.io.arrays import read_array, read_depth
from converters.io.folder import Folder
from converters.io.tables import read_numbers
from converters.job import Job
from converters.reading import sequences, windows
from converters.reading.indexing import index
from converters.reading.indexing.entries import unpack
from corpus.errors import InputError, Unreadable
from corpus.items.geometry import Intrinsics
from corpus.items.picture import Picture
from corpus.store.manifest import Settings
from tests.fixtures.cameras import write_hdf5
from tests.fixtures.formats.rgbd import RGBD, rgbd
from tests.support.converting import read, run_jobs
from tests.support.files import write, write_image
from tests.support.views import CAMERA, frames_of, rays, views, write_depth, write_rows

DEPTH = np.arange(1, 13, dtype=np.float32).reshape(3, 4)


def build(folder, **changes):
    return read(folder, **RGBD | changes)


@pytest.fixture
def data(tmp_path):
    rgbd(tmp_path)
    return tmp_path


@pytest.mark.parametrize("metric", [True, False])
def test_windows_change_nothing(metric, tmp_path, monkeypatch):
    rgbd(tmp_path, count=22)
    write(tmp_path / "depth/9.png", b"broken")
    options = {"sampling": {"spread": 1}, "metric": metric, "tasks": ["point_map", "camera_pose"]}
    whole = build(tmp_path, **options)
    monkeypatch.setattr(windows, "ENTRY_FRAMES", 1)
    cut = build(tmp_path, **options)
    assert (len(whole.items), len(cut.items)) == (1, 3)
    assert (cut.rows, cut.tallies) == (whole.rows, whole.tallies)
    assert cut.tallies["point_map"].items_unreadable == 1
    monkeypatch.setattr(windows, "WINDOW_FRAMES", 3)
    short = build(tmp_path, **options)
    assert [scene.count for scene in short.items] == [3, 3, 3, 1, 3, 3, 3, 1, 2]
    assert (short.rows, short.tallies) == (whole.rows, whole.tallies)


def test_a_limit_still_gives_view_sets(data):
    options = {key: value for key, value in RGBD.items() if key not in ("format", "tasks")}
    job = Job("test", "", "train", "rgbd", options, "", tuple(RGBD["tasks"]))
    result = run_jobs([job], data, limit=2)
    assert [tally.items_written for tally in result.tallies.values()] == [2] * 4
    assert len(result.rows["camera_pose"][0].images) == 2


@pytest.fixture
def reads(monkeypatch):
    reads = Counter()

    def counted(folder, path, *options):
        reads[path] += 1
        return read_depth(folder, path, *options)

    monkeypatch.setattr(sequences, "read_depth", counted)
    monkeypatch.setattr(sequences.reprojection, "check", lambda _: None)
    return reads


@pytest.mark.parametrize("window", [128, 1])
def test_depth_is_decoded_once_for_the_tasks_that_show_it(window, tmp_path, reads, monkeypatch):
    rgbd(tmp_path, count=35)
    monkeypatch.setattr(windows, "ENTRY_FRAMES", window)
    monkeypatch.setattr(windows, "WINDOW_FRAMES", 4)
    monkeypatch.setattr(index, "UNIT_COST", 4)
    build(tmp_path, sampling={"spread": 1}, tasks=["depth", "normal", "point_map"])
    assert list(reads.values()) == [1] * 35


def test_a_point_maps_view_is_made_once_though_windows_share_it(tmp_path, reads, monkeypatch):
    rgbd(tmp_path, count=35)
    monkeypatch.setattr(windows, "ENTRY_FRAMES", 1)
    monkeypatch.setattr(windows, "_DEPTH_BYTES", 0)
    result = build(tmp_path, sampling={"spread": 1}, tasks=["point_map"])
    assert len(result.items) == 4
    assert list(reads.values()) == [1] * 35


def test_without_room_for_views_the_rows_are_the_same(tmp_path, reads, monkeypatch):
    rgbd(tmp_path, count=35)
    monkeypatch.setattr(windows, "ENTRY_FRAMES", 1)
    monkeypatch.setattr(windows, "_DEPTH_BYTES", 0)
    roomy = build(tmp_path, sampling={"spread": 1}, tasks=["point_map"])
    monkeypatch.setattr("corpus.tasks.multiview.base._KEPT_BYTES", 0)
    assert build(tmp_path, sampling={"spread": 1}, tasks=["point_map"]).rows == roomy.rows
    assert reads.total() > 2 * 35


@pytest.mark.parametrize(
    ("frames", "reach", "together", "units"),
    [
        (200, 50, 256, 1),
        (1000, 50, 256, 4),
        (1000, 0, 128, 8),
        (1000, 400, 1024, 1),
        (8192, 50, 1024, 6),
    ],
)
def test_a_long_sequence_is_spread_over_units(frames, reach, together, units, tmp_path):
    found = index.Index(Folder(str(tmp_path)))
    files = [windows.FrameFiles(str(n), f"{n}.png") for n in range(frames)]
    windows.add(found, "walk", files, reach, None)
    keys = [[entry.key for entry in unpack(unit.payload)[0]] for unit in found.units()]
    stretches = [{int(key[5:]) // together for key in own} for own in keys]
    assert sorted(n for some in stretches for n in some) == list(range(-(-frames // together)))
    assert len(keys) >= units


def test_each_bad_file_costs_only_the_tasks_that_need_it(data):
    for number, view in enumerate(views()):
        write_rows(data / f"pose/{number}.txt", view.pose[: 2 if number == 0 else 4])
    write_image(data / "depth/1.png")
    tallies = build(data, poses="pose/*.txt").tallies
    assert tallies["depth"].items_dropped == {"depth_is_preview": 1}
    assert tallies["camera_pose"].items_dropped == {"label_broken": 1}
    assert "pose/0.txt" in tallies["camera_pose"].examples["label_broken"][0]
    assert tallies["point_map"].items_unreadable == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"depth_scale": None}, "`depth_scale` is needed"),
        ({"axes": None}, "need their `axes`"),
        ({"axes": "opengl"}, "other camera axes"),
        ({"direction": "world_to_camera"}, "poses are inverted"),
        ({"depth_scale": 0.0002}, "other units"),
        ({"pose_unit": 100}, "other units"),
        ({"intrinsics": [600, 600, 320, 240]}, "intrinsics_of"),
        ({"pose_columns": "tx ty tz qx qy qz qw"}, "not of length 1"),
        ({"sampling": {"spread": 0}}, "above 0"),
        ({"sampling": {"spred": 1}}, "spred"),
    ],
)
def test_a_wrong_declaration_is_refused(change, message, data):
    with pytest.raises(InputError, match=message):
        build(data, **change)


def test_ray_distance_is_converted_if_declared_and_noticed_if_not(data):
    for number, view in enumerate(views()):
        write_depth(data / f"depth/{number}.png", view.depth * np.linalg.norm(rays(), axis=2))
    found = frames_of(build(data, depth_kind="ray"))[0].depth()
    assert found == pytest.approx(views()[0].depth, abs=1e-3)
    with pytest.raises(InputError, match="along the ray"):
        build(data)


def test_a_missing_frame_never_shifts_the_poses(data):
    (data / "rgb/1.jpg").unlink()
    (data / "depth/1.png").unlink()
    with pytest.raises(InputError, match="4 poses for 3 frames"):
        build(data)
    assert frames_of(build(data, first_frame=0))[1].pose == pytest.approx(views()[2].pose)


def test_distortion_is_undone(data):
    wide, bend = Intrinsics(240, 240, 159.5, 119.5, 320, 240), (0.3, 0.1, 0.01, -0.01)
    slopes = cv2.undistortPoints(rays()[..., :2].reshape(-1, 1, 2), np.eye(3), np.array(bend))
    u, v = np.rint(slopes[:, 0] * 240 + (159.5, 119.5)).astype(int).T.reshape(2, 48, 64)
    for number, view in enumerate(views(wide)):
        write_image(data / f"rgb/{number}.jpg", np.uint8(view.depth[v, u] * 25), quality=100)
        write_depth(data / f"depth/{number}.png", view.depth[v, u])
    result = build(data, distortion=bend)
    frame = frames_of(result)[0]
    assert frame.intrinsics.fx > CAMERA.fx
    truth, bent = views(frame.intrinsics)[0], views(wide)[0]
    left_bent = np.abs(bent.depth[v, u] - truth.depth).mean()
    for found in (frame.depth(), (frame.picture().pixels()[..., 0] + 0.5) / 25):
        assert np.abs(found - truth.depth).mean() < 0.6 * left_bent
    assert result.rows["point_map"][0].images[0].bytes


@pytest.mark.parametrize(
    ("axes", "forward", "right"),
    [
        ("opencv", (0, 0, 1), (1, 0, 0)),
        ("opengl", (0, 0, -1), (1, 0, 0)),
        ("ned", (1, 0, 0), (0, 1, 0)),
        ("pytorch3d", (0, 0, 1), (-1, 0, 0)),
        ("unreal", (1, 0, 0), (0, 1, 0)),
    ],
)
def test_a_step_forward_and_right(axes, forward, right):
    moved = np.eye(4)
    moved[:3, 3] = 300 * np.array(forward) + 100 * np.array(right)
    for direction, matrix in (
        ("camera_to_world", moved),
        ("world_to_camera", np.linalg.inv(moved)),
    ):
        first, second = opencv_pose([np.eye(4), matrix], axes, direction, 0.01)
        assert (np.linalg.inv(first) @ second)[:3, 3] == pytest.approx([1, 0, 3])
        assert np.linalg.det(second) == pytest.approx(1)
    with pytest.raises(ValueError, match="by columns"):
        opencv_pose(moved.T)


def test_every_layout_of_a_pose_table():
    poses = np.array([view.pose for view in views()])
    for rows in (
        poses.reshape(-1, 4),
        poses.reshape(-1, 16),
        poses[:, :3].reshape(-1, 12),
        np.c_[range(4), poses.reshape(-1, 16)],
    ):
        assert (pose_matrices(rows.tolist())[:, :3] == poses[:, :3]).all()


def npy(values):
    np.save(file := io.BytesIO(), values)
    return file.getvalue()


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_every_container_gives_the_same_depth(tmp_path):
    write(tmp_path / "plain.npy", npy(DEPTH))
    write(tmp_path / "odd.NPY", npy(np.asfortranarray(DEPTH[..., None].astype(">f8"))))
    write(tmp_path / "big-endian.pfm", b"Pf\n4 3\n1.0\n" + DEPTH[::-1].astype(">f4").tobytes())
    write_depth(tmp_path / "a.png", DEPTH, 1)
    write_image(tmp_path / "a.tiff", Image.fromarray(DEPTH))
    write_hdf5(tmp_path / "a.hdf5", DEPTH.astype(np.float16))
    OpenEXR.File({}, {"Z": DEPTH}).write(str(tmp_path / "a.exr"))
    OpenEXR.File({}, dict.fromkeys("RGB", DEPTH)).write(str(tmp_path / "grey.exr"))
    for file in list(tmp_path.iterdir()):
        found = read_depth(Folder(str(tmp_path)), file.name, 0.5, invalid=12)
        assert found.dtype == np.float32 and (found == DEPTH % 12 / 2).all(), file
        whole = file.read_bytes()
        for length in (0, 9, len(whole) // 2):
            write(file, whole[:length])
            with pytest.raises(Unreadable, match=file.name):
                read_depth(Folder(str(tmp_path)), file.name, 1)


def test_arrays_that_are_not_plain_numbers_are_refused(tmp_path):
    write(tmp_path / "objects.npy", npy(np.array([{}, {}])))
    write(tmp_path / "huge.npy", npy(DEPTH).replace(b"(3, 4), }      ", b"(99999,99999),}"))
    OpenEXR.File({}, {"R": DEPTH, "G": DEPTH * 2}).write(str(tmp_path / "two.exr"))
    folder = Folder(str(tmp_path))
    for name, message in (("objects.npy", "pickled"), ("huge.npy", "over"), ("two.exr", "G, R")):
        with pytest.raises(Unreadable, match=message):
            read_array(folder, name)
    assert (read_array(folder, "two.exr", "G") == DEPTH * 2).all()


def test_tables_as_people_save_them(tmp_path):
    folder = Folder(str(tmp_path))
    for text in ("\ufeff# x y\r\n1.5\t-2\r\n\r\n 3e0   4 \r\n", "1.5,-2\n3,4", "1.5; -2;\n3; 4;"):
        write(tmp_path / "a.txt", text)
        assert read_numbers(folder, "a.txt") == [[1.5, -2], [3, 4]]
    for text, message in (("1 2\n1,5 2,5", "line 2: write decimals"), ("1 x", "line 1")):
        write(tmp_path / "a.txt", text)
        with pytest.raises(Unreadable, match=rf"a\.txt: {message}"):
            read_numbers(folder, "a.txt")


def test_a_window_holds_only_the_pictures_that_tasks_still_need(tmp_path, monkeypatch):
    rgbd(tmp_path, count=60)
    monkeypatch.setattr(windows, "WINDOW_FRAMES", 4)
    options = {key: value for key, value in RGBD.items() if key not in ("format", "tasks")}
    options |= {"sampling": {"spread": 1}, "distortion": [0.01, 0, 0, 0]}
    job, folder = Job("test", "", "train", "rgbd", options, "", ("depth",)), Folder(str(tmp_path))
    (unit,) = job.index(folder).units()
    held = [
        sum(type(one) is Picture and one.held > 0 for one in gc.get_objects())
        for _ in Conversion(job, Settings()).samples(folder, unit.payload)
    ]
    assert len(held) == 15
    assert max(held) - held[0] <= 4
