"""Works out the declaration of a user's dataset, or says what it cannot know."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from converters import sources, video
from converters.autodetect import accounts, checks
from converters.autodetect.archives import dataset_in, named_after
from converters.autodetect.detection import detect
from converters.autodetect.forms import parts_of
from converters.autodetect.inventory import Inventory
from converters.autodetect.names import slug
from converters.autodetect.readings import Reading
from converters.autodetect.suggestions import suggestion
from converters.declaration import FILE_NAME, NAME, Declaration, parse
from converters.formats.amendments import amended, amendment_in
from converters.io.folder import Folder, join
from converters.survey import data_root
from corpus.errors import InputError, UsageError
from corpus.files.tree import Tree
from corpus.store.storage import absolute

_DECLARATION = re.compile(rb"""(?m)(?:^\W*|[,{]\s*["']?)(?:format|parts|rename|drop)["']?\s*:""")
_MOST_LINES = 12


class Description(NamedTuple):
    declaration: Declaration
    data: str
    found: list[str]
    """Lines that tell the user what autodetection found."""
    file: str = ""
    """The file under `data` that is the whole source, whatever else that folder holds."""
    whole: bool = True
    """Whether it describes all of the dataset, and not only one file or one format."""
    unread: Sequence[str] = ()
    """A line for each group of files that is not read, with the reason."""


def describe(
    path: str,
    format_name: str | None = None,
    name: str | None = None,
    data: str | None = None,
    unlabelled: bool = False,
    source: str | None = None,
) -> Description:
    """The declaration for `path`: a folder, an archive, a declaration or one file of a dataset.

    With `unlabelled`, a folder that no other format fits is taken as plain images. `source` names a
    declaration of the catalogue to use in place of autodetection.
    """
    path, data = dataset_in(absolute(path)), data and dataset_in(absolute(data))
    tree = Tree(path)
    is_file = not tree.archive and tree.store.kind(tree.store.root) == "file"
    directory, file = posixpath.split(path) if is_file else (path, "")
    home = data_root(directory)
    if name is not None and not re.fullmatch(NAME, name):
        raise UsageError(f"'{name}' cannot be a source's name. Use letters, digits and - _ . +")

    if source and (file or format_name or data):
        raise UsageError("--source takes a folder as PATH, and neither --format nor --data.")

    is_yaml = file.lower().endswith((".yaml", ".yml"))
    is_declaration = file == FILE_NAME or bool(is_yaml and _DECLARATION.search(home.read(file)))
    if data and not is_declaration and (file or format_name or not home.exists(FILE_NAME)):
        raise UsageError("--data goes with a declaration file. Otherwise PATH is the data.")
    written, file = (file, "") if is_declaration else (FILE_NAME, file)
    text, where = home.read(written) if home.exists(written) else None, f"{directory}/{written}"
    keys = None if text is None else amendment_in(text)
    folder = Inventory(data_root(data).data if data else directory)

    if source:
        catalogued = sources.get(source)
        described = _declared(folder, amended(catalogued, keys or {}, where), [keys or {}])
    elif text is not None and keys is None and (is_declaration or not (file or format_name)):
        declaration = parse(text, slug(named_after(folder.data)), where)
        if not declaration.parts:
            raise InputError(f"{where} has no `format` and no `parts`.")
        described = _declared(folder, declaration, _options(declaration))
    elif file and format_name in (None, "video") and file.lower().endswith(video.SUFFIXES):
        parts = [{"format": "video", "videos": file}]
        alone = {"name": slug(posixpath.splitext(path)[0]), "parts": parts}
        described = Description(Declaration.model_validate(alone), directory, [], file)
    else:
        described = _detected(folder, format_name, file, unlabelled, keys or {}, where)
    named = described.declaration.model_copy(update={"name": name} if name else {})
    return described._replace(declaration=named)


def require_own_classes(root: Folder, name: str, declaration: Declaration) -> None:
    """Raise InputError if the `snvc.yaml` of a source under `root` renames or drops no label."""
    keys = amendment_in(root.read(join(name, FILE_NAME)))
    own = _options(declaration) if keys is None else [keys]
    if any(options.get("rename") or options.get("drop") for options in own):
        found = accounts.declared_readings(Inventory(root.data, name), declaration)
        checks.require_classes([reading for _, reading in found], own)


def _options(declaration: Declaration) -> list[dict[str, Any]]:
    return [part.options(split) for part in declaration.parts for split in part.splits]


def _declared(
    folder: Inventory, declaration: Declaration, own: Iterable[Mapping[str, Any]]
) -> Description:
    """The description of a declared dataset. `own` are the options that the user wrote."""
    found = accounts.declared_readings(folder, declaration)
    readings = [reading for _, reading in found]
    checks.require_classes(readings, own)
    for doubt in checks.doubts(readings, declared=True):
        raise InputError(doubt)
    unread = accounts.of_declaration(folder, found) if found else []
    lines = [*map(str, unread), *accounts.absences(readings)]
    return Description(declaration, folder.data, [], unread=lines)


def _detected(
    folder: Inventory,
    format_name: str | None,
    file: str,
    unlabelled: bool,
    keys: Mapping[str, Any],
    where: str,
) -> Description:
    readings, unread = detect(folder, format_name, file, unlabelled, keys)
    own = posixpath.basename(named_after(folder.data))
    title = "" if own.isascii() else own
    found = {"name": slug(own), "parts": parts_of(readings), "title": title}
    declaration = amended(Declaration.model_validate(found), keys, where)
    if not (file or format_name):  # Otherwise the names may belong to the other files.
        checks.require_classes(readings, [keys])
    lines = list(map(_found, readings[:_MOST_LINES]))
    if more := readings[_MOST_LINES:]:
        lines.append(f"Found {len(more):,} more, with {sum(one.size for one in more):,} items.")
    lines += filter(None, [suggestion(folder, namesake_only=True)])
    return Description(declaration, folder.data, lines, "", not (file or format_name), unread)


def _found(reading: Reading) -> str:
    place = ", ".join(filter(None, (reading.proposal.subset, reading.proposal.split)))
    tasks = f", for {', '.join(reading.tasks)}" if reading.tasks else ""
    return f"Found {reading.format} ({place}): {reading.paths}{tasks}"
