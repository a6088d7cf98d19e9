"""`singline transcribe`"""

from pathlib import Path
from typing import Any

import click

from singline.app.cli import convert
from singline.app.cli.sound import device_option, part_options, vocals_options
from singline.app.cli.styling import FILE, dressed, style_options
from singline.app.cli.terminal import progress_display, say
from singline.core.base.places import check_places
from singline.core.formats.plain import FORMAT as PLAIN
from singline.core.models.catalog import AUTO
from singline.core.song.document import Song
from singline.core.tasks.align import attach_audio, in_language
from singline.core.tasks.export import check_outputs, wants_notes
from singline.core.tasks.report import summary, write_report
from singline.core.tasks.separate import as_heard
from singline.core.tasks.transcribe import transcribe_song

_MODELS = "auto, fast, lyrics, whisper, or a CTC or Whisper checkpoint's hub id or folder."


@click.command("transcribe")
@click.argument("audio", type=FILE)
@convert.outputs_option
@convert.format_option
@click.option("--model", default=AUTO, help=_MODELS)
@click.option("--language", help="The song's language, such as en or ja. Else detected.")
@device_option
@click.option("--no-cache", is_flag=True, help="Listen again, and do not keep what was heard.")
@click.option("--report", type=FILE, help="Write every doubtful word and line to a JSON file.")
@part_options
@vocals_options
@convert.force_option
@style_options
def command(
    audio: Path,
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
    force: bool,
    **looks: Any,
) -> None:
    """Write down the words sung in AUDIO, and time them.

    Expect mistakes: open the result with `singline edit`, where doubtful words are marked. A
    .txt output is plain lyrics, unless --format says otherwise.
    """
    if format is None and any(path.suffix.lower() in PLAIN.suffixes for path in outputs):
        format = PLAIN.name
    protected = [audio, *filter(None, [vocals])]
    check_outputs(outputs, format=format, force=force, protected=protected)
    if report:
        check_places([*outputs, report], force=force, protected=protected)
    song = in_language(Song(), language)
    song = attach_audio(song, audio, track=track, from_ms=from_ms, to_ms=to_ms)
    song = dressed(song, looks, force)
    with progress_display() as progress:
        song = as_heard(song, progress, separate, vocals, separator, device)
        song = transcribe_song(song, progress, model=model, device=device, use_cache=not no_cache)
        if wants_notes(song, outputs, format):
            from singline.core.tasks.melody import with_notes_for

            song = with_notes_for(song, outputs, format, progress, use_cache=not no_cache)
    unclear = sum(word.unclear for word in song.words)
    say(f"Heard {len(song.lines):,} lines ({song.language}); {unclear:,} words may be misheard.")
    for line in summary(song):
        say(line)
    if report:
        write_report(song, report)
    convert.write_outputs(song, outputs, format, force)
