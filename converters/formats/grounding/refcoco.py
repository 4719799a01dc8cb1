"""The REFER toolkit's layout: a pickle or JSON list of references beside COCO instances."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Raw
from xxhash import xxh3_128_digest

from converters.formats.base import Proposal
from converters.formats.probing.images import homes_of
from converters.io import json_stream
from converters.io.folder import Folder, join
from converters.io.parsing import UTF8, Id, identifier, parse_json, parsing
from converters.io.pickles import parse_pickle
from converters.reading import coco
from converters.reading.base import Format, Paths
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from converters.reading.labels import Labels, well_formed
from corpus.errors import Drop
from corpus.items.base import Item
from corpus.items.image import Expression
from corpus.splits import SPLITS

_NO_TARGET = -1
_WHOLE = re.compile("0|-?[1-9][0-9]*")
_BATCH = 1000
"""The references that are attached at once. Each is copied with its masks."""
_NULL = Raw(b"null")
_FILES = "refs(unc).p", "refs(umd).p", "grefs(unc).json", "refs(*).p"
"""The usual files of references. Of several in one folder, the first is in common use."""
_latest: dict[tuple[bytes, str], list["Reference"]] = {}
"""The last pickle's references, by its hash. Every split reads them, as does its benchmark."""


class Sentence(msgspec.Struct, gc=False):
    sent: str


class Reference(msgspec.Struct, gc=False):
    ref_id: Id
    image_id: Id
    ann_id: Id | list[Id]
    split: str
    sentences: list[Sentence]

    def belongs_to(self, section: str) -> bool:
        return self.split.strip().lower().startswith(section.lower())

    @property
    def targets(self) -> list[int | str]:
        ids = map(_key, self.ann_id) if isinstance(self.ann_id, list) else [_key(self.ann_id)]
        return [one for one in ids if one != _NO_TARGET]


class _Count(msgspec.Struct, gc=False):
    sentences: list[Any]


class _Instance(coco.OfImage, gc=False):
    id: Id = ""
    bbox: Raw = _NULL
    segmentation: Raw = _NULL
    iscrowd: Raw = _NULL


class _Attached(msgspec.Struct, array_like=True, gc=False):
    key: Id
    sentences: list[Sentence]
    targets: list[list[Raw]]
    """For each id, the instances that have it."""


class Refcoco(Format):
    rank = -1  # Its instances would pass for a COCO dataset, test images and all.

    references: Paths
    """The file of references: `refs(unc).p`, or gRefCOCO's `grefs(unc).json`."""
    annotations: Paths
    images: Paths
    section: str = "train"
    """The start of the `split` of the references to read: `test` takes in `testA`."""

    def expects(self) -> Sequence[Sequence[str]]:
        return [self.references, self.annotations, [f"{one or '.'}/" for one in self.images]]

    def offers(self) -> frozenset[str]:
        return frozenset({"referring", "referring_seg"})

    @classmethod
    def detect(cls, folder: Folder) -> Iterable[Proposal]:
        directories = folder.paths(["**/"])
        found = {home: folder.paths(join(home, name) for name in _FILES) for home in directories}
        homes = [home for home, paths in found.items() if paths]
        for home in homes:
            options = {"references": found[home][0], "annotations": join(home, "instances.json")}
            pieces = json_stream.pieces(folder, options["annotations"])
            with parsing(folder, options["annotations"]):
                piece = next((piece for member, piece in pieces if member == "images"), b"[]")
                names = [one.file_name for one in parse_json(piece, list[coco.Image])[:50]]
            photos = homes_of(folder, names, options["references"])
            options["images"] = next(iter(photos), "")
            unknown = {} if len(photos) == 1 else {"images": "the folder of the photos"}
            references = list(read_references(folder, options["references"], UTF8))
            subset = posixpath.basename(home) if len(homes) > 1 else ""
            for split in SPLITS:
                if any(one.belongs_to(split) for one in references):
                    yield Proposal(options | {"section": split}, split, subset, unknown)

    def index(self, folder: Folder, index: Index) -> None:
        references = []
        wanted: dict[tuple[int | str, int | str], list[Raw]] = {}
        for one in read_references(folder, folder.paths(self.references)[0], self.encoding):
            if one.belongs_to(self.section):
                image = _key(one.image_id)
                targets = [wanted.setdefault((image, target), []) for target in one.targets]
                references.append((str(image), (one.ref_id, one.sentences, targets)))
        shown, ids = {image_id for image_id, _ in references}, {target for _, target in wanted}

        adder, path = coco.ImageAdder(folder, index, self.images), folder.paths(self.annotations)[0]
        with parsing(folder, path):
            shapes = {"annotations": list[_Instance]}
            for member, piece in json_stream.pieces(folder, path, self.encoding, shapes):
                if member == "images":
                    for record in parse_json(piece, list[coco.Image]):
                        if identifier(record.id) in shown:
                            adder.add(record)
                elif member == "annotations":
                    # Most are no reference's target, and a number has only one spelling.
                    for instance in [x for x in piece if x.id in ids or type(x.id) is not int]:
                        found = wanted.get((_key(instance.image_id), _key(instance.id)))
                        if found is not None:
                            found.append(Raw(msgspec.json.encode(instance)))
        for start in range(0, len(references), _BATCH):
            index.attach_all(*zip(*references[start : start + _BATCH], strict=True))

    def read(self, entry: IndexEntry, folder: Folder) -> Iterator[Item]:
        labels = Labels.open(self, folder, entry.key, entry.files[0], entry.record(coco.Image).size)
        for one in well_formed(labels, entry.attached(_Attached)):
            try:
                regions = [coco.target(labels, _only(found)) for found in one.targets]
            except Drop as drop:
                labels.drop(drop.reason, drop.detail, len(one.sentences))
                continue
            for number, sentence in enumerate(one.sentences):
                key = f"{identifier(one.key)}-{number}"
                labels.expression(Expression(key, sentence.sent, regions))
        yield labels.finish()


def read_references(folder: Folder, path: str, encoding: str) -> Iterator[Reference]:
    if path.lower().endswith(".json"):
        with parsing(folder, path):
            for _, piece in json_stream.pieces(folder, path, encoding):
                yield from parse_json(piece, list[Reference])
        return
    content = folder.read(path)
    key = xxh3_128_digest(content), encoding
    if (found := _latest.get(key)) is None:
        _latest.clear()
        found = _latest[key] = _unpickled(folder, path, content, encoding)
    yield from found


def _unpickled(folder: Folder, path: str, content: bytes, encoding: str) -> list[Reference]:
    listed = parse_pickle(folder, path, content, encoding)
    with parsing(folder, path):
        # A pickle can repeat one object any number of times at no cost.
        if sum(len(one.sentences) for one in msgspec.convert(listed, list[_Count])) > len(content):
            raise ValueError("it unfolds to more sentences than it has bytes")
        return msgspec.convert(listed, list[Reference], strict=False)


def _key(id: Id | None) -> int | str:
    """One form for all spellings of an id. It is quicker than `identifier` for a number."""
    if type(id) is int:
        return id
    name = "" if id is None else identifier(id)
    return int(name) if _WHOLE.fullmatch(name) else name


def _only(annotations: list[Raw]) -> Raw:
    if not annotations:
        raise Drop("target_missing")
    if any(other != annotations[0] for other in annotations[1:]):
        raise Drop("ambiguous_target")
    return annotations[0]


FORMAT = Refcoco
