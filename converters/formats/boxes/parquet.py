"""Parquet as Hugging Face stores it: each row has an image, or names one, with boxes or points."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import accumulate, islice
from typing import Any, Literal

import msgspec
from xxhash import xxh3_128_digest

from converters.formats.base import BOX_TASKS, Proposal
from converters.formats.per_dataset import ImageRecord, PerDatasetFormat
from converters.formats.probing.parquet import propose
from converters.io import parquet
from converters.io.folder import Folder, last_parts
from converters.io.pictures import embedded_picture, opened
from converters.reading.coordinates import BoxOrder, Units, in_pixels, scale_of
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels
from corpus.errors import Absent, Drop, InputError, Missing, Unreadable
from corpus.items.base import Item


class Objects(msgspec.Struct, array_like=True, omit_defaults=True):
    """The objects of one row. Each field has a value for every object, or one for them all."""

    shapes: Any
    labels: Any
    crowds: Any
    checksum: Any = None


class Parquet(PerDatasetFormat):
    version = 2

    image: str = "image"
    """The column of image bytes or, with `linked`, of file names."""
    linked: bool = False
    path_parts: int | None = None
    """Keep only this many of the last parts of a file name."""
    hashed_names: bool = False
    """Whether a file is named by the SHA-256 of the column's value, its URL."""
    checksum: str | None = None
    """The column of a linked file's SHA-256, where what a URL gives may have changed."""
    shape: str
    """The column of boxes or points. A nested one is named as in `objects.bbox`."""
    label: str
    crowd: str | None = None
    size: tuple[str, str] | None = None
    """The columns of the image's width and height."""
    box_order: BoxOrder | None
    """The order of a box's numbers; null for points."""
    units: Units
    kind: Literal["class", "gui", "referring"] = "class"
    """What a label is: a class, an instruction for a screen, or a description."""
    classes: list[str] | dict[int, str] = []
    """Names for numbered classes, where the file has none."""
    only: dict[str, str] = {}
    """The values that a row must have in some columns, where one file holds several splits."""

    row = Objects

    def idle_options(self) -> Sequence[str]:
        of_files = "images", "partial_download", "path_parts", "hashed_names", "checksum"
        return () if self.linked else of_files

    def expects(self) -> Sequence[Sequence[str]]:
        return super().expects()[: 2 if self.linked else 1]

    def offers(self) -> frozenset[str]:
        classed = BOX_TASKS if self.box_order else frozenset({"point"})
        return classed if self.kind == "class" else frozenset({self.kind})

    def image_records(self, folder: Folder, path: str) -> Iterator[ImageRecord]:
        others = self._other_rows(folder, path)
        for number, (name, size, objects) in enumerate(self._rows(folder, path)):
            if number in others:
                continue
            name = str(name.get("path") if isinstance(name, dict) else name or "")
            if self.hashed_names:
                name = sha256(name.encode()).hexdigest()
            yield ImageRecord(last_parts(name, self.path_parts), [objects], size)

    def index(self, folder: Folder, index: Index) -> None:
        if self.linked:
            super().index(folder, index)
            return
        shown: dict[bytes, tuple[str, int]] = {}
        for path in folder.paths(self.annotations):
            with parquet.open_table(folder, path) as table:
                counts = [table.metadata.row_group(n).num_rows for n in range(table.num_row_groups)]
            others = self._other_rows(folder, path)
            for group, (count, start) in enumerate(
                zip(counts, accumulate([0, *counts]), strict=False)
            ):
                key, repeats = (
                    f"{path}:{start}",
                    sorted(others.intersection(range(start, start + count))),
                )
                # Words come a row at a time, each with its image again: they must meet in one item.
                rows = () if self.kind == "class" or index.full else self._rows(folder, path, group)
                for number, (image, _, objects) in enumerate(rows, start):
                    if number not in others and (content := parquet.image_bytes(image)):
                        first = shown.setdefault(xxh3_128_digest(content), (key, number))
                        if first != (key, number):
                            repeats.append(number)
                            index.attach(first[0], (first[1], objects))
                if size := count - len(repeats):
                    index.add(key, (group, start, repeats), (path,), size=size)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Item | Drop]:
        if self.linked:
            if self.checksum:
                _require_labelled_picture(entry, folder)
            yield from super().read(entry, folder)
            return
        path, (group, start, repeats) = entry.files[0], entry.record(tuple[int, int, set[int]])
        later: dict[int, list[Objects]] = {}
        for attached in entry.attached(tuple[int, Objects]):
            assert not isinstance(attached, Drop)
            later.setdefault(attached[0], []).append(attached[1])
        rows = enumerate(self._rows(folder, path, group), start)
        firsts = (row for row in rows if row[0] not in repeats)
        for number, (image, size, objects) in islice(firsts, entry.size):
            key, content = f"{path}:{number}", parquet.image_bytes(image)
            try:
                if not content:
                    raise Missing("image_missing", f"{folder.link(key)} has no image bytes")
                declared = size if all(size) else None
                picture = embedded_picture(content, folder.link(key), declared, self.orientation)
            except Drop as drop:
                drop.key = key
                yield drop
                continue
            labels = Labels(self, key, picture)
            self.annotate(labels, [objects, *later.get(number, ())])
            yield labels.finish()

    def annotate(self, labels: Labels, rows: list[Objects]) -> None:
        scale, complete = scale_of(self.units, labels), set()
        for row in rows:
            shapes = parquet.several(row.shapes)
            names, crowds = (_spread(one, len(shapes)) for one in (row.labels, row.crowds))
            # One label for a list says where all its objects are; two such lists count them twice.
            whole = shapes is row.shapes and isinstance(row.labels, str)
            if whole and row.labels in complete:
                labels.drop("duplicate", str(row.labels), len(shapes))
                continue
            if not len(names) == len(crowds) == len(shapes):
                for _ in shapes:
                    labels.lose(row.labels, "malformed_annotation", str(row.labels))
                continue
            if whole and shapes:
                complete.add(row.labels)
            meant: dict[str, list[Any]] = {}
            for shape, name, crowd in zip(shapes, names, crowds, strict=True):
                try:
                    geometry = self._geometry(shape, scale)
                except (TypeError, ValueError, KeyError):
                    labels.lose(name, "malformed_annotation", str(shape))
                    continue
                if name is None:
                    labels.drop("unknown_class")
                elif self.kind == "class":
                    labels.add(name, **geometry, crowd=bool(crowd))
                else:
                    meant.setdefault(name, []).append(geometry | {"crowd": bool(crowd)})
            for text, targets in meant.items():
                key = str(len(labels.item.expressions))
                labels.described(key, text, targets, "gui" if self.kind == "gui" else "referring")

    def _other_rows(self, folder: Folder, path: str) -> set[int]:
        """The numbers of the rows that `only` leaves out."""
        if not self.only:
            return set()
        with parquet.open_table(folder, path) as table:
            parquet.require(table, list(self.only), folder.link(path))
            rows, wanted = parquet.rows(table, list(self.only), 1024), list(self.only.values())
            return {number for number, row in enumerate(rows) if list(map(str, row)) != wanted}

    def _geometry(self, shape: Any, scale: tuple[float, float]) -> dict[str, Any]:
        if self.box_order:
            a, b, c, d = map(float, shape)
            return {"box": in_pixels((a, b, c, d), self.box_order, scale)}
        x, y = (shape["x"], shape["y"]) if isinstance(shape, dict) else shape
        return {"point": (float(x) * scale[0], float(y) * scale[1])}

    def _rows(
        self, folder: Folder, path: str, group: int | None = None
    ) -> Iterator[tuple[Any, Any, Objects]]:
        wanted = [self.image, self.shape, self.label, self.crowd, *(self.size or (None, None))]
        wanted.append(self.checksum)
        with parquet.open_table(folder, path) as table:
            parquet.require(table, wanted, folder.link(path))
            listed = self.classes or parquet.class_labels(table, self.label)
            names: dict[Any, str] = listed if isinstance(listed, dict) else dict(enumerate(listed))

            def named(label: Any) -> str | None:
                if label is None or isinstance(label, str):
                    return label or ""
                if not names:
                    raise InputError(f"`{self.label}` holds numbers. Name them as `classes`.")
                return names.get(label)

            rows = parquet.rows(table, wanted, 1024 if self.linked else 16, group)
            for image, shapes, label, crowds, width, height, checksum in rows:
                label = list(map(named, label)) if isinstance(label, list) else named(label)
                yield image, (width, height), Objects(shapes, label, crowds, checksum)

    @classmethod
    def detect(cls, folder: Folder) -> Iterator[Proposal]:
        return propose(folder)


def _require_labelled_picture(entry: IndexEntry, folder: Folder) -> None:
    """Raise Absent unless the file is the one that each of the entry's rows was made on."""
    content, name = folder.read(entry.files[0]), folder.link(entry.files[0])
    stated = {row.checksum for row in entry.attached(Objects) if isinstance(row, Objects)}
    if stated != {sha256(content).hexdigest()}:
        try:
            with opened(content, name):
                raise Absent("image_changed", name)
        except Unreadable as error:  # A downloader saved an error's text or page.
            raise Absent("image_not_downloaded", name) from error


def _spread(value: Any, count: int) -> list[Any]:
    return value if isinstance(value, list) else [value] * count


FORMAT = Parquet
