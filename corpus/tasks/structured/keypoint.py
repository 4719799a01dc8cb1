"""Give the named joints of every person or animal."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, compress
from math import nan
from typing import Any

import numpy as np

from corpus.codec import coordinates, markup
from corpus.codec.markup import Poses
from corpus.errors import Drop
from corpus.items.image import ImageItem, Region
from corpus.items.plain import PosedImage, corners_of
from corpus.sample import Row, Sample
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.structured.base import StructuredTask, in_rows, leaves_crowd, why_not_asked
from corpus.text import free_text

Dropped = list[tuple[str, str]]
"""The reason and the class of each drop."""

_NOT_LABELLED = nan, nan
_NO_JOINT = "no_labelled_joint", ""
# The most characters that a joint and an instance take, without their names.
_JOINT = len("<kpt>[0.000, 0.000]</kpt>")
_INSTANCE = len("<p></p><ins><bbox>[0.000, 0.000, 0.000, 0.000]</bbox></ins>")


class Keypoint(StructuredTask):
    """One sample per image and skeleton, with boxes if every instance has one."""

    name = "keypoint"
    version = 2
    plain = PosedImage

    def annotations(self, item: ImageItem) -> int:
        if type(item) is PosedImage:
            return len(item.labels)
        return sum(region.keypoints is not None for region in item.regions)

    def prepare(self, items: Sequence[ImageItem], context: Context) -> Iterable[Any]:
        found = [_of_columns(it) if type(it) is PosedImage else _by_skeleton(it) for it in items]
        sizes = [it.picture.size for it, (own, _) in zip(items, found, strict=True) for _ in own]
        texts = iter(markup.encode_poses([one for own, _ in found for one in own], sizes))
        return [([(poses, next(texts)) for poses in own], dropped) for own, dropped in found]

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        skeletons, dropped = context.prepared
        for reason, label in dropped:
            context.drop(reason, detail=label)
        rows = ((poses, *row) for poses, own in skeletons for row in _rows(poses, own, context))
        for number, (poses, phrases, texts) in enumerate(rows):
            context.keep(len(texts))
            draft, labels = context.draft(key=str(number or "")), dict.fromkeys(phrases)
            human = "<image>" + draft.wording(
                "without_boxes" if poses.boxes is None else "with_boxes",
                phrases=markup.encode_phrases(labels),
                joints=", ".join(poses.joints),
            )
            if leaves_crowd(labels, item):
                human += " " + draft.wording("crowds")
            yield draft.sample(human, "".join(texts) + ".", (item.picture,))

    def check_response(self, row: Row) -> set[str]:
        return markup.check_instances(row.gpt)


def _by_skeleton(item: ImageItem) -> tuple[list[Poses], Dropped]:
    """The instances to ask for, by their joints' names, and what is left out."""
    unreadable = {region.label.lower() for region in item.regions if region.keypoints == {}}
    skeletons: dict[tuple[str, ...], list[Region]] = {}
    dropped = []
    for region in item.regions:
        if region.keypoints is None:
            continue
        if reason := why_not_asked(region, item):
            dropped.append((reason, region.label))
        elif region.label.lower() in unreadable:
            reason = "class_incomplete" if region.keypoints else "malformed_keypoints"
            dropped.append((reason, region.label))
        elif not any(region.keypoints.values()):
            dropped.append(_NO_JOINT)
        elif reason := _objection(joints := tuple(region.keypoints)):
            dropped.append((reason, region.label))
        else:
            skeletons.setdefault(joints, []).append(region)
    return [poses_of(joints, regions) for joints, regions in skeletons.items()], dropped


def poses_of(joints: tuple[str, ...], regions: Sequence[Region]) -> Poses:
    """Regions that all have these joints, with their boxes if each has one."""
    boxes = [one.box for one in regions if one.box]
    places = chain.from_iterable((one.keypoints or {}).values() for one in regions)
    points = coordinates.array([at or _NOT_LABELLED for at in places], 1)
    return Poses(
        joints,
        [one.label.lower() for one in regions],
        coordinates.array(boxes, 2).reshape(-1, 4) if len(boxes) == len(regions) else None,
        points.reshape(len(regions), len(joints), 2),
    )


def _of_columns(item: PosedImage) -> tuple[list[Poses], Dropped]:
    """What `_by_skeleton` gives for the same objects as regions."""
    bare = np.isnan(item.points[..., 0]).all(axis=1).tolist()
    if (reason := _objection(item.joints)) or all(bare):
        each = zip(bare, item.labels, strict=True)
        return [], [(reason, label) if reason and not no else _NO_JOINT for no, label in each]
    phrases, points = [*map(str.lower, item.labels)], item.points
    boxes = corners_of([item]).reshape(-1, 4)
    if any(bare):
        kept = np.logical_not(bare)
        phrases, boxes, points = [*compress(phrases, kept)], boxes[kept], points[kept]
    return [Poses(item.joints, phrases, boxes, points)], [_NO_JOINT] * sum(bare)


@lru_cache(256)
def _objection(joints: tuple[str, ...]) -> str | None:
    """The reason why these joint names cannot stand between a response's tags, if there is one."""
    for name in joints:
        try:
            free_text(name)
        except Drop as drop:
            return drop.reason
        if "<" in name or ">" in name or "\n" in name:
            return "marker_in_text"
    return None


def _rows(
    poses: Poses, texts: Sequence[str], context: Context
) -> list[tuple[Sequence[str], Sequence[str]]]:
    """The phrases and texts of some poses, split by class where they do not fit one response."""
    phrases, longest = poses.phrases, context.longest
    each = _INSTANCE + len("".join(poses.joints)) + _JOINT * len(poses.joints)
    if len("".join(phrases)) + each * len(phrases) < longest:
        return [(phrases, texts)]
    classes: dict[str, list[str]] = {}
    for phrase, text in zip(phrases, texts, strict=True):
        classes.setdefault(phrase, []).append(text)
    runs = in_rows({name: sum(map(len, own)) + 1 for name, own in classes.items()}, longest)
    for label in sorted(set(classes).difference(*runs)):
        context.drop(TOO_LONG, len(classes[label]), label)
    chosen = ([phrase in run for phrase in phrases] for run in runs)
    return [([*compress(phrases, own)], [*compress(texts, own)]) for own in chosen]


TASK = Keypoint()
