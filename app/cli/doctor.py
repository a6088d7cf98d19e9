"""`singline doctor`"""

import platform
from importlib.metadata import version

import click

from singline.app.editor.system import check_qt, check_screen, check_sound
from singline.core.base.checks import Health
from singline.core.tasks.checkup import checkup

_COLOURS = {Health.OK: "green", Health.NOTE: "yellow", Health.FAULT: "red"}


@click.command("doctor")
@click.pass_context
def command(context: click.Context) -> None:
    """Check the models, folders, GPU, fonts, screen and sound, and say how to fix each.

    It changes nothing and uses no network. The exit status is 1 if there is a fault.
    """
    system = f"{platform.system()} {platform.machine()}"
    click.echo(f"Singline {version('singline')}, Python {platform.python_version()}, {system}\n")
    checks = [*checkup(), check_qt(), check_screen(), check_sound()]
    for subject, health, found, fix in checks:
        click.echo(f"{click.style(f'{health:6}', fg=_COLOURS[health])}{subject:13}{found}")
        if fix:
            click.echo(f"{'':19}{fix}")
    context.exit(any(check.health is Health.FAULT for check in checks))
