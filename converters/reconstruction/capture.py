"""A scene as it was recorded: posed frames with depth in metres, and any masks of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import msgspec

from converters import engines
from converters.engines.upright import Segmented, segmented
from converters.formats.scenes.rgbd_instances import RgbdInstances
from converters.io.folder import Folder
from converters.job import Job, Lost
from converters.reading.base import Format
from converters.reading.indexing.entries import IndexEntry
from converters.reading.scenes3d import Up
from converters.reading.sequences import SequenceFormat
from corpus.errors import Drop
from corpus.items.base import ANNOTATIONS, Item
from corpus.items.geometry import Frame, FrameWindow
from corpus.items.image import ImageItem

DEPTH, BOXES, MASKS = "geometry", "grounding", "box-to-point"
"""The engines that a reconstruction can use."""


class Entries(NamedTuple):
    """Some of a job's index, with the folder to read it from."""

    job: Job
    folder: Folder
    entries: list[IndexEntry]


@dataclass(frozen=True)
class Capture:
    key: str
    frames: dict[int, Frame]
    """In time order, by their number in the video or their place in the sequence."""
    scale_from: str
    labels_from: str = ANNOTATIONS
    """Who made the poses and the depth."""
    up: Up | None = None
    """The vertical, if the source declares it."""
    masks: Callable[[Sequence[Frame]], Segmented] | None = None
    """Gives the masks of some of the frames."""
    labelled: frozenset[str] | None = None
    """The keys of the frames that have masks, if not all do."""
    partial: set[str] = field(default_factory=set)
    """Classes that its labels give only in part. `masks` adds those of the frames that it reads."""
    lost: Counter[str] = field(default_factory=Counter)
    """How many frames are missing from `frames`, for each reason."""


def has_frames(reader: Format) -> bool:
    """Whether a reader gives posed frames that have depth, or that an engine can give it."""
    if isinstance(reader, SequenceFormat):
        dense = "point_map" in reader.offers() and not reader.prebuilt
        return dense or isinstance(reader, RgbdInstances)
    return reader.footage


def has_objects(reader: Format) -> bool:
    """Whether a reader gives single images with their objects."""
    return "bbox" in reader.offers() and not reader.prebuilt


def scene_of(reader: Format, entry: IndexEntry) -> str | None:
    """The key of the sequence or video that an entry belongs to. None for one lost frame."""
    if entry.loss:
        return entry.key if entry.join == entry.key else None
    windowed = not (reader.footage or isinstance(reader, RgbdInstances))
    return (entry.key.rpartition("@")[0] or ".") if windowed else entry.key


def engines_for(reader: Format, has_labels: bool, specs: Sequence[str]) -> dict[str, str]:
    """Those of `specs` that a reader's scenes use, by name. A source's own labels come first."""
    named = {spec.partition("=")[0]: spec for spec in specs}
    wanted = [DEPTH] if reader.footage else []
    if has_labels:
        wanted.append(MASKS)
    elif not isinstance(reader, RgbdInstances) and named.keys() >= {BOXES, MASKS}:
        wanted += BOXES, MASKS
    return {name: named[name] for name in wanted if name in named}


def captures(
    key: str, own: Entries, objects: Sequence[Entries], specs: dict[str, str], cache: str
) -> Iterator[Capture | Drop]:
    """The scenes of one sequence or video. Raises Drop if none can be read.

    `objects` are other parts' labels for its pictures, and `specs` come from `engines_for`.
    """
    if drop := own.entries[0].drop():
        raise drop
    reader = own.job.reader()
    if isinstance(reader, RgbdInstances):
        yield _with_id_maps(key, reader, own)
        return
    found: Iterable[Capture | Drop]
    if isinstance(reader, SequenceFormat):
        found = [_recorded(key, reader, own)]
    else:
        found = _filmed(reader, own, specs[DEPTH], cache)
    segmenting = [spec for name, spec in specs.items() if name != DEPTH]
    segment = partial(engines.enrich, specs=segmenting, cache=cache)
    for capture in found:
        if isinstance(capture, Capture) and objects:
            yield _with_labels(capture, objects, segment)
        elif isinstance(capture, Capture) and segmenting:
            masks = partial(segmented, segment=segment, credit=capture.labels_from)
            yield replace(capture, masks=masks)
        else:
            yield capture


