"""A batch from start to end."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from singline.core.base.progress import Progress
from singline.core.batch.items import Item, Options, Status
from singline.core.batch.plan import plan


def run_batch(
    folder: Path,
    options: Options,
    progress: Progress,
    *,
    lookup: bool = False,
    dry_run: bool = False,
    scheduler: str | None = None,
) -> Iterator[Item]:
    """Each song once, as soon as its end is known. A dry run asks and writes nothing."""
    items = plan(folder, options, progress)
    if lookup and not dry_run:
        from singline.core.batch.lookup import look_up

        asked = {item.audio: item for item in look_up(items, progress)}
        items = [asked.get(item.audio, item) for item in items]
    waiting = [] if dry_run else [item for item in items if item.status is Status.WAITING]
    yield from (item for item in items if dry_run or item.status is not Status.WAITING)
    if waiting:
        yield from _timed(waiting, options, progress, scheduler)


def _timed(
    items: list[Item], options: Options, progress: Progress, scheduler: str | None
) -> Iterator[Item]:
    from singline.core.batch.spread import each_song
    from singline.core.batch.timing import settle, time_item

    work = partial(time_item, options)
    for item, result in each_song(work, items, progress, scheduler=scheduler):
        yield settle(options, item, result)
