"""Measures timing on labelled songs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from singline.core.base.progress import Progress
from singline.core.learn import scores
from singline.core.learn.labelled import Labelled, labelled_songs
from singline.core.song.document import Song
from singline.core.tasks.align import align_song
from singline.core.tasks.load import load_song


class Result(NamedTuple):
    song: Labelled
    model: str
    errors: scores.Errors
    figures: dict[str, float]


def evaluate(
    folder: Path, progress: Progress, *, model: str = "auto", device: str = "auto"
) -> list[Result]:
    def timed(song: Labelled) -> Song:
        progress.notice(song.name)
        return align_song(song.untimed, progress, model=model, device=device)

    return measured(labelled_songs(folder), timed)


def measured(songs: Sequence[Labelled], timed: Callable[[Labelled], Song]) -> list[Result]:
    results = []
    for song in songs:
        found = timed(song)
        errors = scores.errors_of(found, song.truth)
        syllables = scores.syllable_errors(
            found, load_song(song.chart).song if song.chart else song.truth
        )
        results.append(Result(song, found.model or "", errors, scores.figures(errors, syllables)))
    return results


def by_group(results: Sequence[Result]) -> dict[str, dict[str, float]]:
    groups: dict[str, list[dict[str, float]]] = {}
    for result in results:
        groups.setdefault(result.song.group, []).append(result.figures)
    return {f"{name} ({len(songs)})": scores.averaged(songs) for name, songs in groups.items()}
