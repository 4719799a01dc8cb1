"""One worker's share of an evaluation: reads items again, and scores the rows that they gave."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from converters.conversion import BATCH_ITEMS, batches
from converters.reading.indexing.entries import IndexEntry
from corpus import classes, tasks
from corpus.codec import png
from corpus.errors import Drop
from corpus.images import DECODER_ERRORS
from corpus.items.base import Item
from corpus.items.picture import Picture
from corpus.items.prebuilt import PrebuiltSample
from corpus.masks import batch_fill
from corpus.sample import Row, Sample, StoredImage
from corpus.store.manifest import Slice
from corpus.store.storage import Storage
from corpus.tasks.metric import Metric, Reply, add
from corpus.tasks.run import TaskRun
from pipelines.evaluation.coco import CocoPart
from pipelines.evaluation.ledger import Ledger, Place, StoredRows
from pipelines.evaluation.predictions import Replies
from pipelines.evaluation.report import ScoredRow, Totals, Wanted
from pipelines.planning.replay import ReplayedUnit

_encode = msgspec.json.Encoder(enc_hook=lambda value: value.tolist()).encode
_OTHER_LIBRARY = 48
"""By how many levels an input that was made again, by other libraries, may differ."""


@dataclass(frozen=True)
class Share:
    """One of `parts` equal parts of a slice's unit."""

    corpus: str
    piece: Slice
    unit: ReplayedUnit
    part: int
    parts: int
    ledger: Path
    predictions: str | None
    """The file of predictions. Without it, the stored responses are scored."""
    wanted: Wanted
    coco: Path | None

    def select(self, entries: list[IndexEntry]) -> tuple[list[IndexEntry], int, int]:
        """Its entries, and the first and the step of its samples among theirs."""
        count = len(entries)
        if self.parts <= count or not count:
            first, last = (part * count // self.parts for part in (self.part, self.part + 1))
            return entries[first:last], 0, 1
        entry, turn = divmod(self.part, sharers := self.parts // count)
        return entries[entry : entry + 1], turn, sharers


def score(share: Share) -> Totals:
    entries, first, step = share.select(share.unit.entries())
    with ExitStack() as stack:
        ledger = stack.enter_context(closing(Ledger(share.ledger)))
        coco = None
        if share.coco:
            coco = CocoPart(stack.enter_context(share.coco.open("wb")), share.unit.job, entries)
        scorer = _Scorer(share, ledger, coco)
        for item, sample in islice(_samples(share, entries), first, None, step):
            scorer.score(item, sample)
    return scorer.totals


def _samples(share: Share, entries: list[IndexEntry]) -> Iterator[tuple[Item, Sample]]:
    """What a build would make of the entries today, which ties each row's id to its item."""
    piece, settings = share.piece, share.piece.settings
    options = piece.split == "train", settings.templates, settings.max_side
    run = TaskRun(piece.task, share.unit.scope, settings.seed, False, *options)
    task = run.task

    def masks(item: Item) -> Any:
        return task.masks(item) if isinstance(item, task.reads) else ()

    items = batch_fill.filled(share.unit.items(entries), masks)
    for batch in batches(items, BATCH_ITEMS, embed=False, decodes=True):
        assert not isinstance(batch, Drop)
        yield from ((item, sample) for item, own in run.by_item(batch) for sample in own)
        run.events.clear()


class _Scorer:
    def __init__(self, share: Share, ledger: Ledger, coco: CocoPart | None) -> None:
        self._share, self._ledger, self._coco = share, ledger, coco
        self._rows = StoredRows(Storage(share.corpus), share.piece.shards)
        self._replies = Replies(share.predictions) if share.predictions else None
        self.totals = Totals()

    def score(self, item: Item, sample: Sample) -> None:
        if (place := self._ledger.place(sample.id)) is None:
            self.totals.unbuilt += 1
            return
        row = self._rows[place]
        metric = tasks.metric_of(row.task, row.variant)
        try:
            if isinstance(item, PrebuiltSample):
                raise Drop("ready_made", "its source has no annotation besides the row")
            if not _same_inputs(row, sample):
                raise Drop("images_changed")
            truth = metric.truth(row, sample, item)
        except Drop as drop:
            self.totals.examples.setdefault("unscored", f"{row.id} ({drop})")
            return
        answer, fault, problem = self._answer(row, metric, truth)
        counts = metric.count(truth, answer)
        sums = self.totals.of(row.variant, self._share.unit.job.subset)
        add(sums.counts, counts)
        sums.rows["scored"] += 1
        if fault:
            sums.rows[fault] += 1
            self.totals.examples.setdefault(fault, f"{row.id} ({problem})")
        if not _is_current(row, sample, metric):
            sums.rows["changed"] += 1
            self.totals.examples.setdefault("changed", row.id)
        if self._coco and answer is not None:
            self._coco.add(item.key, row.id, metric.detections(truth, answer))
        if self._share.wanted.most and self._is_wanted(row):
            self._rank(row, place, metric, metric.values(counts)[metric.headline], problem)

    def _answer(self, row: Row, metric: Metric[Any, Any, Any], truth: Any) -> tuple[Any, str, str]:
        """A row's answer or else None, with `missing` or `unparsable` and the cause."""
        prediction = self._ledger.prediction(row.id) if self._replies else None
        if self._replies and (prediction is None or prediction.is_blank):
            return None, "missing", "no response"
        try:
            reply = Reply(row.gpt, row.targets)
            if self._replies and prediction:
                reply = self._replies.load(prediction, row)
            if (answer := metric.answer(reply, truth)) is not None:
                return answer, "", ""
        except DECODER_ERRORS as error:
            return None, "unparsable", str(error)[:300]
        if len(reply.images) < len(row.targets):
            return None, "unparsable", f"it has {len(reply.images)} of {len(row.targets)} images"
        return None, "unparsable", f"no answer in {reply.text[:60]!r}"

    def _is_wanted(self, row: Row) -> bool:
        """Whether a row has a line among the predictions, and the ids and classes asked for."""
        _, ids, names = self._share.wanted
        if ids and not any(
            one == row.id or (one in row.id and not self._ledger.place(one)) for one in ids
        ):
            return False
        if names:
            shown = classes.of_row(row.task, row.variant, row.gpt, _encode(row.meta).decode())
            if set(map(classes.plain, names)).isdisjoint(map(classes.plain, shown)):
                return False
        return self._ledger.prediction(row.id) is not None

    def _rank(
        self, row: Row, place: Place, metric: Metric[Any, Any, Any], value: float, problem: str
    ) -> None:
        worst, rank = self.totals.worst, -value if metric.lower_is_better else value
        shard = self._share.piece.shards[place.shard].path
        worst.append(ScoredRow(rank, row.id, metric.headline, value, shard, place.number, problem))
        if len(worst) > 2 * self._share.wanted.most:
            worst[:] = sorted(worst)[: self._share.wanted.most]


def _same_inputs(row: Row, sample: Sample) -> bool:
    """Whether a row shows the images of the sample that has its id, if perhaps saved anew."""
    sizes = [list(picture.size) for picture in sample.images]
    return row.meta["sizes"] == sizes and all(map(_same_input, row.images, sample.images))


def _same_input(stored: StoredImage, picture: Picture) -> bool:
    if stored.bytes is None or stored.path:
        return stored.path == picture.path
    return _alike([stored.bytes], [picture.content()], _OTHER_LIBRARY)


def _is_current(row: Row, sample: Sample, metric: Metric[Any, Any, Any]) -> bool:
    """Whether the stored response, and the fingerprints of its inputs, are what a build gives."""
    meta = msgspec.json.decode(_encode(sample.meta))
    return (
        (row.gpt == sample.gpt or not metric.text_is_labels)
        and all(value == meta.get(name, value) for name, value in row.meta.items())
        and _alike(row.targets, sample.targets, 0)
    )


def _alike(stored: Sequence[bytes], made: Sequence[bytes], tolerance: int) -> bool:
    """Whether image files have the same pixels. Another processor may compress them differently."""
    try:
        return len(stored) == len(made) and all(
            one == other
            or np.abs(png.decode(one).astype(np.int16) - png.decode(other)).max() <= tolerance
            for one, other in zip(stored, made, strict=True)
        )
    except DECODER_ERRORS:
        return False
