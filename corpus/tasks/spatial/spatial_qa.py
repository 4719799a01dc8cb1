"""Questions about a scene's objects, answered with a bare number or a letter."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from corpus.decoded import Decoded
from corpus.errors import Violation
from corpus.items.picture import Picture
from corpus.items.scene3d import Scene3D
from corpus.sample import Row, Sample
from corpus.spatial.inventory import Inventory, is_structure
from corpus.spatial.layout import Layout
from corpus.spatial.questions import GENERATORS, Question
from corpus.spatial.sight import overview
from corpus.tasks.base import Context, Draft, Task
from corpus.tasks.spatial.base import check_scene_row

QUESTIONS_PER_GENERATOR = 6
LETTERS = "ABCD"
_NUMBERS = {"count": r"[1-9]\d*", "size": r"[1-9]\d*", "absolute_distance": r"\d+\.\d"}
_OPTION = re.compile(rf"^([{LETTERS}])\. ", re.MULTILINE)


class SpatialQa(Task[Scene3D]):
    name = "spatial_qa"
    version = 3
    reads = Scene3D
    variants = tuple(GENERATORS)

    def annotations(self, item: Scene3D) -> int:
        return len(item.instances)

    def samples(self, item: Scene3D, context: Context) -> Iterable[Sample]:
        if not item.instances:
            return
        seen = overview(item.frames, item.instances, context.repair)
        inventory = Inventory(item, seen)
        pictures = [frame.picture for frame in seen]
        objects = [one for one in item.instances if not is_structure(one.label)]
        objects.sort(key=lambda one: one.label not in inventory.boxes)
        poses = [item.frames[frame.position].rigid_pose() for frame in seen]
        layout = msgspec.to_builtins(Layout.of(objects, poses))
        asked: set[str] = set()
        for variant, levels in GENERATORS.items():
            letters: dict[int, Counter[int]] = {}
            for level, generator in levels.items():
                questions = generator(inventory, context.draft(variant, level))
                for question in _distinct(questions, ordered=variant != "absolute_distance"):
                    asked.update(question.objects)
                    draft = context.draft(variant, _key(level, question.objects))
                    used = letters.setdefault(len(question.wrong), Counter())
                    yield _sample(item.key, layout, level, question, pictures, used, draft)
        for dropped in inventory.dropped:
            context.drop(*dropped)
        for label, boxes in inventory.boxes.items():
            if label in asked:
                context.keep(len(boxes))
            else:
                context.drop("in_no_question", len(boxes), label)

    def decode(self, text: str, targets: Sequence[bytes], meta: Mapping[str, Any]) -> Decoded:
        """The answer's first word, which is what VSI-Bench scores."""
        return Decoded(text=(text.split() or [""])[0].rstrip(".").upper())

    def check(self, row: Row) -> None:
        check_scene_row(row, GENERATORS)
        if number := _NUMBERS.get(row.variant):
            if not re.fullmatch(number, row.gpt, re.ASCII):
                raise Violation("grammar", f"the answer to {row.variant} is not its bare number")
            return
        letters = _OPTION.findall(row.human)
        if len(letters) < 2 or letters != list(LETTERS[: len(letters)]) or row.gpt not in letters:
            raise Violation("grammar", "expected options from A on, and one's letter as the answer")


def _key(level: str, objects: Sequence[str]) -> str:
    names = "+".join(name.replace("%", "%25").replace("+", "%2B") for name in objects)
    return f"{level}:{names}" if level else names


def _distinct(questions: Iterator[Question], ordered: bool) -> Iterable[Question]:
    found: dict[tuple[str, ...], Question] = {}
    for question in questions:
        roles = tuple(question.objects)
        if not ordered:
            roles = tuple(sorted(roles))
        elif question.answer in roles:  # The candidates' order makes no new question.
            roles = (roles[0], *sorted(roles[1:]))
        found.setdefault(roles, question)
        if len(found) == QUESTIONS_PER_GENERATOR:
            break
    return found.values()


def _sample(
    scene: str,
    layout: dict[str, Any],
    level: str,
    question: Question,
    pictures: Sequence[Picture],
    used: Counter[int],
    draft: Draft,
) -> Sample:
    """A question's sample. The right option takes the letter that `used` has counted least."""
    lines, answer = [draft.wording(draft.variant, **question.slots)], question.answer
    if level == "medium":
        lines[0] += " " + draft.wording("back")
    if question.wrong:
        options = draft.shuffled(question.wrong)
        slot = min(draft.shuffled(range(len(options) + 1)), key=used.__getitem__)
        used[slot] += 1
        options.insert(slot, answer)
        lines += [f"{letter}. {text}" for letter, text in zip(LETTERS, options, strict=False)]
        answer = LETTERS[slot]
    lines.append(draft.wording("letter" if question.wrong else "number"))
    human = "<image>" * len(pictures) + "\n".join(lines)
    meta = {"scene": scene, "objects": question.objects} | ({"level": level} if level else {})
    return draft.sample(human, answer, pictures, (), **meta, layout=layout)


TASK = SpatialQa()
