"""Images with no labels, for an engine to label."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from converters.formats.base import Proposal, split_of
from converters.io.folder import IMAGE_SUFFIXES, Folder, is_image
from converters.io.pictures import Orientation
from converters.reading.base import Format, Paths
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels
from corpus.items.base import Item
from corpus.splits import Split

_COST = 16
"""An image's cost: high, as a model is slow, so that even a small folder is shared out."""


class Images(Format):
    rank = 9

    images: Paths = ["**/*"]
    """The images' pattern. Without an extension it matches every kind of image."""
    only: Split | None = None
    """Keep the images whose folders name this split. Those that name none are `train`."""
    orientation: Orientation = "upright"

    def expects(self) -> Sequence[Sequence[str]]:
        whole = [one for one in self.images if is_image(one)]
        return [whole + [one + suffix for one in self.images for suffix in IMAGE_SUFFIXES]]

    def offers(self) -> frozenset[str]:
        return frozenset()

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        """A proposal for each split that the images' folders are named after."""
        directories = set(map(posixpath.dirname, folder.paths(["**/*"], IMAGE_SUFFIXES)))
        splits = sorted(set(map(split_of, directories)))
        return [Proposal({"images": "**/*", "only": split}, split) for split in splits]

    def index(self, folder: Folder, index: Index) -> None:
        for path in folder.paths(self.images, IMAGE_SUFFIXES):
            if self.only in (None, split_of(posixpath.dirname(path))):
                index.add(path, files=(path,), cost=_COST)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        yield Labels.open(self, folder, entry.key, entry.files[0]).finish()


FORMAT = Images
