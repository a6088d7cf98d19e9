"""`singline evaluate`"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from singline.app.cli.options import FILE
from singline.app.cli.options.listening import device_option
from singline.app.cli.terminal import progress_display
from singline.core.base.wording import counted
from singline.core.learn.corpus.splits import SPLITS, TEST
from singline.core.learn.corpus.summary import is_corpus
from singline.core.learn.evaluate import Measure, by_group, evaluate
from singline.core.learn.scores import gross_errors_doubted
from singline.core.models.catalog import AUTO

_EXAMPLES = 3
_EXAMPLE_CHARACTERS = 60


@click.command("evaluate")
@click.argument("folder", type=FILE)
@click.option(
    "--model",
    "models",
    multiple=True,
    default=[AUTO],
    help="auto, fast, lyrics, whisper, or a checkpoint's hub id or folder. May be repeated.",
)
@click.option(
    "--measure",
    "measures",
    type=click.Choice([measure.value for measure in Measure]),
    multiple=True,
    help="For labelled songs: only this. May be repeated.",
)
@click.option("--split", type=click.Choice(SPLITS), help="For a corpus: its part. Else test.")
@device_option
def command(
    folder: Path, models: tuple[str, ...], measures: tuple[str, ...], split: str | None, device: str
) -> None:
    """Measure models against the labelled songs, or the corpus, in FOLDER.

    A labelled song is a project, or a folder with audio.*, lyrics.txt and words.csv. It gives the
    errors of timing, of transcription and of melody. A corpus, which `singline corpus` makes,
    gives word and character error rates and the kinds of mistake.
    """
    if is_corpus(folder):
        if set(measures) - {Measure.WORDS}:
            raise click.UsageError("A corpus can measure only words.")
        _compare(folder, split or TEST, models, device)
        return
    if split:
        raise click.UsageError(f"--split is for a corpus, and {folder} is not one.")
    for model in models:
        if len(models) > 1:
            click.echo(f"\n{model}")
        _measure(folder, [Measure(name) for name in measures or Measure], model, device)


def _measure(folder: Path, measures: Sequence[Measure], model: str, device: str) -> None:
    with progress_display() as progress:
        found = evaluate(folder, measures, progress, model=model, device=device)
    for measure, results in found.items():
        rows = [(result.name, result.figures) for result in results]
        rows += [(f"ALL {name}", figures) for name, figures in by_group(results).items()]
        _table(measure.title(), rows)
        if errors := [result.errors for result in results if result.errors]:
            doubted, gross = gross_errors_doubted(errors)
            click.echo(
                f"Starts over 1 s off: {gross}, of which {doubted} are among the 5% least sure."
            )


def _compare(corpus: Path, split: str, models: Sequence[str], device: str) -> None:
    from singline.core.learn.compare import compare

    with progress_display() as progress:
        reports = compare(corpus, split, models, progress, device=device)
    first = next(iter(reports.values()))
    size = f"{counted(first.texts, 'segment')} and {counted(first.words, 'word')}"
    click.echo(f"The {split} split has {size}.")
    rows = [
        (model, {f"{name} %": 100 * rate for name, rate in report.rates.items()})
        for model, report in reports.items()
    ]
    _table("Model", rows)
    for model, report in reports.items():
        click.echo(f"\n{model}")
        for kind, found in report.mistakes.items():
            examples = [_example(*pair, count) for pair, count in found.most_common(_EXAMPLES)]
            click.echo(f"  {kind:<16} {found.total():>6}  {'; '.join(examples)}".rstrip())


def _example(sung: str, heard: str, count: int) -> str:
    shown = " -> ".join([text[-_EXAMPLE_CHARACTERS:] for text in (sung, heard) if text])
    return f"{shown} ({count})" if count > 1 else shown


def _table(title: str, rows: Sequence[tuple[str, Mapping[str, float]]]) -> None:
    columns = list(dict.fromkeys(name for _, figures in rows for name in figures))
    width = max(len(title), *[len(label) for label, _ in rows])
    click.echo("\n" + "  ".join([title.ljust(width), *columns]))
    for label, figures in rows:
        cells = [f"{figures[c]:{len(c)}.1f}" if c in figures else " " * len(c) for c in columns]
        click.echo("  ".join([label.ljust(width), *cells]).rstrip())
