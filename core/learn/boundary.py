"""Trains a boundary head on labelled songs, and keeps it only if it beats the one in use."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy

from singline.core.align.aligner import Aligner
from singline.core.align.head import Weights, evidence_of, head_for, own_head_path
from singline.core.audio.decode import read_mono
from singline.core.base.errors import SinglineError
from singline.core.base.files import write_own_file
from singline.core.base.progress import Progress
from singline.core.learn import augment
from singline.core.learn.examples import Example, example_of
from singline.core.learn.fit import UPDATES, fit
from singline.core.learn.labelled import Labelled, labelled_songs
from singline.core.learn.scores import errors_of
from singline.core.models.hearing import RATE, Floats, Hearing
from singline.core.models.listen import hear_samples, keeping_encoder
from singline.core.tasks.align import hearing_of

_FOLDS = 3
_WORST_MS = 300  # a head sharpens; a word that is further off is the search's fault
_LEAST_BACKING = 10 * RATE


class Recipe(NamedTuple):
    model: str = "fast"
    device: str = "auto"
    copies: int = 2  # varied copies of each song
    updates: int = UPDATES
    encoder: bool = True


class Outcome(NamedTuple):
    """Errors of word starts and ends on songs left out of training, in milliseconds."""

    before_ms: float
    after_ms: float
    path: Path | None  # where the head was written, if it was


class Lesson(NamedTuple):
    example: Example
    songs: set[int]  # whose sound is in it


def train_boundary(
    folder: Path, recipe: Recipe, progress: Progress, output: Path | None = None
) -> Outcome:
    """With `output`, the head is written there whether or not it wins, and is not installed."""
    songs = labelled_songs(folder)
    if len(songs) < _FOLDS:
        raise SinglineError(
            f"Training needs at least {_FOLDS} songs, so that some can be left out."
        )
    hearings = [
        hearing_of(song.truth, progress, model=recipe.model, device=recipe.device) for song in songs
    ]
    lessons = lessons_from(songs, hearings, recipe, progress)

    def head_without(left_out: set[int]) -> Weights:
        examples = [lesson.example for lesson in lessons if not lesson.songs & left_out]
        return fit(examples, progress, encoder=recipe.encoder, updates=recipe.updates)

    before, after = [], []
    for fold in range(_FOLDS):
        left_out = set(range(fold, len(songs), _FOLDS))
        head = head_without(left_out)
        for song, hearing in ((songs[n], hearings[n]) for n in left_out):
            before.append(_error_ms(song, hearing, head_for(hearing.model), progress))
            after.append(_error_ms(song, hearing, head, progress))
    outcome = Outcome(float(np.mean(before)), float(np.mean(after)), None)
    if output is None and outcome.after_ms >= outcome.before_ms:
        return outcome
    path = output or own_head_path(hearings[0].model)
    save_head(head_without(set()), path)
    return outcome._replace(path=path)


def save_head(head: Weights, path: Path) -> None:
    halved = {name: np.ascontiguousarray(array, np.float16) for name, array in head.items()}
    write_own_file(path, safetensors.numpy.save(halved))


@keeping_encoder()
def lessons_from(
    songs: Sequence[Labelled], hearings: Sequence[Hearing], recipe: Recipe, progress: Progress
) -> list[Lesson]:
    """Each song as it is, and its varied copies."""
    lessons = [Lesson(example_of(song, hearings[n]), {n}) for n, song in enumerate(songs)]
    backings = {
        n: backing
        for n, song in enumerate(songs if recipe.copies else ())
        if len(backing := augment.backing_of(_samples(song, progress), song.truth)) > _LEAST_BACKING
    }
    for copy in range(recipe.copies):
        for n, song in enumerate(songs):
            if song.chart:  # its times are too rough to be worth hearing again
                continue
            donors = [donor for donor in backings if donor != n] or [n]
            donor = donors[(n + 3 * copy) % len(donors)]
            backing = backings.get(donor, np.empty(0, np.float32))
            sound, scale, shift_ms = augment.varied(_samples(song, progress), backing, copy, n)
            hearing = hear_samples(sound, hearings[n].model, progress, recipe.device)
            lessons.append(Lesson(example_of(song, hearing, scale, shift_ms), {n, donor}))
    return lessons


def _samples(song: Labelled, progress: Progress) -> Floats:
    audio = song.truth.recording
    assert audio
    return read_mono(Path(audio.path), RATE, progress, audio.track, audio.from_ms, audio.to_ms)


def _error_ms(song: Labelled, hearing: Hearing, head: Weights, progress: Progress) -> float:
    origin_ms = song.truth.recording.from_ms if song.truth.recording else 0
    aligner = Aligner(hearing, origin_ms, evidence_of(hearing, head))
    starts, ends, _ = errors_of(aligner.align(song.untimed, progress), song.truth)
    errors = starts if song.chart else np.concatenate([starts, ends])
    return float(np.abs(errors).clip(max=_WORST_MS).mean())
