"""The `snvc build` command."""

from typing import Any

import click

from pipelines.cli import options


@click.command("build", cls=options.WithBeamArguments)
@click.argument("names", nargs=-1, metavar="[SOURCE]...")
@click.option("--data", metavar="ROOT", help="Holds each source in the folder of its name.")
@options.commercial
@options.shared
def command(
    names: tuple[str, ...],
    data: str | None,
    workers: int | None,
    scheduler: str | None,
    beam: tuple[str, ...],
    **values: Any,
) -> None:
    """Build catalogue sources: those named, or all that are under ROOT.

    By default it builds the training split and each source's declared tasks, and only what has
    changed. ROOT defaults to that of the last build. Arguments after -- go to Beam.
    """
    from pipelines.cli import running

    out, specs = values["out"], values["engines"]
    with running.runner_for(out, specs, workers, scheduler, beam, data) as runner:
        from pipelines import build
        from pipelines.cli import summary
        from pipelines.options import BuildOptions
        from pipelines.planning import sources

        given = BuildOptions(**values)
        choice = sources.from_catalogue(names, data, given)
        summary.finish(build.run(choice, given, runner), choice.absent)
