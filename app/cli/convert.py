"""`singline convert`"""

from pathlib import Path
from typing import Any

import click

from singline.app.cli.styling import FILE, dressed, style_options
from singline.app.cli.terminal import say
from singline.core.formats.registry import FORMATS
from singline.core.song.document import Song
from singline.core.song.project import SUFFIX
from singline.core.tasks.export import check_outputs, export, needs_audio
from singline.core.tasks.load import load_song, with_audio

source_argument = click.argument("source", metavar="IN", type=FILE)
audio_option = click.option("--audio", type=FILE, help="The recording, if IN does not lead to it.")
encoding_option = click.option("--encoding", help="IN's encoding, such as cp1251. Else detected.")
force_option = click.option("--force", is_flag=True, help="Replace outputs that exist.")


def opened(source: Path, encoding: str | None) -> Song:
    song, problems = load_song(source, encoding=encoding)
    for problem in problems:
        say(f"{source}: {problem}")
    return song


@click.command("convert")
@source_argument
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
@audio_option
@encoding_option
@force_option
@style_options
def command(
    source: Path,
    outputs: tuple[Path, ...],
    format: str | None,
    audio: Path | None,
    encoding: str | None,
    force: bool,
    **looks: Any,
) -> None:
    """Write a project or any timed file in other formats. No time is changed."""
    protected = [] if source.suffix.lower() == SUFFIX else [source]  # a project leaves a backup
    protected += [audio] if audio else []
    check_outputs(outputs, format=format, force=force, protected=protected)
    song = opened(source, encoding)
    if audio or any(map(needs_audio, outputs)):
        song = with_audio(song, source, audio)
    song = dressed(song, looks, force)
    for output in outputs:
        for loss in export(song, output, format=format, force=force):
            say(f"{output}: {loss}")
