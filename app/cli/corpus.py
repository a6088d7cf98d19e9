"""`singline corpus`"""

from pathlib import Path

import click

from singline.app.cli.align import model_option
from singline.app.cli.batch import scheduler_option
from singline.app.cli.sound import device_option, separator_option
from singline.app.cli.styling import FILE
from singline.app.cli.terminal import progress_display
from singline.app.cli.translate import endpoint_option, translator_option
from singline.core.learn.corpus.entry import Listening
from singline.core.learn.corpus.score import MIN_SCORE
from singline.core.tasks.translator import Endpoint


@click.command("corpus")
@click.argument("folder", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="The folder to build it in.")
@model_option
@click.option("--language", help="Every song's language, such as el. Else detected.")
@click.option("--separate", is_flag=True, help="Separate the vocals, and align and keep those.")
@separator_option
@click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    default=MIN_SCORE,
    show_default=True,
    help="Drop the segments that score less.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the splits.")
@click.option("--translate", is_flag=True, help="Send each segment's text to be put into English.")
@endpoint_option
@translator_option
@device_option
@scheduler_option
def command(
    folder: Path,
    output: Path,
    model: str,
    language: str | None,
    separate: bool,
    separator: str | None,
    min_score: float,
    seed: int,
    translate: bool,
    endpoint: str | None,
    translator: str,
    device: str,
    scheduler: str | None,
) -> None:
    """Cut the songs and corrected projects in FOLDER into a corpus for training.

    Writes a Hugging Face dataset and Kaldi directories. Run it again to resume, or to add songs.
    """
    from singline.core.learn.corpus.build import Options, build_corpus

    if endpoint and not translate:
        raise click.UsageError("--endpoint has no use without --translate.")
    listening = Listening(model, language, separate, separator, device)
    server = Endpoint(endpoint, translator) if translate else None
    with progress_display() as progress:
        options = Options(listening, min_score, seed, server, scheduler)
        summary = build_corpus(folder, output, options, progress)
    for split, tally in summary.splits.items():
        translated = f", {tally.translated:,} translated" if translate else ""
        click.echo(
            f"{split}: {len(tally.songs):,} song(s), {tally.seconds / 60:,.1f} min in "
            f"{tally.segments:,} segment(s){translated}; {tally.dropped:,} dropped for low scores."
        )
    click.echo(f"Wrote {output}; {len(summary.skipped):,} song(s) skipped.")
