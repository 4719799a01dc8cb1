"""Checks, on the labels themselves, that a reading means what its options assume."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Any

from converters import formats
from converters.autodetect.readings import Reading
from converters.reading.base import spelling
from converters.reading.shapes import marks_ignore
from corpus.errors import InputError
from corpus.items.image import ImageItem

_CHECKED = 20
"""How many of the largest readings have their numbers checked."""
_ITEMS = 16
_FEW = 4
_MISPLACED = ("box_outside", "box_inverted")


def doubts(readings: Iterable[Reading], declared: bool) -> Iterable[str]:
    """Why the numbers of some readings cannot mean what their readers take them for."""
    for reading in sorted(readings, key=lambda one: -one.size)[:_CHECKED]:
        reading.folder.will_sample(path for entry in reading.sample for path in entry.files)
        items = list(islice((i for e in reading.sample for i in reading.items(e)), _ITEMS))
        regions = [(region, item) for item in items for region in item.regions]
        corners = [max(r.box) for r, item in regions if r.box and min(item.picture.size) > 16]
        reasons = [note.reason for item in items for note in item.notes]
        if corners and max(corners) <= 2 and any(corner % 1 for corner in corners):
            yield f"The boxes of {reading.name} are fractions, not pixels. Declare their `units`."
        elif declared:
            continue
        elif reasons.count("unknown_class") > len(regions):
            yield (
                f"Most classes in {reading.name} are not in its list of classes. "
                "Mend that list, or declare them."
            )
        elif sum(map(reasons.count, _MISPLACED)) > max(len(regions), 2):
            yield f"Most boxes of {reading.name} {_misplaced(reading, items)}"
        elif 2 * len(items) < len(reading.sample) and (resized := _of_other_size(reading)):
            yield (
                f"Most images of {reading.name} have another size than it states, as if they were "
                f"resized after labelling: {resized[0]}. Use the images that were labelled."
            )


def _misplaced(reading: Reading, items: Iterable[ImageItem]) -> str:
    """The rest of a sentence on boxes that do not fit: an example, and the cure."""
    note, item = next((n, i) for i in items for n in i.notes if n.reason in _MISPLACED)
    example = "{} in {}, of {}x{}".format(note.detail, item.key, *item.picture.size)
    options = formats.get(reading.format).options()
    keys = " or ".join(f"`{key}`" for key in ("box_order", "columns", "units") if key in options)
    cure = f", or else declare {keys}" if keys else ""
    return (
        f"are inverted or outside their images, such as {example}. "
        f"Check that these are the images that were labelled{cure}."
    )


def _of_other_size(reading: Reading) -> list[str]:
    """What is said of the sampled images that have not their stated size, if that is most."""
    faults = filter(None, map(reading.fault, reading.sample))
    found = [one.detail for one in faults if one.reason in ("size_mismatch", "mask_size_mismatch")]
    return found if 2 * len(found) > max(len(reading.sample), _FEW) else []


def require_classes(readings: Sequence[Reading], options: Iterable[Mapping[str, Any]]) -> None:
    """Raise InputError if `rename` or `drop`, among the user's `options`, names no label.

    A list of classes settles it at once. Other labels are read until every name has been met.
    """
    readers = {reading: reading.reader for reading in readings if reading.reader}
    if len(readers) < len(readings) or not any(reading.images for reading in readings):
        return  # The build has more to say.
    unmet = {
        spelling(str(name))
        for one in options
        for key in ("rename", "drop")
        for name in one.get(key) or ()
        if key == "rename" or not marks_ignore(str(name))  # An ignore region is left out anyway.
    }
    unmet = unmet.difference(*(map(spelling, reader.class_names) for reader in readers.values()))
    for reading, reader in readers.items() if unmet else ():
        met = len(reader.class_names)
        for _ in (item for entry in reading.entries() for item in reading.items(entry)):
            if met < (met := len(reader.class_names)):
                unmet.difference_update(map(spelling, reader.class_names))
            if not unmet:
                return
    known = {name.lower(): name for one in readers.values() for name in one.class_names if name}
    for name in sorted(unmet):
        nearest = get_close_matches(name.lower(), known, 1, 0)
        hint = f" The nearest is '{known[nearest[0]]}'." if nearest else ""
        hint = " That name marks an ignore region." if marks_ignore(name) else hint
        raise InputError(f"No label is called '{name}', which `rename` or `drop` names.{hint}")
