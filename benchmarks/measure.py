"""Times one case in this process: its build, `validate` and the reader, each beside its floor."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

import corpus
from benchmarks import floors
from benchmarks.cases import CASES, Case
from benchmarks.drawn import LARGE, SMALL, Size
from benchmarks.stages import Profile, profile
from converters.demo.files import declare
from corpus.errors import SnvcError
from corpus.validation import validate
from pipelines import build
from pipelines.execution.worker import InlineRunner
from pipelines.options import BuildOptions
from pipelines.planning import sources


class Timing(NamedTuple):
    """The CPU seconds of some work and of its floor."""

    actual: float
    floor: float


class Result(NamedTuple):
    task: str
    source: str
    size: str
    samples: int
    bytes: int
    build: Timing
    validate: Timing
    read: Timing
    profile: Profile


def write(case: Case, size: Size, count: int, data: Path) -> None:
    folder = data / case.source
    declare(folder, tasks=[case.task], **case.write(folder, size, count))


def convert(case: Case, data: Path, out: Path, max_side: int | None = None) -> int:
    """Build a case from native files to a new corpus, and return the number of samples."""
    options = BuildOptions(str(out), tasks=(case.task,), max_side=max_side)
    choice = sources.from_catalogue([case.source], str(data), options)
    result = build.run(choice, options, InlineRunner())
    for message in result.failures.values():
        raise SnvcError(f"{case.task} from {case.source}: {message}")
    return sum(piece.rows for piece in result.corpus.slices)


def timed(actual: floors.Work, floor: floors.Work, repeats: int) -> Timing:
    """The best times of some work and its floor, taken in turns so that a busy spell slows both."""

    def seconds(run: floors.Work) -> float:
        start = time.process_time()
        run()
        return time.process_time() - start

    rounds = [(seconds(actual), seconds(floor)) for _ in range(repeats)]
    return Timing(*map(min, zip(*rounds, strict=True)))


def measure(
    case: Case, size: Size, scale: float, repeats: int, max_side: int | None = None
) -> Result:
    with TemporaryDirectory(prefix="snvc-bench-") as scratch:
        data, out = Path(scratch, "data"), Path(scratch, "out")
        count = case.small if size == SMALL else case.large
        write(case, size, max(round(count * scale), 2), data)
        samples = convert(case, data, out, max_side)  # Also pays for the imports.
        shards = sorted(out.glob("data/**/*.parquet"))

        def run() -> None:
            convert(case, data, Path(mkdtemp(dir=scratch)), max_side)

        def check() -> None:
            if findings := validate(out).findings:
                raise SnvcError(f"{case.task} from {case.source} is invalid: {findings[0]}")

        def read() -> None:
            deque(corpus.open(out, data, without_images=True), 0)

        floor = floors.build(data / case.source, shards, case.skips)
        return Result(
            case.task,
            case.source,
            size.name,
            samples,
            sum(shard.stat().st_size for shard in shards),
            timed(run, floor, repeats),
            timed(check, partial(floors.validate, shards), repeats),
            timed(read, partial(floors.read, shards, data), repeats),
            profile(run, repeats),
        )


def results(
    tasks: Sequence[str],
    sizes: Sequence[str],
    scale: float,
    repeats: int,
    max_side: int | None = None,
) -> Iterator[Result]:
    for size in (SMALL, LARGE):
        for case in CASES:
            if size.name in sizes and case.task in tasks:
                yield measure(case, size, scale, repeats, max_side)
