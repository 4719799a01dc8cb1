"""Videos from a moving camera. Each shot becomes a sequence of key frames, of unknown scale."""

import posixpath
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from typing import Any

from converters.formats.base import Proposal, split_of
from converters.io.folder import Folder
from converters.reading.base import Format, Paths
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import UNIT_COST, Index
from converters.video import SUFFIXES
from corpus.errors import Drop, InputError
from corpus.items.base import Item
from corpus.splits import Split


class Video(Format):
    version = 2
    rank = 9
    footage = True

    videos: Paths = ["**/*"]
    """The videos' pattern. Without an extension it matches every kind of video."""
    only: Split | None = None
    """Keep the videos whose folders name this split. Those that name none are `train`."""

    def model_post_init(self, context: Any) -> None:
        if missing := [module for module in ("av", "pycolmap") if find_spec(module) is None]:
            raise InputError(
                f"Video needs {' and '.join(missing)}. Install the video extra: "
                "pip install '.[video]' in a clone of snvc."
            )

    def expects(self) -> Sequence[Sequence[str]]:
        whole = [one for one in self.videos if one.lower().endswith(SUFFIXES)]
        return [whole + [one + suffix for one in self.videos for suffix in SUFFIXES]]

    def offers(self) -> frozenset[str]:
        return frozenset({"camera_pose"})

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        splits = {split_of(posixpath.dirname(path)) for path in folder.paths(["**/*"], SUFFIXES)}
        return [Proposal({"videos": "**/*", "only": split}, split) for split in sorted(splits)]

    def index(self, folder: Folder, index: Index) -> None:
        for path in folder.paths(self.videos, SUFFIXES):
            if self.only in (None, split_of(posixpath.dirname(path))):
                index.add(path, files=(path,), cost=8 * UNIT_COST)  # About one unit per video.

    def read(self, entry: IndexEntry, folder: Folder) -> Iterable[Item | Drop]:
        from converters.video.reconstruction import Reconstruction

        return Reconstruction(folder, entry.files[0], self.version).items()


FORMAT = Video
