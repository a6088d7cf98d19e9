"""`singline render`"""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from singline.app.cli import convert
from singline.app.cli.sound import separator_option
from singline.app.cli.styling import FILE, dressed, style_options
from singline.app.cli.terminal import progress_display, say
from singline.core.base.places import check_places
from singline.core.song.stems import StemKind
from singline.core.tasks.load import with_audio
from singline.core.tasks.recording import recording_of
from singline.core.tasks.render import outputs_of, render
from singline.core.tasks.separate import with_separator


@click.command("render")
@convert.source_argument
@click.option(
    "-o",
    "--output",
    type=FILE,
    required=True,
    help=".mp4 for a video, .mov or .webm for a transparent one, .mkv for soft subtitles, "
    "or .cdg for MP3+G.",
)
@convert.audio_option
@click.option("--backing", type=FILE, help="Play this track instead. Its offset is found.")
@click.option("--accompaniment", is_flag=True, help="Play the song without its vocals.")
@separator_option
@click.option("--video", type=FILE, help="Loop this video behind the lyrics.")
@click.option("--resolution", default=1080, show_default=True, help="The picture's shorter side.")
@click.option("--allow-missing-glyphs", is_flag=True, help="Render even what no font can draw.")
@convert.encoding_option
@convert.force_option
@style_options
def command(
    source: Path,
    output: Path,
    audio: Path | None,
    backing: Path | None,
    accompaniment: bool,
    separator: str | None,
    video: Path | None,
    resolution: int,
    allow_missing_glyphs: bool,
    encoding: str | None,
    force: bool,
    **looks: Any,
) -> None:
    """Make a karaoke video from a project or any timed file."""
    song = dressed(with_audio(convert.opened(source, encoding), source, audio), looks, force)
    if backing and (accompaniment or separator):
        raise click.UsageError("Give --backing or --accompaniment, not both.")
    if separator:
        song = replace(song, recording=with_separator(recording_of(song), separator))
    sound = StemKind.ACCOMPANIMENT if accompaniment or separator else backing
    check_places(outputs_of(output, song, sound), force=force, protected=[source])
    with progress_display() as progress:
        remarks = render(
            song,
            output,
            progress,
            backing=sound,
            video=video,
            resolution=resolution,
            allow_missing_glyphs=allow_missing_glyphs,
            force=force,
        )
    for remark in remarks:
        say(f"{output}: {remark}")
