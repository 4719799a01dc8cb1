"""Predicts dense depth and normals. An image becomes a window of one frame."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from converters.engines.base import Engine, Enrich
from converters.engines.cache import Cache
from converters.engines.models.monocular import Estimate, estimator
from converters.engines.scale import scaled
from corpus.codec.normals import only_where
from corpus.codec.surface import normals_from_depth
from corpus.errors import Drop, SnvcError, Unlabelled, Unreadable
from corpus.items.base import Item
from corpus.items.geometry import Floats, Frame, FrameWindow
from corpus.items.image import ImageItem
from corpus.tasks.dense.base import fitted

_SEGMENTING = ("grounding", "box-to-point")
_NOT_METRIC = "relative depth has no unit; geometry needs depth in metres, as MoGe-2 gives"


class Geometry(Engine[ImageItem | FrameWindow]):
    """Predicts for every frame. Tasks leave out those with over 10% of invalid depth or of sky."""

    name = "geometry"
    serves = {"depth": (), "normal": ()}
    from_footage = {
        **dict.fromkeys(("depth", "normal", "point_map", "camera_pose", "navigation"), ()),
        "spatial_qa": _SEGMENTING,
    }
    reads = (ImageItem, FrameWindow)

    def __init__(self, model: str) -> None:
        self._estimator = estimator(model)
        self.models = (self._estimator,)

    def check(self) -> None:
        super().check()
        if self._estimator.inverse:
            raise SnvcError(f"'{self._estimator.name}' cannot be used: {_NOT_METRIC}.")

    def lacks(self, item: ImageItem | FrameWindow, task: str) -> bool:
        return isinstance(item, ImageItem) or not any(_serves(one, task) for one in item.frames)

    def parts(self, item: ImageItem | FrameWindow, task: str) -> Sequence[Item]:
        if isinstance(item, ImageItem):
            return [item]
        own = [frame for frame in item.frames if _serves(frame, task)]
        bare = [frame for frame in item.frames if not _serves(frame, task)]
        if not (own and bare):
            return [item]
        return [replace(item, frames=own), replace(item, frames=bare, notes=[])]

    def label(self, items: Sequence[ImageItem | FrameWindow], cache: Cache) -> list[FrameWindow]:
        windows = [item if isinstance(item, FrameWindow) else _window_of(item) for item in items]
        self._estimator.prepare([frame for window in windows for frame in window.frames], cache)
        return [self._in_metres(window, cache) for window in windows]

    def as_scenes(self, items: Iterable[Item | Drop], enrich: Enrich) -> Iterable[Item | Drop]:
        from converters.engines.upright import scenes

        return scenes(items, lambda images: enrich(images, _SEGMENTING))

    def _in_metres(self, window: FrameWindow, cache: Cache) -> FrameWindow:
        scalable = not window.metric and all(frame.points is not None for frame in window.frames)
        window = with_frames(window, partial(self._predicted, window.metric or scalable, cache))
        return replace(scaled(window) if scalable else window, metric=True)

    def _predicted(self, metric: bool, cache: Cache, frame: Frame) -> Frame:
        def estimate() -> Estimate:
            found = self._estimator.estimate(frame, cache)
            if found.inverse:
                raise Unreadable("prediction_broken", _NOT_METRIC)
            return found

        def normals() -> Floats:
            depth, _, vectors = estimate()
            known = np.isfinite(depth) & (depth > 0)
            if vectors is None:
                if frame.intrinsics is None:
                    raise Unlabelled("no_normals", "none were predicted, and the camera is unknown")
                return normals_from_depth(depth, frame.intrinsics, known)
            return only_where(fitted(known.astype(np.float32), vectors.shape[1::-1]) > 0, vectors)

        # A pose of unknown scale does not belong beside depth in metres.
        pose = frame.pose if metric else None
        return replace(frame, depth=lambda: estimate().depth, normals=normals, pose=pose)


def _serves(frame: Frame, task: str) -> bool:
    if task == "normal":
        return bool(frame.normals or (frame.depth and frame.intrinsics))
    return frame.depth is not None


def with_frames(window: FrameWindow, change: Callable[[Frame], Frame]) -> FrameWindow:
    parts = ("before", "frames", "after")
    return replace(window, **{part: list(map(change, getattr(window, part))) for part in parts})


def _window_of(item: ImageItem) -> FrameWindow:
    return FrameWindow(
        key=item.key, sequence=item.key, frames=[Frame(item.key, lambda: item.picture)]
    )


ENGINE = Geometry
