"""One unit, from its payload to samples: the same steps on a worker and in a test."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import product

from converters import engines
from converters.engines.usage import Usage
from converters.io.folder import Folder
from converters.job import Job, Lost, Refusal
from converters.reading.indexing.entries import unpack
from corpus import tasks
from corpus.errors import Drop
from corpus.items.base import Item
from corpus.items.image import Expression, ImageItem, Phrase
from corpus.items.plain import PlainImage
from corpus.items.scene3d import Scene3D
from corpus.masks import batch_fill
from corpus.masks.kinds import Deferred, Mask, Polygons
from corpus.sample import Sample
from corpus.store.manifest import Settings
from corpus.tasks.base import Task
from corpus.tasks.run import TaskRun

BATCH_ITEMS, BATCH_BYTES = 1024, 256 << 20
"""The limits of a batch of items. A short loop over many runs faster than a long one over each."""
_ANNOTATION_BYTES = 2048
_OUTLINES = (Deferred, Polygons)


class Conversion:
    def __init__(self, job: Job, settings: Settings, engine_cache: str = "") -> None:
        self._job, self._engine_cache = job, engine_cache
        self._embed_images = settings.embed_images
        self.runs = {
            task: TaskRun(
                task,
                job.scope,
                settings.seed,
                settings.embed_images,
                job.split == "train",
                settings.templates,
                settings.max_side,
            )
            for task in job.tasks
        }
        """Each task's tally and events."""
        self.usage: dict[str, dict[str, Usage]] = {task: {} for task in job.tasks}
        """What each engine did for each task."""

    def samples(
        self,
        folder: Folder,
        payload: bytes,
        refusal: Refusal | None = None,
        one_by_one: bool = False,
    ) -> Iterator[tuple[str, Sequence[Sample]]]:
        """Each task's samples, a batch of items at a time.

        With `one_by_one`, no entry is read before those before it are converted, so that a crash
        can be traced to its entry.
        """
        entries, orphans = unpack(payload)
        for run in self.runs.values():
            for join, count in orphans.items():
                run.lose_annotations(join, "orphan", count)

        step = 1 if one_by_one else BATCH_ITEMS
        passes: dict[engines.Route, list[TaskRun]] = {}
        for task, run in self.runs.items():
            passes.setdefault(route_of(self._job, task), []).append(run)
        for route, runs in passes.items():
            spent: dict[str, Usage] = {}
            lost: list[Lost] = []
            kinds = {run.task.plain for run in runs}
            plain = None if route.specs or one_by_one or len(kinds) > 1 else kinds.pop()
            items = _setting_aside(self._job.items(folder, entries, refusal, step, plain), lost)
            decodes = any(type(run.task).masks is not Task.masks for run in runs)
            if decodes and not one_by_one:
                items = batch_fill.filled(items, partial(_masks, runs))
            enriched = route.enrich(items, self._engine_cache, spent)
            for batch in batches(enriched, step, self._embed_images, decodes):
                for run in runs:
                    if isinstance(batch, Drop):
                        run.skip(batch.key or "", batch)
                    elif samples := run.feed(*batch):
                        engines.count_yield(samples, route.specs, self.usage[run.task.name])
                        yield run.task.name, samples
            # Counted last, so that the order of events does not depend on the batches.
            for run, one in product(runs, lost):
                run.skip(one.key, one.drop, one.items)
                run.lose_annotations(one.key, one.drop.reason, one.annotations)
            for run, spec in product(runs, (spec for spec in spent if spent[spec].images)):
                own = self.usage[run.task.name]
                own[spec] = own.get(spec, Usage()) + spent[spec]


def route_of(job: Job, task: str) -> engines.Route:
    """How a job's engines label its items for one task."""
    if not (specs := job.engines.get(task)):
        return engines.Route()
    offers = frozenset() if task in job.relabelled else job.reader().offers()
    return engines.Route.to(task, specs, offers, tasks.get(task).reads is Scene3D)


def batches(
    items: Iterable[Item | Drop], most: int, embed: bool, decodes: bool
) -> Iterator[list[Item] | Drop]:
    """The items in batches that take little memory, even when all they hold is decoded."""
    batch: list[Item] = []
    room = BATCH_BYTES
    for item in items:
        if not isinstance(item, Drop):
            batch.append(item)
            room -= _weight(embed, decodes, item)
        if batch and (room <= 0 or len(batch) == most or isinstance(item, Drop)):
            yield batch
            batch, room = [], BATCH_BYTES
        if isinstance(item, Drop):
            yield item
    if batch:
        yield batch


def _weight(embed: bool, decodes: bool, item: Item) -> int:
    """About the most bytes that converting an item leaves in memory. Only images are batched.

    Unless a task `decodes` masks, one that is still an outline stays so if its region has a box.
    """
    if not isinstance(item, ImageItem):
        return BATCH_BYTES
    picture, regions = item.picture, item.regions
    layers = len(item.void) + (3 if embed or not picture.fingerprint or picture.held else 0)
    if isinstance(item, PlainImage):
        return picture.width * picture.height * layers + len(item.labels) * _ANNOTATION_BYTES
    if item.expressions or item.captions:
        wordings: list[Expression | Phrase] = [*item.expressions]
        wordings += [phrase for caption in item.captions for phrase in caption.phrases]
        regions = regions + [one for words in wordings for one in words.regions]
    for region in regions:
        if region.mask and (decodes or not region.box or type(region.mask) not in _OUTLINES):
            layers += 1
    annotations = len(regions) + len(item.texts) + len(item.expressions)
    return picture.width * picture.height * layers + annotations * _ANNOTATION_BYTES


def _masks(runs: Sequence[TaskRun], item: Item) -> list[Mask | None]:
    wanted = (run.task for run in runs if isinstance(item, run.task.reads))
    return [mask for task in wanted for mask in task.masks(item)]


def _setting_aside(items: Iterable[Item | Lost], lost: list[Lost]) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Lost):
            # Its traceback may hold a whole file.
            item.drop.__traceback__ = item.drop.__cause__ = item.drop.__context__ = None
            lost.append(item)
        else:
            yield item
