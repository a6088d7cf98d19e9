"""What every run of a model needs: its errors in words, and threads that can be stopped."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from singline.core.base.errors import Cancelled, ModelError, SinglineError
from singline.core.base.progress import Progress
from singline.core.models.errors import first_line


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Around a model's run, since the runtimes' errors share no base class."""
    try:
        yield
    except (Cancelled, SinglineError):
        raise
    except Exception as error:
        raise ModelError(f"The {name} model cannot run: {first_line(error)}.") from error


@contextmanager
def in_lanes(lanes: int, progress: Progress) -> Iterator[tuple[ThreadPoolExecutor, Progress]]:
    """Threads, and a progress of their own, which any error stops without cancelling the job."""
    work = Progress()
    with (
        threadpool_limits(1, "blas"),
        ThreadPoolExecutor(lanes) as pool,
        progress.interrupting(work.cancel),
    ):
        try:
            yield pool, work
        finally:
            work.cancel()
            pool.shutdown(cancel_futures=True)
