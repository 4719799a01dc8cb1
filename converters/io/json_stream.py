"""Reads a JSON file of any size in pieces that are each valid JSON, at msgspec's speed."""

import codecs
import gzip
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from converters.io.excerpts import Excerpt
from converters.io.folder import Folder
from converters.io.parsing import (
    UTF8,
    decoder,
    list_decoder,
    parse_json,
    parsing,
    quote_non_finite,
    read_lines,
)
from corpus.errors import Drop, Unreadable

T = TypeVar("T")

BLOCK_BYTES = 1 << 18
MAX_RECORD_BYTES = 1 << 28

_SPACE = b" \t\r\n"
_SEPARATOR = re.compile(rb"\s*,")
_LAST_RECORD = 1 << 14
_LINES = 64
_CLOSERS = {b"[": b"]", b"{": b"}"}


def pieces(
    folder: Folder,
    path: str,
    encoding: str = UTF8,
    shapes: Mapping[str, Any] = {},
    excerpt: Excerpt | None = None,
) -> Iterator[tuple[str, Any]]:
    """Each member of the top-level object, as its key and its value's JSON.

    A long array or object comes as several shorter ones under the same key. A top-level array comes
    under the key "". A file named .gz or .jgz is unpacked as it is read. A member that has a type
    in `shapes` comes decoded, which is quicker than decoding its JSON afterwards.

    An `excerpt` is read as an object of its own, in which the arrays that its cuts lie in are
    opened and closed. That is JSON only if it ends between two elements of a top-level member.
    """
    with parsing(folder, path), folder.open(path) as whole:
        file: Any = excerpt.of(whole) if excerpt else whole
        packed = path.lower().endswith((".gz", ".jgz"))
        read = partial((gzip.open(file) if packed else file).read, BLOCK_BYTES)  # noqa: SIM115
        blocks: Iterator[bytes] = map(str.encode, codecs.iterdecode(iter(read, b""), encoding))
        if excerpt and excerpt.start:
            blocks = chain([b"{%b:[" % msgspec.json.encode(excerpt.starts_in)], blocks)
        if excerpt and not excerpt.last:
            blocks = chain(blocks, [b"]}"])
        key, piece = "", b""
        for key, piece in _split(blocks, shapes):
            undecoded = key in shapes and isinstance(piece, bytes)
            yield key, parse_json(piece, shapes[key]) if undecoded else piece
        if excerpt and not excerpt.last and (key, piece[:1]) != (excerpt.ends_in, b"["):
            raise ValueError(f"the excerpt does not end in `{excerpt.ends_in}`")


def records(piece: bytes, head: type[T]) -> Iterator[tuple[T, msgspec.Raw]]:
    """An array's elements: the few fields of `head` decoded, and the whole left for `read`."""
    try:
        whole = decoder(list[msgspec.Raw]).decode(piece)
    except msgspec.DecodeError:
        piece = quote_non_finite(piece)
        whole = decoder(list[msgspec.Raw]).decode(piece)
    return zip(list_decoder(head)(piece), whole, strict=True)


