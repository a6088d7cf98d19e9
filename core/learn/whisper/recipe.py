"""How to train. The defaults are those of Frangiadaki et al., arXiv 2609.11302."""

from msgspec import Struct

MIXES = {"2:1": 2, "4:1": 4}  # steps of transcription for each of translation
SAVE_EVERY = 200  # steps

_LARGE_WIDTH = 1280


class Recipe(Struct, frozen=True):
    model: str = "openai/whisper-small"
    epochs: int = 5
    learning_rate: float | None = None  # by the model's size, as is the batch
    batch_size: int | None = None  # for each device
    accumulate: int = 1
    mix: int | None = None  # one of `MIXES`; None is transcription alone
    speech: str | None = None  # a folder in Common Voice's layout, for a first stage
    speech_epochs: int | None = None  # else as many as `epochs`
    join_seconds: float = 0
    as_language: str | None = None  # whose token stands for a language that Whisper lacks
    seed: int = 0

    def rate_for(self, width: int) -> float:
        return self.learning_rate or (3e-5 if width >= _LARGE_WIDTH else 5e-5)

    def batch_for(self, width: int) -> int:
        return self.batch_size or (4 if width >= _LARGE_WIDTH else 8)
