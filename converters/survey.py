"""What of a declared source lies under the data root, and the jobs that would build it."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from posixpath import dirname
from typing import Literal

from converters import engines, sources
from converters.declaration import FILE_NAME, Declaration, Part, parse
from converters.formats.amendments import amended, amendment_in
from converters.io.folder import Folder, join
from converters.io.repack import tar_name
from converters.io.wrappers import with_wrappers
from converters.job import Job, make_reader
from converters.reading.base import Format
from corpus import tasks
from corpus.errors import InputError, UsageError
from corpus.files.tables import is_archive
from corpus.files.tree import Tree
from corpus.splits import SPLITS, Split
from corpus.store.storage import absolute

ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar", ".zst")


@dataclass(frozen=True)
class Skip:
    """A wanted task that cannot be built, in one subset and split or in any."""

    task: str
    """The task's name; empty for a source that declares none."""
    why: str
    subset: str = ""
    split: str = ""
    incomplete: bool = False
    """Whether it lacks only files or engines."""

    @property
    def what(self) -> str:
        """The task and where it was skipped, as messages name them."""
        where = "/".join(filter(None, (self.subset, self.split)))
        return f"{self.task} ({where})" if where else self.task or "anything"


@dataclass(frozen=True)
class Selection:
    """The jobs that would build a source, and what they leave out."""

    jobs: tuple[Job, ...] = ()
    skips: tuple[Skip, ...] = ()
    optional: frozenset[str] = frozenset()
    """Tasks that nobody named, to be left out quietly if the labels give nothing."""
    absent_splits: frozenset[str] = frozenset()
    """The wanted splits that are declared, but of which no part has its files."""

    @property
    def tasks(self) -> set[str]:
        return {task for job in self.jobs for task in job.tasks}


def by_reason(skips: Iterable[Skip]) -> list[str]:
    """One sentence for each reason, with all that it kept from being built."""
    together: dict[str, dict[str, None]] = {}
    for skip in skips:
        together.setdefault(skip.why, {})[skip.what] = None
    return [f"{', '.join(whats)}: {why}" for why, whats in together.items()]


@dataclass
class Presence:
    state: Literal["present", "incomplete", "absent"]
    missing: list[str]
    packed: list[str]
    """The archives that cannot be read in place."""
    causes: list[str]
    """For each of `packed`, the cause or the cure."""

    def __str__(self) -> str:
        if self.state != "incomplete":
            return self.state
        lacking = f"incomplete: no {', '.join(self.missing[:3])}"
        return "; ".join([lacking, *self.causes][:4])


def data_root(url: str) -> Folder:
    """The folder or archive at a path or URL. Raises UsageError if there is none."""
    url = absolute(url)
    tree = Tree(url)
    if not tree.exists():
        if tree.store.kind(tree.store.root):
            raise UsageError(f"{url} is neither a folder, a zip nor a plain tar.")
        raise UsageError(f"{url} does not exist.")
    require_utf8(url)
    return Folder(url)


def unread_archives(folder: Folder, base: str = "") -> dict[str, str]:
    """The archives of the source in `base` whose files cannot all be seen, each with the cause."""
    beside = folder.paths([base, f"{base}.*"], ARCHIVES) if base else []
    causes, listing = {}, folder.listing(base)
    for path in folder.paths([join(base, "*")], ARCHIVES) or beside:
        if not (
            is_archive(path) and path.rpartition("/")[2] in folder.listing(dirname(path)).loose
        ):
            can_repack = base and path not in beside and tar_name(path)
            causes[path] = f"unpack {path}" + (
                f", or let `snvc download {base}` repack it" if can_repack else ""
            )
        elif path in beside and not listing.mounts:
            causes[path] = f"move {path} into {base}/"
    for archive, drop in listing.problems:
        if not base or archive.link in beside or "/" in archive.link:
            causes[archive.link] = drop.detail
    return causes


def require_utf8(path: str) -> None:
    if re.search("[\ud800-\udfff]", path):
        raise InputError(f"Rename {path!r}: its name is not UTF-8.")


def declared(root: Folder, name: str) -> Declaration:
    """The catalogue's declaration, unless the source's folder amends it or holds its own."""
    path = join(name, FILE_NAME)
    if not root.exists(path):
        return sources.get(name)
    text = root.read(path)
    if name in sources.names() and (keys := amendment_in(text)) is not None:
        return amended(sources.get(name), keys | {"name": name}, path)
    own = parse(text, name, path)
    if name not in sources.names():
        return own.model_copy(update={"name": name})
    given = {key: getattr(own, key) for key in own.model_fields_set - {"name"}}
    return sources.get(name).model_copy(
        update=given | {"parts": own.parts or sources.get(name).parts}
    )