def _split(blocks: Iterator[bytes], shapes: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    buffer = next(filter(None, (block.lstrip(_SPACE) for block in blocks)), b"")
    top, buffer = buffer[:1], buffer[1:]
    if top not in _CLOSERS:
        raise ValueError("expected a JSON object or array")
    key, opener = "", (top if top == b"[" else b"")  # `opener` began the value being read.
    while True:
        while opener == b"[" and key in shapes and (guess := _guess(buffer, shapes[key])):
            yield key, guess[0]
            buffer = buffer[guess[1] :] + next(blocks, b"")
        places, steps = _brackets(buffer)
        depths = np.cumsum(steps) + (2 if opener else 1)
        cursor = 0
        for event in np.flatnonzero((depths < 2) | ((depths == 2) & (steps > 0))).tolist():
            place = int(places[event])
            between, cursor = buffer[cursor:place].lstrip(_SPACE + b","), place + 1
            if steps[event] > 0:
                *scalars, (key, _) = _members(between + b"0")
                yield from scalars
                opener = buffer[place:cursor]
                continue
            if opener:
                yield key, opener + between + buffer[place:cursor]
            else:
                yield from _members(between)
            if not opener or top == b"[":
                if buffer[cursor:].strip(_SPACE) or any(rest.strip(_SPACE) for rest in blocks):
                    raise ValueError("there is more text after the end of the JSON")
                return
            opener = b""

        ends = places[(depths == 2) & (steps < 0) & (places >= cursor)]
        if len(ends):
            end = int(ends[-1]) + 1
            whole = buffer[cursor:end].lstrip(_SPACE + b",")
            yield key, b"".join((opener, whole, _CLOSERS[opener]))
            cursor = end
        buffer = buffer[cursor:]
        if len(buffer) > MAX_RECORD_BYTES:
            raise ValueError(f"one record is longer than {MAX_RECORD_BYTES >> 20} MB")
        # Doubling keeps the scan linear when one record spans many blocks.
        more = b"".join([next(blocks, b"") for _ in range(len(buffer) // BLOCK_BYTES + 1)])
        if not more:
            raise ValueError("the JSON ends too soon; the file may be incomplete")
        buffer += more


def _guess(buffer: bytes, shape: Any) -> tuple[Any, int] | None:
    """Some whole elements of an array and where they end, found without scanning for brackets.

    Text cut anywhere but between two elements is not JSON, so decoding proves the guess.
    """
    end = max(buffer.rfind(seam, -_LAST_RECORD) for seam in (b"}, {", b"},{")) + 1
    comma = _SEPARATOR.match(buffer)
    if not end or not comma:
        return None
    try:
        return decoder(shape).decode(
            b"".join((b"[", memoryview(buffer)[comma.end() : end], b"]"))
        ), end
    except msgspec.DecodeError:
        return None


def _members(text: bytes) -> list[tuple[str, bytes]]:
    found = parse_json(b"{" + text + b"}", dict[str, msgspec.Raw])
    return [(key, bytes(value)) for key, value in found.items()]


def _brackets(buffer: bytes) -> tuple[NDArray[np.intp], NDArray[np.int8]]:
    """Where the brackets outside strings are; 1 for each that opens and -1 for each that closes."""
    if b"\\" in buffer:
        buffer = buffer.replace(b"\\\\", b"..").replace(b'\\"', b"..")
    codes = np.frombuffer(buffer, np.uint8)
    curly = codes | 0x20  # Square brackets differ from curly ones in this bit alone.
    places = np.flatnonzero((curly == ord("{")) | (curly == ord("}")) | (codes == ord('"')))
    quotes = codes[places] == ord('"')
    places = places[~(quotes | np.logical_xor.accumulate(quotes))]
    return places, ord("|") - curly[places].view(np.int8)


def record_of(text: bytes | msgspec.Raw, shape: type[T], where: str) -> T | Drop:
    """One record decoded as `shape`, or else a Drop whose key is `where`."""
    try:
        return parse_json(text, shape)
    except (msgspec.DecodeError, RecursionError) as error:
        return Unreadable("label_broken", f"{where}: {error}", where)


def json_records(folder: Folder, path: str, encoding: str) -> Iterator[tuple[str, bytes]]:
    """The elements of a JSON array or the lines of JSON Lines, each after its `path:number`.

    If the folder has an excerpt of this file, they are the excerpt's.
    """
    if _is_array(folder, path, encoding):
        for number, raw in enumerate(chain.from_iterable(_arrays(folder, path, encoding)), 1):
            yield f"{path}:{number}", bytes(raw)
        return
    excerpt = folder.excerpt if folder.excerpt and folder.excerpt.path == path else None
    for number, line in read_lines(folder, path, encoding, excerpt):
        bare = "NaN" in line or "Infinity" in line
        yield f"{path}:{number}", quote_non_finite(line.encode()) if bare else line.encode()


def record_batches(
    folder: Folder, path: str, head: type[T], encoding: str
) -> Iterator[tuple[Sequence[T | Drop], Sequence[msgspec.Raw]]]:
    """The records of `json_records`, many at a time: as `record_of` gives them, and whole."""
    if not _is_array(folder, path, encoding):
        lines = json_records(folder, path, encoding)
        while some := list(islice(lines, _LINES)):
            decoded = [record_of(text, head, where) for where, text in some]
            yield decoded, [msgspec.Raw(text) for _, text in some]
        return
    before = 0
    for whole in _arrays(folder, path, encoding):
        try:
            decoded = list_decoder(head)(b"[%b]" % b",".join(whole))
        except (msgspec.DecodeError, RecursionError):
            numbered = enumerate(whole, before + 1)
            decoded = [record_of(raw, head, f"{path}:{number}") for number, raw in numbered]
        yield decoded, whole
        before += len(whole)


def _is_array(folder: Folder, path: str, encoding: str) -> bool:
    return folder.head(path).decode(encoding, "ignore").lstrip().startswith("[")


def _arrays(folder: Folder, path: str, encoding: str) -> Iterator[list[msgspec.Raw]]:
    return (piece for _, piece in pieces(folder, path, encoding, {"": list[msgspec.Raw]}))


def decoded_records(folder: Folder, path: str, shape: type[T], encoding: str) -> Iterator[T | Drop]:
    """The records of `json_records` as `shape`, with a Drop for each that does not fit it."""
    return (record_of(text, shape, where) for where, text in json_records(folder, path, encoding))
