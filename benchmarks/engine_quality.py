"""Measures the label engines against real annotations. docs/engines.md explains the figures.

python -m benchmarks.engine_quality SAMPLES ENGINE[=MODEL] [--limit N] [--cache DIR]
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
from PIL import Image
from pycocotools.coco import COCO

from converters import engines
from converters.engines.depth_completion import completed
from converters.engines.iou import ious
from corpus.codec.centre import inner_points
from corpus.errors import Drop
from corpus.items.geometry import Floats, Frame, FrameWindow
from corpus.items.image import Box, ImageItem, Region, around
from corpus.items.picture import Picture
from corpus.masks.kinds import Bitmap, Patch

Figures = dict[str, Any]


def picture_of(path: Path) -> Picture:
    with Image.open(path) as image:
        return Picture(*image.size, path.read_bytes)


def share(part: float, whole: int) -> str:
    return f"{part / max(whole, 1):.1%} ({part:.0f} of {whole})"


def matches(found: Sequence[Box], true: Sequence[Box]) -> Iterator[tuple[int, int]]:
    """The indices of found and true boxes that match one to one at an IoU of 0.5, best first."""
    overlaps = ious(found, true)
    while overlaps.max(initial=0) >= 0.5:
        row, column = divmod(int(overlaps.argmax()), len(true))
        overlaps[row] = overlaps[:, column] = 0
        yield row, column


class Trial:
    def __init__(self, samples: Path, spec: str, limit: int | None, cache: str) -> None:
        self.samples, self.spec, self.limit, self.cache = samples, spec, limit, cache

    def enrich(self, item: ImageItem | FrameWindow) -> Any:
        return next(engines.enrich([item], [self.spec], self.cache))

    def coco(self) -> Iterator[ImageItem]:
        """Validation images as pycocotools reads them, with boxes and masks."""
        with redirect_stdout(None):
            coco = COCO(self.samples / "coco/annotations/instances_val2017.json")
        names = {number: category["name"] for number, category in coco.cats.items()}
        for number in sorted(coco.imgToAnns)[: self.limit]:
            regions = []
            for entry in coco.imgToAnns[number]:
                x, y, width, height = entry["bbox"]
                if (pixels := coco.annToMask(entry).astype(bool)).any():
                    box, mask = (x, y, x + width, y + height), Bitmap(Patch.around(pixels))
                    label = names[entry["category_id"]]
                    regions.append(Region(label, box, mask, crowd=bool(entry["iscrowd"])))
            picture = picture_of(self.samples / "coco/val2017" / coco.imgs[number]["file_name"])
            yield ImageItem(
                key=str(number), picture=picture, regions=regions, vocabulary=[*names.values()]
            )


def points(trial: Trial) -> Figures:
    def holds(patch: Patch, x: float, y: float) -> bool:
        left, top, right, bottom = patch.box
        inside = left <= x < right and top <= y < bottom
        return inside and bool(patch.pixels[int(y) - top, int(x) - left])

    def overlap(one: Patch, other: Patch) -> float:
        ours, theirs = (
            {*map(tuple, (np.argwhere(p.pixels) + np.array([p.top, p.left])).tolist())}
            for p in (one, other)
        )
        return len(ours & theirs) / len(ours | theirs)

    count, overlaps = Counter[str](), []
    for item in trial.coco():
        true = [
            (r.label, r.box, r.mask.patch())
            for r in item.regions
            if r.box and r.mask and not r.crowd
        ]
        boxes = [Region(label, box) for label, box, _ in true]
        made = trial.enrich(ImageItem(key=item.key, picture=item.picture, regions=boxes))
        count.update(images=1, boxes=len(boxes))
        for (_, (x0, y0, x1, y1), patch), region in zip(true, made.regions, strict=True):
            count["centre"] += holds(patch, (x0 + x1) / 2, (y0 + y1) / 2)
            overlaps.append(overlap(region.mask.patch(), patch) if region.mask else 0)
            if region.mask:
                [[point]] = inner_points([[region.mask]], [item.picture.size])
                count.update(points=1, on=int(isinstance(point, tuple) and holds(patch, *point)))
    return {
        "images": count["images"],
        "boxes given a point": share(count["points"], count["boxes"]),
        "points on their object": share(count["on"], count["points"]),
        "box centres on their object": share(count["centre"], count["boxes"]),
        "mean overlap of masks": f"{np.mean(overlaps):.1%}",
    }


def text(trial: Trial) -> Figures:
    """Measure OCR on SROIE. Its transcripts' case and spacing are loose, so neither is compared."""
    count = Counter[str]()
    for path in sorted(trial.samples.glob("sroie/*/*.jpg"))[: trial.limit]:
        rows = [
            row.split(",", 8) for row in path.with_suffix(".txt").read_text().splitlines() if row
        ]
        true = [around(np.array(row[:8], float).reshape(4, 2).tolist()) for row in rows]
        made = trial.enrich(ImageItem(key=path.stem, picture=picture_of(path)))
        lines = [region for region in getattr(made, "texts", ()) if region.level == "line"]
        words = Counter(r.text.upper() for r in getattr(made, "texts", ()) if r.level == "word")
        true_words = Counter(word for row in rows for word in row[8].upper().split())
        count.update(images=1, found=len(lines), true=len(rows), words=words.total())
        count.update(true_words=true_words.total(), same_words=(words & true_words).total())
        for found, row in matches([around(line.polygon) for line in lines], true):
            got, wanted = ("".join(it.upper().split()) for it in (lines[found].text, rows[row][8]))
            count.update(placed=1, read=int(got == wanted))
    figures: Figures = {"images": count["images"]}
    for name, hits, found_key, true_key in (
        ("line boxes", "placed", "found", "true"),
        ("line boxes with exact text", "read", "found", "true"),
        ("words", "same_words", "words", "true_words"),
    ):
        figures[f"{name}, precision"] = share(count[hits], count[found_key])
        figures[f"{name}, recall"] = share(count[hits], count[true_key])
    return figures


