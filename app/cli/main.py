"""The `singline` command. Each subcommand is imported only when it runs."""

import sys
from importlib import import_module
from io import TextIOWrapper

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


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # lyrics outrun a console's code page
    cli()


if __name__ == "__main__":  # as `accelerate launch -m` runs it
    main()
