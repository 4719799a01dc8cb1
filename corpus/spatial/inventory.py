"""The objects that a question or an instruction may name."""

import re
from collections.abc import Sequence
from functools import cached_property

from corpus.items.boxes import OrientedBox, Vectors
from corpus.items.scene3d import Scene3D
from corpus.spatial import measure
from corpus.spatial.sight import SeenFrame

LANDMARK_REACH = 1.5

_STRUCTURE = re.compile(r"(.* )?(wall|floor|ceiling)s?", re.IGNORECASE)
_VAGUE = re.compile(
    r"(other ?)?(object|item|thing|furniture|structure|prop)s?"
    r"|other|stuff|clutter|misc|unknown|unlabell?ed|remove|background",
    re.IGNORECASE,
)


def is_structure(label: str) -> bool:
    """Whether a class is a wall, a floor or a ceiling."""
    return bool(_STRUCTURE.fullmatch(label))


def _includes(label: str, other: str) -> bool:
    """Whether "the chair" could also mean the "office chair", the "armchair" or the "chairs"."""
    stem, other_stem = label.lower().removesuffix("s"), other.lower().removesuffix("s")
    return label != other and other_stem.endswith(stem)


class Inventory:
    """A scene's objects by class, for the classes whose instances are all known and shown.

    An answer is then true both of the room and of the frames `seen`. With no frames, the model is
    taken to have the mesh, and so to see everything.
    """

    def __init__(self, scene: Scene3D, seen: Sequence[SeenFrame]) -> None:
        self.scene = scene
        self.boxes: dict[str, list[OrientedBox]] = {}
        self.dropped: list[tuple[str, int, str]] = []
        """The reason, number of instances and name of each class that is left out."""
        self._gaps: dict[str, dict[str, float]] = {}
        shown = {index for frame in seen for index in frame.shown}
        members: dict[str, list[int]] = {}
        for index, instance in enumerate(scene.instances):
            members.setdefault(instance.label, []).append(index)
        for label, indices in sorted(members.items()):
            if is_structure(label):
                self.dropped.append(("room_structure", len(indices), label))
            elif not label or _VAGUE.fullmatch(label):
                self.dropped.append(("vague_label", len(indices), label))
            elif label in scene.partial:
                self.dropped.append(("class_not_exhaustive", len(indices), label))
            elif any(_includes(label, other) for other in members.keys() | scene.partial):
                self.dropped.append(("class_overlaps_another", len(indices), label))
            elif seen and not shown.issuperset(indices):
                self.dropped.append(("class_not_fully_shown", len(indices), label))
            else:
                self.boxes[label] = [scene.instances[index].box for index in indices]
        self.unique = {label: boxes[0] for label, boxes in self.boxes.items() if len(boxes) == 1}

    @cached_property
    def floor_area(self) -> float:
        return self.scene.floor_area or measure.floor_area([it.box for it in self.scene.instances])

    @cached_property
    def _footprints(self) -> OrientedBox:
        return measure.stacked([measure.upright_box(box.corners) for box in self.unique.values()])

    @cached_property
    def _everything(self) -> OrientedBox:
        return measure.stacked([box for boxes in self.boxes.values() for box in boxes])

    def gap(self, unique: str, label: str) -> float:
        """Metres from a unique object to the nearest instance of a class."""
        if unique not in self._gaps:
            found = iter(measure.gaps(self.unique[unique], self._everything).tolist())
            self._gaps[unique] = {
                name: min(next(found) for _ in boxes) for name, boxes in self.boxes.items()
            }
        return self._gaps[unique][label]

    def landmarks(self, position: Vectors) -> list[str]:
        """The unique objects near a position on the floor plan, nearest first."""
        if not self.unique:
            return []
        distances = measure.floor_distances(position, self._footprints).tolist()
        near = sorted(zip(distances, self.unique, strict=True))
        return [label for distance, label in near if distance <= LANDMARK_REACH]
