"""The whole job: time each song, split them, translate, and write the dataset and the tables.

Only one song's sound and text are in memory at a time.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from singline.core.base.errors import OutputError, SinglineError
from singline.core.base.progress import Progress
from singline.core.batch.spread import Failure, each_song
from singline.core.learn.corpus import dataset, saved
from singline.core.learn.corpus.entry import inputs_of, make_entry
from singline.core.learn.corpus.score import MIN_SCORE
from singline.core.learn.corpus.sources import Source, find_sources
from singline.core.learn.corpus.splits import splits_of
from singline.core.learn.corpus.summary import Summary, write_summary
from singline.core.learn.corpus.writing import write_splits
from singline.core.learn.workplace import check_folder, claim_folder
from singline.core.tasks.listening import Listening
from singline.core.tasks.translator import Endpoint, check_endpoint

_KIND = "corpus"


class Options(NamedTuple):
    listening: Listening = Listening()
    min_score: float = MIN_SCORE
    seed: int = 0
    endpoint: Endpoint | None = None  # None sends nothing anywhere
    scheduler: str | None = None


def build_corpus(folder: Path, corpus: Path, options: Options, progress: Progress) -> Summary:
    """Songs that an earlier run finished are not timed again, unless their files have changed."""
    options.listening.check()
    check_folder(corpus, _KIND)
    dataset.schema()  # a missing library must not show only after hours of listening
    if options.endpoint:
        check_endpoint(options.endpoint)
    sources, bare = find_sources(folder, progress, skip=corpus)
    if not sources:
        raise SinglineError(f"{folder} holds no project, and no recording with lyrics beside it.")
    summary = Summary(options.seed, options.min_score)

    def skip(name: str, reason: str) -> None:
        summary.skipped[name] = reason
        progress.notice(f"Skipped {name}: {reason}")

    with _working_in(corpus, sources):
        for name in bare:
            skip(name, "It has no lyrics beside it.")
        failed = set()
        for source, reason in _time_all(sources, corpus, options, progress):
            skip(source.name, reason)
            failed.add(source.id)
        timed = [source for source in sources if source.id not in failed]
        if not (songs := _usable(timed, corpus, options.min_score, skip)):
            raise SinglineError(f"No song in {folder} could be used.")
        ids, sounds, sketches = zip(*songs, strict=True)
        places = dict(zip(ids, splits_of(sounds, sketches, options.seed), strict=True))
        summary.splits = write_splits(corpus, places, options.min_score, options.endpoint, progress)
        write_summary(corpus, summary)
    return summary


@contextmanager
def _working_in(corpus: Path, sources: Sequence[Source]) -> Iterator[None]:
    earlier = saved.saved_ids(corpus)
    if earlier and earlier.isdisjoint(source.id for source in sources):
        raise OutputError(f"{corpus} is a corpus of other songs; name a new or empty folder.")
    claim_folder(corpus, _KIND)
    try:
        with FileLock(corpus / ".lock", blocking=False):
            yield
    except Timeout as error:
        raise OutputError(f"Another run is building {corpus}.") from error


def _time_all(
    sources: Sequence[Source], corpus: Path, options: Options, progress: Progress
) -> Iterator[tuple[Source, str]]:
    """Yields the songs that fail, each with the reason."""
    listening = options.listening
    waiting = [s for s in sources if not saved.is_current(corpus, s.id, inputs_of(s, listening))]
    if done := len(sources) - len(waiting):
        progress.notice(f"{done:,} of {len(sources):,} songs were timed by an earlier run.")
    work = partial(make_entry, listening)
    for source, result in each_song(work, waiting, progress, scheduler=options.scheduler):
        if isinstance(result, Failure):
            yield source, result.message
        else:
            saved.save_entry(corpus, *result)


def _usable(
    sources: Sequence[Source], corpus: Path, min_score: float, skip: Callable[[str, str], None]
) -> list[tuple[str, str, Sequence[int]]]:
    """The id, sound and sketch of each. Of two that are the very same, a project stays."""
    songs: list[tuple[str, str, Sequence[int]]] = []
    names: dict[tuple[str, int], str] = {}
    for source in sorted(sources, key=lambda source: not source.is_project):
        entry = saved.load_entry(corpus, source.id)
        content = entry.sound, hash(tuple(entry.sketch))
        if not entry.kept(min_score):
            skip(source.name, f"No segment of it scores {min_score} or more.")
        elif content in names:
            skip(source.name, f"It is a copy of {names[content]}.")
        else:
            names[content] = source.name
            songs.append((entry.id, entry.sound, array("I", entry.sketch)))
    return songs
