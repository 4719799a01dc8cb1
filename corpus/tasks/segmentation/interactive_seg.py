"""One binary mask for the object that a second image marks."""

from collections.abc import Iterable, Iterator
from typing import get_args

from corpus.codec import binary_mask, prompts
from corpus.errors import Drop, Violation
from corpus.items.image import ImageItem, PromptKind, Region
from corpus.items.picture import Picture
from corpus.masks.kinds import require_inside
from corpus.masks.spans import Spans
from corpus.sample import Row, Sample
from corpus.tasks.base import Context, Draft
from corpus.tasks.segmentation.base import BinaryTask, decoding

KINDS: tuple[PromptKind, ...] = get_args(PromptKind)


class InteractiveSeg(BinaryTask):
    """One sample per instance and kind of prompt."""

    name = "interactive_seg"
    variants = KINDS
    inputs = 2

    def samples(self, item: ImageItem, context: Context) -> Iterable[Sample]:
        for index, region in enumerate(item.regions):
            context.require(item.picture)  # A broken photo is the item's fault, not a region's.
            try:
                samples = _samples(region, str(index), item.picture, context)
            except Drop as drop:
                context.leave_out(drop)
                continue
            context.keep()
            yield from samples

    def check(self, row: Row) -> None:
        super().check(row)
        kinds = [row.variant] if row.variant in KINDS else KINDS
        if not any(f"<{kind}><image>" in row.human for kind in kinds):
            raise Violation("grammar", f"the instruction lacks <{'> or <'.join(kinds)}><image>")
        if prompt := row.images[1].bytes:
            binary_mask.check(prompt, self.check_common(row))

    def may_be_empty(self, row: Row) -> bool:
        return False


def _samples(region: Region, key: str, photo: Picture, context: Context) -> list[Sample]:
    if region.crowd or not region.thing:
        raise Drop("crowd" if region.crowd else "stuff")
    size = photo.size
    spans = decoding(region, lambda mask: mask.spans(), context)
    require_inside(spans.box, *size)
    targets = (binary_mask.encode(spans, *size),)
    drafts = {kind: context.draft(kind, key) for kind in KINDS}
    samples = []
    for kind, marks in _marks(region, spans, drafts, photo, context):
        draft = drafts[kind]
        images = photo, Picture.of(binary_mask.encode(marks, *size), *size)
        human = "<image>" + draft.wording(prompt=f"<{kind}><image>")
        gpt = draft.wording("answer")
        samples.append(draft.sample(human, gpt, images, targets, phrase=region.label.lower()))
    if not samples:
        raise Drop("no_prompt")
    return samples


def _marks(
    region: Region, spans: Spans, drafts: dict[PromptKind, Draft], photo: Picture, context: Context
) -> Iterator[tuple[PromptKind, Spans]]:
    """A region's prompts: the source's own if it has any, else generated ones."""
    if region.prompts is None:
        prompter = prompts.Prompter(spans, *photo.size)
        for kind, draft in drafts.items():
            if marks := prompter.draw(kind, draft):
                yield kind, marks
        return
    for kind in KINDS:
        if kind not in region.prompts:
            continue
        try:
            given = region.prompts[kind].spans()
            require_inside(given.box, *photo.size)
        except Drop as drop:
            if drop.reason != "empty_mask":
                context.repair("prompt_left_out", str(drop))
            continue
        yield kind, prompts.thickened(kind, given, *photo.size)


TASK = InteractiveSeg()
