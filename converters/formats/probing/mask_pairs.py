"""Pairs photos with mask images by their names and pixels, whatever their folders are called."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image

from converters.formats.contents import contents_of
from converters.formats.probing.images import kinship
from converters.formats.probing.pairs import are_other_splits
from converters.io.folder import IMAGE_SUFFIXES, Folder, fold, join
from converters.io.pictures import opened, read_picture
from corpus.errors import Drop

_LEADING = re.compile(r"[^\W\d_]+(?:[-_. ]|(?=\d))")
_TRAILING = re.compile(r"(?:[-_. ]\d*[^\W\d_][^\W_]*|(?<=\d)[^\W\d_]+)$")
_MASK_WORD = re.compile(r"(?i)mask|label|annot|ann_|seg|truth|inst|alpha|matte|(?<![a-z])gt|gt\b")
_MEASUREMENT = re.compile(r"(?i)depth|disp|normals?\b|flow|edge|trimap|scribble|contour")
_SERIES = 6
"""The most ways of naming a file that are tried in one folder."""
_SIDE = 128


class Series(NamedTuple):
    """The files of one folder whose names differ only in their middle."""

    directory: str
    name: str
    """Their pattern, with one `*`."""

    @property
    def pattern(self) -> str:
        return join(self.directory, self.name)


class _Look(NamedTuple):
    size: tuple[int, int]
    flat: bool
    """Whether it is made of a few even colours, as a mask is."""


def mask_pairs(folder: Folder) -> Iterator[tuple[Series, Series]]:
    """Each series of masks, with the series of its photos."""
    pairing = _Pairing(folder)
    samples = list(map(_unlike, contents_of(folder).images.values()))
    folder.will_sample(path for paths in samples for path in paths)
    for paths in samples:
        found: dict[Series, Series] = {}
        for path in paths:
            if not _MEASUREMENT.search(path) and (pair := pairing.of(path)):
                found.setdefault(*pair)
        yield from found.items()


class _Pairing:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._contents = folder, contents_of(folder)
        self._look = cache(self._examine)
        self._keys = cache(self._keys_of)
        self._affixed: dict[str, list[str]] = {}
        """Photos by what is left of their stem without a first or last word, as in `7_image`."""
        for stem, paths in self._contents.by_stem.items():
            if stem.isdecimal():
                continue
            for middle in (_TRAILING.sub("", stem), stem[_starts(stem, 1)[-1] :]):
                if middle != stem:
                    self._affixed.setdefault(middle, []).extend(paths)
        for paths in self._affixed.values():
            paths.sort()

    def of(self, path: str) -> tuple[Series, Series] | None:
        """The series of a file and of its photo, if it is a mask that has one."""
        directory, name = posixpath.split(path)
        stem = name.rpartition(".")[0]
        best: tuple[tuple[object, ...], Series, Series] | None = None
        cuts = sorted(product(_starts(stem, 2), _ends(stem)), key=lambda cut: cut[0] - cut[1])
        for start, end in (cut for cut in cuts if cut[0] < cut[1]):
            masks, middle = Series(directory, f"{name[:start]}*{name[end:]}"), fold(stem[start:end])
            others = self._contents.namesakes(middle, path)
            others = others + self._contents.closest(self._affixed.get(middle, []), path)
            for other in (one for one in others if one != path):
                if not ((look := self._look(path)) and look.flat):
                    return None
                rank, photos = self._rank(path, other), _series_of(other, middle)
                is_better = rank and (best is None or rank > best[0])
                if is_better and photos and self._are_paired(masks, photos):
                    best = rank, masks, photos
        return best and best[1:]

    def _rank(self, mask: str, photo: str) -> tuple[object, ...]:
        """How well a file suits as a mask's photo. Empty if it cannot be that."""
        ours, theirs = self._look(mask), self._look(photo)
        if not (ours and theirs) or are_other_splits(mask, photo) or _MEASUREMENT.search(photo):
            return ()
        named, its = _mask_likeness(mask, photo), _mask_likeness(photo, mask)
        if theirs.flat and named <= its:
            return ()
        if sorted(ours.size) != sorted(theirs.size) and not named[0]:
            return ()
        return not its[0], ours.size == theirs.size, kinship(mask, posixpath.dirname(photo))

    def _are_paired(self, masks: Series, photos: Series) -> bool:
        ours = self._keys(masks)
        theirs = {key for key, path in self._keys(photos).items() if ours.get(key) != path}
        return 2 * len(theirs.intersection(ours)) >= len(ours)

    def _keys_of(self, series: Series) -> dict[str, str]:
        """A file of a series for each key: one that is not a PNG, if there are several."""
        matches = self._folder.match(series.pattern, IMAGE_SUFFIXES)
        ordered = sorted(matches, key=lambda match: _is_jpeg(match.path))
        return {fold(match.key): match.path for match in ordered}

    def _examine(self, path: str) -> _Look | None:
        with suppress(Drop):
            size = read_picture(self._folder, path).size
            return _Look(size, _is_flat(self._folder, path))
        return None


