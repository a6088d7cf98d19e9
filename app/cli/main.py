"""The `singline` command. Each subcommand is imported only when it runs."""

import atexit
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

import click

from singline.core.base.errors import Cancelled, SinglineError

COMMANDS = {
    "align": "Time a song's lyrics against its recording.",
    "transcribe": "Write down and time the lyrics of a song that has none.",
    "batch": "Time every song in a music library.",
    "edit": "Open a project, a timed file or a song in the window.",
    "convert": "Write a timed file in other formats.",
    "render": "Make a karaoke video.",
    "melody": "Find the sung notes, for a singing-game chart.",
    "separate": "Split a recording into vocals and accompaniment.",
    "translate": "Fill a project's translation row.",
    "demo": "Time a bundled clip, export it and show it.",
    "models": "List, fetch and remove models.",
    "doctor": "Check this computer, and say how to fix what is wrong.",
    "desktop": "Put Singline in the applications menu.",
    "evaluate": "Measure timing, transcripts and notes against known songs.",
    "corpus": "Cut songs and their lyrics into a corpus for training.",
    "train": "Train a boundary head, or adapt Whisper to singing.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"singline.app.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except SinglineError as error:
            raise click.ClickException(str(error)) from error
        except Cancelled as error:
            raise click.Abort from error


@click.group(
    "singline",
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="singline")
@click.pass_context
def cli(context: click.Context) -> None:
    """Turn a song and its lyrics into karaoke and subtitle files.

    With no command, opens an empty window.
    """
    if context.invoked_subcommand is None:
        from singline.app.editor.launch import run_editor

        context.exit(run_editor())


def main(arguments: list[str] | None = None) -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # Windows gives a program with no console none
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, TextIOWrapper):
            # Lyrics outrun any code page, which is what Windows would use for a file or a pipe.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    atexit.register(gc.freeze)  # else leaving walks through every object of every library
    # On Windows, click would take `Song [Live].mp3` for a pattern.
    cli(arguments, windows_expand_args=False)


def window() -> None:
    """`singline-window [FILE [LYRICS]]`, which a desktop starts, with no console on Windows."""
    main(["edit", "--", *sys.argv[1:]] if sys.argv[1:] else [])


if __name__ == "__main__":  # as `accelerate launch -m` runs it
    main()
