"""`singline align`"""

from pathlib import Path
from typing import Any

import click

from singline.app.cli import convert
from singline.app.cli.sound import device_option, part_options, vocals_options
from singline.app.cli.styling import FILE, dressed, style_options
from singline.app.cli.terminal import progress_display, say
from singline.core.base.places import check_places
from singline.core.models.catalog import AUTO
from singline.core.tasks.align import align_song, attach_audio, check_lyrics, in_language
from singline.core.tasks.export import check_outputs, wants_notes
from singline.core.tasks.report import summary, write_report
from singline.core.tasks.separate import as_heard

model_option = click.option(
    "--model", default=AUTO, help="auto, fast, lyrics, or a CTC checkpoint's hub id or folder."
)


@click.command("align")
@click.argument("audio", type=FILE)
@click.argument("lyrics", type=FILE)
@convert.outputs_option
@convert.format_option
@model_option
@click.option("--language", help="The lyrics' language, such as en or ja. Else detected.")
@device_option
@click.option("--no-cache", is_flag=True, help="Listen again, and do not keep what was heard.")
@click.option("--report", type=FILE, help="Write every finding and confidence to a JSON file.")
@part_options
@vocals_options
@convert.encoding_option
@convert.force_option
@style_options
def command(
    audio: Path,
    lyrics: Path,
    outputs: tuple[Path, ...],
    format: str | None,
    model: str,
    language: str | None,
    device: str,
    no_cache: bool,
    report: Path | None,
    from_ms: int | None,
    to_ms: int | None,
    track: int | None,
    separate: bool,
    vocals: Path | None,
    separator: str | None,
    encoding: str | None,
    force: bool,
    **looks: Any,
) -> None:
    """Time LYRICS against AUDIO.

    LYRICS is a plain sheet, a timed file whose times serve as hints, a project whose pins stay
    where they are, or an audio file with lyrics in its tags.
    """
    protected = [audio, *filter(None, [vocals]), *convert.unless_project(lyrics)]
    check_outputs(outputs, format=format, force=force, protected=protected)
    if report:
        check_places([*outputs, report], force=force, protected=protected)
        check_places([report], force=force, protected=[lyrics])
    song = in_language(convert.opened(lyrics, encoding), language)
    song = attach_audio(song, audio, track=track, from_ms=from_ms, to_ms=to_ms)
    song = dressed(song, looks, force)
    with progress_display() as progress:
        check_lyrics(song)
        song = as_heard(song, progress, separate, vocals, separator, device)
        song = align_song(song, progress, model=model, device=device, use_cache=not no_cache)
        if wants_notes(song, outputs, format):
            from singline.core.tasks.melody import with_notes_for

            song = with_notes_for(song, outputs, format, progress, use_cache=not no_cache)
    for line in summary(song):
        say(line)
    if report:
        write_report(song, report)
    convert.write_outputs(song, outputs, format, force)
