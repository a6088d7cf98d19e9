"""`singline edit`"""

from pathlib import Path

import click

from singline.app.cli.options import FILE
from singline.app.editor.launch import run_editor


@click.command("edit")
@click.argument("file", type=FILE)
@click.argument("lyrics", type=FILE, required=False)
@click.pass_context
def command(context: click.Context, file: Path, lyrics: Path | None) -> None:
    """Open FILE in the window: a project, a timed file, or audio or video with its LYRICS."""
    context.exit(run_editor(file, lyrics))
