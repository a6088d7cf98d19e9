"""Running one function on each of many songs, where a bad song costs only itself."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextvars import Context, copy_context
from functools import cache, partial
from threading import Lock
from typing import NamedTuple, TypeVar

from singline.core.base.errors import Cancelled, ModelError, sentence
from singline.core.base.progress import Progress, Step
from singline.core.models.listen import keep_encoder, keeping_encoder

Item = TypeVar("Item")
Result = TypeVar("Result")

_resident_lock = Lock()


class Failure(NamedTuple):
    message: str


def each_song(
    work: Callable[[Item, Progress], Result],
    items: Sequence[Item],
    progress: Progress,
    *,
    scheduler: str | None = None,
) -> Iterator[tuple[Item, Result | Failure]]:
    """Yield each item once, with its result: here in order, or from a Dask cluster in any order.

    A cluster runs a dead worker's song again, so `work` should return what is to be written.
    """
    if scheduler is not None:
        from singline.core.batch.cluster import on_cluster

        return on_cluster(work, items, progress, scheduler)
    return _here(work, items, progress)


def attempt(work: Callable[[Progress], Result], progress: Progress) -> Result | Failure:
    """Trouble with the model is not one song's failure, since every other would meet it too."""
    try:
        return work(progress)
    except (Cancelled, ModelError):
        raise
    except Exception as error:
        return Failure(sentence(error))


def attempt_resident(work: Callable[[Progress], Result], progress: Progress) -> Result | Failure:
    """For a process that serves song after song: one at a time, and the encoder stays loaded."""
    with _resident_lock:
        return _resident_context().run(attempt, work, progress)


def time_left(began: float, done: int, total: int) -> str:
    """To end a label with. `began` is by `time.monotonic`."""
    minutes = round((time.monotonic() - began) / done * (total - done) / 60) if done else 0
    if minutes < 2:
        return ""
    return f", about {minutes} min left" if minutes < 120 else f", about {minutes / 60:.0f} h left"


@cache
def _resident_context() -> Context:
    context = copy_context()
    context.run(keep_encoder)
    return context


def _here(
    work: Callable[[Item, Progress], Result], items: Sequence[Item], progress: Progress
) -> Iterator[tuple[Item, Result | Failure]]:
    def relay(title: str, step: Step) -> None:
        progress.step(f"{title}: {step.label}", *step[1:])

    began = time.monotonic()
    with keeping_encoder():
        for done, item in enumerate(items):
            title = f"{item} ({done + 1:,} of {len(items):,}{time_left(began, done, len(items))})"
            own = Progress(partial(relay, title), progress.notice)
            with progress.interrupting(own.cancel):
                result = attempt(partial(work, item), own)
            yield item, result
