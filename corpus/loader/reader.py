"""`corpus.open`: a stream of rows, filtered, mixed, shuffled and shared out."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise
from typing import Any

from corpus.errors import SnvcError, UsageError, Violation
from corpus.files.ahead import begun
from corpus.loader import callers, sampler
from corpus.loader import mixture as mixtures
from corpus.loader.links import DataRoots, Links, Location, needs_of
from corpus.loader.mixture import Mixture
from corpus.loader.order import dealt, interleaved
from corpus.loader.shard import Reading, rows_of
from corpus.paths import confined
from corpus.rng import Rng
from corpus.sample import Row
from corpus.store import manifest
from corpus.store.manifest import Slice
from corpus.store.storage import Storage

Names = str | Collection[str] | None

OPEN_SHARDS = 16
"""How many shards a shuffled reader draws on at once, though at least two for each lane."""


@dataclass(frozen=True, repr=False)
class Reader:
    """The rows that `corpus.open` chose. Iterate it for each `Row`; `len` opens no shard.

    It holds no open file, so it can be sent to another process and iterated again.
    """

    url: str
    lanes: Sequence[sampler.Lane]
    reading: Reading
    links: Links | None
    """Where linked images are found. None leaves them as paths."""
    skip: int = 0
    ranks: tuple[int, int] | None = None
    """The rank and world size whose share `lanes` is, if they were given."""
    plan: Callable[[Reading], Sequence[sampler.Lane]] | None = None
    """Gives the lanes of all ranks together, for any epoch."""

    def __len__(self) -> int:
        return max(sum(map(sampler.length, self.lanes)) - self.skip, 0)

    def __repr__(self) -> str:
        return f"<{len(self):,} rows of {self.url}>"

    def __iter__(self) -> Iterator[Row]:
        """The rows or, in a PyTorch loader's worker, only that worker's share of them.

        Raises SnvcError if a shard or a linked image is missing or has changed.
        """
        yield from self.of_worker().rows()

    def divided(self, count: int) -> list["Reader"]:
        """Share the rows out between `count` readers, one for each worker.

        Together they give every row once, and their lengths differ by at most one. With `skip`,
        they go on from where readers that took turns, row by row, would have been.
        """
        parts = zip(sampler.divided(self.lanes, count), dealt(self.skip, count), strict=True)
        cuts = [self.ranks] if self.ranks else []
        return [
            replace(
                self,
                lanes=lanes,
                skip=skip,
                ranks=(0, 1),
                plan=self.plan and partial(_part, self.plan, [*cuts, (number, count)]),
            )
            for number, (lanes, skip) in enumerate(parts)
        ]

    def torch(self, even: bool = True) -> Any:
        """The rows as a PyTorch `IterableDataset`, with `set_epoch` and a `state_dict`.

        Unless a rank was given, it takes that of `torch.distributed`. With `even`, a rank that is
        one row short repeats one, so that all have the same number of batches.
        """
        from corpus.loader.pytorch import Dataset

        return Dataset(self, even)

    def whole(self, epoch: int) -> "Reader":
        """The rows of all ranks in an epoch, none skipped."""
        reading = self.reading._replace(epoch=epoch)
        lanes = self.plan(reading) if self.plan else self.lanes
        return replace(self, lanes=lanes, reading=reading, skip=0, ranks=None)

    def of_worker(self) -> "Reader":
        """The share of the PyTorch loader's worker that is asking for a row, or else all rows.

        The loader takes a batch from each worker in turn. Shares are therefore dealt in batches,
        which keeps its `len` true and tells how many of the skipped rows each worker gave.
        """
        number, count = callers.worker() or (0, 1)
        if count == 1:
            return self
        if (batch := callers.batch_rows()) is None and self.skip:
            raise UsageError("To skip rows in a loader's workers, read them only as it asks.")
        batch = batch or 1
        turn = (number + self.skip // batch) % count
        lanes = sampler.divided(self.lanes, count, batch)[turn]
        return replace(self, lanes=lanes, skip=dealt(self.skip, count, batch)[turn])

    def rows(self) -> Iterator[Row]:
        if not len(self):
            return
        storage, (lots, span) = Storage(self.url), self.lanes[0][0]
        # Named by its first rows, each part has an order of its own.
        rng = Rng(self.reading.seed, f"{self.reading.epoch} {lots[0].path} {span.start}")
        taken, turns = interleaved(list(map(sampler.length, self.lanes)), rng.bits(), self.skip)
        streams = [
            self._stream(storage, lane, rng.bits(), skip)
            for lane, skip in zip(self.lanes, taken, strict=True)
        ]
        rows: Iterator[Row] = (next(streams[number]) for number in turns)
        yield from self._resolved(self.links.fetching(rows, needs_of) if self.links else rows)

    def _stream(self, storage: Storage, lane: sampler.Lane, seed: int, skip: int) -> Iterator[Row]:
        width = 1 if self.reading.ordered else max(2, OPEN_SHARDS // len(self.lanes))
        waves = list(_waves(lane, width, seed, skip))
        visits = (visit for wave, _ in waves for visit in wave.values())
        shards: Iterator[Iterator[Row]] = (rows_of(storage, one, self.reading) for one in visits)
        shards = shards if storage.local else begun(shards, 2)
        for wave, turns in waves:
            opened = dict(zip(wave, islice(shards, len(wave)), strict=True))
            if len(opened) == 1:
                yield from opened.popitem()[1]
            else:
                yield from (next(opened[number]) for number in turns)

    def _resolved(self, rows: Iterable[Row]) -> Iterator[Row]:
        last, content = None, b""  # Neighbouring rows are often about one image.
        for row in rows:
            try:
                for image in row.images:
                    if image.bytes is None and self.links:
                        if (link := (image.path, image.fingerprint, row.source)) != last:
                            last, content = link, self.links.read(row.source, image)
                        image.bytes = content
                    elif image.bytes is None and (image.path or self.reading.images):
                        confined(image.path)
            except Violation as violation:
                raise SnvcError(f"Cannot read {row.id}: {violation.message}.") from violation
            yield row


def _waves(
    lane: sampler.Lane, width: int, seed: int, skip: int
) -> Iterator[tuple[dict[int, sampler.Visit], Iterator[int]]]:
    """The visits that are read together, less the skipped rows, and whose turn each row is."""
    count = -(-len(lane) // width)
    for start, stop in pairwise(len(lane) * n // count for n in range(count + 1)):
        sizes = [len(visit.span) for visit in lane[start:stop]]
        if skip < sum(sizes):
            taken, turns = interleaved(sizes, seed ^ start, skip)
            left = (
                sampler.Visit(lots, span[gone:])
                for (lots, span), gone in zip(lane[start:stop], taken, strict=True)
            )
            yield {number: visit for number, visit in enumerate(left) if visit.span}, turns
        skip = max(skip - sum(sizes), 0)


def _part(
    plan: Callable[[Reading], Sequence[sampler.Lane]],
    cuts: Sequence[tuple[int, int]],
    reading: Reading,
) -> Sequence[sampler.Lane]:
    lanes = plan(reading)
    for number, count in cuts:
        lanes = sampler.divided(lanes, count)[number]
    return lanes


def open(
    url: Location,
    data: DataRoots = None,
    *,
    source: Names = None,
    task: Names = None,
    split: Names = "train",
    variant: Names = None,
    seed: int | None = None,
    epoch: int = 0,
    skip: int = 0,
    rank: int | None = None,
    world_size: int | None = None,
    mix: Location | Mixture | None = None,
    rows: int | None = None,
    images: bool = True,
    linked: bool = True,
    without_images: bool = False,
    commercial: bool = False,
) -> Reader:
    """Open a corpus as a stream of rows.

    Args:
        url: The corpus, as a folder or a URL such as `gs://bucket/corpus`.
        data: Where linked images are: a data root, a folder that holds several, or a dict from
            each source (or "*") to its root. By default, where each source was built from.
        source, task, variant: A name or several to keep. By default, all.
        split: A name or several to keep, or None for all.
        seed: Shuffles the rows. Without one, they come as stored.
        epoch: Gives another shuffle, and takes a mixture on to other rows.
        skip: Starts after this many of the rank's rows of `epoch`, without reading them.
        rank, world_size: This process's share. Give every rank the same other arguments. Without
            them a reader has all rows, and its `torch` asks `torch.distributed`.
        mix: Weights and caps: a YAML file, a URL, or "published" for SenseNova-Vision's.
        rows: The length of an epoch, if `mix` has weights. By default, all that they cover.
        images: False reads text alone: no image bytes are fetched, and `targets` is empty.
        linked: False leaves linked inputs as paths, and needs no data root.
        without_images: True includes the spatial rows that only name a scene in `meta`.
        commercial: True keeps only the sources whose terms are known to allow commercial use.

    Returns:
        A `Reader`. Iterate it for each `Row`, take its `len`, or call its `torch` or `divided`.

    Raises:
        UsageError: A name is not in the corpus, no row is left, or `rank`, `skip`, `mix` or
            `rows` is wrong. It is a kind of `corpus.errors.SnvcError`.
        SnvcError: `url` is not a corpus, or a root in `data` does not exist. Iterating raises it
            too, if a shard or a linked image is missing or has changed.
    """
    given = (rank, world_size) != (None, None)
    rank, world_size = rank or 0, 1 if world_size is None else world_size
    if not 0 <= rank < world_size:
        raise UsageError(f"There is no rank {rank} among {world_size}.")
    storage = Storage(url)
    record = manifest.load(storage)
    everything = record.slices
    slices = chosen(
        everything, for_commerce([record], source) if commercial else source, task, split
    )
    require_rows(storage, slices)
    lots = sampler.lots_of(slices, without_images)
    if not lots:
        raise UsageError("None of the chosen rows has an image. Ask for them: without_images=True.")
    wanted = _wanted("variant", variant, {lot.cell.variant for lot in lots})
    lots = [lot for lot in lots if lot.cell.variant in wanted]
    mixture = Mixture() if mix is None else checked_mixture(mix, everything)
    reading = Reading(seed or 0, epoch, images, without_images, ordered=seed is None)
    plan = partial(lanes_of, sampler.capped(lots, mixture, reading.seed), mixture, rows)
    lanes = plan(reading)
    sampler.check_skip(skip, sum(map(sampler.length, lanes)), world_size)
    links = Links.of(storage, data, slices) if images and linked else None
    share, ranks = sampler.divided(lanes, world_size)[rank], (rank, world_size) if given else None
    return Reader(storage.url, share, reading, links, skip, ranks, plan)


def chosen(slices: Sequence[Slice], source: Names, task: Names, split: Names) -> Sequence[Slice]:
    if not slices:
        raise SnvcError("The corpus is empty.")
    for key, names in (("source", source), ("task", task), ("split", split)):
        wanted = _wanted(key, names, {getattr(piece, key) for piece in slices})
        slices = [piece for piece in slices if getattr(piece, key) in wanted]
    return slices


def require_rows(storage: Storage, slices: Sequence[Slice]) -> None:
    if not any(piece.rows for piece in slices):
        names = ", ".join("/".join(piece.key) for piece in slices[:3])
        raise UsageError(
            f"There are no rows of {names}{' or the others' * (len(slices) > 3)}: all were "
            f"dropped or removed. See why with: snvc stats {storage.url}"
        )


def for_commerce(corpora: Sequence[manifest.Manifest], source: Names) -> list[str]:
    """Those of the named sources, or of all, whose terms are known to allow commercial use."""
    present = {piece.source for one in corpora for piece in one.slices}
    terms = {name: c.commercial for one in corpora for name, c in one.sources.items()}
    wanted = sorted(_wanted("source", source, present))
    if allowed := [name for name in wanted if terms.get(name) == "yes"]:
        return allowed
    raise UsageError(
        f"None of these sources is known to allow commercial use: {', '.join(wanted)}. "
        "A build records it from `commercial: yes` in the source's declaration."
    )


def checked_mixture(mix: Location | Mixture, slices: Sequence[Slice]) -> Mixture:
    mixture = mix if isinstance(mix, Mixture) else mixtures.load(mix)
    mixture.check({lot.cell for lot in sampler.lots_of(slices, without_images=True)})
    return mixture


def lanes_of(
    lots: Sequence[sampler.Lot], mixture: Mixture, rows: int | None, reading: Reading
) -> list[sampler.Lane]:
    if rows is not None and (rows < 1 or not mixture.weights):
        raise UsageError("`rows` is the length of a mixture: it needs weights, and is at least 1.")
    if mixture.weights:
        groups = sampler.weighted(lots, mixture, rows, reading.seed, reading.epoch)
    else:
        groups = [list(lots)] if reading.ordered else sampler.by_task(lots)
    rng = None if reading.ordered else Rng(reading.seed, f"shards {reading.epoch}")
    return [sampler.lane_of(group, rng) for group in groups if group]


def _wanted(key: str, names: Names, present: set[str]) -> set[str]:
    if names is None:
        return present
    wanted = {names} if isinstance(names, str) else set(names)
    if not wanted or wanted - present:
        absent, known = min(wanted - present, default=""), ", ".join(map(repr, sorted(present)))
        raise UsageError(f"The chosen rows have no {key} '{absent}', only {known}.")
    return wanted
