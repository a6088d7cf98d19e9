"""Progress on stderr: a bar in a terminal, and a line a stage in a log."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click

from singline.core.base.progress import Progress, Step

if TYPE_CHECKING:
    from rich import progress as bars


def say(message: str) -> None:
    click.echo(message, err=True)


@contextmanager
def progress_display() -> Iterator[Progress]:
    with _bar() if sys.stderr.isatty() else _log() as progress:
        try:
            yield progress
        except KeyboardInterrupt:
            progress.cancel()
            raise


def _megabytes(step: Step) -> str:
    return f"{step.done / 1e6:,.0f} of {step.total / 1e6:,.0f} MB" if step.unit == "bytes" else ""


@contextmanager
def _log() -> Iterator[Progress]:
    shown: set[tuple[str, int]] = set()

    def show(step: Step) -> None:
        tenth = int(10 * step.done / step.total) if step.unit == "bytes" and step.total else 0
        if (step.label, tenth) not in shown:
            shown.add((step.label, tenth))
            say(f"{step.label}... {_megabytes(step)}".rstrip())

    yield Progress(show, say)


@contextmanager
def _bar() -> Iterator[Progress]:
    """It appears at the first step, so that a job with none does not wait for rich to load."""
    display: bars.Progress | None = None

    def show(step: Step) -> None:
        nonlocal display
        display = display or stack.enter_context(_display())
        if [task.description for task in display.tasks] != [step.label]:
            for finished in display.task_ids:
                display.remove_task(finished)
            display.add_task(step.label, total=step.total or None, size="")
        task, total = display.task_ids[0], step.total or None
        display.update(task, completed=step.done, total=total, size=_megabytes(step))

    def notice(message: str) -> None:
        if display:
            display.console.print(message, soft_wrap=True)
        else:
            say(message)

    with ExitStack() as stack:
        yield Progress(show, notice)


def _display() -> "bars.Progress":
    from rich import progress as bars
    from rich.console import Console

    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TextColumn("{task.fields[size]}"),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True, markup=False, emoji=False, highlight=False),
        transient=True,
        refresh_per_second=4,
    )
