"""The order of a whole run, fixed beforehand by its seed.

A step is all that the devices see between two updates, and it holds one task. Trainer reads this
order straight through and deals its batches out to the processes in turn, so however many there
are, they agree on each step's task, and a resumed run has only to skip ahead.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from random import Random
from typing import Literal, NamedTuple

Task = Literal["transcribe", "translate"]


class Draw(NamedTuple):
    task: Task
    utterance: int


def draws(
    utterances: int,
    translated: Sequence[int],
    *,
    mix: int | None,
    step_size: int,
    epochs: int,
    seed: int,
) -> list[Draw]:
    """An epoch transcribes every utterance; one step translates after each `mix` of its steps."""
    translations = _endless(translated, f"{seed} translate")
    order: list[Draw] = []
    steps, done = -(-utterances // step_size), 0
    for epoch in range(epochs):
        # An epoch's last step is filled up with repeats, so that every device has a whole batch.
        transcriptions = _endless(range(utterances), f"{seed} transcribe {epoch}")
        for _ in range(steps):
            order += [Draw("transcribe", each) for each in islice(transcriptions, step_size)]
            done += 1
            if mix and done % mix == 0:
                order += [Draw("translate", each) for each in islice(translations, step_size)]
    return order


def _endless(utterances: Sequence[int], seed: str) -> Iterator[int]:
    for turn in count():
        yield from Random(f"{seed} {turn}").sample(utterances, len(utterances))
