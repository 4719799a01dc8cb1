"""Paint the 3D position of every pixel of several views."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from corpus.codec import depth, point_map
from corpus.decoded import Decoded
from corpus.errors import Drop, Violation
from corpus.images import shrunk
from corpus.items.geometry import Frame, FrameWindow
from corpus.items.picture import Picture
from corpus.sample import Row, Sample
from corpus.tasks.base import Draft
from corpus.tasks.dense import base as dense
from corpus.tasks.multiview.base import ViewSetTask, check_view_count
from corpus.tasks.multiview.overlap import Grid, Sight

MAX_INVALID = 2 / 3
"""The share of a view's pixels, besides declared sky, that may lack depth in training."""


class PointMap(ViewSetTask[point_map.View]):
    name = "point_map"
    version = 3

    def view(
        self, frame: Frame, picture: Picture, window: FrameWindow, training: bool
    ) -> point_map.View:
        pose = frame.rigid_pose()
        values = dense.same_view(dense.depth_of(frame), picture.size)
        farthest = depth.limits(window.metric)[1]
        size = shrunk(picture.size, point_map.LONG_SIDE)
        view = point_map.view(values, frame.camera(), pose, size, farthest)
        invalid = len(view.invalid) / math.prod(size)
        if training and invalid > MAX_INVALID:
            sky = dense.share_beyond(values, None if window.sky is None else farthest)
            if invalid - sky > MAX_INVALID * (1 - sky):
                unknown = f"{invalid - sky:.0%} of pixels have no usable depth"
                raise Drop("depth_mostly_invalid", unknown)
            dense.require_surface(1 - invalid)
        if invalid == 1:
            raise Drop("no_valid_pixel")
        return view

    def sight(self, frame: Frame, view: point_map.View, window: FrameWindow) -> Sight:
        return Sight(view.pose, view.depth, Grid.of(view.across, view.down))

    def size(self, view: point_map.View) -> int:
        return view.depth.nbytes + view.invalid.nbytes

    def sample(
        self,
        draft: Draft,
        pictures: Sequence[Picture],
        views: Sequence[point_map.View],
        window: FrameWindow,
    ) -> Sample:
        targets, cube = point_map.encode(views)
        markers = "<image>" * len(views)
        human = markers + draft.wording()
        return draft.sample(
            human, markers, pictures, targets, **cube._asdict(), metric=window.metric
        )

    def decode(self, text: str, targets: Sequence[bytes], meta: Mapping[str, Any]) -> Decoded:
        known = "centre" in meta and "scale" in meta
        cube = point_map.Cube(meta["centre"], meta["scale"]) if known else None
        return Decoded(point_maps=[point_map.decode(target, cube) for target in targets])

    def check(self, row: Row) -> None:
        check_view_count(row, len(row.targets))
        if row.gpt != "<image>" * len(row.targets):
            raise Violation("grammar", "the response must be one <image> for each view")
        sizes = dense.checked_numbers(row, "sizes", (len(row.images), 2))
        for target, (width, height) in zip(row.targets, sizes.clip(1), strict=True):
            dense.checked_target(target, shrunk((int(width), int(height)), point_map.LONG_SIDE))
        if row.meta.keys() & {"centre", "scale"}:
            dense.checked_numbers(row, "centre", (3,))
            if dense.checked_numbers(row, "scale", ()) <= 0:
                raise Violation("meta", "'scale' must be positive")


TASK = PointMap()
