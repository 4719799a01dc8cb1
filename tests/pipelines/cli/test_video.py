"""Videos through the command line. Each reconstruction costs seconds, so they are few."""

import re
import shutil
import zlib
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageOps
from scipy.spatial.transform import Rotation

import corpus
from converters.cameras.colmap import read_images
from converters.demo.photos import seen
from converters.demo.render import CAMERA, render
from converters.demo.rooms import room
from converters.demo.world import looking
from converters.formats.unlabelled import video
from converters.io.folder import Folder
from converters.video import cameras
from corpus.codec import pose
from corpus.masks.kinds import Patch
from tests.support import spatial_truth
from tests.support.commands import assert_valid, contents
from tests.support.files import write
from tests.support.videos import film, write_video


@pytest.fixture
def solved(monkeypatch):
    """One entry for each run of pycolmap."""
    runs, solve = [], cameras.solve
    monkeypatch.setattr(cameras, "solve", lambda folder: runs.append(folder) or solve(folder))
    return runs


def numbers(row):
    return [int(image.path[-10:-4]) for image in row.images]


def degrees_apart(one, other):
    return np.degrees(Rotation.from_matrix(one[:3, :3].T @ other[:3, :3]).magnitude())


def test_real_photographs_give_the_rotations_of_their_own_model(snvc, samples, tmp_path, out):
    scene = samples / "colmap-binary/scene"
    model = sorted(read_images(Folder(str(scene)), "sparse/images.bin", "utf-8"))
    true = [Rotation.from_quat(np.roll(it.motion[:4], -1)).inv().as_matrix() for it in model]
    photos = [ImageOps.fit(Image.open(scene / "images" / it.name), (480, 316)) for it in model]
    snvc(
        "convert",
        write_video(tmp_path / "bust.mp4", list(map(np.asarray, photos)), 2),
        "--out",
        out,
    )

    errors, shown = [], set()
    for row in corpus.open(out):
        assert (row.source, row.task, row.meta["metric"]) == ("bust", "camera_pose", False)
        views = zip(numbers(row), [np.eye(4), *pose.decode(row.gpt)], strict=True)
        for (a, at_a), (b, at_b) in combinations(views, 2):
            errors.append(degrees_apart(np.linalg.inv(at_a) @ at_b, true[a].T @ true[b]))
        shown.update(numbers(row))
    assert len(shown) > 11 and np.median(errors) < 2


def round_the_room(place):
    """Along the route; then the camera turns, and circles the room looking across it."""
    walk, tour = place.walk(0.33), place.tour(24)[1:]
    start, end = walk[-1], tour[0]
    headings = np.unwrap([np.arctan2(it[1, 2], it[0, 2]) for it in (start, end)])
    turn = []
    for share in np.linspace(0, 1, 10)[1:-1]:
        eye, heading = (
            (1 - share) * start[:3, 3] + share * end[:3, 3],
            np.interp(share, (0, 1), headings),
        )
        turn.append(looking(eye, eye + np.array([np.cos(heading), np.sin(heading), -0.22])))
    return walk + turn + tour


def supply(folder, views, name):
    """True depth, each frame's off by a few percent as a model's would be, and true masks."""
    factors = np.resize((1, 1.06, 0.94), len(views)).astype(np.float32)
    (folder / name).mkdir(parents=True)
    for number, view in enumerate(views):
        things = [it for it in seen(view) if not it.thing.stuff]
        np.savez(
            folder / name / f"{number:06d}.npz",
            depth=view.depth * factors[number],
            masks=[it.mask for it in things],
            boxes=[Patch.around(it.mask).box for it in things],
            labels=[it.thing.label for it in things],
        )
    return [f"--engine={engine}={folder}" for engine in ("geometry", "grounding", "box-to-point")]


def test_a_rendered_video_goes_all_the_way_to_true_answers(snvc, tmp_path, out, solved):
    place = room(0)
    views = [render(place, at, CAMERA.resized(400, 300)) for at in round_the_room(place)]
    path = write_video(tmp_path / "room.mp4", [view.colour for view in views], rate=2)
    engines = supply(tmp_path / "models", views, "room.mp4")
    snvc("convert", path, "--out", out, *engines)
    assert len(solved) == 1
    assert_valid(out)

    questions = list(corpus.open(out, task="spatial_qa"))
    spatial_truth.assert_true_answers(questions, spatial_truth.true_boxes(place), slack=0.1)
    assert len(questions) > 30 and len({row.variant for row in questions}) == 6
    credit = "pycolmap + geometry=supplied + grounding=supplied + box-to-point=supplied"
    assert {row.labels_from for row in questions} == {credit}

    errors = []
    for row in corpus.open(out, task="camera_pose"):
        first, *others = (views[number].pose for number in numbers(row))
        assert row.meta["metric"]
        for given, true in zip(pose.decode(row.gpt), np.linalg.inv(first) @ others, strict=True):
            errors.append((degrees_apart(given, true), np.linalg.norm((given - true)[:3, 3])))
    assert (np.max(errors, axis=0) < (2, 0.15)).all()

    # The route is 7.9 m long, with a left turn and then a right one.
    routes = list(corpus.open(out, task="navigation"))
    assert len(routes) == 3
    for row in routes:
        end = spatial_truth.walked(row.gpt, place.route[0], heading=0)
        assert abs(end - complex(*place.route[-1])) < 0.8
        assert row.meta["instruction"].index("left") < row.meta["instruction"].rindex("right")
    assert all(any(corpus.open(out, task=task)) for task in ("depth", "normal", "point_map"))

    # By way of a mesh. The cached cameras spare a second solution.
    scenes, again = tmp_path / "scenes", tmp_path / "again"
    shutil.copytree(out / ".snvc/engines", scenes / ".snvc/engines")
    said = snvc("reconstruct", path, "--out", scenes, *engines)
    assert "Scale: depth predicted by geometry=supplied" in said and len(solved) == 1
    snvc("convert", scenes, "--out", again)
    assert_valid(again)
    questions, routes = (list(corpus.open(again, task=it)) for it in ("spatial_qa", "navigation"))
    spatial_truth.assert_true_answers(questions, spatial_truth.true_boxes(place), slack=0.1)
    assert len(questions) > 30 and len(routes) == 3
    assert {row.labels_from for row in questions + routes} == {credit}
    for row in routes:
        end = spatial_truth.walked(row.gpt, place.route[0], heading=0)
        assert abs(end - complex(*place.route[-1])) < 0.8


