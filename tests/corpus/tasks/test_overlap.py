import numpy as np
import pytest

from corpus.items.geometry import Intrinsics, pose_from
from corpus.tasks.multiview.overlap import Grid, Sight

GRID = Grid.of(*Intrinsics(100, 100, 99.5, 74.5, 200, 150).slopes())
AHEAD, BACK = (0, 0, 0, 1), (0, 1, 0, 0)


def facing_a_wall(distance, position, turn=AHEAD):
    """The wall's part in view is twice as wide as its distance."""
    return Sight(pose_from(turn, position), np.full((150, 200), distance, np.float32), GRID, 80)


@pytest.mark.parametrize("origin", [0, 5e6])
@pytest.mark.parametrize(
    ("distance", "position", "turn", "expected"),
    [
        (2, (3.2, 0, 0), AHEAD, True),  # A fifth is shared.
        (2, (3.8, 0, 0), AHEAD, False),
        (2, (-3.8, 0, 0), AHEAD, False),
        (2, (0, 2.9, 0), AHEAD, False),
        (3, (0, 0, -1), AHEAD, True),
        (1, (0, 0, -3), AHEAD, False),  # Another wall hides it.
        (2, (0, 0, 0), BACK, False),
        (2, (0, 0, 2), AHEAD, False),  # The camera is in the wall's plane.
    ],
)
def test_views_overlap_if_one_shows_a_tenth_of_the_other(
    origin, distance, position, turn, expected
):
    other = facing_a_wall(distance, np.add(position, origin), turn)
    assert facing_a_wall(2, [origin] * 3).overlaps(other) == expected


@pytest.mark.parametrize("distance", [0, np.nan, 100])
def test_cameras_decide_for_a_view_without_usable_depth(distance):
    blind = facing_a_wall(distance, (9, 0, 0))
    assert blind.overlaps(facing_a_wall(2, (0, 0, 0)))
    assert not blind.overlaps(facing_a_wall(2, (0, 0, -1), BACK))


def test_a_single_line_of_depth_has_no_grid():
    assert Grid.of(*Intrinsics(100, 100, 99.5, 0, 200, 1).slopes()) is None
