"""`singline convert`"""

from pathlib import Path

import click

from singline.core.formats.registry import FORMATS
from singline.core.song.project import SUFFIX
from singline.core.tasks.export import check_outputs, export
from singline.core.tasks.load import load_song

FILE = click.Path(path_type=Path)


@click.command("convert")
@click.argument("source", metavar="IN", type=FILE)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=FILE,
    multiple=True,
    required=True,
    help="A file to write, whose suffix chooses the format. May be repeated.",
)
@click.option(
    "--format", type=click.Choice(list(FORMATS)), help="The format, where a suffix allows several."
)
@click.option("--encoding", help="IN's text encoding, such as cp1251. Detected by default.")
@click.option("--force", is_flag=True, help="Replace outputs that exist.")
def command(
    source: Path, outputs: tuple[Path, ...], format: str | None, encoding: str | None, force: bool
) -> None:
    """Write a project or any timed file in other formats. No time is changed."""
    protected = [] if source.suffix.lower() == SUFFIX else [source]  # a project leaves a backup
    check_outputs(outputs, format=format, force=force, protected=protected)
    song, problems = load_song(source, encoding=encoding)
    for problem in problems:
        click.echo(f"{source}: {problem}", err=True)
    for output in outputs:
        for loss in export(song, output, format=format, force=force):
            click.echo(f"{output}: {loss}", err=True)
