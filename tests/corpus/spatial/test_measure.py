import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from corpus.items.boxes import OrientedBox, about_z
from corpus.spatial.measure import floor_area, gaps, stacked, upright_box
from tests.support.spatial_truth import least_squares_gap


def box(centre, size, angle=0.0):
    return OrientedBox(np.zeros(3), np.array(size, float), np.eye(3)).moved(about_z(angle, centre))


def test_gaps_by_hand():
    others = [
        box((3, 0, 0), (2, 2, 2)),
        box((5, 6, 0), (2, 2, 2)),
        box((4, 0, 0), (2, 2, 2), np.pi / 4),
        box((0, 0, 0), (0.1, 0.1, 0.1)),
        box((0, 0, 0), (9, 0.1, 0.1)),  # Runs through it, with no corner inside.
        box((0, 0, 3), (1, 1, 0)),
    ]
    found = gaps(box((0, 0, 0), (2, 2, 2)), stacked(others))
    assert found == pytest.approx([1, 5, 3 - 2**0.5, 0, 0, 2])


def test_gaps_of_tilted_boxes_equal_a_solver():
    random = np.random.default_rng(0)
    boxes = [
        OrientedBox(random.uniform(-1, 1, 3), random.uniform(0.1, 1.5, 3) ** 2, axes)
        for axes in Rotation.from_quat(random.normal(size=(24, 4))).as_matrix()
    ]
    found = np.array([gaps(one, stacked(boxes)) for one in boxes])
    solved = [[least_squares_gap(one, other) for other in boxes] for one in boxes]
    assert 0.1 < (found == 0).mean() < 0.9
    assert np.allclose(found, solved, atol=2e-6)


@pytest.mark.parametrize("angle", [0, 0.4, 2.0])
def test_two_sides_of_a_cupboard_give_its_box(angle):
    motion = about_z(angle, (700, -20, 3))
    points = np.array([(x, y, z) for x, y in ((0, 0), (2, 0), (0, 1)) for z in (0, 0.5)])
    fitted = upright_box(points @ motion[:3, :3].T + motion[:3, 3])
    assert sorted(fitted.size) == pytest.approx([0.5, 1, 2])
    assert fitted.centre == pytest.approx((motion @ (1, 0.5, 0.25, 1))[:3])


@pytest.mark.parametrize("shape", ["disc", "square", "sliver"])
def test_the_floor_area_of_many_points_is_that_of_their_hull(shape):
    random = np.random.default_rng(1)
    plans = {
        "disc": random.normal(size=(3000, 2)),
        "square": random.integers(0, 9, (3000, 2)),
        "sliver": random.random((3000, 2)) @ [[6, 5], [0, 0.01]],
    }
    boxes = [OrientedBox(np.append(xy, 0), np.zeros(3), np.eye(3)) for xy in plans[shape]]
    assert floor_area(boxes) == pytest.approx(ConvexHull(plans[shape]).volume, abs=1e-3)


@pytest.mark.parametrize("length", [0, 2])
def test_many_points_on_a_line_give_a_box_without_width(length):
    points = np.linspace((0, 0, 0), (length * 0.6, length * 0.8, 1), 5000)
    assert sorted(upright_box(points).size[:2]) == pytest.approx([0, length], abs=1e-6)
