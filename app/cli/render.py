"""`singline render`"""

from pathlib import Path

import click

from singline.app.cli.options import FILE, files, force_option
from singline.app.cli.options.listening import separator_option
from singline.app.cli.options.looks import Styling, styling_options
from singline.app.cli.terminal import progress_display
from singline.core.base.places import check_places
from singline.core.tasks.load import with_audio
from singline.core.tasks.outputs import report_written
from singline.core.tasks.render import outputs_of, render
from singline.core.tasks.separate import with_backing


@click.command("render")
@files.source_argument
@click.option(
    "-o",
    "--output",
    type=FILE,
    required=True,
    help=".mp4 for a video, .mov or .webm for a transparent one, .mkv for soft subtitles, "
    "or .cdg for MP3+G.",
)
@force_option
@files.audio_option
@click.option("--backing", type=FILE, help="Play this track instead. Its offset is found.")
@click.option("--accompaniment", is_flag=True, help="Play the song without its vocals.")
@separator_option
@click.option("--video", type=FILE, help="Loop this video behind the lyrics.")
@click.option("--resolution", default=1080, show_default=True, help="The picture's shorter side.")
@click.option("--allow-missing-glyphs", is_flag=True, help="Render even what no font can draw.")
@files.encoding_option
@styling_options
def command(
    source: Path,
    output: Path,
    force: bool,
    audio: Path | None,
    backing: Path | None,
    accompaniment: bool,
    separator: str | None,
    video: Path | None,
    resolution: int,
    allow_missing_glyphs: bool,
    encoding: str | None,
    styling: Styling,
) -> None:
    """Make a karaoke video from a project or any timed file."""
    song = with_audio(files.opened(source, encoding), source, audio)
    song, sound = with_backing(song, backing, accompaniment, separator)
    paths = outputs_of(output, song, sound)
    check_places(paths, force=force, protected=[source])
    with progress_display() as progress:
        remarks = render(
            styling.applied_to(song, force=force),
            output,
            progress,
            backing=sound,
            video=video,
            resolution=resolution,
            allow_missing_glyphs=allow_missing_glyphs,
            force=force,
        )
        for path in paths:
            report_written(path, remarks if path == output else (), progress)
