"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

FILE = click.Path(path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

force_option = click.option("--force", is_flag=True, help="Replace outputs that exist.")
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Share the songs among a Dask cluster's workers."
)


def grouped(name: str, build: Callable[..., object], *options: Decorator) -> Decorator:
    """Options that reach the command as one argument, which `build` makes from their values."""

    def with_options(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    keys = [str(option.name) for option in click.command()(with_options(lambda: None)).params]

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def run(**given: Any) -> Any:
            value = build(**{key: given.pop(key) for key in keys})
            return command(**given, **{name: value})

        return with_options(run)

    return decorate
