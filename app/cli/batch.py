"""`singline batch`"""

from pathlib import Path

import click

from singline.app.cli.options import FOLDER, scheduler_option
from singline.app.cli.options.listening import (
    cache_option,
    language_option,
    listening_options,
    model_option,
)
from singline.app.cli.options.looks import look_options
from singline.app.cli.terminal import progress_display
from singline.core.batch.items import Item, Options, Status, tally
from singline.core.batch.run import run_batch
from singline.core.formats.registry import FORMATS
from singline.core.tasks.listening import Listening
from singline.core.tasks.look import Look


@click.command("batch")
@click.argument("folder", type=FOLDER)
@click.option("--format", type=click.Choice(list(FORMATS)), default="elrc", show_default=True)
@click.option("--suffix", help="Another of the format's suffixes, such as .lrc for elrc.")
@click.option("--out", type=FOLDER, help="Write into this folder, not beside each song.")
@click.option("--dry-run", is_flag=True, help="List what would be done, and do nothing.")
@click.option(
    "--lookup",
    is_flag=True,
    help="Fetch missing lyrics from lrclib.net, which learns those songs' titles and artists.",
)
@click.option("--force", is_flag=True, help="Time every song again, and replace its output.")
@scheduler_option
@listening_options(model_option, language_option, cache_option)
@look_options
def command(
    folder: Path,
    format: str,
    suffix: str | None,
    out: Path | None,
    dry_run: bool,
    lookup: bool,
    force: bool,
    scheduler: str | None,
    listening: Listening,
    look: Look,
) -> None:
    """Time each song under FOLDER that has lyrics beside it or in its tags.

    Your files are left alone, and a second run takes only new or changed songs. A doubtful song
    is held as a project: check it in the window, save it, and run this again.
    """
    options = Options(format, suffix, out, force, listening, look)
    items: list[Item] = []
    try:
        with progress_display() as progress:
            for item in run_batch(
                folder, options, progress, lookup=lookup, dry_run=dry_run, scheduler=scheduler
            ):
                items.append(item)
    finally:  # a run that is stopped has still done something
        if items:
            _report(items, everything=dry_run)
    if any(item.status is Status.FAILED for item in items):
        raise SystemExit(1)


def _report(items: list[Item], *, everything: bool) -> None:
    # What matters most comes last, where a long list leaves it on the screen.
    ordered = sorted(items, key=lambda item: (list(Status).index(item.status), item.name))
    if shown := [item for item in ordered if everything or item.status.needs_a_look]:
        click.echo(_table(shown))
    click.echo(tally(items))
    firsts = {item.status: item for item in reversed(ordered)}
    if bare := firsts.get(Status.NO_LYRICS):
        sheet = _printable(bare.audio.with_suffix(".txt").name)
        click.echo(f'To add lyrics: put "{sheet}" beside its song, or use --lookup or transcribe.')
    if held := firsts.get(Status.HELD):
        click.echo(f'To review a held song: singline edit "{_printable(_short(held.project))}"')


def _table(items: list[Item]) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 1000  # a row to a line, for searching
    columns = (Column(name, overflow="fold") for name in ("Song", "Status", "Note"))
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for item in items:
        table.add_row(_printable(item.name), item.status, _printable(item.remark))
    with console.capture() as drawn:
        console.print(table)
    return "".join([row.rstrip() + "\n" for row in drawn.get().splitlines()])


def _short(path: Path) -> str:
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _printable(text: str) -> str:
    """Names and lyrics can hold a terminal's control codes."""
    return "".join([c if c.isprintable() else " " if c.isspace() else "?" for c in text])
