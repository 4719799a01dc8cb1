import numpy as np
import pytest
from scipy.ndimage import binary_dilation
from scipy.spatial.transform import Rotation

from corpus.codec import depth, normals, png, point_map, pose
from corpus.codec.surface import colours_from_depth, normals_from_depth
from corpus.errors import Violation
from corpus.items.geometry import Intrinsics, pose_from, quaternion_of

CAMERA = Intrinsics(120, 100, 70, 80, 160, 150)
ENTRY = (
    "<frame><quat><0><-343><0><939></quat><offset><644><0><-765></offset>"
    "<scale><210></scale></frame>"
)


def rays():
    rows, columns = np.mgrid[:150, :160]
    return np.dstack([(columns - 70) / 120, (rows - 80) / 100, np.ones((150, 160))])


def plane(normal, distance):
    return (-distance / (rays() @ normal)).astype(np.float32)


def turned(degrees, position):
    return pose_from(Rotation.from_euler("y", degrees, degrees=True).as_quat(), position)


def test_depth_levels_and_invalid_pixels():
    values = np.array([[1, 2, 5, 0, np.nan, np.inf, 81, 0.09]], np.float32)
    content, extent = depth.encode(values, depth.validity(values, depth.METRES))
    assert png.decode(content, "L").tolist() == [[255, 95, 0, 0, 0, 0, 0, 0]]
    assert depth.decode(content, extent)[0, :3] == pytest.approx([1, 2, 5], abs=0.01)
    assert depth.decode(content)[0, :3] == pytest.approx([1, 0.375, 0], abs=0.002)


def test_flat_depth_is_black_and_still_decodes():
    content, extent = depth.encode(np.full((2, 2), 3, np.float32))
    assert not png.decode(content).any()
    assert depth.decode(content, extent) == pytest.approx(3)


@pytest.mark.parametrize("seed", range(20))
def test_depth_is_within_a_level_of_double_precision(seed):
    random = np.random.default_rng(seed)
    near = random.uniform(0.1, 20)
    values = random.uniform(near, near + 10 ** random.uniform(-2, 1.7), (20, 30)).astype("f4")
    inverse = 1 / values.astype(float)
    grey = png.decode(depth.encode(values)[0], "L")
    assert np.abs(grey - (inverse - inverse.min()) / np.ptp(inverse) * 255 + 0.5).max() < 0.6
    assert (grey.min(), grey.max()) == (0, 255)


def test_depth_spans_every_level_however_shallow_the_scene():
    random = np.random.default_rng(0)
    for _ in range(500):
        near = 10 ** random.uniform(-3, 2)
        values = np.array([[near, near * (1 + 10 ** random.uniform(-5, 3))]], np.float32)
        assert png.decode(depth.encode(values)[0], "L").tolist() == [[255, 0]]


@pytest.mark.parametrize("odd", [1, 0, -0.0, -3, 1e-42, np.inf, -np.inf, np.nan, -np.nan])
@pytest.mark.parametrize("kind", ["f2", "f4", ">f4", "f8"])
def test_the_extent_of_depth_overlooks_no_value(odd, kind):
    values = np.full((40, 70), 2, kind)
    values[0, 0], values[17, 33] = 5, odd
    for some in (values, values.T, values[:, ::3], values.ravel()):
        expected = some.astype("f4").min(), some.astype("f4").max()
        np.testing.assert_equal(depth.extent_of(some), tuple(map(float, expected)))


def test_normal_colours():
    wall, floor, right_wall, unknown = (0, 0, -1), (0, -1, 0), (-1, 0, 0), (0, 0, 0)
    vectors = np.array([[wall, floor, right_wall, unknown, (1, 0, 0)]], np.float32)
    content = png.encode(normals.colours(vectors))
    assert png.decode(content)[0].tolist() == [
        [127, 127, 255],
        [127, 255, 127],
        [255, 127, 127],
        [127, 127, 127],
        [0, 127, 127],
    ]
    assert normals.decode(content) == pytest.approx(vectors, abs=0.01)


def test_given_vectors_become_unit_normals_or_unknown():
    odd = [(0, 0, 0), (0.2, 0, 0.3), (np.nan, 1, 0), (0, np.inf, 1), (1e30, 0, 0)]
    vectors = np.array([[(3, 0, 4), (0, -0.6, 0), *odd]], np.float32)
    found = normals.transformed(vectors, np.array([[0, 1, 0], [0, 0, -1], [-1, 0, 0]], np.float32))
    assert found[0, :2] == pytest.approx(np.array([(0, -0.8, -0.6), (-1, 0, 0)]))
    assert (found[0, 2:] == 0).all()
    assert normals.unknown_share(found) == 5 / 7


