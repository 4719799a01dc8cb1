"""Makes staged shards the corpus. Writing the manifest is the one step that counts.

Shards are named by content, so new ones never overwrite what the old manifest lists, and no
rename need be atomic. The journal names the files in passage until they are all in place or gone.
"""

from collections.abc import Callable

import msgspec

from corpus.store import card, manifest
from corpus.store.manifest import Manifest, Shard
from corpus.store.storage import Storage
from corpus.store.working import Working


def commit(storage: Storage, old: Manifest, new: Manifest, confirm: Callable[[], None]) -> None:
    """Replace the corpus `old` by `new`. `confirm` raises if another build has taken the lock."""
    kept, waiting = {shard.path for shard in new.shards}, storage.sizes(Working.STAGED)
    moves = {Working.staged(path): path for path in sorted(kept) if Working.staged(path) in waiting}
    unfinished = msgspec.json.decode(storage.read(Working.JOURNAL) or b"[]", type=list[str])
    for path in unfinished:  # Nothing but a shard is ever deleted on the journal's word.
        Shard(path=path, rows=0, bytes=0, sha256="")
    leaving = sorted({*unfinished, *(shard.path for shard in old.shards)} - kept)

    storage.sync(waiting)
    confirm()
    if moves or leaving:
        storage.write(
            Working.JOURNAL, msgspec.json.encode(sorted({*moves.values(), *leaving, *unfinished}))
        )
    storage.move(moves)
    confirm()
    text = card.render(new)
    if storage.read(card.FILE_NAME) is None:  # A manifest without a card is not a valid corpus.
        storage.write(card.FILE_NAME, text)
    storage.update(manifest.FILE_NAME, new.encode())
    storage.update(card.FILE_NAME, text)
    storage.remove(leaving)
    storage.remove([Working.JOURNAL])