def _same_as(part: Part) -> tuple[str, str, str] | None:
    if not (part.same_as and part.tasks):
        return None
    source, _, subset = part.same_as.partition("/")
    return source, subset, part.same_task or part.tasks[0]


class Survey:
    def __init__(self, declaration: Declaration, data: str, base: str | None = None) -> None:
        """Look at the folder `base` under the root `data`; by default, the source's name."""
        self.declaration = declaration
        self._base = declaration.name if base is None else base
        self._data = data
        self._folders: dict[str, Folder] = {}

    def reader(self, part: Part, split: Split) -> Format:
        return make_reader(part.format, part.options(split), self.declaration.name)

    def absent(self) -> bool:
        """Whether the source has neither files nor an archive of them."""
        root = self._folder("")
        listing = root.listing(self._base)
        return not (listing.files or listing.folders or self._packed())

    def presence(self) -> Presence:
        """Whether the files of the training split are there or, without one, of the first."""
        if self.absent():
            return Presence("absent", [f"{self._base}/"], [], [])
        missing = [] if self.declaration.parts else [join(self._base, FILE_NAME)]
        has_training_split = any("train" in part.splits for part in self.declaration.parts)
        lacking: dict[tuple[str, Split, str | int], list[list[str]]] = {}
        for number, part in enumerate(self.declaration.parts):
            split = next(split for split in SPLITS if split in part.splits)
            if split == "train" or not has_training_split:
                absent = self._locate(self.reader(part, split))[1]
                for task in part.tasks or (number,):
                    lacking.setdefault((part.subset, split, task), []).append(absent)
        # A task that is declared in several formats needs only one of them.
        missing += (path for each in lacking.values() if all(each) for path in each[0])
        missing = list(dict.fromkeys(missing))
        packed = self._packed()
        return Presence(
            "incomplete" if missing else "present", missing, [*packed], [*packed.values()]
        )

    def fits(self, folders: dict[str, Folder]) -> bool:
        """Whether some part finds all its files. Surveys of one root share `folders`."""
        self._folders = folders
        readers = (
            self.reader(one, split) for one in self.declaration.parts for split in one.splits
        )
        return any(not self._locate(reader)[1] for reader in readers)

    def select(
        self, splits: Collection[str], wanted: Sequence[str] | None, specs: tuple[str, ...] = ()
    ) -> Selection:
        """The jobs for these splits and tasks, given the engines in `specs`.

        `wanted` None stands for the declared tasks.
        """
        declaration = self.declaration
        if not declaration.parts:
            why = f"no layout is known; describe its files in {join(self._base, FILE_NAME)}"
            return Selection(skips=tuple(Skip(task, why) for task in declaration.tasks or [""]))
        found: list[Selection] = []
        absent = set()
        for split in (split for split in SPLITS if split in splits):
            parts = [part for part in declaration.parts if split in part.splits]
            if parts and all(self._locate(self.reader(part, split))[1] for part in parts):
                absent.add(split)
            for subset in dict.fromkeys(part.subset for part in parts):
                peers = [part for part in parts if part.subset == subset]
                found.append(self._select(peers, split, wanted, specs))
        skips = [skip for one in found for skip in one.skips]
        met = {skip.task for skip in skips}.union(*(one.tasks for one in found))
        unmet = [task for task in wanted or declaration.tasks if task not in met]
        return Selection(
            tuple(job for one in found for job in one.jobs),
            (*skips, *(Skip(task, self._why_not(task, splits)) for task in unmet)),
            frozenset[str]().union(*(one.optional for one in found)),
            frozenset(absent),
        )

    def _select(
        self, parts: list[Part], split: Split, wanted: Sequence[str] | None, specs: tuple[str, ...]
    ) -> Selection:
        """The selection for the parts of one subset, in one split."""
        readers = [self.reader(part, split) for part in parts]
        specs = () if any(reader.prebuilt for reader in readers) else specs
        routes = [engines.routes(specs, reader.offers(), reader.footage) for reader in readers]
        located = cache(lambda number: self._locate(readers[number]))
        skip = partial(Skip, subset=parts[0].subset, split=split)
        chosen: dict[int, list[str]] = {}
        skips, optional = [], set()
        for task in (task for task in tasks.NAMES if wanted is None or task in wanted):
            able = [n for n in range(len(parts)) if task in routes[n]]
            offering = {n for n in able if task in readers[n].offers()}
            able.sort(key=lambda n: task not in readers[n].preferred_for)
            if not self._maker(specs, task):
                able.sort(key=lambda n: n not in offering)
            owners = [n for n, part in enumerate(parts) if task in (part.tasks or ())]
            if wanted is None and not owners:
                unasked = task not in tasks.ON_REQUEST
                open_ended = [n for n in able if parts[n].tasks is None and unasked]
                # The catalogue has its reasons to leave out a task that a format offers.
                if self.declaration.published and task not in self.declaration.engines:
                    able = [
                        n for n in able if n not in offering or engines.improve(routes[n][task])
                    ]
                able = open_ended or [n for n in able if routes[n][task]]
                optional.add(task)
            candidates = sorted(owners or able, key=lambda n: bool(located(n)[1]))
            if not candidates:
                if readers[0].footage and (why := engines.why_not_from_footage(task)):
                    skips.append(skip(task, why, incomplete=True))
            elif task not in routes[number := candidates[0]]:
                why = f"the format {parts[number].format}, as declared, cannot give it"
                skips.append(skip(task, why))
            elif missing := located(number)[1]:
                skips.append(skip(task, self._why_missing(missing[0]), incomplete=True))
            else:
                chosen.setdefault(number, []).append(task)

        jobs = []
        for number, names in sorted(chosen.items()):
            part, offered = parts[number], readers[number].offers()
            used = {
                task: self._engines(specs, task, routes[number][task], offered, bool(wanted))
                for task in names
            }
            jobs.append(
                Job(
                    source=self.declaration.name,
                    subset=part.subset,
                    split=split,
                    format=part.format,
                    options=part.options(split),
                    base=located(number)[0],
                    tasks=tuple(names),
                    engines={task: route for task, route in used.items() if route},
                    relabelled=tuple(t for t in names if t in offered and self._maker(specs, t)),
                    origin=self.declaration.origin_of(part),
                    same_as=_same_as(part),
                )
            )
        return Selection(tuple(jobs), tuple(skips), frozenset(optional))

    def _engines(
        self,
        specs: tuple[str, ...],
        task: str,
        route: tuple[str, ...],
        offered: frozenset[str],
        named: bool,
    ) -> tuple[str, ...]:
        """The engines for a task. A published one takes its labels as the published corpus did."""
        declared = self.declaration.engines.get(task)
        if task in self.declaration.published and task in offered and not (declared or named):
            return ()
        maker = self._maker(specs, task)
        return (maker,) if maker else tuple(spec for spec in specs if spec in route)

    def _maker(self, specs: tuple[str, ...], task: str) -> str | None:
        """The engine among `specs` by which the published corpus labelled a task from pixels."""
        declared = self.declaration.engines.get(task)
        return engines.from_pixels(specs, declared, task) if declared else None

    def _why_missing(self, path: str) -> str:
        if ".." in path.split("/"):
            return f"no {path}; a path may not climb, so start from a higher folder with --data"
        return "; ".join([f"no {path}", *self._packed().values()][:4])

    def _why_not(self, task: str, splits: Collection[str]) -> str:
        parts = self.declaration.parts
        if not any(split in part.splits for part in parts for split in splits):
            known = [split for split in SPLITS if any(split in part.splits for part in parts)]
            return f"it has no {' or '.join(splits)} split; give --split {' or '.join(known)}"
        if engine := self.declaration.engines.get(task):
            offered = frozenset[str]().union(
                *(self.reader(part, split).offers() for part in parts for split in part.splits)
            )
            if task in engines.routes([engine], offered):
                return f"needs --engine {engine}"
            if route := engines.routes(engines.NAMES, offered).get(task):
                return "needs --engine " + " --engine ".join(route)
        return f"the labels of its {' or '.join(splits)} split cannot give it"

    def _locate(self, reader: Format) -> tuple[str, list[str]]:
        """The folder that paths start from, and what is missing there."""
        best: tuple[str, list[str]] | None = None
        for base in with_wrappers(self._folder(""), [self._base]):
            folder = self._folder(base)
            needs = reader.expects()
            missing = [folder.link(need[0]) for need in needs if not any(map(folder.has, need))]
            if best is None or len(missing) < len(best[1]):
                best = base, missing
            if not missing:
                break
        assert best
        return best

    def _packed(self) -> dict[str, str]:
        return unread_archives(self._folder(""), self._base)

    def _folder(self, base: str) -> Folder:
        if base not in self._folders:
            self._folders[base] = self._folder("").at(base) if base else Folder(self._data)
        return self._folders[base]
