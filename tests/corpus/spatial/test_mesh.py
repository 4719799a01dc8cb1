import math

import numpy as np
import pytest
from scipy.ndimage import maximum_filter, minimum_filter

from corpus.items.geometry import Intrinsics, pose_from
from corpus.spatial.mesh import Mesh

CAMERA = Intrinsics(40, 45, 30.5, 25.5, 64, 48)


def point_by_point(vertices, pose):
    image = np.full((48, 64), np.inf, np.float32)
    for x, y, z in ((vertices - pose[:3, 3]) @ pose[:3, :3]).tolist():
        if z > 0:
            row, column = math.floor(45 * y / z + 26), math.floor(40 * x / z + 31)
            if 0 <= row < 48 and 0 <= column < 64:
                image[row, column] = min(image[row, column], z)
    return maximum_filter(minimum_filter(image, 3, mode="nearest"), 3, mode="nearest")


@pytest.mark.parametrize(("reach", "origin"), [(2, 0), (3, -5000), (80, 0)])
def test_passing_over_blocks_loses_no_vertex(reach, origin):
    random = np.random.default_rng(reach)
    vertices = random.uniform(-reach, reach, (30_000, 3)) + origin
    mesh = Mesh(np.vstack([vertices, [[np.nan, 0, 0], [0, np.inf, 0]]]))
    for _ in range(6):
        pose = pose_from(random.normal(size=4), random.uniform(-reach, reach, 3) / 2 + origin)
        expected = point_by_point(vertices, pose)
        assert np.isfinite(expected).any()
        assert np.allclose(mesh.depth(CAMERA, pose), expected)


@pytest.mark.parametrize("vertices", [np.empty((0, 3)), [[0, 0, -1]], [[0, 0, 0]], [[9, 0, 1]]])
def test_nothing_in_view_is_infinitely_far(vertices):
    assert np.isinf(Mesh(np.array(vertices, float)).depth(CAMERA, np.eye(4))).all()
