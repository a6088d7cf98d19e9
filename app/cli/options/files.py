"""Options that name the lyrics to read and the files to write."""

from pathlib import Path

import click

from singline.app.cli.options import FILE, force_option, grouped
from singline.app.cli.terminal import say
from singline.core.formats.registry import FORMATS
from singline.core.song.document import Song
from singline.core.tasks.load import load_song
from singline.core.tasks.outputs import Outputs

source_argument = click.argument("source", metavar="IN", type=FILE)
audio_option = click.option("--audio", type=FILE, help="The recording, if IN does not lead to it.")
encoding_option = click.option("--encoding", help="The text's encoding, if its detection fails.")
report_option = click.option(
    "--report", type=FILE, help="Write every finding and confidence to a JSON file."
)
output_options = grouped(
    "outputs",
    Outputs,
    click.option(
        "-o",
        "--output",
        "paths",
        type=FILE,
        multiple=True,
        required=True,
        help="A file to write, whose suffix chooses the format. May be repeated.",
    ),
    click.option(
        "--format",
        type=click.Choice(list(FORMATS)),
        help="The format, where a suffix allows several.",
    ),
    force_option,
)


def opened(source: Path, encoding: str | None) -> Song:
    song, problems = load_song(source, encoding=encoding)
    for problem in problems:
        say(f"{source}: {problem}")
    return song
