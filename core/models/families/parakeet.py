"""The `fast` family: Parakeet, a token-and-duration transducer."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from singline.core.base.clock import samples_to_ms
from singline.core.models.features import log_mel
from singline.core.models.hearing import RATE, Array, Floats, Heard, Token, Tracks, logistic

HOP = 1280
INNER_LAYERS = (4, 8, 12)  # counted from 1

_BANDS = 128
_WORD_START = "▁"
_LAYERS = 2
_COMMON_TOKENS = (300, 1500)  # the vocabulary runs from the commonest pieces to the rarest
_STRETCH = 250  # frames transcribed as one; stretches run side by side
_BATCH = 64

Memory = Floats  # the prediction network's: (layers, output and cell, batch, width)


class Parakeet:
    """An `Engine`. Its tracks are `frames` (the joint network's input), `inner`, and `rivals`:
    the log odds that a frame emits any token rather than the blank.
    """

    hop = HOP
    context = 12

    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tables: dict[str, Floats] = {
            path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")
        }
        self._embedding = self._tables["decoder.embedding.weight"]
        self.blank = len(self._embedding) - 1  # the joint's rows after it are durations
        self.joint_weight: Floats = self._tables["joint.head.weight"]
        self.joint_bias: Floats = self._tables["joint.head.bias"]
        pieces = self.tokenizer.get_vocab()
        letters = {piece for piece in pieces if len(piece) == 1 and piece.islower()}
        self.alphabet = frozenset(letters | {"'"})

    def features(self, window: Floats) -> Floats:
        mel = log_mel(window, _BANDS)
        return np.asarray((mel - mel.mean(axis=0)) / (mel.std(axis=0, ddof=1) + 1e-5), np.float32)

    def finish(self, outputs: Tracks) -> Tracks:
        logits = self.joint(outputs["frames"], self._typical_state)
        tokens, peak = logits[:, : self.blank], logits[:, : self.blank].max(axis=1)
        any_token = peak + np.log(np.exp(tokens - peak[:, None]).sum(axis=1))
        halved = {name: track.astype(np.float16) for name, track in outputs.items()}
        return {**halved, "rivals": any_token - logits[:, self.blank]}

    def is_deaf(self, tracks: Tracks) -> bool:
        """In such a window, most frames are ready to emit anything."""
        return bool(np.mean(tracks["rivals"] > 0) > 0.5)

    def spell(self, word: str) -> list[Token]:
        if word == "i" or word.startswith("i'"):
            word = word.capitalize()  # the model writes case, and never this word in lower case
        encoded = self.tokenizer.encode(word, add_special_tokens=False)
        return [Token(id, at) for id, (at, _) in zip(encoded.ids, encoded.offsets, strict=True)]

    def predict(self, lines: Sequence[Sequence[int]]) -> list[Floats]:
        """For each line of tokens, the prediction network's state just before each of them."""
        states = [np.empty((len(line), self._embedding.shape[1]), np.float32) for line in lines]
        longest_first = sorted(range(len(lines)), key=lambda index: -len(lines[index]))
        for first in range(0, len(lines), _BATCH):
            batch = longest_first[first : first + _BATCH]
            memory = self.no_memory(len(batch))
            for step in range(len(lines[batch[0]])):
                batch = [index for index in batch if len(lines[index]) > step]
                tokens = [lines[index][step - 1] if step else self.blank for index in batch]
                outputs, memory = self.advance(np.array(tokens), memory[:, :, : len(batch)])
                for index, output in zip(batch, outputs, strict=True):
                    states[index][step] = output
        return states

    def transcribe(self, tracks: Tracks, first: int, last: int) -> list[Heard]:
        words: list[Heard] = []
        for frame, token in sorted(self._emissions(tracks["frames"], first, last), key=_frame):
            piece = self.tokenizer.id_to_token(token) or ""
            start_ms, end_ms = (samples_to_ms(n * HOP, RATE) for n in (frame, frame + 1))
            if piece.startswith(_WORD_START) or not words:
                words.append(Heard(piece.removeprefix(_WORD_START), start_ms, end_ms))
            elif not piece.startswith("<"):
                end_ms = end_ms if piece.isalnum() else words[-1].end_ms
                words[-1] = words[-1]._replace(text=words[-1].text + piece, end_ms=end_ms)
        # The tokenizer has no final sigma; `lower` knows where one belongs.
        return [
            word._replace(text=word.text.upper().lower() if "σ" in word.text else word.text)
            for word in words
            if word.text and not word.text.startswith("<")
        ]

    def _emissions(self, frames: Array, first: int, last: int) -> list[tuple[int, int]]:
        """Greedy decoding: each token, with its frame."""
        at = np.arange(first, last, _STRETCH)
        ends = np.minimum(at + _STRETCH, last)
        state, memory = self.advance(np.full(len(at), self.blank), self.no_memory(len(at)))
        found: list[tuple[int, int]] = []
        stalled = np.zeros(len(at), bool)
        while len(live := np.flatnonzero(at < ends)):
            logits = self.joint(frames[at[live]], state[live])
            tokens = logits[:, : self.blank + 1].argmax(axis=1)
            spoke = tokens != self.blank
            if spoke.any():
                rows = live[spoke]
                found += zip(at[rows].tolist(), tokens[spoke].tolist(), strict=True)
                state[rows], memory[:, :, rows] = self.advance(tokens[spoke], memory[:, :, rows])
            jump = np.maximum(logits[:, self.blank + 1 :].argmax(axis=1), ~spoke | stalled[live])
            stalled[live] = jump == 0
            at[live] += jump
        return found

    @cached_property
    def _typical_state(self) -> Floats:
        lines = np.linspace(*_COMMON_TOKENS, 96, dtype=int).reshape(6, -1).T.tolist()
        return np.asarray(np.concatenate(self.predict(lines)).mean(axis=0), np.float32)

    def joint(self, frames: Array, state: Floats) -> Floats:
        hidden = np.maximum(frames + state, 0)
        return np.asarray(hidden @ self.joint_weight.T + self.joint_bias, np.float32)

    def no_memory(self, batch: int) -> Memory:
        return np.zeros((_LAYERS, 2, batch, self._embedding.shape[1]), np.float32)

    def advance(self, tokens: Array, memory: Memory) -> tuple[Floats, Memory]:
        """One step of the prediction network's LSTM."""
        x, after = self._embedding[tokens], np.empty_like(memory)
        for layer, (output, cell) in enumerate(memory):
            gates = self._linear(x, f"lstm.%s_ih_l{layer}")
            gates += self._linear(output, f"lstm.%s_hh_l{layer}")
            write, keep, value, show = np.split(gates, 4, axis=1)
            after[layer, 1] = logistic(keep) * cell + logistic(write) * np.tanh(value)
            x = after[layer, 0] = logistic(show) * np.tanh(after[layer, 1])
        return self._linear(x, "decoder_projector.%s"), after

    def _linear(self, x: Floats, name: str) -> Floats:
        weight, bias = (self._tables["decoder." + name % part] for part in ("weight", "bias"))
        return np.asarray((weight @ x.T).T + bias, np.float32)


def _frame(emission: tuple[int, int]) -> int:
    return emission[0]
