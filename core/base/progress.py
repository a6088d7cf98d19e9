"""How a slow job reports, and how it is stopped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from threading import Event
from typing import Literal, NamedTuple

from singline.core.base.errors import Cancelled

Unit = Literal["", "bytes"]


class Step(NamedTuple):
    """Where a job stands. A total of 0 means that it is unknown."""

    label: str
    done: float
    total: float
    unit: Unit


class Progress:
    """Handed to a job, which calls it from its own thread. Any thread may cancel."""

    def __init__(
        self,
        on_step: Callable[[Step], object] = lambda step: None,
        on_notice: Callable[[str], object] = lambda message: None,
    ) -> None:
        self._on_step = on_step
        self._on_notice = on_notice
        self._cancelled = Event()
        self._interrupts: list[Callable[[], object]] = []

    def step(self, label: str, done: float = 0, total: float = 0, unit: Unit = "") -> None:
        """Report progress, or raise `Cancelled`."""
        self.check()
        self._on_step(Step(label, done, total, unit))

    def notice(self, message: str) -> None:
        """Tell the user something that does not stop the job."""
        self._on_notice(message)

    def quiet(self) -> "Progress":
        """For a small part of the job: it is cancelled with the whole, but reports no steps."""
        part = copy(self)
        part._on_step = lambda step: None
        return part

    def cancel(self) -> None:
        self._cancelled.set()
        for interrupt in list(self._interrupts):
            interrupt()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    @contextmanager
    def interrupting(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """Let `cancel` break into a blocking call. Its error then becomes `Cancelled`."""
        self._interrupts.append(interrupt)
        try:
            self.check()
            yield
        finally:
            self._interrupts.remove(interrupt)
            self.check()
