"""`singline melody`"""

from pathlib import Path

import click

from singline.app.cli import convert
from singline.app.cli.align import model_option
from singline.app.cli.sound import device_option, vocals_options
from singline.app.cli.styling import FILE
from singline.app.cli.terminal import progress_display, say
from singline.core.audio.tags import is_media
from singline.core.base.files import write_atomically
from singline.core.base.places import check_places
from singline.core.song.document import Song
from singline.core.song.project import SUFFIX
from singline.core.tasks.align import align_song, attach_audio
from singline.core.tasks.chart_folder import check_chart_folder, export_chart_folder
from singline.core.tasks.export import LEAST_BPM, MOST_BPM, check_outputs, with_bpm
from singline.core.tasks.load import audio_of, with_audio
from singline.core.tasks.melody import add_notes, notes_summary, pitch_curve
from singline.core.tasks.report import summary
from singline.core.tasks.separate import as_heard


@click.command("melody")
@convert.source_argument
@click.option(
    "-o",
    "--output",
    "outputs",
    type=FILE,
    multiple=True,
    help="A file to write: .txt (UltraStar), .mid, .kar or .singline. May be repeated.",
)
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a whole UltraStar song here: the chart, its sound and its pictures.",
)
@click.option("--curve", type=FILE, help="Write the pitch curve to this CSV file.")
@click.option(
    "--bpm",
    type=click.FloatRange(LEAST_BPM, MOST_BPM),
    help="The chart's tempo. Else one from 200 to 400 that suits the song.",
)
@click.option("--fresh", is_flag=True, help="Replace the notes of an imported chart or MIDI file.")
@convert.audio_option
@model_option
@device_option
@vocals_options
@convert.encoding_option
@convert.force_option
def command(
    source: Path,
    outputs: tuple[Path, ...],
    folder: Path | None,
    curve: Path | None,
    bpm: float | None,
    fresh: bool,
    audio: Path | None,
    model: str,
    device: str,
    separate: bool,
    vocals: Path | None,
    separator: str | None,
    encoding: str | None,
    force: bool,
) -> None:
    """Find the notes that are sung to each syllable of IN.

    IN is a project, a timed file or a plain sheet, which is aligned first unless its words have
    times. For --curve alone it may be just the recording.
    """
    if not (outputs or folder or curve):
        raise click.UsageError("Say what to write: -o, --folder or --curve.")
    wants_notes = bool(outputs or folder)
    if not wants_notes and is_media(source):
        song = attach_audio(Song(), source)
    else:
        song = with_audio(convert.opened(source, encoding), source, audio)
    protected = [audio_of(song), *filter(None, [vocals]), *convert.unless_project(source)]
    check_outputs(outputs, force=force, protected=protected)
    if curve:
        check_places([*outputs, curve], force=force, protected=protected)
        check_places([curve], force=force, protected=[source])
    if folder:
        check_chart_folder(song, folder, force=force, protected=[*protected, *outputs])

    lost: tuple[str, ...] = ()
    with progress_display() as progress:
        song = as_heard(song, progress, separate, vocals, separator, device)
        if wants_notes and not any(word.start for word in song.words):
            song = align_song(song, progress, model=model, device=device)
            for line in summary(song):
                progress.notice(line)
        if wants_notes:
            song = add_notes(song, progress, fresh=fresh, model=model, device=device)
            progress.notice(notes_summary(song))
        if curve:
            write_atomically(curve, pitch_curve(song, progress, model=model, device=device).table())
        if folder:
            lost = export_chart_folder(song, folder, progress, bpm=bpm, force=force)
    for loss in lost:
        say(f"{folder}: {loss}")
    for output in outputs:
        as_asked = song if output.suffix.lower() == SUFFIX else with_bpm(song, bpm)
        convert.write_outputs(as_asked, (output,), None, force)
