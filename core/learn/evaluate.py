"""Measures timing, transcripts and melody on labelled songs."""

from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from singline.core.base.errors import SinglineError
from singline.core.base.progress import Progress
from singline.core.learn import scores
from singline.core.learn.labelled import Labelled, labelled_songs, meta_of
from singline.core.learn.normal import word_error_rate
from singline.core.learn.pitch_scores import melody_figures, pitch_folders
from singline.core.models.catalog import FAST, FAST_LANGUAGES, candidates
from singline.core.models.listen import keeping_encoder
from singline.core.song.document import Song
from singline.core.tasks.align import align_song
from singline.core.tasks.load import load_song
from singline.core.tasks.transcribe import NoSinging, is_whisper, transcribe_song


class Measure(StrEnum):
    TIMING = "timing"
    WORDS = "words"
    MELODY = "melody"


class Result(NamedTuple):
    name: str
    group: str
    figures: dict[str, float]
    errors: scores.Errors | None = None  # for timing


def evaluate(
    folder: Path,
    measures: Collection[Measure],
    progress: Progress,
    *,
    model: str = "auto",
    device: str = "auto",
) -> dict[Measure, list[Result]]:
    """A measure is left out if no song has labels for it, or if the model cannot do it."""
    pitched = pitch_folders(folder) if Measure.MELODY in measures else []
    songs = labelled_songs(folder, required=not pitched)
    if is_whisper(model, progress, device):
        measures = {Measure.WORDS}.intersection(measures)
    found: dict[Measure, list[Result]] = {measure: [] for measure in Measure}
    with keeping_encoder():
        for song in songs:
            progress.notice(song.name)
            for measure, result in _results(song, measures, progress, model, device):
                found[measure].append(result)
        wordless = [each for each in pitched if all(song.folder != each for song in songs)]
        for each in wordless if Measure.MELODY in measures else ():
            shares = melody_figures(each, None, progress, model=model, device=device)
            found[Measure.MELODY].append(_percent(each.name, meta_of(each).set or "pitch", shares))
    if not any(found.values()):
        raise SinglineError(f"The labels in {folder} and that model leave nothing to measure.")
    return {measure: results for measure, results in found.items() if results}


def timing_of(song: Labelled, timed: Song) -> Result:
    errors = scores.errors_of(timed, song.truth)
    truth = load_song(song.chart).song if song.chart else song.truth
    figures = scores.figures(errors, scores.syllable_errors(timed, truth))
    return Result(f"{song.name} ({timed.model})", song.group, figures, errors)


def by_group(results: Sequence[Result]) -> dict[str, dict[str, float]]:
    groups: dict[str, list[dict[str, float]]] = {}
    for result in results:
        groups.setdefault(result.group, []).append(result.figures)
    return {f"{name} ({len(songs)})": scores.averaged(songs) for name, songs in groups.items()}


def _results(
    song: Labelled, measures: Collection[Measure], progress: Progress, model: str, device: str
) -> Iterator[tuple[Measure, Result]]:
    if Measure.TIMING in measures or Measure.MELODY in measures:
        timed = align_song(song.untimed, progress, model=model, device=device)
        if Measure.TIMING in measures:
            yield Measure.TIMING, timing_of(song, timed)
        if Measure.MELODY in measures and song.folder:
            shares = melody_figures(song.folder, timed, progress, device=device)
            if shares:
                yield Measure.MELODY, _percent(song.name, song.group, shares)
    language = song.truth.language or "en"
    if Measure.WORDS in measures and not _can_write(model, language, progress, device):
        progress.notice(f"The fast model cannot write {language}, so its words are not measured.")
    elif Measure.WORDS in measures:
        try:  # from the sound alone: it is not even told the language
            bare = Song(recording=song.untimed.recording)
            heard = transcribe_song(bare, progress, model=model, device=device)
        except NoSinging:
            heard = Song()
        rate = word_error_rate(_text(song.untimed), _text(heard), language)
        yield Measure.WORDS, _percent(song.name, song.group, {"word errors": rate})


def _can_write(model: str, language: str, progress: Progress, device: str) -> bool:
    if language in FAST_LANGUAGES or is_whisper(model, progress, device):
        return True
    return candidates(model, None, device)[0] != FAST.name


def _text(song: Song) -> str:
    return " ".join([line.text for line in song.lines])


def _percent(name: str, group: str, shares: dict[str, float]) -> Result:
    return Result(name, group, {f"{label} %": 100 * share for label, share in shares.items()})
