"""`singline melody`"""

from pathlib import Path

import click

from singline.app.cli.options import FILE, FOLDER, files, force_option, grouped
from singline.app.cli.options.listening import listening_options, model_option, vocals_option
from singline.app.cli.options.looks import name_options
from singline.app.cli.terminal import progress_display
from singline.core.audio.tags import is_media
from singline.core.base.files import write_atomically
from singline.core.song.document import Song
from singline.core.tasks.align import attach_audio
from singline.core.tasks.chart_folder import check_chart_folder, export_chart_folder
from singline.core.tasks.export import LEAST_BPM, MOST_BPM
from singline.core.tasks.listening import Listening
from singline.core.tasks.load import audio_of, with_audio
from singline.core.tasks.look import Look
from singline.core.tasks.melody import notes_summary, pitch_curve
from singline.core.tasks.outputs import Outputs, report_written

_paths_option = click.option(
    "-o",
    "--output",
    "paths",
    type=FILE,
    multiple=True,
    help="A file to write: .txt (UltraStar), .mid, .kar or .singline. May be repeated.",
)


@click.command("melody")
@files.source_argument
@grouped("outputs", Outputs, _paths_option, force_option)
@click.option(
    "--folder",
    type=FOLDER,
    help="Write a whole UltraStar song here: the chart, its sound and its pictures.",
)
@click.option("--curve", type=FILE, help="Write the pitch curve to this CSV file.")
@click.option(
    "--bpm",
    type=click.FloatRange(LEAST_BPM, MOST_BPM),
    help="The chart's tempo. Else one from 200 to 400 that suits the song.",
)
@click.option("--fresh", is_flag=True, help="Replace the notes of an imported chart or MIDI file.")
@files.audio_option
@files.encoding_option
@listening_options(model_option, vocals_option)
@name_options
def command(
    source: Path,
    outputs: Outputs,
    folder: Path | None,
    curve: Path | None,
    bpm: float | None,
    fresh: bool,
    audio: Path | None,
    encoding: str | None,
    listening: Listening,
    names: Look,
) -> None:
    """Find the notes that are sung to each syllable of IN.

    IN is a project, a timed file or a plain sheet, which is aligned first unless its words have
    times. For --curve alone it may be just the recording.
    """
    wants_notes = bool(outputs.paths or folder)
    if not (wants_notes or curve):
        raise click.UsageError("Say what to write: -o, --folder or --curve.")
    if not wants_notes and is_media(source):
        song = attach_audio(Song(), source)
    else:
        song = names.applied_to(with_audio(files.opened(source, encoding), source, audio))
    outputs.check(source, audio_of(song), listening.vocals, table=curve)
    if folder:
        others = filter(None, [source, listening.vocals, curve, *outputs.paths])
        check_chart_folder(song, folder, force=outputs.force, protected=others)

    with progress_display() as progress:
        if wants_notes:
            song = listening.find_notes(song, progress, fresh=fresh)
            progress.notice(notes_summary(song))
        else:
            song = listening.applied_to(song, progress)
        if curve:
            pitch = pitch_curve(song, progress, model=listening.model, device=listening.device)
            write_atomically(curve, pitch.table())
            report_written(curve, (), progress)
        if folder:
            lost = export_chart_folder(song, folder, progress, bpm=bpm, force=outputs.force)
            report_written(folder, lost, progress)
        outputs.write_charts(song, bpm, progress)
