"""`singline convert`"""

from pathlib import Path
from typing import Any

import click

from singline.app.cli.styling import FILE, dressed, style_options
from singline.app.cli.terminal import progress_display, say
from singline.core.formats.registry import FORMATS
from singline.core.song.document import Song
from singline.core.song.project import SUFFIX
from singline.core.tasks.export import check_outputs, export, needs_audio, wants_notes
from singline.core.tasks.load import load_song, with_audio

source_argument = click.argument("source", metavar="IN", type=FILE)
outputs_option = click.option(
    "-o",
    "--output",
    "outputs",
    type=FILE,
    multiple=True,
    required=True,
    help="A file to write, whose suffix chooses the format. May be repeated.",
)
format_option = click.option(
    "--format", type=click.Choice(list(FORMATS)), help="The format, where a suffix allows several."
)
audio_option = click.option("--audio", type=FILE, help="The recording, if IN does not lead to it.")
encoding_option = click.option("--encoding", help="The text's encoding, if its detection fails.")
force_option = click.option("--force", is_flag=True, help="Replace outputs that exist.")


def opened(source: Path, encoding: str | None) -> Song:
    song, problems = load_song(source, encoding=encoding)
    for problem in problems:
        say(f"{source}: {problem}")
    return song


def unless_project(source: Path) -> list[Path]:
    """The input to protect. A project may be replaced, since that leaves a backup."""
    return [] if source.suffix.lower() == SUFFIX else [source]


def write_outputs(song: Song, outputs: tuple[Path, ...], format: str | None, force: bool) -> None:
    for output in outputs:
        for loss in export(song, output, format=format, force=force):
            say(f"{output}: {loss}")


@click.command("convert")
@source_argument
@outputs_option
@format_option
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
    """Write a project or any timed file in other formats. No time is changed.

    UltraStar and MIDI outputs get their notes from the recording, if it is known.
    """
    protected = unless_project(source) + ([audio] if audio else [])
    check_outputs(outputs, format=format, force=force, protected=protected)
    song = opened(source, encoding)
    if audio or any(map(needs_audio, outputs)):
        song = with_audio(song, source, audio)
    song = dressed(song, looks, force)
    if wants_notes(song, outputs, format):
        from singline.core.tasks.melody import with_notes_for

        with progress_display() as progress:
            song = with_notes_for(song, outputs, format, progress)
    write_outputs(song, outputs, format, force)
