"""Lets the workers that index one job share the cost of a large folder's stamps.

None waits for another. Each goes through the files in lots, in an order of its own, and asks the
disk only for a lot that no worker has left yet.
"""

import random

import msgspec
from xxhash import xxh3_128_hexdigest

from corpus.files.listing import Listing
from corpus.store.storage import Storage

LOT = 1 << 16
"""The files in a lot. Their stamps take longer to ask for than a bucket takes to answer."""


def stamp_together(out: Storage, folder: str, listing: Listing) -> None:
    """Fill in a listing's stamps, through working files in `folder`."""
    if len(names := listing.unstamped()) <= LOT:
        return
    lots = [names[start : start + LOT] for start in range(0, len(names), LOT)]
    random.shuffle(lots)
    for lot in lots:
        mark = xxh3_128_hexdigest("/".join([listing.full, *lot]).encode(errors="surrogateescape"))
        path = f"{folder}/{mark}.stamps"
        if content := out.read(path):
            stamps = msgspec.msgpack.decode(content, type=list[str])
            listing.loose.update(zip(lot, stamps, strict=True))
        else:
            out.write(path, msgspec.msgpack.encode(listing.stamp_all(lot)), durable=False)
