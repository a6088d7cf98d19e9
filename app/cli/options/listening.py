"""Options that say which model listens, to what, and where it runs."""

from typing import TypedDict

import click

from singline.app.cli.options import FILE, Decorator, grouped
from singline.core.base.clock import read_clock
from singline.core.models.catalog import AUTO
from singline.core.models.devices import DEVICE_NAMES
from singline.core.tasks.listening import Listening

SEPARATOR_HELP = "htdemucs_ft (the default), htdemucs, or a folder that holds a Demucs model."

model_option = click.option(
    "--model", default=AUTO, help="auto, fast, lyrics, or a CTC checkpoint's hub id or folder."
)
language_option = click.option(
    "--language", metavar="CODE", help="The language that is sung, such as en or ja. Else detected."
)
device_option = click.option(
    "--device", type=click.Choice(DEVICE_NAMES), default="auto", help="Where the model runs."
)
cache_option = click.option(
    "--no-cache",
    "use_cache",
    flag_value=False,
    default=True,
    help="Listen again, and do not keep what was heard.",
)
separator_option = click.option("--separator", metavar="MODEL", help=SEPARATOR_HELP)
vocals_option = click.option("--vocals", type=FILE, help="Listen to this stem of the recording.")


def listening_options(*options: Decorator) -> Decorator:
    """Gives `listening`, from these options and those that every such command has."""
    separate = click.option(
        "--separate", is_flag=True, help="Separate the vocals, and listen to those."
    )
    return grouped("listening", Listening, *options, separate, separator_option, device_option)


class Part(TypedDict):
    """As `attach_audio` takes them."""

    from_ms: int | None
    to_ms: int | None
    track: int | None


def _time(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    return None if text is None else read_clock(text)


part_options = grouped(
    "part",
    Part,
    click.option("--from", "from_ms", metavar="TIME", callback=_time, help="Where it begins."),
    click.option("--to", "to_ms", metavar="TIME", callback=_time, help="Where it ends."),
    click.option(
        "--track",
        type=click.IntRange(1),
        callback=lambda context, option, number: number and number - 1,
        help="The audio track, counted from 1.",
    ),
)
