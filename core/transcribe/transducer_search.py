"""Beam search with a token-and-duration transducer, through several lanes of frames at once.

Lanes share each matrix product, which is most of the cost.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import exp, expm1, log, log1p
from typing import NamedTuple

import numpy as np
import regex

from singline.core.base.progress import Progress
from singline.core.models.families.parakeet import Memory, Parakeet
from singline.core.models.hearing import Array, Floats
from singline.core.transcribe.guess import log_softmax

_MOST_AT_A_FRAME = 3
_HOPELESS = -8.0
_UNSPOKEN = regex.compile(r"[^\w' ]")

# What a spelling gains by its last so many letters, at a frame.
Bias = Callable[[str, int, int], float]


class Effort(NamedTuple):
    beams: int
    tokens: int  # tried after each
    reach: float  # nats behind the best, past which nothing is followed
    # Trained on speech, the model would rather stay silent than choose among unsure words.
    forgiven: float  # the share of its doubt between tokens that is not charged
    silence_cost: float  # for each frame of singing passed over


class Emission(NamedTuple):
    token: int
    frame: int
    chance: float


@dataclass(eq=False, slots=True)
class _Prefix:
    """A sequence of tokens. Its state is worked out only if the search comes back to it."""

    token: int
    letters: str  # without case or punctuation, on which no beam is spent
    memory: Memory  # before its last token, until it has a state
    state: Floats | None = None
    children: dict[int, "_Prefix"] = field(default_factory=dict)


class _Path(NamedTuple):
    score: float  # of all the paths that spell the same letters by the same frame
    best: float  # of the best among them, which the rest describes
    prefix: _Prefix
    emissions: tuple[Emission, ...]


_Place = tuple[int, int]  # a frame, and how many tokens it has already given
_Waiting = dict[_Place, dict[str, _Path]]


def letters_of(piece: str) -> str:
    return _UNSPOKEN.sub("", piece.lower().replace("-", " "))


class Search:
    """Only `tokens` are considered. `voice` is the chance of singing in each frame."""

    def __init__(
        self,
        engine: Parakeet,
        frames: Array,
        voice: Array,
        letters: dict[int, str],
        effort: Effort,
        bias: Bias = lambda letters, added, frame: 0.0,
    ) -> None:
        self._engine, self._frames, self._effort, self._bias = engine, frames, effort, bias
        self._letters, self._tokens = letters, list(letters)
        rows = np.r_[self._tokens, engine.blank : len(engine.joint_bias)]
        self._weight, self._offset = engine.joint_weight[rows], engine.joint_bias[rows]
        self._sung: list[float] = np.r_[0, np.cumsum(voice)].tolist()
        self.peaks = np.full(len(letters), -np.inf, np.float32)  # each token's best log chance

    def __call__(self, lanes: Sequence[range], progress: Progress) -> list[tuple[Emission, ...]]:
        root = _Path(0, 0, _Prefix(self._engine.blank, "", self._engine.no_memory(1)[:, :, 0]), ())
        waiting: list[_Waiting] = [{(lane.start, 0): {"": root}} for lane in lanes]
        while turns := [
            (own, lane, place, path)
            for own, lane in zip(waiting, lanes, strict=True)
            for place, path in self._next(own, lane)
        ]:
            progress.check()
            choices = self._choices([(place[0], path.prefix) for *_, place, path in turns])
            for turn, choice in zip(turns, choices, strict=True):
                self._extend(*turn, *choice)
        return [max(own.popitem()[1].values(), key=_score).emissions for own in waiting]

    def _next(self, waiting: _Waiting, lane: range) -> list[tuple[_Place, _Path]]:
        """The paths at a lane's earliest place that are worth following."""
        while (place := min(waiting))[0] < lane.stop:
            top = max([path.score for paths in waiting.values() for path in paths.values()])
            paths = sorted(waiting.pop(place).values(), key=_score, reverse=True)
            paths = [
                it for it in paths[: self._effort.beams] if it.score > top - self._effort.reach
            ]
            if paths:
                return [(place, path) for path in paths]
        return []

    def _choices(
        self, asked: list[tuple[int, _Prefix]]
    ) -> Iterator[tuple[list[int], list[float], float, list[float]]]:
        """After each prefix at its frame: the likeliest tokens and their log chances, that of
        the blank, and those of the durations.
        """
        self._predict([prefix for _, prefix in asked])
        states = np.array([prefix.state for _, prefix in asked])
        hidden = np.maximum(self._frames[[frame for frame, _ in asked]] + states, 0)
        logits = (self._weight @ hidden.T).T + self._offset
        blank = len(self._tokens)
        chances, durations = (
            log_softmax(logits[:, : blank + 1]),
            log_softmax(logits[:, blank + 1 :]),
        )
        np.maximum(self.peaks, chances[:, :blank].max(axis=0), out=self.peaks)
        top = np.argpartition(-chances[:, :blank], self._effort.tokens)[:, : self._effort.tokens]
        columns = (top, np.take_along_axis(chances, top, 1), chances[:, blank], durations)
        return zip(*(column.tolist() for column in columns), strict=True)

    def _predict(self, prefixes: list[_Prefix]) -> None:
        if new := [prefix for prefix in dict.fromkeys(prefixes) if prefix.state is None]:
            before = np.stack([prefix.memory for prefix in new], axis=2)
            states, after = self._engine.advance(np.array([it.token for it in new]), before)
            for row, prefix in enumerate(new):
                prefix.state, prefix.memory = states[row], after[:, :, row]

    def _extend(
        self,
        waiting: _Waiting,
        lane: range,
        place: _Place,
        path: _Path,
        columns: list[int],
        log_chances: list[float],
        blank: float,
        durations: list[float],
    ) -> None:
        (frame, given), effort, prefix = place, self._effort, path.prefix
        any_token = log(max(-expm1(blank), 1e-4))
        allowance = effort.forgiven * max(0.0, any_token - max(log_chances))
        options = [(blank, prefix, path.emissions)]
        for column, log_chance in zip(columns, log_chances, strict=True):
            if log_chance + allowance > _HOPELESS:
                token = self._tokens[column]
                added = self._letters[token]
                if not (child := prefix.children.get(token)):
                    child = prefix.children[token] = _Prefix(
                        token, prefix.letters + added, prefix.memory
                    )
                gain = log_chance + allowance + self._bias(child.letters, len(added), frame)
                emission = Emission(token, frame, exp(log_chance))
                options.append((gain, child, (*path.emissions, emission)))
        floor = max([gain for gain, *_ in options]) + max(durations) - effort.reach
        for gain, child, emissions in options:
            for jump, duration in enumerate(durations):
                if gain + duration < floor:
                    continue
                stays = not jump and child is not prefix and given + 1 < _MOST_AT_A_FRAME
                to = (frame, given + 1) if stays else (min(lane.stop, frame + max(jump, 1)), 0)
                score = path.score + gain + duration
                if child is prefix:
                    score -= effort.silence_cost * (self._sung[to[0]] - self._sung[frame])
                _join(waiting.setdefault(to, {}), _Path(score, score, child, emissions))


def _join(paths: dict[str, _Path], new: _Path) -> None:
    if old := paths.get(new.prefix.letters):
        total = max(old.score, new.score) + log1p(exp(-abs(old.score - new.score)))
        new = _Path(total, *(new if new.best > old.best else old)[1:])
    paths[new.prefix.letters] = new


def _score(path: _Path) -> float:
    return path.score
