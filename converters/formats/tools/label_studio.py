"""Label Studio's JSON and JSON-MIN exports of image projects."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from math import radians
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Raw

from converters.formats.base import Proposal
from converters.formats.per_dataset import ImageRecord, sampled_rows
from converters.formats.tools.base import Shape, ToolFormat
from converters.io.folder import Folder, is_image
from converters.io.image_names import spellings
from converters.io.json_stream import json_records, record_of
from converters.io.parsing import Id, parse_json, parsing
from converters.reading.records import Malformed, parsed
from converters.reading.shapes import ImageSize, Painted, corners, ellipse, turned
from corpus.errors import Drop, InputError, Unreadable
from corpus.items.image import Point
from corpus.masks.kinds import Patch

_NULL = Raw(b"null")
_SAMPLED = 2000
_LATEST = "latest"


class Value(msgspec.Struct, rename="camel", omit_defaults=True):
    """A region's geometry, in percent of the image's width and height."""

    x: float | None = None
    y: float | None = None
    width: float | None = None
    height: float | None = None
    radius_x: float | None = None
    radius_y: float | None = None
    rotation: float = 0
    points: list[Point] | None = None
    closed: bool = True
    rle: Raw = _NULL


class Result(msgspec.Struct):
    """What one control says of one region. A region's results share their `id`."""

    id: Id | None = None
    type: str = ""
    from_name: str = ""
    to_name: str = ""
    value: dict[str, Raw] = {}
    original_width: float | None = None
    original_height: float | None = None
    item_index: int | None = None
    parent: Id | None = msgspec.field(name="parentID", default=None)


class Annotation(msgspec.Struct):
    result: list[Raw] | None = None
    completed_by: Any = None
    was_cancelled: bool | None = False
    skipped: bool | None = False
    ground_truth: bool | None = False
    last_action: str | None = None
    updated_at: Any = None

    @property
    def author(self) -> list[str]:
        """The annotator's id and, if the export has it, email address."""
        who = self.completed_by
        return [
            str(one)
            for one in ((who.get("id"), who.get("email")) if isinstance(who, dict) else [who])
        ]


class Task(msgspec.Struct):
    id: Id | None = None
    data: dict[str, Any] | None = None
    meta: dict[str, Any] | None = None
    annotations: Raw = _NULL
    completions: Raw = _NULL
    """The name of `annotations` before version 1.0."""


class Job(msgspec.Struct):
    """A task of either export, with the annotations that were submitted for it."""

    where: str
    id: Id | None
    data: dict[str, Any]
    annotations: list[Annotation]


class Region(msgspec.Struct, omit_defaults=True):
    names: list[str] = []
    kind: str = ""
    value: dict[str, Raw] = {}
    text: str | None = None
    joints: list["Region"] = []


