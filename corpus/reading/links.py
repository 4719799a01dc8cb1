"""Finds linked images, and never outside the data root."""

import os
import re
from collections.abc import Iterable, Mapping

from corpus.errors import SnvcError, Violation
from corpus.store import manifest
from corpus.store.manifest import Slice
from corpus.store.place import Place

_ESCAPE = re.compile(r"^[/\\]|^[A-Za-z]:[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)|://|\0")


def confined(path: str | None) -> str:
    if not path:
        raise Violation("image_path", "an image has neither bytes nor a path")
    unusual = path[0] in "/\\" or ".." in path or ":" in path or "\0" in path
    if unusual and _ESCAPE.search(path):
        raise Violation("image_path", f"{path!r} leaves the data root")
    return path


class Links:
    def __init__(self, roots: Mapping[str, str]) -> None:
        """`roots` gives each source's data root."""
        self._roots = roots
        self._places: dict[str, Place] = {}

    @classmethod
    def of(
        cls, place: Place, data: str | os.PathLike[str] | None, slices: Iterable[Slice]
    ) -> "Links":
        """Under `data` or, without it, where each source was built from."""
        if data is None:
            return cls(manifest.data_roots(place))
        root = Place(data)
        if not root.fs.exists(root.full("")):
            raise SnvcError(f"The data root {root.url} does not exist.")
        return cls({piece.source: root.url for piece in slices})

    def __reduce__(self) -> tuple[type["Links"], tuple[Mapping[str, str]]]:
        return Links, (self._roots,)

    def root(self, source: str) -> str:
        if source not in self._roots:
            raise SnvcError(f"{source} links its images. Give their data root (--data, or data=).")
        return self._roots[source]

    def url(self, source: str, path: str | None) -> str:
        return f"{self.root(source).rstrip('/')}/{confined(path)}"

    def read(self, source: str, path: str | None) -> bytes:
        root = self.root(source)
        if root not in self._places:
            self._places[root] = Place(root)
        try:
            content = self._places[root].read(confined(path))
        except IsADirectoryError:
            content = None
        if content is None:
            raise Violation("image_missing", f"there is no {self.url(source, path)}")
        return content
