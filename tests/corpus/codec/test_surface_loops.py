import numba
import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher
from scipy.ndimage import correlate

from corpus.codec import normals, surface_loops
from corpus.codec.surface import colours_from_depth, normals_from_depth
from corpus.items.geometry import Intrinsics

SHAPES = [(1, 1), (1, 9), (9, 1), (3, 3), (4, 4), (3, 12), (12, 3), (5, 7), (19, 37), (40, 70)]


def slopes_along_rows(inverse):
    if inverse.shape[1] < 4:
        return np.zeros_like(inverse)
    changes = np.diff(inverse)
    sharp = np.abs(np.diff(changes)) > 0.002 * inverse[:, 1:-1]
    threes = np.stack([changes[:, :-2], changes[:, 1:-1], changes[:, 2:]])
    inner = np.where(sharp[:, :-1] & sharp[:, 1:], np.median(threes, axis=0), threes[1])
    weights = np.outer([1, 2, 2, 2, 1], [1, 2, 2, 1]) / 48
    return correlate(np.pad(inner, [(0, 0), (1, 2)], "edge"), weights, mode="nearest")


def by_scipy(depth, camera, valid):
    inverse = np.where(valid, 1 / depth.astype(float), 0)
    x, y = -camera.fx * slopes_along_rows(inverse), -camera.fy * slopes_along_rows(inverse.T).T
    rows, columns = np.indices(depth.shape)
    z = -(x * (columns - camera.cx) / camera.fx + y * (rows - camera.cy) / camera.fy + inverse)
    vectors = np.dstack([x, y, z])
    lengths = np.linalg.norm(vectors, axis=2)
    return vectors / np.where(valid, lengths, np.inf)[..., None]


def rough_ground(shape):
    rng = np.random.default_rng(shape)
    depth = 3 + rng.normal(0, 0.004, shape) + 2 * (rng.random(shape) < 0.05)
    camera = Intrinsics(50, 60, shape[1] / 3, shape[0] / 2, shape[1], shape[0])
    return depth.astype(np.float32), camera, rng.random(shape) < 0.97


@pytest.mark.parametrize("shape", SHAPES)
def test_normals_of_rough_ground_are_those_that_scipy_gives(shape):
    depth, camera, valid = rough_ground(shape)
    expected = by_scipy(depth, camera, valid)
    assert normals_from_depth(depth, camera, valid) == pytest.approx(expected, abs=1e-4)
    colours = colours_from_depth(depth, camera, valid, shape[::-1])
    assert np.abs(colours + 0.5 - (1 - expected) * 127.5).max() < 0.52


@pytest.mark.parametrize("shape", SHAPES[:-1])
def test_the_loops_stay_inside_their_arrays(shape, monkeypatch):
    """Compiled loops do not check their indices, so they are run as plain Python."""
    depth, camera, valid = rough_ground(shape)
    sizes = [shape[::-1], (-(-shape[1] // 2), -(-shape[0] // 2))]
    compiled = [colours_from_depth(depth, camera, valid, size) for size in sizes]
    for name, value in vars(surface_loops).items():
        if isinstance(value, Dispatcher):
            monkeypatch.setattr(surface_loops, name, value.py_func)
    for size, expected in zip(sizes, compiled, strict=True):
        assert (colours_from_depth(depth, camera, valid, size) == expected).all()


def test_a_wall_that_faces_the_camera_has_the_colour_of_a_given_normal():
    wall = np.full((6, 8), 2.7, np.float32)
    wall.flags.writeable = False
    found = colours_from_depth(wall, Intrinsics(9, 9, 4, 3, 8, 6), None, (8, 6))
    given = normals.colours(np.array([[(0, 0, -1)]], np.float32))
    assert (found == given).all() and given.tolist() == [[[127, 127, 255]]]


def test_loops_compile_where_no_folder_can_hold_them():
    scope = {}
    exec("def mark(out): out[0] = 7", scope)
    with pytest.raises(RuntimeError, match="cannot cache"):
        numba.njit(scope["mark"], cache=True)
    out = np.zeros(1)
    surface_loops._compiled(scope["mark"])(out)
    assert out[0] == 7
