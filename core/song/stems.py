"""What a song knows of its recording's vocals and accompaniment."""

from collections.abc import Callable
from enum import StrEnum
from typing import Self

from msgspec import Struct
from msgspec.structs import replace


class StemKind(StrEnum):
    VOCALS = "vocals"
    ACCOMPANIMENT = "accompaniment"


class Stem(Struct, frozen=True, omit_defaults=True):
    path: str  # absolute in memory; relative to the project in its file
    fingerprint: str
    offset_ms: int = 0  # add it to a time in the recording to reach the same moment here


class Stems(Struct, frozen=True, omit_defaults=True):
    """A person's own files come first. Separated stems live in the cache, and can be made again."""

    vocals: Stem | None = None
    accompaniment: Stem | None = None
    separator: str | None = None  # the model that separated the recording
    hear_vocals: bool = False  # models listen to the vocals instead of the mix

    @property
    def heard(self) -> "Stems":
        """Only what bears on the sound that models hear."""
        return replace(self, accompaniment=None) if self.hear_vocals else Stems()

    def own(self, kind: StemKind) -> Stem | None:
        return self.vocals if kind is StemKind.VOCALS else self.accompaniment

    def with_own(self, kind: StemKind, stem: Stem | None) -> Self:
        return replace(self, **{kind.value: stem})

    def with_paths(self, change: Callable[[str], str]) -> Self:
        vocals, accompaniment = (
            stem and replace(stem, path=change(stem.path))
            for stem in (self.vocals, self.accompaniment)
        )
        return replace(self, vocals=vocals, accompaniment=accompaniment)
