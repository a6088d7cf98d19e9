"""`singline translate`"""

from pathlib import Path

import click

from singline.app.cli.options import files
from singline.app.cli.options.translating import endpoint_options
from singline.app.cli.terminal import progress_display
from singline.core.tasks.outputs import Outputs
from singline.core.tasks.translate import translate_song
from singline.core.tasks.translator import ENGLISH, Endpoint


@click.command("translate")
@files.source_argument
@files.output_options
@click.option("--into", default=ENGLISH, show_default=True, help="The language, by name.")
@endpoint_options
@click.option("--overwrite", is_flag=True, help="Replace translations that lines already have.")
@files.encoding_option
def command(
    source: Path,
    outputs: Outputs,
    into: str,
    endpoint: Endpoint,
    overwrite: bool,
    encoding: str | None,
) -> None:
    """Fill the translation row of a project or any lyric file.

    The key is read from $OPENAI_API_KEY.
    """
    outputs.check(source)
    song = files.opened(source, encoding)
    with progress_display() as progress:
        song = translate_song(song, progress, endpoint=endpoint, into=into, overwrite=overwrite)
        translated = sum(bool(line.translation) for line in song.lines)
        progress.notice(f"{translated} of {len(song.lines)} lines have a translation.")
        outputs.write(song, progress)