class LabelStudio(ToolFormat):
    orientation: Literal["stored", "upright", "unknown"] = "upright"
    image_field: str | None = None
    """The field of a task's data that names its image, if several do."""
    label_field: str | None = None
    """The name of the control that gives the class. By default, every control of labels."""
    annotator: str | None = None
    """Whose work to read where several people did a task: an id, an email address or `latest`."""
    section: str | None = None
    """Read only the tasks that have this `split` in their data or meta."""

    row = Region
    has_joints = True
    signature = re.compile(
        rb'(?s)\A\W*(?:(?=.*"(?:from_name|completed_by|file_upload|drafts|inner_id)"\s*:)'
        rb'(?=.*"(?:annotations|completions)"\s*:\s*\[)|(?=.*\\?/data\\?/(?:upload|local-files))'
        rb'|(?=.*"original_width"\s*:)(?=.*"(?:\w*labels|annotation_id)"\s*:))'
    )
    suffixes = (".json",)
    placeholders = {"annotator": _LATEST}

    def sections(self, folder: Folder, path: str) -> list[str]:
        jobs = (one for one in self._jobs(folder, path) if isinstance(one, Job))
        with parsing(folder, path):
            first = next(jobs, None)
            if first is None or not first.data.get("split"):
                return []
            return sorted({_section(first), *map(_section, jobs)})

    def image_records(self, folder: Folder, path: str) -> Iterator[ImageRecord | Drop]:
        for job in self._jobs(folder, path):
            if isinstance(job, Drop):
                yield job
            elif self.section in (None, _section(job)):
                try:
                    yield from list(self._records(job))
                except Drop as drop:
                    drop.key = job.where
                    yield drop

    def _jobs(self, folder: Folder, path: str) -> Iterator[Job | Drop]:
        jobs = (_job(text, where) for where, text in json_records(folder, path, self.encoding))
        # JSON-MIN has a record for each annotation of a task.
        for _, same in groupby(jobs, lambda one: isinstance(one, Job) and (one.id, one.data)):
            first, *rest = same
            if isinstance(first, Job):
                first.annotations += [
                    a for one in rest if isinstance(one, Job) for a in one.annotations
                ]
                rest = []
            yield from (first, *rest)

    def _records(self, job: Job) -> Iterator[ImageRecord]:
        fields = [self.image_field] if self.image_field else _image_fields(job.data)
        if len(fields) > 1:
            raise InputError(
                f"{job.where} has images in {', '.join(fields)}. Declare `image_field`."
            )
        if not (fields and job.data.get(fields[0])):
            raise Unreadable("label_broken", f"{job.where}: it names no image")
        results = [parsed(raw, Result) for raw in self._chosen(job).result or ()]
        sound = [one for one in results if isinstance(one, Result)]
        if len({one.to_name for one in sound if _kind(one)}) > 1:
            raise Drop("several_images", f"{job.where}: its shapes lie on several images")
        broken = [None] * (len(results) - len(sound))
        named = job.data[fields[0]]
        for number, image in enumerate(named if isinstance(named, list) else [named]):
            if str(image).startswith("data:"):
                raise Unreadable("image_missing", f"{job.where}: its image is a `data:` URL")
            own = [one for one in sound if (one.item_index or 0) == number]
            sizes = ((one.original_width, one.original_height) for one in own)
            size = next(filter(all, sizes), (None, None))
            yield ImageRecord(str(image), [*self._regions(own), *broken], size)

    def _chosen(self, job: Job) -> Annotation:
        """The one annotation that counts. Two people's shapes would show each object twice."""
        done = _submitted(job)
        if job.annotations and not done:
            raise Drop("task_skipped", job.where)
        done = [one for one in done if one.ground_truth] or done
        done = [one for one in done if self.annotator in one.author] or done
        if _is_disputed(done) and self.annotator != _LATEST:
            raise Drop("several_annotators", f"{job.where}: declare whose to read as `annotator`")
        return max(done[::-1], key=lambda one: str(one.updated_at or ""), default=Annotation())

    def _regions(self, results: list[Result]) -> list[Region]:
        regions: dict[object, Region] = {}
        parents = {}
        for number, result in enumerate(results):
            key = ("unnamed", number) if result.id is None else result.id
            region = regions.setdefault(key, Region())
            if kind := _kind(result):
                region.kind, region.value = kind, result.value
                if kind == "keypoint" and result.parent is not None:
                    parents[key] = result.parent
            control = result.from_name.lower()
            if self.label_field is None:
                region.names += _strings(result.value, "labels")
            elif control == self.label_field.lower():
                region.names += _strings(result.value, ("labels", "choices", "taxonomy", "text"))
            if control in self.text_fields:
                region.text = " ".join(_strings(result.value, "text")) or None
        for key, parent in parents.items():
            if parent in regions and parent not in parents:
                regions[parent].joints.append(regions.pop(key))
        return [region for region in regions.values() if region.kind]

    def class_of(self, row: Region) -> str:
        return row.names[0] if len(row.names) == 1 else ""

    def shapes(self, row: Region, size: ImageSize) -> Iterator[Shape]:
        for name in dict.fromkeys(row.names or [""]):
            shape = _geometry(name, row, size)
            shape.text, joints = row.text, self.points.get(name)
            if row.joints or (isinstance(joints, list) and not shape.points):
                at = [
                    (self.class_of(one), _geometry("", one, size).points[0]) for one in row.joints
                ]
                known = isinstance(joints, list) and len(dict(at).keys() & joints) == len(at)
                shape.joints = (
                    {joint: dict(at).get(joint) for joint in joints or ()} if known else {}
                )
            yield shape

    def add_options(self, proposal: Proposal, sample: list[ImageRecord], folder: Folder) -> None:
        super().add_options(proposal, sample, folder)
        skeletons: dict[str, dict[str, None]] = {}
        for row in (row for row in sampled_rows(sample, Region) if row.joints):
            joints = skeletons.setdefault(self.class_of(row), {})
            joints |= dict.fromkeys(filter(None, map(self.class_of, row.joints)))
        if skeletons:
            proposal.options["points"] = {name: list(joints) for name, joints in skeletons.items()}
        jobs = islice(self._jobs(folder, self.annotations[0]), _SAMPLED)
        shared = (_submitted(job) for job in jobs if isinstance(job, Job))
        disputed = [
            done for done in shared if _is_disputed(done) and not any(a.ground_truth for a in done)
        ]
        if people := sorted({one.author[0] for done in disputed for one in done}):
            proposal.unknown["annotator"] = (
                f"whose work to read where several did a task: {', '.join(people)} or `latest`"
            )


