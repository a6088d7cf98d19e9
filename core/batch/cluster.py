"""Songs on a Dask cluster, whose workers see the same files at the same paths."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue

from singline.core.base.errors import SinglineError
from singline.core.base.extras import needing
from singline.core.base.progress import Progress
from singline.core.batch.spread import Failure, Item, Result, attempt_resident, time_left

with needing("cluster", "A cluster"):
    from distributed import Client, Future, KilledWorker
    from distributed.comm.addressing import get_address_host_port

_CONNECT_S = 10
_POLL_S = 0.5
_AHEAD = 2  # songs handed in for each worker, so that none waits and no library fills the memory


def on_cluster(
    work: Callable[[Item, Progress], Result],
    items: Sequence[Item],
    progress: Progress,
    address: str,
) -> Iterator[tuple[Item, Result | Failure]]:
    if not items:
        return
    progress.step("Connecting to the scheduler")
    with _connect(address) as client:
        try:
            yield from _results(client, work, items, progress)
        except (CancelledError, OSError) as error:
            raise SinglineError(f"The scheduler at {address} has gone away.") from error


def _connect(address: str) -> Client:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs each error that it raises
    try:
        get_address_host_port(address)  # a client that is given nonsense cannot even be closed
        return Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SinglineError(
            f"No Dask scheduler answers at {address!r}; an address is like tcp://HOST:8786."
        ) from error


def _results(
    client: Client,
    work: Callable[[Item, Progress], Result],
    items: Sequence[Item],
    progress: Progress,
) -> Iterator[tuple[Item, Result | Failure]]:
    finished: SimpleQueue[Future[tuple[Result | Failure, list[str]]]] = SimpleQueue()
    running: dict[object, Item] = {}
    waiting, began, done, label = iter(items), time.monotonic(), 0, "Working on the cluster"
    while done < len(items):
        workers = len(client.nthreads())
        progress.step(label if workers else "Waiting for a worker to join", done, len(items))
        for item in islice(waiting, max(_AHEAD * workers - len(running), 0)):
            # Inside a partial, where Dask does not search the item for tasks of its own.
            future = client.submit(_on_worker, partial(work, item), pure=False)
            running[future] = item
            future.add_done_callback(finished.put)
        with suppress(Empty):
            future = finished.get(timeout=_POLL_S)
            yield running.pop(future), _result(future, progress)
            done += 1
            label = f"{done:,} of {len(items):,} done{time_left(began, done, len(items))}"


def _result(
    future: "Future[tuple[Result | Failure, list[str]]]", progress: Progress
) -> Result | Failure:
    try:
        result, notices = future.result()
    except KilledWorker:
        return Failure("Each worker that took this song died, perhaps for lack of memory.")
    except ImportError as error:
        raise SinglineError(f"The cluster does not have this Singline: {error}.") from error
    for notice in notices:
        progress.notice(notice)
    return result


def _on_worker(work: Callable[[Progress], Result]) -> tuple[Result | Failure, list[str]]:
    notices: list[str] = []
    return attempt_resident(work, Progress(on_notice=notices.append)), notices
