"""`singline translate`"""

from pathlib import Path

import click

from singline.app.cli import convert
from singline.app.cli.terminal import progress_display, say
from singline.core.tasks.export import check_outputs
from singline.core.tasks.translate import translate_song
from singline.core.tasks.translator import DEFAULT_MODEL, ENGLISH, Endpoint

endpoint_option = click.option(
    "--endpoint",
    metavar="URL",
    help="An OpenAI-compatible server, which is sent the lyrics. Else $OPENAI_BASE_URL, or OpenAI.",
)
translator_option = click.option(
    "--translator", default=DEFAULT_MODEL, show_default=True, help="The server's model."
)


@click.command("translate")
@convert.source_argument
@convert.outputs_option
@convert.format_option
@click.option("--into", default=ENGLISH, show_default=True, help="The language, by name.")
@endpoint_option
@translator_option
@click.option("--overwrite", is_flag=True, help="Replace translations that lines already have.")
@convert.encoding_option
@convert.force_option
def command(
    source: Path,
    outputs: tuple[Path, ...],
    format: str | None,
    into: str,
    endpoint: str | None,
    translator: str,
    overwrite: bool,
    encoding: str | None,
    force: bool,
) -> None:
    """Fill the translation row of a project or any lyric file.

    The key is read from $OPENAI_API_KEY.
    """
    check_outputs(outputs, format=format, force=force, protected=convert.unless_project(source))
    song, server = convert.opened(source, encoding), Endpoint(endpoint, translator)
    with progress_display() as progress:
        song = translate_song(song, progress, endpoint=server, into=into, overwrite=overwrite)
    translated = sum(bool(line.translation) for line in song.lines)
    say(f"{translated} of {len(song.lines)} lines have a translation.")
    convert.write_outputs(song, outputs, format, force)
