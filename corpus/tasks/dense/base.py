"""What the tasks that answer one frame with one picture have in common."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from corpus.codec import depth, png
from corpus.errors import Drop, Unlabelled, Unreadable, Violation
from corpus.images import DECODER_ERRORS, Size, shrunk
from corpus.items.base import ANNOTATIONS
from corpus.items.geometry import Floats, Frame, FrameWindow, same_shape
from corpus.sample import Row, Sample
from corpus.tasks.base import Context, Task

Map = TypeVar("Map", Floats, NDArray[np.uint8])

MAX_INVALID = 0.01
"""The share of pixels that may lack depth. It is small, as a hole would teach "farthest"."""
MAX_SKY = 0.1
"""The share of pixels that may lack a value where that is harmless: normals, a model's depth."""
MIN_SURFACE = 0.01
"""The least share of pixels with valid depth, where the rest is known to be sky."""


def depth_of(frame: Frame) -> Floats:
    if frame.depth is None:
        raise Unlabelled("no_depth")
    return frame.depth()


def share_beyond(values: Floats, far: float | None) -> float:
    return 0 if far is None else float(np.count_nonzero(values >= far)) / values.size


def require_surface(share: float) -> None:
    """Raise Drop unless this `share` of a frame's pixels is enough to learn from."""
    if share < MIN_SURFACE:
        raise Drop("depth_all_sky", f"{share:.1%} of pixels show a surface within range")


def valid_depth(values: Floats, window: FrameWindow) -> NDArray[np.bool_] | None:
    """Which pixels have valid depth; None if all."""
    return depth.validity(values, depth.limits(window.metric))


def require_any(valid: NDArray[np.bool_] | None) -> None:
    """Raise Drop if there is no pixel to score a response on."""
    if valid is not None and not valid.any():
        raise Drop("no_valid_pixel")


def require_dense(
    values: Floats,
    valid: NDArray[np.bool_] | None,
    window: FrameWindow,
    allowed: float,
    sky: float | None,
) -> None:
    """Raise Drop if too few pixels have valid depth for training.

    That is when more than `allowed` do not, besides those at the depth `sky` or beyond.
    """
    limits = depth.limits(window.metric)
    if valid is not None and (invalid := 1 - np.count_nonzero(valid) / valid.size) > MAX_INVALID:
        holes = 1 - np.count_nonzero(values > 0) / values.size
        if holes > (MAX_INVALID if window.labels_from == ANNOTATIONS else allowed):
            cure = "fill them with --engine depth-completion"
            raise Drop("depth_has_holes", f"{holes:.0%} of pixels have no depth; {cure}")
        if (unknown := invalid - share_beyond(values, sky)) > allowed:
            outside = f"{limits[0]:g} to {limits[1]:g} m"
            raise Drop("depth_out_of_range", f"{unknown:.0%} of pixels lie outside {outside}")
        require_surface(1 - float(invalid))


def same_view(values: Floats, size: Size) -> Floats:
    """The map itself. Raises Drop if its shape shows that it is not of its picture's view."""
    height, width = values.shape[:2]
    if not same_shape((width, height), size):
        detail = f"{width}x{height} labels for a {size[0]}x{size[1]} image"
        raise Unreadable("size_mismatch", detail)
    return values


def resized(values: Map, size: Size) -> Map:
    """A map at another size, by nearest pixels: no value is made up across an edge or a hole."""
    if values.shape[1::-1] == size:
        return values
    import cv2  # Reading a corpus does without OpenCV.

    return cast(Map, cv2.resize(values, size, interpolation=cv2.INTER_NEAREST_EXACT))


def fitted(values: Floats, size: Size, scaled: Size | None = None) -> Floats:
    """A map of a picture of `size`, at that size or at `scaled`."""
    return resized(same_view(values, size), scaled or size)


def checked_target(content: bytes, size: Size) -> NDArray[np.uint8]:
    try:
        pixels = png.decode(content)
    except DECODER_ERRORS as error:
        raise Violation("grammar", f"the target is not an image: {error}") from error
    if pixels.shape[1::-1] != size:
        found = "{1}x{0}".format(*pixels.shape)
        raise Violation("target_size", f"the target is {found}, not {size[0]}x{size[1]}")
    return pixels


def checked_numbers(row: Row, name: str, shape: tuple[int, ...]) -> NDArray[np.float64]:
    """An entry of `meta` that must be finite numbers."""
    numbers = np.array(row.meta.get(name), object)
    if numbers.shape == shape and all(isinstance(one, int | float) for one in numbers.flat):
        floats = numbers.astype(float)
        if np.isfinite(floats).all():
            return floats
    raise Violation("meta", f"'{name}' is missing or malformed")


class DenseTask(Task[FrameWindow]):
    """A task that gives one sample for each frame, counted as one item with one annotation."""

    reads = FrameWindow
    scales = True

    @abstractmethod
    def target(
        self, frame: Frame, size: Size, scaled: Size, window: FrameWindow, training: bool
    ) -> tuple[bytes, dict[str, Any]]:
        """A frame's target PNG, and what `meta` needs to decode it. Raises Drop.

        `size` is the picture's, and `scaled` the target's.
        """

    @abstractmethod
    def check_target(self, pixels: NDArray[np.uint8], row: Row) -> None: ...

    def annotations(self, item: FrameWindow) -> int:
        return item.count

    def samples(self, item: FrameWindow, context: Context) -> Iterable[Sample]:
        for frame in item.frames:
            try:
                picture = frame.picture()
                scaled = shrunk(picture.size, context.max_side or max(picture.size))
                target, meta = self.target(frame, picture.size, scaled, item, context.training)
                context.require(picture)
            except Drop as drop:
                context.skip(frame.key, drop)
                continue
            context.keep()
            if scaled != picture.size:
                meta["max_side"] = context.max_side
            draft = context.draft(of=frame.key)
            human = "<image>" + draft.wording()
            sample = draft.sample(human, "<image>", [picture], [target], **meta)
            sample.frames = (frame.key,)
            yield sample

    def check(self, row: Row) -> None:
        if len(row.images) != 1 or len(row.targets) != 1:
            raise Violation("image_count", "one image and one target are expected")
        if row.gpt != "<image>":
            raise Violation("grammar", "the response must be <image> alone")
        width, height = checked_numbers(row, "sizes", (1, 2))[0]
        size = int(width), int(height)
        if "max_side" in row.meta:
            size = shrunk(size, int(checked_numbers(row, "max_side", ())))
        self.check_target(checked_target(row.targets[0], size), row)
