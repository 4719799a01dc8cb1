"""The columns of a shard, and the ways into and out of them."""

import json
from collections.abc import Iterator, Sequence, Sized
from itertools import chain, compress, pairwise, repeat, starmap
from operator import is_not, mul
from typing import Any, TypeVar

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from corpus.errors import Violation
from corpus.sample import Row, Samples, StoredImage

T = TypeVar("T")

_IMAGE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
_TURN = pa.struct([("from", pa.string()), ("value", pa.string())])
_TEXT = {"dtype": "string", "_type": "Value"}

# `datasets` decodes images only if columns are nullable and lists are described as [x].
_COLUMNS: dict[str, tuple[Any, object]] = {
    "id": (pa.string(), _TEXT),
    "source": (pa.string(), _TEXT),
    "task": (pa.string(), _TEXT),
    "variant": (pa.string(), _TEXT),
    "split": (pa.string(), _TEXT),
    "images": (pa.list_(_IMAGE), [{"_type": "Image"}]),
    "targets": (pa.list_(_IMAGE), [{"_type": "Image"}]),
    "conversations": (pa.list_(_TURN), [{"from": _TEXT, "value": _TEXT}]),
    "labels_from": (pa.string(), _TEXT),
    "meta": (pa.string(), _TEXT),
}
_TEXTS = [name for name, (_, feature) in _COLUMNS.items() if feature is _TEXT]
_SPEAKERS = ["human", "gpt"]
_FEATURES = {name: feature for name, (_, feature) in _COLUMNS.items()}
SCHEMA = pa.schema(
    [(name, kind) for name, (kind, _) in _COLUMNS.items()],
    metadata={"huggingface": json.dumps({"info": {"features": _FEATURES}})},
)

INPUT_BYTES = "images.list.element.bytes"
_SHARED_IMAGE = pa.struct([("bytes", pa.dictionary(pa.int32(), pa.binary())), _IMAGE["path"]])
SHARED_SCHEMA = SCHEMA.set(
    SCHEMA.names.index("images"), pa.field("images", pa.list_(_SHARED_IMAGE))
)
"""The schema in memory, where rows that share an embedded image hold one copy of it."""
_BATCH_ROWS, _BATCH_BYTES = 256, 32 << 20
_MOST_BYTES = 2**31 - 1

_encode_metas = msgspec.json.Encoder(enc_hook=lambda value: value.tolist()).encode_lines
_decode_meta = msgspec.json.Decoder(dict[str, Any]).decode


def to_table(samples: Samples, source: str, task: str, split: str, embed_images: bool) -> pa.Table:
    count = len(samples)
    shown, repeats = _runs(samples.images)
    counts = _lengths(shown)
    if (counts != 1).any():  # Repeating each of several would put them out of order.
        shown, repeats = samples.images, np.ones(count, int)
        counts = _lengths(shown)
    images, times = list(chain.from_iterable(shown)), repeats.repeat(counts)
    contents = [one.content() if embed_images or not one.fingerprint else None for one in images]
    paths = _texts([image.path or "" for image in images], times)
    inputs = _shared(contents, times), _without_empty(paths)
    metas, alike = _runs(samples.metas)
    targets = list(chain.from_iterable(filter(None, samples.targets)))
    outputs = _blobs(targets, pa.binary()), pa.nulls(len(targets), pa.string())
    turns = [""] * 2 * count
    turns[::2], turns[1::2] = samples.humans, samples.gpts
    speakers = _repeated(_SPEAKERS, count)
    columns = [
        _texts(samples.ids),
        _repeated([source], count),
        _repeated([task], count),
        _names(samples.variants),
        _repeated([split], count),
        _lists(counts.repeat(repeats), _SHARED_IMAGE, *inputs),
        _lists(_lengths(samples.targets) if targets else np.zeros(count, int), _IMAGE, *outputs),
        _lists(np.full(count, 2), _TURN, speakers, _texts(turns)),
        _names(samples.labels_from),
        _texts(_encode_metas(metas).decode().split("\n")[:-1], alike),
    ]
    return pa.Table.from_arrays(columns, schema=SHARED_SCHEMA)


def open_shard(file: Any) -> Any:
    """A shard's ParquetFile, whose row groups come in SHARED_SCHEMA."""
    try:
        return pq.ParquetFile(file, read_dictionary=[INPUT_BYTES], pre_buffer=False)
    except KeyError as error:
        raise Violation("schema", "it has no column of images") from error


