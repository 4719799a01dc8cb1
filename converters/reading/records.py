"""Decodes one JSON record, and saves what it can of a malformed one."""

from typing import Any, TypeVar

import msgspec
from msgspec import Raw

from converters.io.parsing import decoder
from corpus.errors import Drop

T = TypeVar("T")


class Malformed(Drop):
    """A record that does not fit its type, with its JSON, so that a reader can save a part."""

    def __init__(self, raw: Raw | bytes, problem: Exception) -> None:
        super().__init__("malformed_annotation", str(problem))
        self.raw = raw

    def field(self, key: str | int) -> Any:
        """One member or element of the record, of whatever type. None if there is none."""
        try:
            return msgspec.json.decode(self.raw)[key]
        except (msgspec.DecodeError, LookupError, TypeError):
            return None

    def without(self, key: str, shape: type[T]) -> T | None:
        """The record without one member, if that is all that is wrong with it."""
        try:
            members = decoder(dict[str, Raw]).decode(self.raw)
            del members[key]
            record: T = decoder(shape).decode(msgspec.json.encode(members))
        except (msgspec.DecodeError, KeyError):
            return None
        return record


def parsed(raw: Raw | bytes, shape: type[T]) -> T | Malformed:
    """One annotation, decoded from its JSON."""
    try:
        record: T = decoder(shape).decode(raw)
    except msgspec.DecodeError as error:
        return Malformed(raw, error)
    return record
