"""The CTC family: `lyrics`, and any other checkpoint that spells with characters."""

import unicodedata
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load_file

from singline.core.base.clock import samples_to_ms
from singline.core.models.families.ctc_features import Input
from singline.core.models.hearing import RATE, Array, Floats, Heard, Token, Tracks

SETTINGS = "ctc.json"
HEADS = "heads.safetensors"

# Three whole layers at 50 frames a second would take over a gigabyte an hour.
_INNER_WIDTH = 768
_PITCH_REACH = 4  # bins each side of the likeliest that a pitch is averaged over
_CONTEXT_S = 2
_PAUSE_MS = 400  # ends a heard word where no delimiter does


class Settings(msgspec.Struct, frozen=True):
    input: Input
    hop: int
    vocabulary: list[str]  # by id; empty for the blank, the delimiter and other special tokens
    blank: int
    delimiter: int | None


def inner_layers(depth: int) -> tuple[int, ...]:
    """Which layers make the `inner` track, counted from 1."""
    return tuple(max(1, round(depth / part)) for part in (6, 3, 2))


class Ctc:
    """An `Engine`. The encoder's outputs are `hidden` (its last layer) and `inner`.

    The tracks are `log_probs` and `inner`, and where the checkpoint has auxiliary heads,
    `activity` and `voicing` (logits) and `pitch` (hertz).
    """

    def __init__(self, folder: Path) -> None:
        settings = msgspec.json.decode((folder / SETTINGS).read_bytes(), type=Settings)
        self.hop = settings.hop
        self.context = _CONTEXT_S * RATE // self.hop
        self.blank = settings.blank
        self.delimiter = settings.delimiter
        self.input = settings.input
        self._vocabulary = settings.vocabulary
        self._heads = load_file(folder / HEADS)
        # Where a vocabulary has both cases, the lower one comes later and wins.
        tokens = sorted(enumerate(settings.vocabulary), key=lambda token: token[1].islower())
        self._ids = {text.lower(): id for id, text in tokens if len(text.lower()) == 1}
        self.alphabet = frozenset(self._ids)

    def features(self, window: Floats) -> Floats:
        return np.asarray(self.input(window), np.float32)

    def finish(self, outputs: Tracks) -> Tracks:
        hidden = outputs["hidden"]
        logits = self._head("lm_head", hidden)
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        tracks: dict[str, Array] = {
            "log_probs": logits.clip(np.finfo(np.float16).min).astype(np.float16),
            "inner": _pooled(outputs["inner"], len(hidden)).astype(np.float16),
        }
        if "vad.weight" in self._heads:
            tracks["activity"] = self._head("vad", hidden)[:, 0]
        if "f0.weight" in self._heads:
            f0 = self._head("f0", hidden)
            tracks |= {"voicing": f0[:, 0], "pitch": _pitch(f0[:, 1:])}
        return tracks

    def is_deaf(self, tracks: Tracks) -> bool:
        return False

    def spell(self, word: str) -> list[Token]:
        """Characters outside the alphabet are left out. Hangul falls apart into its jamo."""
        return [
            Token(self._ids[letter], offset)
            for offset, character in enumerate(word)
            for letter in self._letters(character)
            if letter in self._ids
        ]

    def transcribe(self, tracks: Tracks, first: int, last: int) -> list[Heard]:
        best = tracks["log_probs"][first:last].argmax(axis=1)
        words: list[Heard] = []
        joins = False
        for frame, token in enumerate(best, first):
            start_ms, end_ms = (samples_to_ms(n * self.hop, RATE) for n in (frame, frame + 1))
            if token == self.delimiter:
                joins = False
            elif letter := self._vocabulary[token].lower():
                if joins and (
                    self.delimiter is not None or start_ms - words[-1].end_ms < _PAUSE_MS
                ):
                    held = token == best[frame - first - 1]
                    text = words[-1].text + ("" if held else letter)
                    words[-1] = words[-1]._replace(text=text, end_ms=end_ms)
                else:
                    words.append(Heard(letter, start_ms, end_ms))
                joins = True
        return [word._replace(text=unicodedata.normalize("NFC", word.text)) for word in words]

    def _letters(self, character: str) -> str:
        lower = character.lower()
        return lower if lower in self._ids else unicodedata.normalize("NFKD", lower)

    def _head(self, name: str, hidden: Floats) -> Floats:
        weight, bias = self._heads[f"{name}.weight"], self._heads[f"{name}.bias"]
        return np.asarray(hidden @ weight.T + bias, np.float32)


def _pooled(inner: Floats, frames: int) -> Floats:
    """Averages neighbouring channels, and follows an adapter's change of frame rate."""
    rows = inner[np.arange(frames) * len(inner) // frames]
    group = -(-inner.shape[1] // _INNER_WIDTH)
    width = inner.shape[1] // group
    return np.asarray(rows[:, : width * group].reshape(frames, width, group).mean(2), np.float32)


def _pitch(logits: Floats) -> Floats:
    """Column `b - 1` is bin `b`, and bins are 20 cents apart."""
    bins = np.arange(1, logits.shape[1] + 1)
    near = np.abs(bins - 1 - logits.argmax(axis=1)[:, None]) <= _PITCH_REACH
    weights = np.exp(logits - logits.max(axis=1, keepdims=True)) * near
    mean_bin = weights @ bins / weights.sum(axis=1)
    return np.asarray(10 * 2 ** ((20 * mean_bin + 1997.38) / 1200), np.float32)
