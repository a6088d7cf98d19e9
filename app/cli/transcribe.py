"""`singline transcribe`"""

from pathlib import Path

import click

from singline.app.cli.align import deliver
from singline.app.cli.options import FILE, files
from singline.app.cli.options.listening import (
    Part,
    cache_option,
    language_option,
    listening_options,
    part_options,
    vocals_option,
)
from singline.app.cli.options.looks import Styling, styling_options
from singline.app.cli.terminal import progress_display
from singline.core.models.catalog import AUTO
from singline.core.song.document import Song
from singline.core.tasks.align import attach_audio
from singline.core.tasks.listening import Listening
from singline.core.tasks.outputs import Outputs
from singline.core.tasks.transcribe import transcript_summary

_model_option = click.option(
    "--model",
    default=AUTO,
    help="auto, fast, lyrics, whisper, or a CTC or Whisper checkpoint's hub id or folder.",
)


@click.command("transcribe")
@click.argument("audio", type=FILE)
@files.output_options
@files.report_option
@listening_options(_model_option, language_option, cache_option, vocals_option)
@part_options
@styling_options
def command(
    audio: Path,
    outputs: Outputs,
    report: Path | None,
    listening: Listening,
    part: Part,
    styling: Styling,
) -> None:
    """Write down the words sung in AUDIO, and time them.

    Expect mistakes: open the result with `singline edit`, where doubtful words are marked. A
    .txt output is plain lyrics, unless --format says otherwise.
    """
    outputs = outputs.with_plain_text()
    outputs.check(None, audio, listening.vocals, table=report)
    song = styling.applied_to(attach_audio(Song(), audio, **part), force=outputs.force)
    with progress_display() as progress:
        song = listening.transcribe(song, progress)
        progress.notice(transcript_summary(song))
        deliver(song, outputs, report, listening, progress)
