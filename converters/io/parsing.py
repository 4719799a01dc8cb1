"""Reads text and JSON, and blames the right file when they are malformed."""

import io
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from gzip import BadGzipFile
from operator import itemgetter
from typing import Any, TextIO, TypeVar
from xml.etree.ElementTree import ParseError

import msgspec
import yaml
from defusedxml import DefusedXmlException

from converters.io.excerpts import Excerpt
from converters.io.folder import Folder
from corpus.errors import InputError, Unreadable

T = TypeVar("T")

UTF8 = "utf-8-sig"
"""The default encoding: UTF-8, with or without a byte-order mark."""
Id = int | float | str
"""An opaque id as JSON may spell it. Compare ids through `identifier`."""
Flag = bool | float | None
"""0 or 1 as JSON may spell it."""
_MALFORMED = (
    ValueError,
    OverflowError,
    RecursionError,
    msgspec.DecodeError,
    ParseError,
    yaml.YAMLError,
)
_NOT_FINITE = re.compile(rb'("(?:[^"\\]|\\.)*")|(-?Infinity|NaN)')


class _Floats(msgspec.Struct, array_like=True, gc=False):
    """A list of floats. msgspec prepares a struct's type once, and a list's at every call."""

    values: list[float]


def identifier(value: Id) -> str:
    """One spelling for 7, 7.0 and "7"."""
    return str(int(value) if type(value) is float and value.is_integer() else value)


def floats(texts: Sequence[str]) -> list[float]:
    """The numbers in these texts. Raises ValueError if one is no number."""
    try:  # Five times as fast, but only for numbers as JSON spells them.
        return msgspec.convert((texts,), _Floats, strict=False).values
    except msgspec.ValidationError:
        if "_" in "".join(texts):  # Only Python reads 1_0 as ten.
            raise ValueError("a number has an underscore") from None
        return list(map(float, texts))


@contextmanager
def parsing(folder: Folder, path: str) -> Iterator[None]:
    """Blame the file for a ValueError inside the block, which should do nothing but parse it."""
    try:
        yield
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "").upper() or "readable"
        raise InputError(
            f"{folder.link(path)} is not {encoding} text. "
            "Save it as UTF-8, or state its `encoding` in the declaration."
        ) from error
    except DefusedXmlException as error:
        raise Unreadable(
            "label_broken", f"{folder.link(path)}: XML entities are refused"
        ) from error
    except (*_MALFORMED, BadGzipFile, EOFError, zlib.error) as error:
        raise Unreadable("label_broken", f"{folder.link(path)}: {error}") from error


def read_text(folder: Folder, path: str, encoding: str = UTF8) -> str:
    content = folder.read(path)
    try:
        return content.decode(encoding)
    except ValueError:
        with parsing(folder, path):  # Entering it takes longer than decoding a label file.
            raise


def open_text(folder: Folder, path: str, encoding: str, excerpt: Excerpt | None) -> TextIO:
    """A file, or an excerpt of it, opened as text."""
    if excerpt is None:
        return io.TextIOWrapper(folder.open(path), encoding)
    # A byte-order mark means something only at the start of the file.
    return io.TextIOWrapper(excerpt.of(folder.open(path)), "utf-8" if excerpt.start else encoding)


def read_lines(
    folder: Folder, path: str, encoding: str = UTF8, excerpt: Excerpt | None = None
) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, stripped, with its number. The file is never held whole."""
    with parsing(folder, path), open_text(folder, path, encoding, excerpt) as file:
        numbered = enumerate(map(str.strip, file), excerpt.lines_before + 1 if excerpt else 1)
        yield from filter(itemgetter(1), numbered)


decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(
    partial(msgspec.json.Decoder, strict=False)
)
"""The JSON decoder for a type. It takes numbers in strings, and whole numbers as floats."""
_list: Any = list
list_decoder: Callable[[Any], Callable[[bytes], list[Any]]] = cache(
    lambda shape: decoder(_list[shape]).decode
)
"""The function that decodes a JSON array of a type."""


def quote_non_finite(content: bytes) -> bytes:
    """Put quotes around NaN and Infinity, which Python writes bare although JSON has neither."""
    return _NOT_FINITE.sub(lambda found: found[1] or b'"%s"' % found[2], content)


def parse_json(content: bytes | str | msgspec.Raw, shape: type[T]) -> T:
    value: T
    try:
        value = decoder(shape).decode(content)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        content = content.encode() if isinstance(content, str) else bytes(content)
        value = decoder(shape).decode(quote_non_finite(content))
    return value
