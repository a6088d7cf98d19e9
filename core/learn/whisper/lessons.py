"""Utterances as Whisper trains on them: a spectrum, and tokens that begin with their task."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import Dataset
from transformers import GenerationConfig, WhisperConfig, WhisperTokenizer

from singline.core.base.errors import ModelError
from singline.core.learn.corpus.dataset import Utterance
from singline.core.learn.whisper.sampler import Draw, Task
from singline.core.models.families.whisper import features
from singline.core.models.hearing import Floats
from singline.core.transcribe.with_whisper import WHISPER_CODES

Lesson = dict[str, torch.Tensor]

_IGNORED = -100  # by the loss


class Speller:
    """A checkpoint's tokens for an utterance and a task."""

    def __init__(self, checkpoint: Path, config: WhisperConfig, as_language: str | None) -> None:
        self._tokenizer = WhisperTokenizer.from_pretrained(checkpoint)
        settings = GenerationConfig.from_pretrained(checkpoint)
        self._multilingual: bool = getattr(settings, "is_multilingual", True)
        self._special = self._tokenizer.get_added_vocab()
        self._as_language = as_language
        self._most = config.max_target_positions

    def labels(self, utterance: Utterance, task: Task) -> list[int]:
        """The model itself puts `<|startoftranscript|>` in front."""
        text = utterance.text if task == "transcribe" else utterance.translation
        prompt = [self._language(utterance.language), task, "notimestamps"]
        names = prompt if self._multilingual else prompt[-1:]
        # A translation comes from a stranger's server, and may spell out a special token.
        words = self._tokenizer(f" {text}", add_special_tokens=False, split_special_tokens=True)
        tokens = [self._special[f"<|{name}|>"] for name in names] + words.input_ids
        return [*tokens, self._special["<|endoftext|>"]]

    def fits(self, utterance: Utterance, task: Task) -> bool:
        return len(self.labels(utterance, task)) <= self._most

    def _language(self, language: str) -> str:
        if not self._multilingual and language != "en":
            raise ModelError(f"That Whisper model knows only English, and some text is {language}.")
        for code in (WHISPER_CODES.get(language, language), self._as_language):
            if code and len(code) <= 3 and f"<|{code}|>" in self._special:
                return code
        raise ModelError(
            f"Whisper has no token for the language {language}; lend it that of a language which "
            "Whisper knows, with --as-language."
        )


class Lessons(Dataset[Lesson]):
    def __init__(
        self, utterances: Sequence[Utterance], order: Sequence[Draw], speller: Speller, bands: int
    ) -> None:
        self._utterances = utterances
        self._order = order
        self._speller = speller
        self._bands = bands

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, index: int) -> Lesson:
        task, place = self._order[index]
        utterance = self._utterances[place]
        return {
            "input_features": torch.from_numpy(features(utterance.sound(), self._bands)),
            "labels": torch.tensor(self._speller.labels(utterance, task)),
        }


def collate(lessons: Sequence[Lesson]) -> Lesson:
    labels = [lesson["labels"] for lesson in lessons]
    return {
        "input_features": torch.stack([lesson["input_features"] for lesson in lessons]),
        "labels": pad_sequence(labels, batch_first=True, padding_value=_IGNORED),
    }


def joined(utterances: Sequence[Utterance], seconds: float) -> list[Utterance]:
    """Each song's segments end to end, in runs of up to this length."""
    runs: list[list[Utterance]] = []
    length = 0.0
    for utterance in utterances:
        length += utterance.seconds
        if runs and length <= seconds and runs[-1][0].song == utterance.song:
            runs[-1].append(utterance)
        else:
            runs.append([utterance])
            length = utterance.seconds
    return [_as_one(run) for run in runs]


def _as_one(run: Sequence[Utterance]) -> Utterance:
    translations = [each.translation for each in run if each.translation]
    return run[0]._replace(
        text=" ".join([each.text for each in run]),
        sound=partial(_end_to_end, [each.sound for each in run]),
        translation=" ".join(translations) if len(translations) == len(run) else None,
        seconds=sum(each.seconds for each in run),
    )


def _end_to_end(sounds: Sequence[Callable[[], Floats]]) -> Floats:
    return np.concatenate([sound() for sound in sounds])
