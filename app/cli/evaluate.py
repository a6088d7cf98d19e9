"""`singline evaluate`"""

from pathlib import Path

import click

from singline.app.cli.align import device_option, model_option
from singline.app.cli.styling import FILE
from singline.app.cli.terminal import progress_display
from singline.core.learn.evaluate import by_group, evaluate
from singline.core.learn.scores import gross_errors_doubted


@click.command("evaluate")
@click.argument("folder", type=FILE)
@model_option
@device_option
def command(folder: Path, model: str, device: str) -> None:
    """Time each labelled song in FOLDER from its text alone, and print the errors.

    A labelled song is a project, or a folder with audio.*, lyrics.txt and words.csv.
    """
    with progress_display() as progress:
        results = evaluate(folder, progress, model=model, device=device)
    rows = [(f"{result.song.name} ({result.model})", result.figures) for result in results]
    rows += [(f"ALL {name}", figures) for name, figures in by_group(results).items()]
    columns = list(dict.fromkeys(name for _, figures in rows for name in figures))
    width = max(len(label) for label, _ in rows)
    click.echo("  ".join([" " * width, *columns]))
    for label, figures in rows:
        cells = [f"{figures[c]:{len(c)}.1f}" if c in figures else " " * len(c) for c in columns]
        click.echo("  ".join([label.ljust(width), *cells]).rstrip())
    doubted, gross = gross_errors_doubted(result.errors for result in results)
    click.echo(f"Starts over 1 s off: {gross}, of which {doubted} are among the 5% least sure.")
