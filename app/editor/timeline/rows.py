"""How the timeline's height is shared between its rows."""

from collections.abc import Sequence
from typing import NamedTuple

from singline.core.song.marks import Lane
from singline.core.song.parts import Level

_RULER = 22
_HEIGHTS = {Level.LINE: 26, Level.WORD: 36, Level.SYLLABLE: 24}


class Row(NamedTuple):
    caption: str
    top: int
    height: int

    @property
    def bottom(self) -> int:
        return self.top + self.height

    def holds(self, y: float) -> bool:
        return self.top <= y < self.bottom


class Rows:
    """A row that is not shown has no height. `syllables` asks for them in every lane.

    The row of the pitch `curve` grows into the piano `roll`, which takes the place of most others.
    """

    def __init__(
        self,
        height: int,
        lanes: Sequence[Lane],
        *,
        waveform: bool,
        spectrogram: bool,
        heard: bool,
        syllables: bool,
        curve: bool,
        roll: bool,
    ) -> None:
        wanted: dict[tuple[Lane, Level], tuple[str, int]] = {}
        solo = len({lane.voice for lane in lanes}) < 2
        for lane in lanes or [Lane("", backing=False)]:
            if lane.backing:
                wanted[lane, Level.WORD] = "Backing", _HEIGHTS[Level.LINE]
            else:
                wanted[lane, Level.LINE] = lane.voice or "Lines", _HEIGHTS[Level.LINE]
                wanted[lane, Level.WORD] = "Words", _HEIGHTS[Level.WORD]
            if not roll and (syllables or (solo and not lane.backing)):
                wanted[lane, Level.SYLLABLE] = "Syllables", _HEIGHTS[Level.SYLLABLE]
        total = sum(size for _, size in wanted.values())
        squeeze = min((0.2 if roll else 0.58) * height / total, 1)
        activity, words = (14, 22) if heard and not roll else (0, 0)
        sound = height - _RULER - activity - words - int(total * squeeze) - 4
        pitch = round(sound * (0.88 if roll else 0.28 if curve else 0))
        sound -= pitch
        spectrogram = spectrogram and not roll
        wave = round(sound * (0.4 if spectrogram else 1)) if waveform or not spectrogram else 0

        self.ruler = Row("", 0, _RULER)
        self.waveform = Row("Wave", self.ruler.bottom, wave)
        self.spectrogram = Row("Spectrum", self.waveform.bottom, sound - wave)
        self.pitch = Row("" if roll else "Pitch", self.spectrogram.bottom, pitch)
        self.activity = Row("Voice", self.pitch.bottom, activity)
        self.heard = Row("Heard", self.activity.bottom, words)
        self.blocks: dict[tuple[Lane, Level], Row] = {}
        top = self.heard.bottom + 2
        for key, (caption, size) in wanted.items():
            self.blocks[key] = Row(caption, top, int(size * squeeze))
            top = self.blocks[key].bottom

    @property
    def named(self) -> list[Row]:
        sound = [self.waveform, self.spectrogram, self.pitch, self.activity, self.heard]
        return [row for row in [*sound, *self.blocks.values()] if row.height > 0]

    def at(self, y: float) -> tuple[Lane, Level] | None:
        return next((key for key, row in self.blocks.items() if row.holds(y)), None)
