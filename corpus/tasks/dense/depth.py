"""Paint how near each pixel is."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.codec import depth
from corpus.decoded import Decoded
from corpus.errors import Violation
from corpus.images import Size
from corpus.items.base import ANNOTATIONS
from corpus.items.geometry import Frame, FrameWindow
from corpus.sample import Row
from corpus.tasks.base import input_size
from corpus.tasks.dense import base as dense


class Depth(dense.DenseTask):
    name = "depth"
    version = 4

    def target(
        self, frame: Frame, size: Size, scaled: Size, window: FrameWindow, training: bool
    ) -> tuple[bytes, dict[str, Any]]:
        values = dense.fitted(dense.depth_of(frame), size, scaled)
        extent, limits = depth.extent_of(values), depth.limits(window.metric)
        if depth.within(extent, limits):
            content, _ = depth.encode(values, extent=extent)
        else:
            valid = dense.valid_depth(values, window)
            if training:
                allowed = dense.MAX_INVALID if window.labels_from == ANNOTATIONS else dense.MAX_SKY
                # In a source that tells its sky, what lies past the limit is as truly the farthest.
                sky = None if window.sky is None else limits[1]
                dense.require_dense(values, valid, window, allowed, sky)
            else:
                dense.require_any(valid)
            content, extent = depth.encode(values, valid)
        return content, {"depth_range": extent, "metric": window.metric}

    def decode(self, text: str, targets: Sequence[bytes], meta: Mapping[str, Any]) -> Decoded:
        if not targets:
            return Decoded()
        return Decoded(depth=depth.decode(targets[0], meta.get("depth_range"), input_size(meta)))

    def check_target(self, pixels: NDArray[np.uint8], row: Row) -> None:
        if (pixels[..., 0] != pixels[..., 1]).any() or (pixels[..., 0] != pixels[..., 2]).any():
            raise Violation("grammar", "a depth target must be grey")
        if "depth_range" in row.meta:
            near, far = dense.checked_numbers(row, "depth_range", (2,))
            if not 0 < near <= far:
                raise Violation("meta", "'depth_range' must be positive, the nearest first")


TASK = Depth()
