"""`singline batch`"""

from pathlib import Path

import click

from singline.app.cli.align import model_option
from singline.app.cli.sound import device_option
from singline.app.cli.terminal import progress_display
from singline.core.batch.items import Item, Options, Status, tally
from singline.core.formats.registry import FORMATS

_FOLDER = click.Path(file_okay=False, path_type=Path)

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Share the songs among a Dask cluster's workers."
)


@click.command("batch")
@click.argument("folder", type=_FOLDER)
@click.option("--format", type=click.Choice(list(FORMATS)), default="elrc", show_default=True)
@click.option("--out", type=_FOLDER, help="Write into this folder, not beside each song.")
@click.option("--dry-run", is_flag=True, help="List what would be done, and do nothing.")
@click.option(
    "--lookup",
    is_flag=True,
    help="Fetch missing lyrics from lrclib.net, which learns those songs' titles and artists.",
)
@click.option("--force", is_flag=True, help="Time every song again, and replace its output.")
@scheduler_option
@model_option
@click.option("--language", help="Every song's language, such as en or ja. Else detected.")
@device_option
@click.option("--no-cache", is_flag=True, help="Listen again, and do not keep what was heard.")
def command(
    folder: Path,
    format: str,
    out: Path | None,
    dry_run: bool,
    lookup: bool,
    force: bool,
    scheduler: str | None,
    model: str,
    language: str | None,
    device: str,
    no_cache: bool,
) -> None:
    """Time each song under FOLDER that has lyrics beside it or in its tags.

    Your files are left alone, and a second run takes only new or changed songs. A doubtful song
    is held as a project: check it in the window, save it, and run this again.
    """
    from singline.core.batch.run import run_batch

    options = Options(format, out, force, model, language, device, use_cache=not no_cache)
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
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 1000  # a row to a line, for searching
    columns = (Column(name, overflow="fold") for name in ("Song", "Status", "Note"))
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    # What matters most comes last, where a long list leaves it on the screen.
    for item in sorted(items, key=lambda item: (list(Status).index(item.status), item.name)):
        if everything or item.status.needs_a_look:
            table.add_row(_printable(item.name), item.status, _printable(item.remark))
    if table.rows:
        with console.capture() as drawn:
            console.print(table)
        click.echo("".join([row.rstrip() + "\n" for row in drawn.get().splitlines()]))
    click.echo(tally(items))
    if held := next((item for item in items if item.status is Status.HELD), None):
        click.echo(f'To review a held song: singline edit "{_printable(str(held.project))}"')


def _printable(text: str) -> str:
    """Names and lyrics can hold a terminal's control codes."""
    return "".join([c if c.isprintable() else " " if c.isspace() else "?" for c in text])
