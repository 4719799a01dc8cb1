"""NVIDIA's Dataset Synthesizer, as in Falling Things: each folder names its own mask values."""

import posixpath
import re
from collections.abc import Mapping, Sequence

import msgspec

from converters.formats.masks.masks import Masks
from converters.io.folder import Folder
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.paired import Pair

_MODEL_NUMBERS = re.compile(r"^\d+_|_\d+k$", re.IGNORECASE)
"""The numbers around a class in its mesh's name, such as 025_mug_16k."""


class Exported(msgspec.Struct):
    name: str = msgspec.field(name="class")
    segmentation_class_id: int


class Settings(msgspec.Struct):
    exported_objects: list[Exported]


class Ndds(Masks):
    classes: list[str | None] | dict[str, str | None] = [None]

    def extra_files(self, pair: Pair, folder: Folder) -> Sequence[str]:
        return [folder.locate([posixpath.dirname(pair.label)], "_object_settings.json")]

    def names(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Mapping[int, str | None]:
        objects = read_json(folder, entry.files[2], Settings, self.encoding).exported_objects
        return {one.segmentation_class_id: _MODEL_NUMBERS.sub("", one.name) for one in objects}


FORMAT = Ndds
