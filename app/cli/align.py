"""`singline align`"""

import math
import re
from pathlib import Path
from typing import Any

import click

from singline.app.cli import convert
from singline.app.cli.styling import FILE, dressed, style_options
from singline.app.cli.terminal import progress_display, say
from singline.core.models.catalog import AUTO
from singline.core.models.devices import DEVICE_NAMES
from singline.core.tasks.align import align_song, attach_audio, in_language
from singline.core.tasks.export import check_outputs, check_places
from singline.core.tasks.report import summary, write_report

model_option = click.option(
    "--model", default=AUTO, help="auto, fast, lyrics, or a CTC checkpoint's hub id or folder."
)
device_option = click.option("--device", type=click.Choice(DEVICE_NAMES), default="auto")


def _time(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if not re.fullmatch(r"(\d{1,4}:){0,2}\d{1,6}(\.\d*)?", text):
        raise click.BadParameter("give seconds, m:ss or h:mm:ss.")
    parts = reversed(text.split(":"))
    return round(1000 * math.fsum(float(part) * 60**place for place, part in enumerate(parts)))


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
@click.option("--from", "from_ms", metavar="TIME", callback=_time, help="Where the song begins.")
@click.option("--to", "to_ms", metavar="TIME", callback=_time, help="Where it ends.")
@click.option("--track", type=click.IntRange(1), help="The audio track, counted from 1.")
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
    encoding: str | None,
    force: bool,
    **looks: Any,
) -> None:
    """Time LYRICS against AUDIO.

    LYRICS is a plain sheet, a timed file whose times serve as hints, a project whose pins stay
    where they are, or an audio file with lyrics in its tags.
    """
    protected = [audio, *convert.unless_project(lyrics)]
    check_outputs(outputs, format=format, force=force, protected=protected)
    if report:
        check_places([*outputs, report], force=force, protected=protected)
        check_places([report], force=force, protected=[lyrics])
    song = in_language(convert.opened(lyrics, encoding), language)
    track = None if track is None else track - 1
    song = attach_audio(song, audio, track=track, from_ms=from_ms, to_ms=to_ms)
    song = dressed(song, looks, force)
    with progress_display() as progress:
        song = align_song(song, progress, model=model, device=device, use_cache=not no_cache)
    for line in summary(song):
        say(line)
    if report:
        write_report(song, report)
    convert.write_outputs(song, outputs, format, force)
