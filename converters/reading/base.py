"""`Format`, the base class of every reader, with the types of its options."""

import codecs
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, field_validator, model_validator

from converters.declaration import ONE_OR_MORE
from converters.io.excerpts import Excerpt
from converters.io.folder import Folder
from converters.io.parsing import UTF8
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.plain import PlainBoxes as PlainBoxes
from converters.reading.plain import PlainPoses, PlainTexts
from corpus.errors import Drop
from corpus.items.base import Item
from corpus.text import class_name

if TYPE_CHECKING:
    from converters.formats.base import Proposal


def _slashed(path: str) -> str:
    return re.sub(r"^\./(?=[^/])", "", path.replace("\\", "/"))


Paths = Annotated[list[Annotated[str, AfterValidator(_slashed)]], ONE_OR_MORE]
"""A path or pattern, or several to try in order."""


def spelling(name: str) -> str:
    """A name without its invisible differences: outer spaces and Unicode form."""
    return unicodedata.normalize("NFC", name.strip())


class ClassNames(dict[str, str]):
    """Maps a source's class names to the corpus's. Raises Drop for a class that is left out."""

    def __init__(self, rename: Mapping[str, str], drop: Collection[str]) -> None:
        super().__init__({"": ""})
        self._rename = {spelling(name): new for name, new in rename.items()}
        self._drop = set(map(spelling, drop))

    def __missing__(self, name: str) -> str:
        if spelling(name) in self._drop:
            raise Drop("class_left_out", name)
        self[name] = class_name(self._rename.get(spelling(name), name))
        return self[name]

    def of(self, names: Iterable[str]) -> list[str]:
        """The corpus's names for these classes, each once, without those that are left out."""
        kept: dict[str, None] = {}
        for name in filter(None, names):
            with suppress(Drop):
                kept[self[name]] = None
        return list(kept)


class Format(BaseModel, ABC):
    """A reader for one file layout. Its fields are the options that a declaration gives."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    version: ClassVar[int] = 1
    """The version of its output. Raise it whenever that changes, so that old builds go stale."""
    rank: ClassVar[int] = 0
    """Its turn in autodetection, where the lowest rank that fits wins. Above 0 for a loose
    layout; below 0 for one whose files would also pass for a commoner format."""
    family: ClassVar[str] = ""
    """A name shared by formats that may be found side by side, as parts of one dataset."""
    prebuilt: ClassVar[bool] = False
    """Whether its labels are final, so that no engine runs on its items."""
    footage: ClassVar[bool] = False
    """Whether its items are a video's frames, with poses and 3D points of unknown scale."""
    preferred_for: ClassVar[frozenset[str]] = frozenset()
    """Tasks that it serves better than another part that offers them too."""
    divisible: ClassVar[bool] = False
    """Whether several workers may index its `excerpts`. It is not inherited, since a subclass may
    index in a way that needs the whole file."""
    unused: ClassVar[frozenset[str]] = frozenset()
    """Inherited options that would have no effect on it, and are refused."""

    encoding: str = UTF8
    orientation: Literal["stored", "upright", "unknown"] = "stored"
    """Which picture labels refer to when EXIF turns it and no declared size decides.
    With `unknown`, such an image is left out."""
    rename: dict[str, str] = {}
    drop: list[str] = []
    """Classes to leave out. Like the keys of `rename`, they use the source's own spelling."""

    @abstractmethod
    def expects(self) -> Sequence[Sequence[str]]:
        """What must exist: for each need, `Folder.match` patterns of which one has to match."""

    @abstractmethod
    def offers(self) -> frozenset[str]:
        """The tasks that these labels can serve."""

    @abstractmethod
    def index(self, folder: Folder, index: Index) -> None:
        """List the items of `folder`, with one `index.add` for each, naming all of its files.

        It runs in one process, or once for each of `excerpts`, so leave the items' own files for
        `read`.
        """

    def excerpts(self, folder: Folder) -> list[Excerpt]:
        """Parts of large annotation files, which a `divisible` format indexes one at a time.

        `index` then reads only `folder.excerpt`, and tells `index.assumptions` what it takes for
        granted about the others.
        """
        return []

    @abstractmethod
    def read(self, entry: IndexEntry, folder: Folder) -> Iterable[Item | Drop]:
        """The items of one `entry` that `index` added. It opens only `entry.files` in `folder`.

        Raise Drop to lose the whole entry, or yield a Drop for each item that is lost.
        """

    def plain_boxes(self, entry: IndexEntry, folder: Folder) -> PlainBoxes | None:
        """A short cut for tasks that need only boxes, if `read` would do nothing but add these.

        The image is the entry's first file. On None, a Drop or JSON that does not decode, `read` is
        called after all. A subclass does not inherit it, since it may read in its own way.
        """
        return None

    def plain_poses(self, entry: IndexEntry, folder: Folder) -> PlainPoses | None:
        """The same for `keypoint`, if each object has a box and the same joints."""
        return None

    def plain_elements(self, entry: IndexEntry, folder: Folder) -> PlainBoxes | None:
        """The same for `gui`. Each name is an instruction, whose key is its number from 0."""
        return None

    def plain_texts(self, entry: IndexEntry, folder: Folder) -> PlainTexts | None:
        """The same for `ocr`, if each text has four corners."""
        return None

    @classmethod
    def detect(cls, folder: Folder) -> "Iterable[Proposal]":
        """The ways in which `snvc convert` can read `folder`; none if it is in another format."""
        return ()

    @classmethod
    def guess(cls, folder: Folder) -> "Iterable[Proposal]":
        """Like `detect`, but asked only about a folder in which no format detects anything."""
        return ()

    @classmethod
    def options(cls) -> list[str]:
        """The names of the options that it takes."""
        return [name for name in cls.model_fields if name not in cls.unused]

    def idle_options(self) -> Iterable[str]:
        """The options that the values of its others leave without effect. They are refused."""
        return ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.divisible = vars(cls).get("divisible", False)
        for name in ("plain_boxes", "plain_poses", "plain_elements", "plain_texts"):
            if name not in vars(cls):
                setattr(cls, name, getattr(Format, name))

    @cached_property
    def class_names(self) -> ClassNames:
        return ClassNames(self.rename, self.drop)

    @model_validator(mode="after")
    def _no_option_is_ignored(self) -> Self:
        if given := sorted(self.model_fields_set & self.unused):
            raise ValueError(f"it has no use for `{'`, `'.join(given)}`")
        fields = type(self).model_fields
        if idle := [
            one for one in self.idle_options() if getattr(self, one) != fields[one].default
        ]:
            raise ValueError(f"with its other options, it has no use for `{'`, `'.join(idle)}`")
        return self

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            "".encode(encoding)
            return UTF8 if codecs.lookup(encoding).name == "utf-8" else encoding
        except LookupError as error:
            raise ValueError(str(error)) from error