def batches(table: pa.Table, indices: Sequence[int]) -> Iterator[pa.Table]:
    """The rows at these indices of a row group, a few at a time.

    As Python values, each gets its own copy of a shared image.
    """
    step = _BATCH_ROWS
    if "images" in table.column_names and table.nbytes > _BATCH_BYTES // _BATCH_ROWS:
        images = table["images"].chunk(0).values
        if images.type.num_fields > 1 and len(shared := images.field("bytes").dictionary):
            largest = np.diff(np.frombuffer(shared.buffers()[1], np.int32, len(shared) + 1)).max()
            step = min(step, _BATCH_BYTES // int(largest + 1) + 1)
    for start in range(0, len(indices), step):
        yield table.take(_integers(indices[start : start + step]))


def to_rows(table: pa.Table) -> list[Row | Violation]:
    """Each Row of a table, or why it is not well formed. Image bytes may have been left unread."""
    images, turns = _fields(table["images"]), _fields(table["conversations"])
    unread = [None] * table.num_rows
    targets = _fields(table["targets"])["bytes"] if "bytes" in images else [[] for _ in unread]
    columns = (table[name].to_pylist() for name in _TEXTS)
    nested = images.get("bytes", unread), images["path"], targets, turns["from"], turns["value"]
    return list(map(_row, zip(*columns, strict=True), *nested))


def well_formed(row: Row | Violation) -> Row:
    if isinstance(row, Violation):
        raise row
    return row


def _fields(column: pa.ChunkedArray) -> dict[str, list[Any]]:
    """For each field of a column of lists, each row's values. Far quicker than a dict for each."""
    lists = column.combine_chunks()
    ranges = list(starmap(slice, pairwise(lists.offsets.to_pylist())))
    found = {}
    for field, array in zip(lists.type.value_type, lists.values.flatten(), strict=True):
        found[field.name] = list(map(array.to_pylist().__getitem__, ranges))
        if lists.null_count:
            valid = zip(found[field.name], lists.is_valid().to_pylist(), strict=True)
            found[field.name] = [values if present else None for values, present in valid]
    return found


def _row(
    texts: tuple[Any, ...], contents: Any, paths: Any, targets: Any, speakers: Any, turns: Any
) -> Row | Violation:
    if paths is None or targets is None or turns is None or None in (*texts, *targets, *turns):
        return Violation("schema", "a value is null")
    if speakers != _SPEAKERS:
        return Violation("schema", "the turns are not human, then gpt")
    name, source, task, variant, split, labels_from, encoded = texts
    try:
        meta = _decode_meta(encoded)
        fingerprints = meta.get("fingerprints") or [None] * len(paths)
        if len(fingerprints) != len(paths):
            return Violation("meta", "'fingerprints' must have one entry for each image")
    except (TypeError, ValueError, msgspec.DecodeError) as error:
        return Violation("schema", str(error))
    return Row(
        id=name,
        source=source,
        task=task,
        variant=variant,
        split=split,
        images=list(map(StoredImage, contents or repeat(None), paths, fingerprints, repeat(name))),
        targets=targets,
        human=turns[0],
        gpt=turns[1],
        labels_from=labels_from,
        meta=meta,
    )


def _runs(values: list[T]) -> tuple[list[T], NDArray[np.intp]]:
    """The first of each run of one object, and the runs' lengths. An image's rows share much."""
    changes = bytes(map(is_not, values, chain([None], values)))
    starts = np.flatnonzero(np.frombuffer(changes, bool))
    return list(compress(values, changes)), np.diff(starts, append=len(values))


# Arrays are built from buffers, because `pyarrow.array` imports pandas: 0.3 s in each worker.
def _texts(values: list[str], times: NDArray[np.intp] | None = None) -> pa.Array:
    """An array of these texts, each so many `times` if that is given."""
    joined = "".join(values if times is None else map(mul, values, times.tolist()))
    lengths = _lengths(values if joined.isascii() else list(map(str.encode, values)))
    return _array(pa.string(), lengths if times is None else lengths.repeat(times), joined.encode())


def _names(values: list[str]) -> pa.Array:
    """The same for texts that mostly are all alike."""
    alike = values and values[0] == values[-1] and values.count(values[0]) == len(values)
    return _texts(values[:1], np.array([len(values)])) if alike else _texts(values)


def _repeated(values: list[str], times: int) -> pa.Array:
    """An array that repeats some ASCII names `times` times."""
    content = "".join(values).encode("ascii") * times
    return _array(pa.string(), np.tile(_lengths(values), times), content)


def _blobs(values: list[bytes], kind: Any) -> pa.Array:
    return _array(kind, _lengths(values), b"".join(values))


def _array(kind: Any, lengths: NDArray[Any], content: bytes) -> pa.Array:
    return pa.Array.from_buffers(
        kind, len(lengths), [None, _offsets(lengths), pa.py_buffer(content)]
    )


def _integers(values: Sequence[int] | NDArray[Any]) -> pa.Array:
    content = pa.py_buffer(np.array(values, np.int32))
    return pa.Array.from_buffers(pa.int32(), len(values), [None, content])


def _shared(values: list[bytes | None], times: NDArray[np.intp]) -> pa.Array:
    distinct = [one for one in dict.fromkeys(values) if one is not None]
    numbers = {None: -1} | {one: number for number, one in enumerate(distinct)}
    indices = np.fromiter(map(numbers.__getitem__, values), np.int32, len(values)).repeat(times)
    return pa.DictionaryArray.from_arrays(
        _with_nulls(_integers(indices.clip(0)), indices >= 0),
        _blobs(distinct, pa.binary()),
        safe=False,
    )


def _without_empty(texts: pa.Array) -> pa.Array:
    return _with_nulls(texts, np.diff(np.frombuffer(texts.buffers()[1], np.int32)) > 0)


def _with_nulls(array: pa.Array, present: NDArray[np.bool_]) -> pa.Array:
    validity = pa.py_buffer(np.packbits(present, bitorder="little"))
    return pa.Array.from_buffers(array.type, len(array), [validity, *array.buffers()[1:]])


def _lists(lengths: NDArray[Any], kind: Any, *fields: pa.Array) -> pa.Array:
    elements = pa.StructArray.from_arrays(fields, fields=list(kind))
    buffers = [None, _offsets(lengths)]
    return pa.Array.from_buffers(pa.list_(kind), len(lengths), buffers, children=[elements])


def _lengths(values: Sequence[Sized]) -> NDArray[np.intp]:
    return np.fromiter(map(len, values), np.intp, len(values))


def _offsets(lengths: NDArray[Any]) -> pa.Buffer:
    ends = np.cumsum(lengths)
    if len(ends) and ends[-1] > _MOST_BYTES:
        raise OverflowError("a column is too long for one row group")
    return pa.py_buffer(np.concatenate(([0], ends), dtype=np.int32, casting="unsafe"))