def test_normals_from_depth_are_exact_on_planes_up_to_edges_and_holes():
    front, back = np.array([0.48, -0.36, -0.8]), np.array([0, 0.6, -0.8])
    in_front = np.zeros((150, 160), bool)
    in_front[40:100, 50:90] = True
    values = np.where(in_front, plane(front, 1), plane(back, 4))
    values[120:130, 10:20] = np.nan
    expected = np.where(in_front[..., None], front, back)
    expected[120:130, 10:20] = 0
    found = normals_from_depth(values, CAMERA, depth.validity(values, depth.METRES))
    errors = np.linalg.norm(found - expected, axis=2)
    assert np.median(errors) < 1e-4
    assert np.mean(errors > 0.02) < 0.04
    assert not found[120:130, 10:20].any()
    assert errors[102:118].max() < 1e-3 and errors[44:96, 54:86].max() < 1e-3


@pytest.mark.parametrize("size", [(160, 150), (149, 140), (107, 100), (80, 75), (53, 50)])
def test_scaled_normals_stay_exact_on_planes_and_never_blend_with_a_hole(size):
    values = plane(np.array([0.48, -0.36, -0.8]), 1)
    values[:, 100:] = plane(np.array([0, 0.6, -0.8]), 4)[:, 100:]
    values[90:120, 30:60] = 0
    found = colours_from_depth(values, CAMERA, values > 0, size).astype(int)
    x, y = (np.arange(size[0]) + 0.5) * 160 / size[0], (np.arange(size[1]) + 0.5) * 150 / size[1]
    expected = np.where((x >= 100)[:, None], [127, 51, 229], [66, 173, 229]) + 0 * found
    hole = ((y >= 90) & (y < 120))[:, None] & (x >= 30) & (x < 60)
    expected[hole] = 127
    assert ((found == 127).all(axis=2) == hole).all()
    inside = ~binary_dilation(hole, np.ones((5, 5))) & (np.abs(x - 100) > 2 * 160 / size[0])
    assert np.abs(found - expected)[inside].max() <= 1


def test_point_maps_put_a_wall_where_it_is_and_the_sky_on_the_cube():
    second = turned(10, (0.5, 0, 1))
    seen = ((5 - 1) / (rays() @ second[2, :3])).astype(np.float32)
    with_sky = np.full((150, 160), 5, np.float32)
    with_sky[:20] = np.inf
    world = turned(70, (30, 2, -8))
    views = [
        point_map.view(values, CAMERA, world @ where, (160, 150), 80)
        for values, where in ((with_sky, np.eye(4)), (seen, second))
    ]
    contents, cube = point_map.encode(views)
    first, other = (point_map.decode(content, cube) for content in contents)
    half_level = cube.scale / 255 * 1.01
    assert np.abs(first[20:] - 5 * rays()[20:]).max() < half_level
    truth = (rays() * seen[..., None]) @ second[:3, :3].T + second[:3, 3]
    assert np.abs(other - truth).max() < half_level
    assert (np.abs(point_map.decode(contents[0])[:20]).max(axis=2) == 1).all()


def test_sky_lies_along_its_ray():
    values = np.full((150, 160), 9, np.float32)
    values[:, :20], values[60:70, 90:100] = 0.2, 0
    (content,), cube = point_map.encode([point_map.view(values, CAMERA, np.eye(4), (160, 150), 80)])
    sky = point_map.decode(content, cube)[60:70, 90:100]
    assert sky / sky[..., 2:] == pytest.approx(rays()[60:70, 90:100], abs=0.005)
    assert sky[..., 2].min() > 9


def test_pose_tokens():
    assert pose.encode([turned(-40.1, (1.352, -1e-5, -1.607))]) == ENTRY
    assert "<quat><0><766><0><-643></quat>" in pose.encode([turned(-100, (1, 0, 0))])
    assert len(set(pose.VOCABULARY)) == len(pose.VOCABULARY) == 2009
    assert pose.check(ENTRY * 2) == pose.check(f"{ENTRY}\n" * 2) == 2


def test_poses_agree_with_scipy_and_survive_the_tokens():
    random = np.random.default_rng(0)
    for rotation in Rotation.random(200, 0):
        truth = pose_from(rotation.as_quat() * 3, random.uniform(-5, 5, 3))
        assert truth[:3, :3] == pytest.approx(rotation.as_matrix())
        assert quaternion_of(truth) == pytest.approx(Rotation.from_matrix(truth[:3, :3]).as_quat())
        text = pose.encode([truth])
        assert pose.check(text) == 1
        assert pose.decode(text)[0] == pytest.approx(truth, abs=0.01)


def test_a_garbled_pose_keeps_its_place():
    poses = pose.decode("Sure: " + ENTRY.replace("<939>", "") + "\n" + ENTRY.replace("><", "> <"))
    assert np.isnan(poses[0]).all()
    assert poses[1][:3, 3] == pytest.approx([1.352, 0, -1.607], abs=0.001)


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        (ENTRY, "", "grammar"),
        ("<0><939>", "<-0><939>", "grammar"),
        ("</frame>", "</frame> ", "grammar"),
        ("<210>", "<0>", "coordinate_range"),
        ("<210>", "<1001>", "coordinate_range"),
        ("<644>", "<100>", "coordinate_range"),
        ("<939>", "<930>", "quaternion_norm"),
    ],
)
def test_broken_poses_are_named(old, new, rule):
    with pytest.raises(Violation, match=rule):
        pose.check(ENTRY.replace(old, new))