def _unlike(paths: list[str]) -> list[str]:
    """A file for each of the commonest ways in which these are named."""
    step = len(paths) // 100 + 1
    ways: dict[tuple[str, ...], str] = {}
    counts = Counter[tuple[str, ...]]()
    # Neighbours are taken together, since a photo's masks lie right after it.
    for path in (
        one for start in range(0, len(paths), 8 * step) for one in paths[start : start + 8]
    ):
        stem, _, suffix = posixpath.basename(path).rpartition(".")
        last = stem[_ends(stem)[:2][-1] :]
        counts[way := (stem[: _starts(stem, 1)[-1]], last, suffix)] += 1
        ways.setdefault(way, path)
    # Where every file begins with a word of its own, each ending still gets its turn.
    by_ending = {way[1:]: way for way, _ in reversed(counts.most_common())}
    endings = Counter(way[1:] for way in counts.elements()).most_common(_SERIES)
    chosen = [*(by_ending[one] for one, _ in endings), *dict(counts.most_common(2))]
    return [ways[way] for way in dict.fromkeys(chosen)]


def _starts(stem: str, words: int) -> list[int]:
    """Where a stem's middle may begin: at its start, or after its first words."""
    starts = [0]
    while len(starts) <= words and (word := _LEADING.match(stem, starts[-1])):
        starts.append(word.end())
    return starts


def _ends(stem: str) -> list[int]:
    """Where a stem's middle may end. A bare number after it would count one of several masks."""
    ends = [len(stem)]
    while len(ends) <= 3 and (word := _TRAILING.search(stem, 0, ends[-1])):
        ends.append(word.start())
    return ends


def _series_of(photo: str, middle: str) -> Series | None:
    directory, name = posixpath.split(photo)
    stem = name.rpartition(".")[0]
    for start, end in product(_starts(stem, 1), _ends(stem)):
        if fold(stem[start:end]) == middle:
            return Series(directory, f"{stem[:start]}*{stem[end:]}")
    return None


def _is_jpeg(path: str) -> bool:
    return path.lower().endswith((".jpg", ".jpeg"))


def _mask_likeness(path: str, other: str) -> tuple[bool, bool]:
    """What a path, beside another, says for being the mask of the two."""
    words = len(_MASK_WORD.findall(path)) > len(_MASK_WORD.findall(other))
    return words, not _is_jpeg(path)


def _is_flat(folder: Folder, path: str) -> bool:
    content = folder.read(path)
    with opened(content, folder.link(path)) as image:
        if image.format == "PNG" and len(content) > max(image.width * image.height, 1 << 16):
            return "A" in image.mode and _is_cut_out(image)  # A mask would have shrunk far more.
        if "A" in image.mode and _is_cut_out(image):
            return True
        image.draft(None, (_SIDE, _SIDE))
        small = image.resize(
            (min(image.width, _SIDE), min(image.height, _SIDE)), Image.Resampling.NEAREST
        )
        pixels = np.atleast_3d(np.asarray(small)).astype(np.int64)
    darkest, brightest = pixels.min(axis=2), pixels.max(axis=2)
    if np.mean((brightest < 32) | ((darkest > 223) & (brightest < 256))) > 0.9:
        return True  # Black and white, with soft edges or JPEG's noise.
    values = (pixels << 16 * np.arange(pixels.shape[2])).sum(axis=2)
    even = values.shape[1] > 1 and np.mean(values[:, 1:] == values[:, :-1]) > 0.75
    return not _is_jpeg(path) and (len(np.unique(values)) <= 32 or bool(even))


def _is_cut_out(image: Image.Image) -> bool:
    return image.getchannel("A").getextrema() == (0, 255)