def test_a_phone_video_builds_the_same_twice_and_says_what_it_lacks(snvc, tmp_path, solved):
    poses = room(0).tour(6, turns=0.15)
    upright = film(poses, 320)
    path = write_video(
        tmp_path / "IMG 0042.MOV",
        [np.rot90(pixels) for pixels in upright],
        rate=2,
        prepare=lambda stream: stream.set_display_rotation(-90),
    )
    write(tmp_path / "annotations/instances_train.json", "{ what else lies here is not read")
    said = snvc("convert", path, "--out", tmp_path / "a")
    assert "navigation (train): a video alone has no metric scale; it takes --engine geo" in said
    [row] = corpus.open(tmp_path / "a")
    assert (row.source, row.labels_from) == ("IMG-0042", "pycolmap")
    for number, image in zip(numbers(row), row.images, strict=True):
        assert np.abs(np.asarray(image.open(), float) - upright[number]).mean() < 8
    first, *others = (poses[number] for number in numbers(row))
    assert max(map(degrees_apart, pose.decode(row.gpt), np.linalg.inv(first) @ others)) < 2

    snvc("convert", path, "--out", tmp_path / "b")
    assert len(solved) == 2 and contents(tmp_path / "a") == contents(tmp_path / "b")

    # Pictures that were lost from the cache are made again, without pycolmap.
    for file in (tmp_path / "b/.snvc/engines").glob("*/*"):
        if b"JFIF" in zlib.decompress(file.read_bytes())[:20]:
            file.write_bytes(b"torn")
    snvc("convert", path, "--out", tmp_path / "b", "--force")
    assert len(solved) == 2 and contents(tmp_path / "a") == contents(tmp_path / "b")

    said = snvc(
        "convert", path, "--out", tmp_path / "b", "--tasks=camera_pose,spatial_qa", status=1
    )
    assert "no metric scale and no objects; it takes --engine geometry --engine grounding" in said

    # In a folder, and under another name, it is still known.
    shutil.copy(path, write(tmp_path / "clips/val/copy.Mp4", b""))
    write_video(tmp_path / "clips/val/still.webm", upright[:1] * 3, codec="libvpx-vp9")
    write(tmp_path / "clips/val/._copy.Mp4", b"resource fork")
    broken = write(tmp_path / "clips/val/cut short.mp4", path.read_bytes()[:5000])
    said = snvc("convert", tmp_path / "clips", "--out", tmp_path / "b", status=1)
    assert "video_broken (1), such as val/cut short.mp4" in said
    broken.unlink()
    assert "shot_too_short" in snvc("convert", tmp_path / "clips", "--out", tmp_path / "b")
    [row] = corpus.open(tmp_path / "b", split="val")
    assert row.images[0].path.startswith("val/copy.Mp4/") and len(solved) == 2


def test_a_pan_and_a_zoom_give_no_rows(snvc, tmp_path, out):
    """COLMAP reconstructs both, with small errors and made-up motion."""
    eye = np.array([4, 3, 1.5])
    turning = [looking(eye, eye + np.array([np.cos(a), np.sin(a), -0.2])) for a in np.arange(7) / 8]
    write_video(tmp_path / "clips/pan.mkv", film(turning, 400, seed=1), rate=2)
    lenses = [CAMERA.resized(320, 240)._replace(fx=f, fy=f) for f in np.linspace(200, 280, 7)]
    views = map(partial(render, room(0)), room(0).tour(7, turns=0.2), lenses)
    write_video(tmp_path / "clips/zoom.avi", [view.colour for view in views], rate=2)
    said = snvc("convert", tmp_path / "clips", "--out", out, status=1)
    assert "It yields no samples" in said
    assert re.search("no_parallax .* pan.mkv", said) and re.search("lens_zooms .* zoom.avi", said)


def test_a_missing_extra_is_named_before_work_starts(snvc, tmp_path, out, monkeypatch):
    monkeypatch.setattr(video, "find_spec", lambda module: module == "av" or None)
    said = snvc("convert", write(tmp_path / "a.mp4", b""), "--out", out, status=1)
    assert "needs pycolmap" in said and ".[video]" in said and not out.exists()
