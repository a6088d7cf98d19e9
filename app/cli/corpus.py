"""`singline corpus`"""

from pathlib import Path

import click

from singline.app.cli.options import FILE, scheduler_option
from singline.app.cli.options.listening import language_option, listening_options, model_option
from singline.app.cli.options.translating import endpoint_options
from singline.app.cli.terminal import progress_display
from singline.core.base.wording import counted
from singline.core.learn.corpus.score import MIN_SCORE
from singline.core.tasks.listening import Listening
from singline.core.tasks.translator import Endpoint


@click.command("corpus")
@click.argument("folder", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="The folder to build it in.")
@listening_options(model_option, language_option)
@click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    default=MIN_SCORE,
    show_default=True,
    help="Drop the segments that score less.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the splits.")
@click.option("--translate", is_flag=True, help="Send each segment's text to be put into English.")
@endpoint_options
@scheduler_option
def command(
    folder: Path,
    output: Path,
    listening: Listening,
    min_score: float,
    seed: int,
    translate: bool,
    endpoint: Endpoint,
    scheduler: str | None,
) -> None:
    """Cut the songs and corrected projects in FOLDER into a corpus for training.

    Writes a Hugging Face dataset and Kaldi directories. Run it again to resume, or to add songs.
    """
    from singline.core.learn.corpus.build import Options, build_corpus

    if endpoint.url and not translate:
        raise click.UsageError("--endpoint has no use without --translate.")
    options = Options(listening, min_score, seed, endpoint if translate else None, scheduler)
    with progress_display() as progress:
        summary = build_corpus(folder, output, options, progress)
    for split, tally in summary.splits.items():
        translated = f", {tally.translated:,} translated" if translate else ""
        songs, segments = counted(len(tally.songs), "song"), counted(tally.segments, "segment")
        click.echo(
            f"{split}: {songs}, {tally.seconds / 60:,.1f} min in {segments}{translated}; "
            f"{tally.dropped:,} dropped for low scores."
        )
    click.echo(f"Wrote {output}; {counted(len(summary.skipped), 'song')} skipped.")
