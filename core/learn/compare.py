"""Lets models transcribe a corpus's unseen segments, and scores each."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from singline.core.base.errors import SinglineError
from singline.core.base.progress import Progress
from singline.core.learn.corpus.dataset import Utterance, read_split
from singline.core.learn.mistakes import Report, Transcript, report_on
from singline.core.models.catalog import AUTO, model_name
from singline.core.tasks.transcribe import transcribe_clips


def compare(
    corpus: Path, split: str, models: Sequence[str], progress: Progress, *, device: str = "auto"
) -> dict[str, Report]:
    for model in set(models) - {AUTO}:
        model_name(model)  # a misspelt last name must not wait for the others' turns
    utterances = sorted(read_split(corpus, split), key=lambda each: each.language)
    if not utterances:
        raise SinglineError(f"{corpus} has too few different songs to have a {split} split.")
    return {
        m: report_on(_transcripts(utterances, m, progress, device)) for m in dict.fromkeys(models)
    }


def _transcripts(
    utterances: Sequence[Utterance], model: str, progress: Progress, device: str
) -> Iterator[Transcript]:
    done = 0
    for language, group in groupby(utterances, lambda each: each.language):
        clips = (each.sound() for each in list(group))
        for heard in transcribe_clips(clips, model, progress, language=language, device=device):
            yield Transcript(utterances[done].text, heard, language)
            progress.step(f"Transcribing with {model}", done := done + 1, len(utterances))
