"""Forced alignment for a transducer, which has no CTC head.

The prediction network reads each line; the joint network then weighs each token against the
blank at each frame. Between tokens the path holds the last sound, or rests, as the head hears it.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from singline.core.align.drowning import drowned
from singline.core.align.head import Evidence, steps_per_frame
from singline.core.align.lattice import Laid, Place
from singline.core.align.predictions import Predictions
from singline.core.align.script import Phrase
from singline.core.align.sounds import SILENCE
from singline.core.align.trellis import START, Arc, Trellis
from singline.core.models.families.parakeet import Parakeet
from singline.core.models.hearing import Array, Floats, Hearing
from singline.core.models.runtimes.compiled import Loop


class _Gap(NamedTuple):
    """What lies between two tokens: a log-normal number of frames, a held note or a rest."""

    usual_frames: float
    spread: float
    hold_cost: float  # a frame
    rest_cost: float  # once
    resting_cost: float = 0.12  # a frame


class _Step(NamedTuple):
    """A token, the frames that it may fall on, and the gap after it."""

    token: int
    sounds: frozenset[int]
    first: int
    last: int
    gap: _Gap


class _Scores(NamedTuple):
    """Of a step, frame by frame: the token's, and then its gap's."""

    fit: Array
    enter: Array
    holding: Array
    resting: Array


class _Weights(NamedTuple):
    """How much each kind of evidence counts."""

    token: float = 1.2
    level: float = 0.5  # of a frame's readiness to emit anything, taken out
    blank: float = 0.7
    blank_in_rest: float = 0.2
    gap: float = 1.25
    voice: float = 1.15  # the head's: that someone sings at a token,
    sound: float = 0.95  # that they sing its sounds,
    held: float = 0.25  # that they go on doing so,
    silence: float = 0.65  # and that nobody sings in a rest


_WEIGHTS = _Weights()
_IN_WORD = _Gap(2.3, 0.7, 0.26, 8.5)
_AFTER_WORD = _Gap(3.2, 0.8, 0.45, 3.7)
_AFTER_NOTE = _Gap(12.0, 0.5, 0.03, 2.0, 0.0)  # in a wordless line
_WORDLESS_TRUST = 0.15
_AFTER_LINE = _Gap(9.0, 1.0, 0.18, 1.0)
_NEAR = 4  # gaps of fewer frames have a score each; longer ones hold or rest
_WORST_FIT = -16.0
_FORGIVEN_BLANK = 0.5
_MOST_HELD = 0.4  # so that a long vowel elsewhere cannot draw a word to it
_HEAD_DOUBT = 0.1
_SAY_WHEN_DROWNED = 0.3  # of what the model has against a token, or against waiting
_LEVEL_TOKENS = 32
_KEPT_LINES = 128  # a song is searched several times over, in the same bands
_ROUGH_MATCH = 6.0  # how far above the lyric's mean logit a token begins to stand out

_joint = Loop(__name__, "joint")


class TransducerLattice:
    lag_ms = 0.0
    blur_ms = 130.0
    bin_ms = 320.0
    rough_doubt = 9.0
    skip_cost = 1.5
    stray_cost: float | None = 0.15
    poor_fit = 1.2
    zero_fit = 0.0

    def __init__(self, hearing: Hearing, engine: Parakeet, evidence: Evidence) -> None:
        self.frame_ms = hearing.frame_ms
        self.frames = hearing.frames
        self._engine = engine
        self._encoded = hearing.tracks["frames"].astype(np.float32)
        self._rivals = hearing.tracks["rivals"]
        chances = np.exp(evidence.sounds).reshape(self.frames, steps_per_frame(hearing), -1)
        self._sounds = np.ascontiguousarray(chances.mean(axis=1).T)
        self._prior = np.exp(evidence.prior)
        silence = self._sounds[SILENCE]
        self._voice = _WEIGHTS.voice * np.log(1.02 - silence)
        self._silence = _WEIGHTS.silence * np.log(_HEAD_DOUBT + (1 - _HEAD_DOUBT) * silence)
        self.drowned = drowned(self._rivals, 1 - silence)
        self._say = 1 - (1 - _SAY_WHEN_DROWNED) * self.drowned
        self._waiting = self._waited(-np.logaddexp(0, self._rivals), 0)
        self._predictions = Predictions(engine, hearing.key)
        self._scored: dict[tuple[object, ...], list[_Scores]] = {}
        self._level = np.zeros(self.frames, np.float32)
        self._typical_state = self._typical_weight = np.zeros_like(self._encoded[0])
        self._typical_bias = 0.0

    def prepare(self, phrases: Sequence[Phrase]) -> None:
        lines = [phrase.tokens for phrase in phrases]
        states, tokens = self._predictions.of_lyric(lines), np.concatenate(lines)
        self._typical_state = states.mean(axis=0)
        self._typical_weight = self._engine.joint_weight[tokens].mean(axis=0)
        self._typical_bias = self._engine.joint_bias[tokens].mean()
        # Frames with no voice are ready to emit anything, and would attract whole lines.
        sample = np.linspace(0, len(tokens) - 1, min(len(tokens), _LEVEL_TOKENS), dtype=int)
        emits = [self._score(int(tokens[n]), states[n], 0, self.frames)[0] for n in sample]
        self._level = _WEIGHTS.level * np.mean(emits, axis=0)
        self._scored = {}

    def rough(self, tokens: Array, first: int, last: int) -> Floats:
        hidden = np.maximum(self._encoded[first:last] + self._typical_state, 0)
        weight = self._engine.joint_weight[tokens] - self._typical_weight
        bias = self._engine.joint_bias[tokens] - self._typical_bias - _ROUGH_MATCH
        return np.asarray(weight @ hidden.T + bias[:, None], np.float32)

    def rest(self, first: int, last: int) -> Array:
        waiting = _WEIGHTS.blank_in_rest * self._waiting[first:last]
        return np.asarray(self._silence[first:last] + waiting)

    def lay_opening(self, trellis: Trellis, first: int, last: int) -> Laid:
        return Laid([], [], [Arc(START)], [Arc(START)])

    def lay(
        self, trellis: Trellis, phrase: Phrase, places: Sequence[Place], arcs: list[Arc], last: int
    ) -> Laid:
        between = _AFTER_NOTE if phrase.wordless else _AFTER_WORD
        steps, pulls = [], []
        for sung, place in zip(phrase.words, places, strict=True):
            for n, token in enumerate(sung.tokens):
                gap = _IN_WORD if n + 1 < len(sung.tokens) else between
                steps.append(_Step(token, sung.token_sounds(n), place.first, place.last, gap))
                pulls.append(0 if n else place.pull)
        steps[-1] = steps[-1]._replace(gap=_AFTER_LINE)
        line = tuple(steps), last, phrase.wordless
        scored = self._scored.get(line) or self._score_line(*line)
        if len(self._scored) >= _KEPT_LINES:
            self._scored = {}
        self._scored[line] = scored
        states: list[int] = []
        for step, pull, scores in zip(steps, pulls, scored, strict=True):
            states.append(trellis.add(step.first, scores.enter + pull, None, arcs))
            arcs, to_rest = _lay_gap(trellis, states[-1], step, scores.holding)
            if len(states) < len(steps):
                arcs.append(Arc(trellis.add(step.first, scores.resting, scores.resting, to_rest)))
        return Laid(states, [scores.fit for scores in scored], arcs, to_rest)

    def _score_line(self, steps: tuple[_Step, ...], last: int, wordless: bool) -> list[_Scores]:
        trust = _WEIGHTS.token * (_WORDLESS_TRUST if wordless else 1)
        predicted = self._predictions.of_line(tuple([step.token for step in steps]))
        emits, waits = [], []
        for before, step, state in zip((steps[0], *steps), steps, predicted, strict=False):
            emit, blank = self._score(step.token, state, before.first, step.last)
            emits.append(emit[step.first - before.first :])
            waits.append(self._waited(blank, before.first))
        waits = [*waits[1:], self._waiting[steps[-1].first : last]]
        scored = []
        for step, emit, waiting in zip(steps, emits, waits, strict=True):
            band, after = slice(step.first, step.last), slice(step.first, step.first + len(waiting))
            likeness = self._likeness(step.sounds, slice(step.first, max(band.stop, after.stop)))
            fit = np.maximum(emit - self._level[band], _WORST_FIT)
            heard = trust * np.maximum(fit, fit * self._say[band])
            enter = heard + self._voice[band] + _WEIGHTS.sound * likeness[: len(fit)]
            held = _WEIGHTS.held * np.minimum(likeness[: len(waiting)], _MOST_HELD)
            resting = waiting + self._silence[after] - step.gap.resting_cost
            scored.append(_Scores(fit, enter, waiting + held - step.gap.hold_cost, resting))
        return scored

    def _waited(self, blank: Array, first: int) -> Array:
        """The score of emitting nothing. Where nobody sings, the model's urge to is idle."""
        cost = np.minimum(_WEIGHTS.blank * blank + _FORGIVEN_BLANK, 0)
        band = slice(first, first + len(blank))
        voice = 1 - self._sounds[SILENCE, band]
        return np.asarray(_WEIGHTS.token * voice * self._say[band] * cost)

    def _likeness(self, sounds: frozenset[int], band: slice) -> Array:
        """How much likelier than usual the head finds some sounds, as a logarithm."""
        rows = list(sounds)
        ratio = self._sounds[rows, band].sum(axis=0) / self._prior[rows].sum()
        return np.asarray(np.log(ratio + _HEAD_DOUBT))

    def _score(self, token: int, state: Floats, first: int, last: int) -> Floats:
        """Two rows: the log chances of the token, and of the blank."""
        weight, bias, blank = self._engine.joint_weight, self._engine.joint_bias, self._engine.blank
        frames, rivals = self._encoded[first:last], self._rivals[first:last]
        scores = np.empty((2, len(frames)), np.float32)
        _joint(frames, rivals, state, weight[token] - weight[blank], bias, token, blank, scores)
        return scores


def _lay_gap(
    trellis: Trellis, token: int, step: _Step, holding: Array
) -> tuple[list[Arc], list[Arc]]:
    """The ways on from a token's state: to the next token, and into a rest."""
    *near, far = _length_scores(step.gap)
    hold = trellis.add(step.first, holding, holding, [Arc(token, far, _NEAR - 1)])
    to_next = [Arc(token, score, delay) for delay, score in enumerate(near)] + [Arc(hold)]
    rest_cost = step.gap.rest_cost
    return to_next, [Arc(token, far - rest_cost, _NEAR - 1), Arc(hold, -rest_cost)]


@cache
def _length_scores(gap: _Gap) -> list[float]:
    lengths = np.arange(_NEAR + 1) + 0.5
    surprise = (np.log(lengths / gap.usual_frames) / gap.spread) ** 2 / 2
    return list(-_WEIGHTS.gap * (surprise + np.log(lengths * gap.spread * math.sqrt(math.tau))))
