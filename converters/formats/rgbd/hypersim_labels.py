"""Hypersim's NYU40 classes and instances, one HDF5 map of each for a frame."""

from collections.abc import Iterable, Sequence

import numpy as np

from converters.formats.base import INSTANCE_MASK_TASKS, Proposal
from converters.formats.rgbd.hypersim import IMAGES, HypersimScenes
from converters.io.arrays import read_array
from converters.io.folder import Folder, join
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels
from corpus.errors import Drop
from corpus.items.image import ImageItem
from corpus.masks.kinds import LabelMap

NYU40 = (
    "wall", "floor", "cabinet", "bed", "chair", "sofa", "table", "door", "window", "bookshelf",
    "picture", "counter", "blinds", "desk", "shelves", "curtain", "dresser", "pillow", "mirror",
    "floor mat", "clothes", "ceiling", "books", "refrigerator", "television", "paper", "towel",
    "shower curtain", "box", "whiteboard", "person", "nightstand", "toilet", "sink", "lamp",
    "bathtub", "bag", "other structure", "other furniture", "other prop",
)  # fmt: skip
_STUFF = ("wall", "floor", "ceiling")
_KINDS = ("semantic", "semantic_instance")
_CLASSES = 256


class HypersimLabels(HypersimScenes):
    def expects(self) -> Sequence[Sequence[str]]:
        maps = ([f"images/*_geometry_hdf5/frame.*.{kind}.hdf5"] for kind in _KINDS)
        return self.within([IMAGES], *maps)

    def offers(self) -> frozenset[str]:
        return INSTANCE_MASK_TASKS

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        return cls.propose(folder, "semantic_instance", {})

    def index(self, folder: Folder, index: Index) -> None:
        for scene, camera, frame_files in self.trajectories(folder, self.scenes(folder), *_KINDS):
            for files in frame_files:
                key = join(scene, f"{camera}/{files.key}")
                index.add(key, None, [files.image, *files.extra], cost=4)
            if index.full:
                return

    def read(self, entry: IndexEntry, folder: Folder) -> Iterable[ImageItem]:
        image, *paths = entry.files
        labels = Labels.open(self, folder, entry.key, image)
        classes, instances = (read_array(folder, path).astype(np.int32) for path in paths)
        if not classes.shape == instances.shape == (labels.height, labels.width):
            raise Drop("mask_size_mismatch", folder.link(paths[0]))
        # Both maps have -1 where there is no label.
        instances = instances.clip(-1) + 1
        instances[np.isin(classes, [NYU40.index(name) + 1 for name in _STUFF])] = 0
        segments = LabelMap(lambda: instances * _CLASSES + classes.clip(0, _CLASSES - 1))
        for value in segments.values:
            instance, number = divmod(value, _CLASSES)
            if number > len(NYU40):
                labels.drop("unknown_class", str(number))
            elif number:
                name = NYU40[number - 1]
                stuff = name in _STUFF
                region = labels.add(
                    name, mask=segments.segment(value), crowd=not (instance or stuff)
                )
                if region and stuff:
                    region.thing, region.stuff = False, True
        labels.void(segments)
        yield labels.finish(self.class_names.of(NYU40))


FORMAT = HypersimLabels
