"""Forced alignment for a transducer, which has no CTC head.

The prediction network reads each line; the joint network then weighs each token against the
blank at each frame. Between tokens the path holds the last sound, or rests, as the head hears it.
"""

from collections.abc import Sequence

import numba
import numpy as np

from singline.core.align.head import Evidence, steps_per_frame
from singline.core.align.lattice import Laid, Place
from singline.core.align.script import Phrase
from singline.core.align.sounds import SILENCE
from singline.core.align.trellis import START, Arc, Trellis
from singline.core.models.hearing import Array, Floats, Hearing
from singline.core.models.parakeet import Parakeet

P = dict(heat=.8, level=.55, blank=.5, cap=.5, floor=30., mu0=2.3, mu1=3.2, mu2=9., pw=1.,
         s0=.3, s1=.2, s2=.1, f0=9., f1=5., f2=1., snd=.3, smix=.1, rest=.3, rmix=.1, inrest=.05, ve=.5, bonus=0., rival=1., rblank=1.)
_IN_WORD, _AFTER_WORD, _AFTER_LINE = range(3)
_NEAR = 4  # gaps of fewer frames have a score each; longer ones hold or rest
_LEVEL_TOKENS = 32


class TransducerLattice:
    lag_ms = 0.0
    skip_cost = 2.0
    poor_fit = -6.0

    def __init__(self, hearing: Hearing, engine: Parakeet, evidence: Evidence) -> None:
        self.frame_ms = hearing.frame_ms
        self.frames = hearing.frames
        self._engine = engine
        self._encoded = hearing.tracks["frames"].astype(np.float32)
        self._rivals = hearing.tracks["rivals"]
        chances = np.exp(evidence.sounds).reshape(self.frames, steps_per_frame(hearing), -1)
        self._sounds = np.ascontiguousarray(chances.mean(axis=1).T)
        self._prior = np.exp(evidence.prior)
        self._states: dict[tuple[int, ...], Floats] = {}
        self._typical_state = np.zeros(self._encoded.shape[1], np.float32)
        self._typical_weight = self._typical_state
        self._typical_bias = 0.0
        self._level = np.zeros(self.frames, np.float32)

    def prepare(self, phrases: Sequence[Phrase]) -> None:
        lines = [phrase.tokens for phrase in phrases]
        states, tokens = np.concatenate(self._predicted(lines)), np.concatenate(lines)
        self._typical_state = states.mean(axis=0)
        self._typical_weight = self._engine.joint_weight[tokens].mean(axis=0)
        self._typical_bias = self._engine.joint_bias[tokens].mean()
        # Frames with no voice are ready to emit anything, and would attract whole lines.
        sample = np.linspace(0, len(tokens) - 1, min(len(tokens), _LEVEL_TOKENS), dtype=int)
        emits = (self._score(tokens[n], states[n], 0, self.frames)[0] for n in sample)
        self._level = sum(emits, np.zeros(self.frames, np.float32)) / len(sample)

    def rough(self, tokens: Array, first: int, last: int) -> Floats:
        hidden = np.maximum(self._encoded[first:last] + self._typical_state, 0)
        weight = self._engine.joint_weight[tokens] - self._typical_weight
        bias = self._engine.joint_bias[tokens] - self._typical_bias
        return np.asarray(weight @ hidden.T + bias[:, None] - 6, np.float32)

    def rest(self, first: int, last: int) -> Array:
        return self._resting(first, last) + P["rblank"] * self._waiting(-np.logaddexp(0, self._rivals[first:last]))

    def lay_opening(self, trellis: Trellis, first: int, last: int) -> Laid:
        return Laid([], [], [Arc(START)], [Arc(START)])

    def lay(
        self, trellis: Trellis, phrase: Phrase, places: Sequence[Place], arcs: list[Arc], last: int
    ) -> Laid:
        predicted = iter(self._predicted([phrase.tokens])[0])
        states: list[int] = []
        fits: list[Array] = []
        held: tuple[int, ...] = ()
        for index, (sung, place) in enumerate(zip(phrase.words, places, strict=True)):
            voice = P["ve"] * np.log(1.02 - self._sounds[SILENCE, place.first : place.last])
            usual = P["level"] * self._level[place.first : place.last] - voice - P["bonus"]
            for position, token in enumerate(sung.tokens):
                first = places[index - (index > 0 and position == 0)].first
                emit, wait = self._score(token, next(predicted), first, place.last)
                if states:
                    gap = _IN_WORD if position else _AFTER_WORD
                    waiting = self._waiting(wait)
                    arcs, to_rest = self._lay_gap(trellis, states[-1], gap, held, first, waiting)
                    resting = waiting + self._resting(first, place.last) - P["inrest"]
                    arcs.append(Arc(trellis.add(first, resting, resting, to_rest)))
                fits.append(emit[place.first - first :] - usual)
                enter = P["heat"] * fits[-1] + (0 if position else place.pull)
                states.append(trellis.add(place.first, enter, None, arcs))
                held = sung.token_sounds[position]
        first = places[-1].first
        waiting = self._waiting(-np.logaddexp(0, self._rivals[first:last]))
        return Laid(
            states, fits, *self._lay_gap(trellis, states[-1], _AFTER_LINE, held, first, waiting)
        )

    def _lay_gap(
        self,
        trellis: Trellis,
        token: int,
        gap: int,
        held: tuple[int, ...],
        first: int,
        waiting: Array,
    ) -> tuple[list[Arc], list[Arc]]:
        """The ways on from a token: to the next one, and into a rest."""
        n = np.arange(_NEAR + 1) + .5
        sd = (.7, .8, 1.)[gap]
        near = (P["pw"] * P["heat"] * (-np.log(n * sd * 2.5066) - (np.log(n / P[f"mu{gap}"]) / sd) ** 2 / 2)).tolist()
        sounds = list(set(held))
        ratio = self._sounds[sounds, first : first + len(waiting)].sum(axis=0) / self._prior[sounds].sum()
        holding = waiting + P["snd"] * np.log(ratio + P["smix"]) - P[f"s{gap}"]
        hold = trellis.add(first, holding, holding, [Arc(token, near[_NEAR], _NEAR - 1)])
        to_next = [Arc(token, near[delay], delay) for delay in range(_NEAR)] + [Arc(hold)]
        pause = -P[f"f{gap}"]
        return to_next, [Arc(token, near[_NEAR] + pause, _NEAR - 1), Arc(hold, pause)]

    def _resting(self, first: int, last: int) -> Array:
        return P["rest"] * np.log(P["rmix"] + (1 - P["rmix"]) * self._sounds[SILENCE, first:last])

    def _waiting(self, blank: Array) -> Array:
        return P["heat"] * np.minimum(P["blank"] * blank + P["cap"], 0)

    def _predicted(self, lines: Sequence[tuple[int, ...]]) -> list[Floats]:
        new = [line for line in dict.fromkeys(lines) if line not in self._states]
        self._states.update(zip(new, self._engine.predict(new), strict=True))
        return [self._states[line] for line in lines]

    def _score(self, token: int, state: Floats, first: int, last: int) -> tuple[Array, Array]:
        """The log chances of a token and of the blank, among those two and the frame's rivals."""
        weight, bias, blank = self._engine.joint_weight, self._engine.joint_bias, self._engine.blank
        odds = _joint(self._encoded[first:last], state, weight[token] - weight[blank])
        odds += bias[token] - bias[blank]
        total = np.logaddexp(np.logaddexp(odds, 0), self._rivals[first:last] - 100 * (1 - P["rival"]))
        return np.maximum(odds - total, -P["floor"]), -total


@numba.njit(cache=True, nogil=True, fastmath=True)
def _joint(frames: Floats, state: Floats, weight: Floats) -> Floats:
    scores = np.empty(len(frames), np.float32)
    for frame in range(len(frames)):
        total = np.float32(0)
        for unit in range(len(state)):
            total += max(frames[frame, unit] + state[unit], np.float32(0)) * weight[unit]
        scores[frame] = total
    return scores
