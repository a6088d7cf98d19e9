"""`singline separate`"""

from pathlib import Path

import click

from singline.app.cli.options import FILE, FOLDER, force_option
from singline.app.cli.options.listening import SEPARATOR_HELP, Part, device_option, part_options
from singline.app.cli.terminal import progress_display, say
from singline.core.audio.encode import CODECS
from singline.core.song.document import Song
from singline.core.tasks.align import attach_audio
from singline.core.tasks.write_stems import write_stems


@click.command("separate")
@click.argument("audio", type=FILE)
@click.option("-o", "--out", "folder", type=FOLDER, help="Where to write. Else beside AUDIO.")
@click.option("--format", type=click.Choice(list(CODECS)), default="wav", show_default=True)
@click.option("--model", help=SEPARATOR_HELP)
@device_option
@part_options
@force_option
def command(
    audio: Path,
    folder: Path | None,
    format: str,
    model: str | None,
    device: str,
    part: Part,
    force: bool,
) -> None:
    """Split AUDIO into NAME.vocals.wav and NAME.accompaniment.wav."""
    song = attach_audio(Song(), audio, **part)
    with progress_display() as progress:
        files = write_stems(
            song, folder, progress, format=format, model=model, device=device, force=force
        )
    say(f"Wrote {' and '.join(map(str, files.values()))}.")
