"""What a reader takes for granted when it indexes one excerpt and cannot see the others."""

from collections.abc import Iterable

import numpy as np
from xxhash import xxh3_64_intdigest


class Assumptions:
    """A reader's assumptions, which are checked when the excerpts' indexes are merged.

    If one is wrong, the job is indexed in one piece. Then there is nothing to assume.
    """

    def __init__(self, excerpted: bool) -> None:
        self._excerpted = excerpted
        self.names = b""
        """The 64-bit hashes of the names that `alone` was given."""
        self.firsts: dict[str, str | None] = {}
        self.facts: dict[str, bool] = {}
        self.shared_elsewhere = False
        """Set it if the value for `Index.share` holds only unless another excerpt has one."""

    def alone(self, names: Iterable[str]) -> None:
        """Assume that no other excerpt has any of these names. Give each only once."""
        if self._excerpted:
            hashes = (xxh3_64_intdigest(name.encode()) for name in names)
            self.names += np.fromiter(hashes, "<u8").tobytes()

    def first(self, join: str, mark: str | None) -> None:
        """Assume that the entry which is now added for `join` is its first.

        If an earlier excerpt has one with the same `mark`, this one is ignored, as the reader would
        have ignored it. A mark of None equals no other.
        """
        if self._excerpted:
            self.firsts[join] = None if join in self.firsts else mark

    def whole(self) -> None:
        """Assume that the job is indexed in one piece."""
        self.facts["it is indexed whole"] = not self._excerpted

    def somewhere(self, fact: str, here: bool) -> bool:
        """Whether a fact holds for the job: if not `here`, it is assumed of another excerpt."""
        self.facts[fact] = here
        return here or self._excerpted
