"""Options that say what a model listens to, and where it runs."""

import math
import re
from collections.abc import Callable
from typing import Any

import click

from singline.app.cli.styling import FILE
from singline.core.models.devices import DEVICE_NAMES

Command = Callable[..., Any]

SEPARATOR_HELP = "htdemucs_ft (the default), htdemucs, or a folder that holds a Demucs model."

device_option = click.option("--device", type=click.Choice(DEVICE_NAMES), default="auto")
separator_option = click.option("--separator", metavar="MODEL", help=SEPARATOR_HELP)


def part_options(command: Command) -> Command:
    """Gives `from_ms`, `to_ms` and `track`, as `attach_audio` takes them."""
    return _with(
        command,
        click.option("--from", "from_ms", metavar="TIME", callback=_time, help="Where it begins."),
        click.option("--to", "to_ms", metavar="TIME", callback=_time, help="Where it ends."),
        click.option(
            "--track",
            type=click.IntRange(1),
            callback=lambda context, option, number: number and number - 1,
            help="The audio track, counted from 1.",
        ),
    )


def vocals_options(command: Command) -> Command:
    """Gives `separate`, `vocals` and `separator`, as `as_heard` takes them."""
    return _with(
        command,
        click.option("--separate", is_flag=True, help="Separate the vocals, and listen to those."),
        click.option("--vocals", type=FILE, help="Listen to this vocal stem of the recording."),
        separator_option,
    )


def _with(command: Command, *options: Callable[[Command], Command]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def _time(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if not re.fullmatch(r"(\d{1,4}:){0,2}\d{1,6}(\.\d*)?", text):
        raise click.BadParameter("give seconds, m:ss or h:mm:ss.")
    parts = reversed(text.split(":"))
    return round(1000 * math.fsum(float(part) * 60**place for place, part in enumerate(parts)))
