"""Cuts large annotation files into excerpts. Each function gives none if it cannot cut them all."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from statistics import mode
from typing import Any, NamedTuple

from converters.io.excerpts import Excerpt
from converters.io.folder import Folder, length_of
from converters.io.parsing import UTF8
from corpus.files.store import concurrently

JSON_BYTES, LINES_BYTES = 32 << 20, 4 << 20
"""The usual length of an excerpt. A byte of lines takes several times as long to index."""
MOST_EXCERPTS = 256
_FEWEST_EXCERPTS = 4
"""Less than so many are indexed in one piece by the time that the workers have started."""
_WINDOW, _MOST_SEAMS = 1 << 18, 1000
_LONGEST_LINE = 1 << 26
_SEAM = re.compile(r"\}[ \t\r\n]*,[ \t\r\n]*(?=\{)")
_record_at = json.JSONDecoder(strict=False).raw_decode

MemberOf = Callable[[dict[str, Any]], str | None]
"""Tells by a record's fields which top-level member lists it. None for any other object."""


class _Seam(NamedTuple):
    """Where a record seems to end, where the next starts, and the member that lists them."""

    end: int
    following: int
    member: str


def cut_json(
    folder: Folder, paths: Sequence[str], encoding: str, member_of: MemberOf
) -> list[Excerpt]:
    """Cut JSON objects between the records of their arrays, reading only a little at each cut.

    The cuts are guesses, which `json_stream.pieces` proves or refutes.
    """
    stamps, step = _measured(folder, paths, encoding, JSON_BYTES)
    excerpts = []
    for path, stamp in stamps.items():
        length, start, inside = length_of(stamp), 0, ""
        for end, following, member in _seams(partial(_seam, folder, path, member_of), length, step):
            if end > start:
                excerpts.append(Excerpt(path, stamp, start, end, False, 0, inside, member))
                start, inside = following, member
        excerpts.append(Excerpt(path, stamp, start, length, True, 0, inside))
    return excerpts


def cut_lines(folder: Folder, paths: Sequence[str], encoding: str) -> list[Excerpt]:
    """Cut text files after line breaks. They are read through, to number their lines."""
    stamps, step = _measured(folder, paths, encoding, LINES_BYTES)
    if any(folder.head(path).decode(UTF8, "ignore").lstrip().startswith("[") for path in stamps):
        return []  # A JSON array, whose records are numbered, not its lines.
    return [one for path, stamp in stamps.items() for one in _blocks(folder, path, stamp, step)]


def _measured(
    folder: Folder, paths: Sequence[str], encoding: str, usual: int
) -> tuple[dict[str, str], int]:
    """The stamp of each file, if they can be cut and are worth it, and the length of an excerpt."""
    if encoding != UTF8 or len(paths) > MOST_EXCERPTS:
        return {}, usual
    stamps = {path: folder.stamp(path) or "0" for path in paths}
    total = sum(map(length_of, stamps.values()))
    # What is compressed, or has a checksum, can only be read from its start.
    packed = any(folder.is_zipped(path) or path.lower().endswith("gz") for path in paths)
    return {} if packed or total < _FEWEST_EXCERPTS * usual else stamps, max(
        usual, total // MOST_EXCERPTS
    )


def _seams(seam_after: Callable[[int], _Seam | None], length: int, step: int) -> list[_Seam]:
    """A seam at each step, and closer ones in the shorter members, such as COCO's slow images."""
    places = range(step, length - step // 2, step)
    seams = [seam for seam in concurrently(seam_after, places) if seam]
    longest = seams and mode(seam.member for seam in seams)
    shorter = (seam.end // step for seam in seams if seam.member != longest)
    around = {number * 4 + shift for number in shorter for shift in (-3, -2, -1, 1, 2, 3)}
    closer = concurrently(seam_after, (quarter * step // 4 for quarter in around))
    return sorted({*seams, *filter(None, closer)})


def _seam(folder: Folder, path: str, member_of: MemberOf, place: int) -> _Seam | None:
    """The first seam that follows `place` closely."""
    with folder.excerpted(None).open(path) as file:  # Threads cannot share a Folder.
        file.seek(place)
        text = file.read(_WINDOW).decode("latin-1")  # A character for each byte.
    for seam in islice(_SEAM.finditer(text), _MOST_SEAMS):
        with suppress(ValueError, RecursionError):
            if member := member_of(_record_at(text, seam.end())[0]):
                return _Seam(place + seam.start() + 1, place + seam.end(), member)
    return None


def _blocks(folder: Folder, path: str, stamp: str, step: int) -> Iterator[Excerpt]:
    length, start, lines = length_of(stamp), 0, 0
    with folder.open(path) as file:
        while (block := file.read(step) + file.readline(_LONGEST_LINE)).endswith(b"\n"):
            if start + len(block) >= length:
                break
            yield Excerpt(path, stamp, start, start + len(block), False, lines)
            start += len(block)
            lines += block.count(b"\n")
            if b"\r" in block:
                lines += block.count(b"\r") - block.count(b"\r\n")
    yield Excerpt(path, stamp, start, length, True, lines)
