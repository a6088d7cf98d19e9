"""`singline convert`"""

from pathlib import Path

import click

from singline.app.cli.options import files
from singline.app.cli.options.looks import Styling, styling_options
from singline.app.cli.terminal import progress_display
from singline.core.tasks.export import needs_audio
from singline.core.tasks.load import with_audio
from singline.core.tasks.outputs import Outputs


@click.command("convert")
@files.source_argument
@files.output_options
@files.audio_option
@files.encoding_option
@styling_options
def command(
    source: Path, outputs: Outputs, audio: Path | None, encoding: str | None, styling: Styling
) -> None:
    """Write a project or any timed file in other formats. No time is changed.

    UltraStar and MIDI outputs get their notes from the recording, if it is known.
    """
    outputs.check(source, audio)
    song = files.opened(source, encoding)
    if audio or any(map(needs_audio, outputs.paths)):
        song = with_audio(song, source, audio)
    song = styling.applied_to(song, force=outputs.force)
    with progress_display() as progress:
        outputs.write(outputs.with_notes(song, progress), progress)
