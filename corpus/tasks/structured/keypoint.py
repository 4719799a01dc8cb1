"""Give the named joints of every person or animal."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice

from corpus.codec import markup
from corpus.codec.markup import Instance
from corpus.errors import Drop
from corpus.items.image import ImageItem
from corpus.sample import Row, Sample
from corpus.tasks.base import TOO_LONG, Context
from corpus.tasks.structured.base import StructuredTask, in_rows, leaves_crowd, why_not_asked
from corpus.text import free_text

Written = list[tuple[Instance, str]]
"""Instances, each with its text."""

# The most characters that a joint and an instance take, without their names.
_JOINT = len("<kpt>[0.000, 0.000]</kpt>")
_INSTANCE = len("<p></p><ins><bbox>[0.000, 0.000, 0.000, 0.000]</bbox></ins>")


class Keypoint(StructuredTask):
    """One sample per image and skeleton, with boxes if every instance has one."""

    name = "keypoint"
    version = 2

    def annotations(self, item: ImageItem) -> int:
        return sum(region.keypoints is not None for region in item.regions)

    def prepare(self, items: Sequence[ImageItem], context: Context) -> None:
        found = [_by_skeleton(item) for item in items]
        instances = [list(chain(*skeletons)) for skeletons, _ in found]
        texts = markup.encode_instances(instances, [item.picture.size for item in items])
        for item, (skeletons, dropped), own in zip(items, found, map(iter, texts), strict=True):
            written = [list(zip(each, islice(own, len(each)), strict=True)) for each in skeletons]
            item.memo[self.name] = written, dropped

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        skeletons, dropped = item.memo[self.name]
        for reason, label in dropped:
            context.drop(reason, detail=label)
        for number, row in enumerate(row for each in skeletons for row in _rows(each, context)):
            context.keep(len(row))
            draft = context.draft(key=str(number or ""))
            instances, texts = zip(*row, strict=True)
            labels = {one.phrase: None for one in instances}
            human = "<image>" + draft.wording(
                "with_boxes" if instances[0].box else "without_boxes",
                phrases=markup.encode_phrases(labels),
                joints=", ".join(instances[0].joints),
            )
            if leaves_crowd(labels, item):
                human += " " + draft.wording("crowds")
            yield draft.sample(human, "".join(texts) + ".", (item.picture,))

    def check_response(self, row: Row) -> set[str]:
        return markup.check_instances(row.gpt)


def _by_skeleton(item: ImageItem) -> tuple[list[list[Instance]], list[tuple[str, str]]]:
    """The instances to ask for, by their joints' names, and each drop's reason and class."""
    unreadable = {region.label.lower() for region in item.regions if region.keypoints == {}}
    skeletons: dict[tuple[str, ...], list[Instance]] = {}
    dropped = []
    for region in item.regions:
        if region.keypoints is None:
            continue
        label = region.label.lower()
        if reason := why_not_asked(region, item):
            dropped.append((reason, region.label))
        elif label in unreadable:
            reason = "class_incomplete" if region.keypoints else "malformed_keypoints"
            dropped.append((reason, region.label))
        elif not any(region.keypoints.values()):
            dropped.append(("no_labelled_joint", ""))
        elif reason := _objection(joints := tuple(region.keypoints)):
            dropped.append((reason, region.label))
        else:
            skeletons.setdefault(joints, []).append(Instance(label, region.box, region.keypoints))
    return [
        each if all(one.box for one in each) else [one._replace(box=None) for one in each]
        for each in skeletons.values()
    ], dropped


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


def _rows(instances: Written, context: Context) -> list[Written]:
    """One skeleton's instances, split by class where they do not fit one response."""
    names = instances[0][0].joints
    joints = sum(map(len, names)) + _JOINT * len(names)
    if sum(len(one.phrase) + _INSTANCE + joints for one, _ in instances) < context.longest:
        return [instances]
    classes: dict[str, list[str]] = {}
    for instance, text in instances:
        classes.setdefault(instance.phrase, []).append(text)
    runs = in_rows({name: sum(map(len, own)) + 1 for name, own in classes.items()}, context.longest)
    for label in sorted(set(classes).difference(*runs)):
        context.drop(TOO_LONG, len(classes[label]), label)
    return [[(one, text) for one, text in instances if one.phrase in run] for run in runs]


TASK = Keypoint()
