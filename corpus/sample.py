"""A sample on its way into a shard, and a row read back from one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, overload

import msgspec
from PIL import Image

from corpus.errors import SnvcError
from corpus.images import DECODER_ERRORS, open_image, to_rgb
from corpus.items.picture import Picture


class Sample(msgspec.Struct, gc=False):
    id: str
    variant: str
    human: str
    gpt: str
    images: Sequence[Picture]
    targets: Sequence[bytes]
    labels_from: str
    meta: dict[str, Any]
    frames: Sequence[str] = ()
    """The keys of the frames that it shows, by which evaluation finds its truth. Not stored."""


@dataclass
class Samples(Sequence[Sample]):
    """Samples as a column for each stored field, which spares an object for each."""

    ids: list[str] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)
    humans: list[str] = field(default_factory=list)
    gpts: list[str] = field(default_factory=list)
    images: list[Sequence[Picture]] = field(default_factory=list)
    targets: list[Sequence[bytes]] = field(default_factory=list)
    labels_from: list[str] = field(default_factory=list)
    metas: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def of(cls, samples: Iterable[Sample]) -> "Samples":
        if isinstance(samples, Samples):
            return samples
        columns = zip(*map(msgspec.structs.astuple, samples), strict=True)
        return cls(*[*map(list, columns)][:-1])  # Without `frames`.

    def extend(self, others: "Samples") -> None:
        for column, more in zip(self._columns, others._columns, strict=True):
            column += more

    def take(self, rows: Sequence[int]) -> "Samples":
        return Samples(*([column[row] for row in rows] for column in self._columns))

    @property
    def _columns(self) -> Iterable[list[Any]]:
        return vars(self).values()

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Sample]:
        return map(Sample, *self._columns)

    @overload
    def __getitem__(self, rows: int) -> Sample: ...
    @overload
    def __getitem__(self, rows: slice) -> "Samples": ...
    def __getitem__(self, rows: int | slice) -> "Sample | Samples":
        values: list[Any] = [column[rows] for column in self._columns]
        return Samples(*values) if isinstance(rows, slice) else Sample(*values)


@dataclass(slots=True)
class StoredImage:
    """One input image of a row. `open` decodes it.

    `bytes` is None for a linked image that was not read. `path` is relative to the data root.
    """

    bytes: bytes | None
    path: str | None
    fingerprint: str | None = None
    """The fingerprint of the file that was labelled. Rows of the first release have none."""
    row_id: str = field(default="", compare=False, repr=False)

    def open(self) -> Image.Image:
        """The decoded Pillow image in RGB, with white behind transparent pixels.

        Raises SnvcError if it does not decode, or if only its path was read.
        """
        if self.bytes is None:
            raise SnvcError(f"The image {self.path} was not read: only its path was asked for.")
        try:
            return to_rgb(open_image(self.bytes))
        except DECODER_ERRORS as error:
            problem = f"{self.path or 'its image'} does not decode ({error})"
            raise SnvcError(f"Cannot read {self.row_id}: {problem}.") from error


class Row(msgspec.Struct, kw_only=True):
    """One stored sample: the turns `human` and `gpt`, input `images`, and PNG `targets`."""

    id: str
    source: str
    task: str
    variant: str
    split: str
    images: list[StoredImage]
    targets: list[bytes]
    human: str
    gpt: str
    labels_from: str
    meta: dict[str, Any]
    """What decoding needs. It always holds `sizes`: [width, height] of each of `images`."""
