"""Pictures of the sound: waveform, spectrogram and voice activity."""

import math
import time
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from singline.app.editor.model.wire import Evidence
from singline.app.editor.theme import Theme, blend
from singline.app.editor.timeline.view import View
from singline.core.audio.spectrogram import spectrogram
from singline.core.audio.tape import Tape

_TILE = 32  # columns
_KEPT_TILES = 600
_BUDGET_S = 0.002  # of a frame, for new tiles; the rest wait for the next frame
_STILL_BUDGET_S = 0.007  # once the view has stopped moving


def waveform(
    tape: Tape, start_ms: float, length_ms: float, size: tuple[int, int], theme: Theme
) -> QImage:
    """Peaks, with the RMS level as a core within them. `size` is in the screen's own pixels."""
    width, height = size
    step = length_ms * tape.rate / 1000 / width
    # Columns lie on a fixed grid, or they would shimmer as the view scrolls.
    first = math.floor(start_ms * tape.rate / 1000 / step) * step
    low, high, rms = tape.outline(first, step, width) * (0.47 * height / (tape.peaks.loudest or 1))
    low[1:], high[1:] = np.minimum(low[1:], high[:-1]), np.maximum(high[1:], low[:-1])
    above = np.arange(height // 2, height // 2 - height, -1, dtype=np.int16)[:, None]
    peak = (above >= np.rint(low).astype(np.int16)) & (above <= np.rint(high).astype(np.int16))
    core = peak & (np.abs(above) <= rms.astype(np.int16)) if step > 16 else peak
    colours = [QColor(each).rgb() for each in (theme.surface, theme.wave, theme.wave_core)]
    return _indexed(peak.view(np.uint8) + core.view(np.uint8), colours)


def activity(evidence: Evidence, view: View, theme: Theme) -> QImage:
    """One row of pixels, stronger where the model hears a voice."""
    times = np.linspace(view.start_ms, view.end_ms, view.width)
    at = ((times - evidence.start_ms) / evidence.step_ms).astype(np.int64)
    values = np.r_[0, evidence.activity, 0][np.clip(at + 1, 0, len(evidence.activity) + 1)]
    levels = (np.clip(values, 0, 1) * 255).astype(np.uint8)[None]
    return _indexed(levels, _ramp((theme.surface, blend(theme.surface, theme.sure, 0.8).name())))


class Spectrogram:
    """Kept as tiles at zooms that are powers of two, so most frames only place what is there."""

    def __init__(self, tape: Tape, theme: Theme, pixels_high: int) -> None:
        self.made_for = tape, theme, pixels_high
        self._tiles: dict[tuple[int, int], QImage] = {}
        self._shown = 0, 0.0

    def paint(self, painter: QPainter, view: View, top: int, height: int) -> bool:
        """False if part of it is still rough, and wants painting again."""
        per_ms = self.made_for[0].rate / 1000
        hop = 1 << max(math.ceil(math.log2(view.ms_per_px * per_ms)), 3)
        tile_ms = _TILE * hop / per_ms
        still, self._shown = self._shown == (hop, view.start_ms), (hop, view.start_ms)
        deadline = time.perf_counter() + (_STILL_BUDGET_S if still else _BUDGET_S)
        finished = True

        def place(
            tile: QImage | None, first: float, last: float, part: QRect | None = None
        ) -> None:
            left, right = (round(view.x_of(edge * tile_ms)) for edge in (first, last))
            if tile:
                painter.drawImage(QRect(left, top, right - left, height), tile, part or tile.rect())

        for number in range(int(view.start_ms // tile_ms), int(view.end_ms // tile_ms) + 1):
            if tile := self._tiles.get((hop, number)):
                place(tile, number, number + 1)
            elif time.perf_counter() < deadline:
                place(self._make(hop, number), number, number + 1)
            elif coarse := self._tiles.get((hop * 2, number // 2)):
                finished = False
                half = QRect(number % 2 * _TILE // 2, 0, _TILE // 2, coarse.height())
                place(coarse, number, number + 1, half)
            else:
                finished = False
                for finer in (2 * number, 2 * number + 1):
                    place(self._tiles.get((hop // 2, finer)), finer / 2, (finer + 1) / 2)
        return finished

    def _make(self, hop: int, number: int) -> QImage | None:
        tape, theme, pixels_high = self.made_for
        centres = np.arange(number * _TILE, (number + 1) * _TILE) * hop + hop // 2
        if centres[0] > len(tape):
            return None
        whole = tape.complete or centres[-1] + tape.rate < len(tape)
        tile = _indexed(spectrogram(tape, centres), _ramp(theme.spectrum)).scaled(
            _TILE, pixels_high, mode=Qt.TransformationMode.SmoothTransformation
        )
        if whole:
            self._tiles[hop, number] = tile
        if len(self._tiles) > _KEPT_TILES:
            del self._tiles[next(iter(self._tiles))]
        return tile


def _indexed(pixels: NDArray[np.uint8], colours: list[int]) -> QImage:
    height, width = pixels.shape
    image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(colours)
    return image.convertToFormat(QImage.Format.Format_RGB32)


@cache
def _ramp(stops: tuple[str, ...]) -> list[int]:
    places = [level / 256 * (len(stops) - 1) for level in range(256)]
    return [blend(stops[int(at)], stops[int(at) + 1], at % 1).rgb() for at in places]