def _scale_of(reader: SequenceFormat) -> str:
    unit = f", at {reader.depth_scale:g} m for each stored unit" if reader.depth_scale else ""
    return f"the source's depth{unit}"


def _recorded(key: str, reader: SequenceFormat, own: Entries) -> Capture:
    frames: dict[int, Frame] = {}
    for entry in own.entries:
        for window in reader.read(entry, own.folder):
            if not window.metric:
                raise Drop("no_metric_scale", "its source does not give lengths in metres")
            frames.update(enumerate(window.frames, window.start))
    return Capture(key, frames, _scale_of(reader))


def _filmed(reader: Format, own: Entries, spec: str, cache: str) -> Iterator[Capture | Drop]:
    items = list(reader.read(own.entries[0], own.folder))
    drops = [item for item in items if isinstance(item, Drop)]
    lost = Counter(drop.reason for drop in drops)
    if len(drops) == len(items):
        raise max(drops, key=lambda drop: lost[drop.reason])
    for window in engines.enrich((it for it in items if isinstance(it, Item)), [spec], cache):
        if isinstance(window, FrameWindow):
            frames = {int(frame.key.rpartition("/")[2]): frame for frame in window.frames}
            scale = f"depth predicted by {window.labels_from.rpartition(' + ')[2]}"
            yield Capture(window.key, frames, scale, window.labels_from, lost=lost)
            lost = Counter()  # Key frames that are in no scene are counted with the first.
        elif isinstance(window, Drop):
            yield window


def _with_id_maps(key: str, reader: RgbdInstances, own: Entries) -> Capture:
    files, frames = reader.unpacked(own.entries[0], own.folder)
    pairs = {frame.key: files[2 * at : 2 * at + 2] for at, frame in enumerate(frames)}

    def masks(chosen: Sequence[Frame]) -> Segmented:
        paths = [path for frame in chosen for path in pairs[frame.key]]
        return Segmented(chosen, *reader.regions(paths, chosen, own.folder), ANNOTATIONS)

    labelled = frozenset(name for name, (ids, _) in pairs.items() if own.folder.exists(ids))
    numbered = dict(enumerate(frames))
    return Capture(key, numbered, _scale_of(reader), ANNOTATIONS, reader.up, masks, labelled)


def _with_labels(
    capture: Capture,
    objects: Sequence[Entries],
    segment: Callable[[Iterable[Item | Drop]], Iterator[Item | Drop]],
) -> Capture:
    """The capture with the masks that other parts have for the very files of its pictures."""
    by_file = {
        part.folder.link(entry.files[0]): (part, entry)
        for part in reversed(objects)
        for entry in part.entries
    }
    by_frame = {}
    for frame in capture.frames.values():
        with suppress(Drop):
            # Labels of the file would miss a picture that was undistorted or cropped.
            if (picture := frame.picture()).linkable and picture.path in by_file:
                by_frame[frame.key] = by_file[picture.path]

    def labels_of(blank: Item) -> Item | Drop:
        part, entry = by_frame[blank.key]
        item = next(part.job.items(part.folder, [entry]), Drop("no_annotation"))
        if isinstance(item, Lost):
            return item.drop
        assert isinstance(blank, ImageItem)
        if isinstance(item, ImageItem) and item.picture.size != blank.picture.size:
            return Drop("mask_size_mismatch", blank.key)
        return item if isinstance(item, Drop) else msgspec.structs.replace(item, key=blank.key)

    def labelled(blanks: Iterable[Item]) -> Iterator[Item | Drop]:
        for item in segment(map(labels_of, blanks)):
            if isinstance(item, ImageItem):
                lacking = (it for it in item.regions if it.crowd or (it.thing and not it.mask))
                capture.partial.update(item.partial, (region.label for region in lacking))
            yield item

    masks = partial(segmented, segment=labelled, credit=capture.labels_from)
    return replace(capture, masks=masks, labelled=frozenset(by_frame))
