"""DAVIS: object ids in each frame, named for each sequence by a file that comes separately."""

from collections.abc import Mapping, Sequence

from converters.formats.masks.masks import Masks
from converters.io.folder import Folder
from converters.reading.base import Paths
from converters.reading.documents import read_json
from converters.reading.indexing.entries import IndexEntry
from converters.reading.mask_images import Kind
from converters.reading.paired import Pair


class Davis(Masks):
    kind: Kind = "instance"
    semantics: Paths = []
    """The file that names each sequence's objects. Without it they have no class."""
    ids_if_present: Paths = []
    """Lists like those of `ids`, but a folder that lacks them is read whole."""

    def extra_files(self, pair: Pair, folder: Folder) -> Sequence[str]:
        return folder.paths(self.semantics)[:1]

    def id_lists(self, folder: Folder) -> list[str]:
        return folder.paths(self.ids or self.ids_if_present)

    def names(self, pair: Pair, entry: IndexEntry, folder: Folder) -> Mapping[int, str | None]:
        names = dict(super().names(pair, entry, folder))
        for path in entry.files[2:]:
            semantics = read_json(folder, path, dict[str, dict[int, str]], self.encoding)
            names |= semantics.get(pair.captures[0], {})
        return names


FORMAT = Davis
