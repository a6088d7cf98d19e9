"""`singline desktop`"""

import sys
from pathlib import Path

import click

from singline.app.cli.terminal import say
from singline.core.base.errors import OutputError, SinglineError


@click.command("desktop")
@click.option("--remove", is_flag=True, help="Take them away again.")
def command(remove: bool) -> None:
    """Put Singline in the applications menu, and let a double click open .singline files."""
    if sys.platform == "darwin":
        raise SinglineError("On macOS, drag Singline.app into Applications instead.")
    if sys.platform == "win32":
        from singline.app.desktop import windows as desktop
    else:
        from singline.app.desktop import linux as desktop
    try:
        if remove:
            desktop.remove()
        else:
            desktop.add(_window_program())
    except OSError as error:
        raise OutputError(f"Cannot change the applications menu: {error}.") from error
    say(f"Singline is {'no longer' if remove else 'now'} in the applications menu.")


def _window_program() -> Path:
    """Both an install and the desktop app have it beside the `singline` command."""
    name = "singline-window.exe" if sys.platform == "win32" else "singline-window"
    program = Path(sys.argv[0]).resolve().with_name(name)
    if not program.is_file():
        raise SinglineError(f"{program} is missing: install Singline again.")
    return program
