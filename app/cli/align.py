"""`singline align`"""

from pathlib import Path

import click

from singline.app.cli.options import FILE, files
from singline.app.cli.options.listening import (
    Part,
    cache_option,
    language_option,
    listening_options,
    model_option,
    part_options,
    vocals_option,
)
from singline.app.cli.options.looks import Styling, styling_options
from singline.app.cli.terminal import progress_display
from singline.core.base.progress import Progress
from singline.core.song.document import Song
from singline.core.tasks.align import attach_audio
from singline.core.tasks.listening import Listening
from singline.core.tasks.outputs import Outputs, report_written
from singline.core.tasks.report import summary, write_report


@click.command("align")
@click.argument("audio", type=FILE)
@click.argument("lyrics", type=FILE)
@files.output_options
@files.report_option
@files.encoding_option
@listening_options(model_option, language_option, cache_option, vocals_option)
@part_options
@styling_options
def command(
    audio: Path,
    lyrics: Path,
    outputs: Outputs,
    report: Path | None,
    encoding: str | None,
    listening: Listening,
    part: Part,
    styling: Styling,
) -> None:
    """Time LYRICS against AUDIO.

    LYRICS is a plain sheet, a timed file whose times serve as hints, a project whose pins stay
    where they are, or an audio file with lyrics in its tags.
    """
    outputs.check(lyrics, audio, listening.vocals, table=report)
    song = attach_audio(files.opened(lyrics, encoding), audio, **part)
    song = styling.applied_to(song, force=outputs.force)
    with progress_display() as progress:
        deliver(listening.align(song, progress), outputs, report, listening, progress)


def deliver(
    song: Song, outputs: Outputs, report: Path | None, listening: Listening, progress: Progress
) -> None:
    """Say what there is to check in a song that has just been timed, and write it."""
    song = outputs.with_notes(song, progress, use_cache=listening.use_cache)
    for line in summary(song):
        progress.notice(line)
    outputs.write(song, progress)
    if report:
        write_report(song, report)
        report_written(report, (), progress)
