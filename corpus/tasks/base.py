"""What a task implements, and what it is given to work with."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from corpus.codec import binary_mask
from corpus.decoded import Decoded
from corpus.errors import Drop, Unreadable
from corpus.images import Size
from corpus.items.base import Item
from corpus.items.picture import Picture
from corpus.items.plain import PlainImage
from corpus.masks.kinds import Mask
from corpus.rng import Rng
from corpus.sample import Row, Sample
from corpus.tally import Event

ItemT = TypeVar("ItemT", bound=Item)

MAX_RESPONSE = 24_000
"""Characters. The SenseNova trainer skips a sample of over 24,064 tokens."""
MAX_WHOLE_RESPONSE = 1_000_000
"""The same limit for `val` and `test`, where it only bounds memory: about 24,000 boxes."""
TOO_LONG = "response_too_long"


def input_size(meta: Mapping[str, Any]) -> Size | None:
    """The width and height of a row's first image, if its `meta` is known."""
    sizes = meta.get("sizes")
    return (sizes[0][0], sizes[0][1]) if sizes else None


def meta_of(images: Sequence[Picture]) -> dict[str, Any]:
    """What a row's `meta` says of its images."""
    sizes, fingerprints = [], []
    for image in images:
        sizes.append((image.width, image.height))
        fingerprints.append(image.fingerprint)
    return {"sizes": sizes, "fingerprints": fingerprints} if any(fingerprints) else {"sizes": sizes}


class Draft(Rng, gc=False):
    """A sample that has its id as its `name`, and so its own random numbers, but no content yet."""

    variant: str
    context: "Context"

    def wording(self, pool: str = "instruction", **slots: str) -> str:
        """A filled template from one of the task's pools."""
        templates = self.context.pools[pool]
        return templates[self.bits() % len(templates)] % slots

    def sample(
        self,
        human: str,
        gpt: str,
        images: Sequence[Picture],
        targets: Sequence[bytes] = (),
        **meta: Any,
    ) -> Sample:
        context = self.context
        if len(gpt) > context.longest:
            raise Drop(TOO_LONG, f"{len(gpt):,} characters")
        if images != context.shown:
            context.show(images)
        meta = meta | context.shown_meta if meta else context.shown_meta
        labels_from = context.item.labels_from
        return Sample(self.name, self.variant, human, gpt, images, targets, labels_from, meta)


class Context(msgspec.Struct):
    """One task's work on a batch, at one `item`. Each annotation must be kept or dropped, once."""

    scope: str
    task: str
    seed: int
    item: Item
    embed_images: bool
    pools: Mapping[str, Sequence[str]]
    """The templates, passed in so that decoding works where a user's `templates` hides ours."""
    training: bool
    """Whether the rows are for training. Only then may a task leave out or thin what is true but
    teaches little or badly: a benchmark without its hard cases would flatter a model."""
    longest: int
    """The most characters in a response."""
    max_side: int | None = None
    """The longest side of a target, for a task that `scales`."""
    events: list[Event] = []
    prepared: Any = None
    """What `Task.prepare` gave for the item."""
    kept: int = 0
    skipped: list[tuple[str, Drop]] = []
    masks: binary_mask.Queue = msgspec.field(default_factory=binary_mask.Queue)
    """Encodes binary targets, at the latest when the batch ends."""
    shown: Sequence[Picture] | None = None
    shown_meta: dict[str, Any] = {}
    """The latest sample's images, which the next often shares, and what `meta` says of them."""

    def draft(self, variant: str = "", key: str = "", of: str | None = None) -> Draft:
        """Begin a sample. `key` tells it from the item's other samples of this variant.

        `of` names a frame or a sequence, whose key then stands in the id for the item's.
        """
        stem = self.stem(variant, self.item.key if of is None else of)
        return Draft(self.seed, f"{stem}#{key}" if key else stem, variant, self)

    def stem(self, variant: str, item: str) -> str:
        """The id of an item's samples, up to the `#` before their key."""
        if "#" in item or "%" in item:
            item = item.replace("%", "%25").replace("#", "%23")
        return f"{self.scope}/{self.task}{'.' if variant else ''}{variant}/{item}"

    def keep(self, annotations: int = 1) -> None:
        self.kept += annotations

    def drop(self, reason: str, annotations: int = 1, detail: str = "") -> None:
        if annotations:
            event = Event("annotation_dropped", reason, self.item.key, detail, annotations)
            self.events.append(event)

    def leave_out(self, drop: Drop, annotations: int = 1) -> None:
        """Count a bad annotation. A file that cannot be read fails its whole item instead."""
        if isinstance(drop, Unreadable):
            raise drop
        self.drop(drop.reason, annotations, drop.detail)

    def repair(self, reason: str, detail: str = "") -> None:
        self.events.append(Event("repaired", reason, self.item.key, detail, 1))

    def skip(self, key: str, drop: Drop) -> None:
        """Leave out one frame, as one item and its annotation, and go on with its window."""
        event = Event("annotation_dropped", drop.reason, drop.key or key, drop.detail, 1)
        self.events.append(event)
        self.skipped.append((key, drop))

    def show(self, images: Sequence[Picture]) -> None:
        """Take the next samples' images. A broken one drops its item here, and spares the shard."""
        for image in images:
            self.require(image)
        self.shown, self.shown_meta = tuple(images), meta_of(images)

    def require(self, picture: Picture) -> Picture:
        """Load an image that a shard will embed, so that a broken one raises Drop now."""
        if self.embed_images or picture.fingerprint is None:
            picture.content()
        return picture


class Task(ABC, Generic[ItemT]):
    name: ClassVar[str]
    reads: ClassVar[type[Item]]
    """The kind of item that the task takes. Other kinds pass it by, uncounted."""
    variants: ClassVar[Collection[str]] = ("",)
    scales: ClassVar[bool] = False
    """Whether `--max-side` shrinks its targets."""
    plain: ClassVar[type[PlainImage] | None] = None
    """A kind of image with columns that it takes too, because that is quicker to read."""
    version: ClassVar[int] = 1
    """The version of the task's output. Raise it at any change, so that old builds go stale."""

    @abstractmethod
    def annotations(self, item: ItemT) -> int:
        """How many annotations `samples` will keep or drop."""

    def masks(self, item: ItemT) -> Iterable[Mask | None]:
        """The masks that `samples` is likely to decode, so that many can be filled at once."""
        return ()

    def prepare(self, items: Sequence[ItemT], context: Context) -> Iterable[Any]:
        """Do for a batch what is quicker at once, and give each item's `context.prepared`.

        Every item passes here before `samples`, which does the counting. A Drop must wait in the
        result too, not be raised.
        """
        return repeat(None)

    @abstractmethod
    def samples(self, item: ItemT, context: Context) -> Iterable[Sample]:
        """An item's samples. Raise Drop to leave out the whole item, with all its annotations."""

    @abstractmethod
    def decode(self, text: str, targets: Sequence[bytes], meta: Mapping[str, Any]) -> Decoded:
        """Decode as much as possible of a response, even a model's imperfect one without `meta`."""

    @abstractmethod
    def check(self, row: Row) -> None:
        """Raise Violation at the first rule of the task that a stored row breaks."""