def _job(text: bytes, where: str) -> Job | Drop:
    if isinstance(task := record_of(text, Task, where), Drop):
        return task
    if task.data is None:
        return _minimal(parse_json(text, dict[str, Any]), where)
    done = task.completions if task.annotations == _NULL else task.annotations
    if isinstance(annotations := record_of(done, list[Annotation] | None, where), Drop):  # type: ignore[arg-type]
        return annotations
    data = {"split": (task.meta or {}).get("split")} | task.data
    return Job(where, task.id, data, annotations or [])


def _minimal(record: dict[str, Any], where: str) -> Job:
    """A record of JSON-MIN, whose fields are the task's data and each control's values."""
    results, data = [], {}
    for control, values in record.items():
        if isinstance(values, list) and values and all(isinstance(one, dict) for one in values):
            for one in values:
                place = [one.get(key) for key in ("x", "y", "width", "radiusX", "points", "rle")]
                size = {key: one.get(key) for key in ("original_width", "original_height")}
                results.append(
                    {"id": str(hash(str(place))), "from_name": control, "value": one} | size
                )
        elif control == "split" or _image_fields({control: values}):
            data[control] = values
    regions = list(dict.fromkeys(one["id"] for one in results))
    for control, typed in record.items():
        texts = [typed] if isinstance(typed, str) else typed
        if isinstance(texts, list) and len(texts) == len(regions) and control not in data:
            typed_in = (
                (key, one) for key, one in zip(regions, texts, strict=True) if isinstance(one, str)
            )
            results += [
                {"id": key, "from_name": control, "value": {"text": [one]}} for key, one in typed_in
            ]
    raws = [Raw(msgspec.json.encode(result)) for result in results]
    annotation = Annotation(raws, record.get("annotator"), record.get("was_cancelled"))
    annotation.updated_at = record.get("updated_at")
    return Job(where, str(record.get("id")), data, [annotation])


def _section(job: Job) -> str:
    return str(job.data.get("split") or "(blank)")


def _submitted(job: Job) -> list[Annotation]:
    kept = (one for one in job.annotations if not (one.was_cancelled or one.skipped))
    return [one for one in kept if one.last_action != "rejected"]


def _is_disputed(done: list[Annotation]) -> bool:
    return len({one.author[0] for one in done}) > 1


def _image_fields(data: dict[str, Any]) -> list[str]:
    """The fields of a task that name images: `image` if it is one, else all that seem to."""
    firsts = {key: one[0] if isinstance(one, list) and one else one for key, one in data.items()}
    texts = {key: one for key, one in firsts.items() if isinstance(one, str)}
    found = [key for key, one in texts.items() if any(is_image(p[-1]) for p in spellings(one))]
    return ["image"] if "image" in texts else found


