"""The `snvc convert` command."""

from typing import Any

import click

from pipelines.cli import options
from pipelines.cli.tables import printable


@click.command("convert", cls=options.WithBeamArguments)
@click.argument("path")
@options.description
@options.shared
def command(
    path: str,
    format_name: str | None,
    source: str | None,
    name: str | None,
    data: str | None,
    workers: int | None,
    scheduler: str | None,
    beam: tuple[str, ...],
    **values: Any,
) -> None:
    """Convert your own dataset: a folder, a file in it, an archive, a video, or a declaration.

    By default it builds every split and task that it finds. Arguments after -- go to Beam.
    """
    from pipelines.cli import running

    out, specs = values["out"], values["engines"]
    with running.runner_for(out, specs, workers, scheduler, beam, data or path) as runner:
        from converters import engines
        from converters.autodetect.describe import describe
        from pipelines import build
        from pipelines.cli import omissions, summary
        from pipelines.options import BuildOptions
        from pipelines.planning import sources
        from pipelines.planning.repacked import readable

        given = BuildOptions(**values)
        engines.check(given.engines)
        unlabelled = bool(engines.routes(given.engines, frozenset()))
        path, data = readable(path, given.out), data and readable(data, given.out)
        described = describe(path, format_name, name, data, unlabelled, source)
        for line in described.found:
            click.echo(printable(line), err=True)
        choice = sources.from_description(described, given)
        jobs = [job for chosen in choice.sources for job in chosen.jobs]
        used = {spec for job in jobs for route in job.engines.values() for spec in route}
        for idle in (spec for spec in given.engines if spec not in used):
            click.echo(engines.why_idle(idle), err=True)
        result = build.run(choice, given, runner)
        try:
            summary.finish(result)
        finally:
            for line in omissions.of(result, described.unread):
                click.echo(printable(line))
