"""Interleaves streams in an order that can be taken up at any point, without going through it."""

import heapq
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, repeat

from xxhash import xxh3_64_intdigest


def interleaved(sizes: Sequence[int], seed: int, start: int) -> tuple[list[int], Iterator[int]]:
    """How many items each stream gives in the first `start` turns, and whose each later turn is.

    A stream's items fall due evenly from time 0 to 1, so that any stretch has fair shares.
    """

    def due(stream: int, item: int) -> tuple[float, int]:
        jitter = xxh3_64_intdigest(b"%d %d" % (stream, item), seed) / 2**64
        return (item + jitter) / sizes[stream], stream

    def turns(taken: Sequence[int]) -> Iterator[int]:
        if len(sizes) == 1:
            return repeat(0, sizes[0] - taken[0])
        streams = (map(partial(due, n), range(taken[n], size)) for n, size in enumerate(sizes))
        return (stream for _, stream in heapq.merge(*streams))

    if not start:
        return [0] * len(sizes), turns([0] * len(sizes))
    # At any time each stream is within one item of its share, so this falls just short of `start`.
    time = (start - len(sizes)) / sum(sizes), 0
    taken = [bisect_left(range(size), time, key=partial(due, n)) for n, size in enumerate(sizes)]
    for stream in list(islice(turns(taken), start - sum(taken))):
        taken[stream] += 1
    return taken, turns(tuple(taken))


def dealt(items: int, hands: int, at_once: int = 1) -> list[int]:
    """How many items each hand gets, when they are dealt in turn, `at_once` at a time."""
    rounds, rest = divmod(items, hands * at_once)
    return [rounds * at_once + min(max(rest - n * at_once, 0), at_once) for n in range(hands)]