def _kind(result: Result) -> str:
    """The kind of shape that a result has; empty if it only describes one, or the whole image."""
    marks = (("rle", "brush"), ("points", "polygon"), ("radiusX", "ellipse"), ("height", "box"))
    others = (("x", "keypoint"), ("vertices", "other"), ("imageDataURL", "other"))
    return next((kind for key, kind in (*marks, *others) if key in result.value), "")


def _strings(value: dict[str, Raw], endings: str | tuple[str, ...]) -> list[str]:
    """What a result lists under keys such as `rectanglelabels`. A taxonomy gives its leaves."""
    found = (parse_json(raw, Any) for key, raw in value.items() if key.endswith(endings))
    listed = (one for some in found for one in (some if isinstance(some, list) else [some]))
    return [str(one[-1] if isinstance(one, list) else one) for one in listed if one]


def _geometry(name: str, region: Region, size: ImageSize) -> Shape:
    value: Any = parsed(msgspec.json.encode(region.value), Value)
    if isinstance(value, Malformed):
        raise ValueError(value.detail)
    across, down, angle = size[0] / 100, size[1] / 100, radians(value.rotation)
    if region.kind == "brush":
        return Shape(name, mask=Painted(partial(_brushed, value.rle, size)))
    if region.kind == "other" or not value.closed:
        return Shape(name, unread="shape_not_read" if value.closed else "shape_has_no_area")
    try:
        if region.kind == "polygon":
            return Shape.area(name, [(x * across, y * down) for x, y in value.points], size)
        x, y = value.x * across, value.y * down
        if region.kind == "ellipse":
            outline = ellipse(x, y, value.radius_x * across, value.radius_y * down, angle)
            return Shape.area(name, outline, size)
        if region.kind == "box":  # It turns about its first corner, not about its centre.
            box = corners(x, y, x + value.width * across, y + value.height * down)
            return Shape(name, turned(box, angle, (x, y)))
    except TypeError as error:
        raise ValueError("a number is missing") from error
    return Shape(name, points=[(x, y)])


def _brushed(rle: Raw, size: ImageSize) -> Patch:
    try:
        alpha = decode_brush(bytes(parse_json(rle, list[int])), size[0] * size[1])
    except (ValueError, msgspec.DecodeError) as error:
        raise Drop("bad_rle", str(error)) from error
    return Patch.around((alpha > alpha.max() // 2).reshape(size[::-1]))


def decode_brush(code: bytes, pixels: int) -> np.ndarray[Any, np.dtype[np.uint8]]:
    """The opacity of each pixel, from the run-length code of a whole RGBA image.

    The code is a stream of bits: the number of values, the bits of a value, four sizes for a run's
    length, and then runs that each repeat one value or list several. Raises ValueError.
    """
    place = 0

    def take(bits: int) -> int:
        nonlocal place
        first, place = place >> 3, place + bits
        if (last := place + 7 >> 3) > len(code):
            raise ValueError("the code ends too soon")
        return int.from_bytes(code[first:last]) >> (-place & 7) & (1 << bits) - 1

    count, word = take(32), take(5) + 1
    sizes: Sequence[int] = [take(4) + 1 for _ in range(4)]
    if count != 4 * pixels or word != 8:
        raise ValueError(f"it does not hold the image's {pixels} pixels")
    alpha, start = np.zeros(pixels, np.uint8), 0
    while start < count:
        kind = take(3)
        end = start + 1 + take(sizes[kind & 3])
        if end > count:
            raise ValueError("a run leaves the image")
        if kind < 4:
            values = take(8 * (end - start)).to_bytes(end - start)[3 - start % 4 :: 4]
            alpha[start // 4 : end // 4] = np.frombuffer(values, np.uint8)
        elif value := take(8):
            alpha[start // 4 : end // 4] = value
        start = end
    return alpha


FORMAT = LabelStudio
