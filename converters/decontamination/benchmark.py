"""The benchmarks: their built-in ids, and what their split files under a data root name."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from converters import origins, split_lists
from converters.declaration import Download
from converters.io.folder import IMAGE_SUFFIXES, Folder, join
from converters.io.parsing import parsing
from converters.io.wrappers import with_wrappers
from converters.origins import ANY
from corpus import safe_yaml

Ids = dict[str, list[str]]
"""A benchmark's image or scene ids, by origin."""

_PHOTOS = {"images", "train", "train2014", "train2017", "unlabeled2017", "test2017", "val2014"}
"""Folders of photos, which are never an archive's top folder and are slow to list."""


class SplitFiles(NamedTuple):
    """The files of one evaluation split."""

    pattern: str
    form: str
    paths: list[str]
    number: int
    """Which of its benchmark's `lists` this is."""


class Benchmark(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str
    unit: str = "images"
    note: str = ""
    built_in: dict[str, list[str]] = {}
    """For each origin, the lists in `converters/split_lists` that hold its ids."""
    whole: list[str] = []
    """The origins whose every image belongs to it."""
    folders: list[str] = []
    """Where under a data root its split files may lie, also below an archive's top folders."""
    lists: list[dict[str, str]] = []
    """For each evaluation split, patterns with their forms (functions of lists.py).

    The first that matches is read. A pattern that starts with `/` starts at the data root.
    """
    origins: list[str] = []
    """The origins that turn the names in those files into ids."""
    counted: str = ""
    """The origin whose ids give its size, where several origins name the same images."""
    replaceable: bool = False
    """Whether the first of `lists` takes the place of the built-in ids, rather than add to them."""
    drawn_from: list[str] = []
    """The origins that its images were taken from. Their sources need the first of `lists`."""
    downloads: list[Download] = []
    """What to fetch into the first of `folders`, where its ids are not built in."""
    manual: str = ""
    """The steps for whatever cannot be downloaded directly."""
    downloads_from: str = ""
    """The page that gives those addresses and steps."""

    @property
    def every_origin(self) -> set[str]:
        return {*self.built_in, *self.whole, *self.origins}

    @property
    def needs_files(self) -> bool:
        return bool(self.downloads or self.manual)

    @property
    def expected(self) -> str:
        """Where the user should put its first split file."""
        return join(self.folders[0], next(iter(self.lists[0])))

    @property
    def address(self) -> str:
        """Where that file comes from."""
        for download in self.downloads:
            return download.url or f"https://huggingface.co/datasets/{download.dataset}"
        return self.downloads_from

    def listed_ids(self) -> Ids:
        """The ids of the built-in lists."""
        return {
            origin: origins.listed(origin, (one for n in names for one in split_lists.entries(n)))
            for origin, names in self.built_in.items()
        }

    def own_ids(self) -> Ids:
        """All the ids that need no file."""
        return self.listed_ids() | {origin: [ANY] for origin in self.whole}

    def size(self, ids: Ids) -> int:
        """How many images or scenes these ids of it stand for."""
        counted = (one for origin, one in ids.items() if self.counted in ("", origin))
        return sum(len(one) for one in counted if one != [ANY])

    def find(self, root: Folder) -> list[SplitFiles]:
        found = (next(self._matches(root, number), None) for number in range(len(self.lists)))
        return [one for one in found if one]

    def _matches(self, root: Folder, number: int) -> Iterator[SplitFiles]:
        tops = [match.path for name in self.folders for match in root.match(f"{name}/")]
        for base in with_wrappers(root, tops or [self.folders[0]], _PHOTOS):
            for pattern, form in self.lists[number].items():
                pattern = pattern[1:] if pattern.startswith("/") else join(base, pattern)
                if paths := root.paths([pattern], IMAGE_SUFFIXES if form == "images" else ()):
                    yield SplitFiles(pattern, form, paths, number)

    def read(self, root: Folder, form: str, path: str) -> set[tuple[str, str]]:
        """The origin and id of each image or scene in one split file.

        Raises Unreadable or InputError for a damaged file.
        """
        from converters.decontamination.lists import FORMS  # An unchanged rerun reads none.

        with parsing(root, path):
            return set(origins.ids(FORMS[form](root, path), self.origins, self.origins))


@cache
def catalogue() -> dict[str, Benchmark]:
    """The benchmarks by name."""
    given = safe_yaml.load(Path(__file__).with_name("benchmarks.yaml").read_bytes())
    return {name: Benchmark.model_validate(one) for name, one in given.items()}
