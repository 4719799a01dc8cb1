"""Paint which way each surface faces."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.codec import normals, png
from corpus.codec.surface import colours_from_depth, normals_from_depth
from corpus.decoded import Decoded
from corpus.errors import Drop, Violation
from corpus.images import Size
from corpus.items.geometry import Floats, Frame, FrameWindow
from corpus.sample import Row
from corpus.tasks.base import input_size
from corpus.tasks.dense import base as dense


class Normal(dense.DenseTask):
    """The `normal` task, from the source's normals or, where it has none, from depth."""

    name = "normal"
    version = 6

    def target(
        self, frame: Frame, size: Size, scaled: Size, window: FrameWindow, training: bool
    ) -> tuple[bytes, dict[str, Any]]:
        if frame.normals:
            vectors = _given_normals(frame, window, training)
            colours = normals.colours(dense.fitted(vectors, size, scaled))
        else:
            depth, valid = _depth(frame, window, training)
            height, width = dense.same_view(depth, size).shape
            most = min(width, scaled[0]), min(height, scaled[1])
            colours = dense.resized(colours_from_depth(depth, frame.camera(), valid, most), scaled)
        if not training and not normals.any_known(colours):
            raise Drop("no_valid_pixel")
        return png.encode(colours), {}

    def decode(self, text: str, targets: Sequence[bytes], meta: Mapping[str, Any]) -> Decoded:
        return Decoded(normals=normals.decode(targets[0], input_size(meta)) if targets else None)

    def check_target(self, pixels: NDArray[np.uint8], row: Row) -> None:
        """Check that the median vector has length 1. Those at blended edges are shorter."""
        known = _known_lengths(pixels[::4, ::4])
        if not known.size:  # An evaluation row may have very few.
            known = _known_lengths(pixels)
        if not known.size or abs(np.median(known) - 1) > 0.1:
            raise Violation("coordinate_range", "the target's colours are not unit vectors")


def _known_lengths(pixels: NDArray[np.uint8]) -> NDArray[np.float64]:
    lengths: NDArray[np.float64] = np.linalg.norm(pixels / 127.5 - 1, axis=2)
    return lengths[lengths > 0.1]


def normals_of(frame: Frame, window: FrameWindow, training: bool) -> Floats:
    """A frame's normals; zero where unknown. Raises Drop if they are too few for `training`."""
    if frame.normals:
        return _given_normals(frame, window, training)
    depth, valid = _depth(frame, window, training)
    return normals_from_depth(depth, frame.camera(), valid)


def _depth(
    frame: Frame, window: FrameWindow, training: bool
) -> tuple[Floats, NDArray[np.bool_] | None]:
    """The depth that normals are estimated from, and which of its pixels are valid."""
    depth = dense.depth_of(frame)
    valid = dense.valid_depth(depth, window)
    if training:
        dense.require_dense(depth, valid, window, dense.MAX_SKY, window.sky)
    return depth, valid


def _given_normals(frame: Frame, window: FrameWindow, training: bool) -> Floats:
    assert frame.normals
    vectors = frame.normals()
    if training:
        unknown = normals.unknown_share(vectors)
        if unknown > dense.MAX_SKY and window.sky is not None and frame.depth:
            dense.require_surface(1 - unknown)
            unknown -= dense.share_beyond(frame.depth(), window.sky)
        if unknown > dense.MAX_SKY:
            raise Drop("normals_have_holes", f"{unknown:.0%} of pixels have no normal")
    return vectors


TASK = Normal()