def boxes(trial: Trial) -> Figures:
    """Measure grounding on COCO. Other classes and unmatched boxes in a crowd are not judged."""
    count, dropped = Counter[str](), Counter[str]()
    for item in trial.coco():
        made = trial.enrich(ImageItem(key=item.key, picture=item.picture))
        count.update(images=1, objects=sum(not region.crowd for region in item.regions))
        if isinstance(made, Drop):
            dropped[made.reason] += 1
            continue
        for label in {region.label for region in made.regions}.intersection(item.vocabulary):
            found = [region.box for region in made.regions if region.label == label]
            own = [region for region in item.regions if region.label == label]
            true = [region.box for region in own if region.box and not region.crowd]
            hits = {row for row, _ in matches(found, true)}
            in_crowd = ious(found, [r.box for r in own if r.box and r.crowd]).any(axis=1)
            judged = hits.union(np.flatnonzero(~in_crowd).tolist())
            count.update(right=len(hits), judged=len(judged), named=len(true))
    return {
        "images": count["images"],
        "images dropped": dropped,
        "precision": share(count["right"], count["judged"]),
        "recall within the named classes": share(count["right"], count["named"]),
        "recall of all objects": share(count["right"], count["objects"]),
    }


def language(trial: Trial) -> Figures:
    kept, dropped, images = [], Counter[str](), 0
    for item in trial.coco():
        made, images = trial.enrich(item), images + 1
        if isinstance(made, Drop):
            dropped[made.reason] += 1
            continue
        dropped.update(note.reason for note in made.notes)
        kept += [f"{item.key}: {label.text}" for label in (*made.expressions, *made.captions)]
    tried = len(kept) + dropped.total()
    return {"images": images, "yield": share(len(kept), tried), "dropped": dropped, "kept": kept}


def stand_in(depth: Floats, rng: np.random.Generator) -> Floats:
    """True depth with a model's kinds of error: blur, a smooth warp, a scale and a shift."""
    dense = nearest_fill(depth)
    warp = cv2.resize(rng.normal(0, 0.08, (4, 5)), depth.shape[::-1], None, 0, 0, cv2.INTER_CUBIC)
    return np.asarray(0.6 * cv2.GaussianBlur(dense, (0, 0), 2) * np.exp(warp) + 0.2, np.float32)


def nearest_fill(depth: Floats) -> Floats:
    from scipy.ndimage import distance_transform_edt

    return np.asarray(depth[tuple(distance_transform_edt(depth == 0, return_indices=True)[1])])


def completion(trial: Trial) -> Figures:
    """Measure depth completion on 7-Scenes. With no model, `stand_in` tests the alignment alone."""
    rng, errors = np.random.default_rng(0), dict[str, list[float]]()
    frames = sorted(trial.samples.glob("7scenes/*/*/*.depth.png"))[: trial.limit]
    for path in frames:
        stored = np.asarray(Image.open(path))
        true = np.where(stored == 65535, 0, stored / 1000).astype(np.float32)
        picture = picture_of(path.with_name(path.name.replace("depth", "color")))
        blocks = np.kron(rng.random((6, 8)) < 0.3, np.ones((80, 80))) > 0
        for name, hidden in (("blocks", blocks), ("sparse", rng.random(true.shape) < 0.99)):
            sparse = np.where(hidden, np.float32(0), true)
            if "=" in trial.spec:
                frame = Frame(path.stem, lambda p=picture: p, sparse.copy)  # type: ignore[misc]
                window = FrameWindow(key="", sequence="", frames=[frame])
                filled = {"completed": trial.enrich(window).frames[0].depth()}
            else:
                predicted = stand_in(true, rng)
                scale = np.median(sparse[sparse > 0] / predicted[sparse > 0])
                filled = {"completed": completed(sparse, predicted), "one scale": predicted * scale}
            held = hidden & (true > 0)
            for method, depth in (filled | {"nearest pixel": nearest_fill(sparse)}).items():
                error = float(np.mean(abs(depth[held] / true[held] - 1)))
                errors.setdefault(f"{name}, {method}", []).append(error)
    return {"frames": len(frames)} | {name: f"{np.mean(e):.2%}" for name, e in errors.items()}


MEASURES: dict[str, Callable[[Trial], Figures]] = {
    "box-to-point": points,
    "ocr": text,
    "grounding": boxes,
    "referring": language,
    "caption": language,
    "depth-completion": completion,
}


@click.command(help=__doc__)
@click.argument("samples", type=click.Path(exists=True, path_type=Path))
@click.argument("engine")
@click.option("--limit", type=int, help="Use only this many images.")
@click.option("--cache", default="memory://answers", help="Keep the models' answers here.")
def main(samples: Path, engine: str, limit: int | None, cache: str) -> None:
    name = click.Choice(list(MEASURES)).convert(engine.partition("=")[0], None, None)
    click.echo(json.dumps(MEASURES[name](Trial(samples, engine, limit, cache)), indent=2))


if __name__ == "__main__":
    main()
