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
    with ExitStack() as stack:
        display = _Display(stack)
        progress = Progress(display.show, display.notice)
        try:
            yield progress
        except KeyboardInterrupt:
            progress.cancel()
            raise


class _Display:
    """The bar waits for a step of known length, so that a quick job never loads rich."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._bar: bars.Progress | None = None
        self._logged: set[tuple[str, int]] = set()

    def show(self, step: Step) -> None:
        if not self._bar and step.total and sys.stderr.isatty():
            self._bar = self._stack.enter_context(_new_bar())
        if self._bar:
            _draw(self._bar, step)
        else:
            self._log(step)

    def notice(self, message: str) -> None:
        if self._bar:
            self._bar.console.print(message, soft_wrap=True)
        else:
            say(message)

    def _log(self, step: Step) -> None:
        tenth = int(10 * step.done / step.total) if step.unit == "bytes" and step.total else 0
        if (step.label, tenth) not in self._logged:
            self._logged.add((step.label, tenth))
            say(f"{step.label}... {_megabytes(step)}".rstrip())


def _megabytes(step: Step) -> str:
    return f"{step.done / 1e6:,.0f} of {step.total / 1e6:,.0f} MB" if step.unit == "bytes" else ""


def _draw(bar: "bars.Progress", step: Step) -> None:
    if [task.description for task in bar.tasks] != [step.label]:
        for finished in bar.task_ids:
            bar.remove_task(finished)
        bar.add_task(step.label, total=step.total or None, size="")
    task, total = bar.task_ids[0], step.total or None
    bar.update(task, completed=step.done, total=total, size=_megabytes(step))


def _new_bar() -> "bars.Progress":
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
