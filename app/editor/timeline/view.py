"""Which stretch of the song is on screen."""

from PySide6.QtCore import QObject, Signal

from singline.core.song.document import Span

GUTTER = 74  # pixels on the left, for the lanes' names
_USUAL_MS_PER_PX = 9.0
_CLOSEST_MS_PER_PX = 0.02


class View(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.start_ms = 0.0
        self.ms_per_px = _USUAL_MS_PER_PX
        self.width = 1000  # without the gutter
        self.duration_ms = 60_000

    @property
    def length_ms(self) -> float:
        return self.width * self.ms_per_px

    @property
    def end_ms(self) -> float:
        return self.start_ms + self.length_ms

    def x_of(self, ms: float) -> float:
        return GUTTER + (ms - self.start_ms) / self.ms_per_px

    def edges(self, start_ms: float, end_ms: float) -> tuple[float, float]:
        """Left and right on screen, and no further off it than painting needs."""
        limit = GUTTER + self.width + 9
        return min(max(self.x_of(start_ms), 0), limit), min(max(self.x_of(end_ms), 0), limit)

    def ms_at(self, x: float) -> float:
        return self.start_ms + (x - GUTTER) * self.ms_per_px

    def reset(self) -> None:
        self.ms_per_px = _USUAL_MS_PER_PX
        self.scroll_to(0)

    def scroll_to(self, start_ms: float) -> None:
        latest = self.duration_ms - 0.9 * self.length_ms
        self.start_ms = max(min(start_ms, latest), 0)
        self.changed.emit()

    def zoom(self, factor: float, about_ms: float) -> None:
        """Closer for a factor above 1. `about_ms` stays where it is on screen."""
        offset_px = (about_ms - self.start_ms) / self.ms_per_px
        self._set_scale(self.ms_per_px / factor)
        self.scroll_to(about_ms - offset_px * self.ms_per_px)

    def fit(self, span: Span) -> None:
        self._set_scale(1.2 * (span.end_ms - span.start_ms) / self.width)
        self.scroll_to((span.start_ms + span.end_ms - self.length_ms) / 2)

    def reveal(self, start_ms: float, end_ms: float) -> None:
        """Scroll only if this is not in view, and then so that what follows it is too."""
        if start_ms < self.start_ms or min(end_ms, start_ms + 0.8 * self.length_ms) > (
            self.end_ms - 0.03 * self.length_ms
        ):
            self.scroll_to(start_ms - 0.12 * self.length_ms)

    def _set_scale(self, ms_per_px: float) -> None:
        widest = max(self.duration_ms / self.width, _USUAL_MS_PER_PX)
        self.ms_per_px = min(max(ms_per_px, _CLOSEST_MS_PER_PX), widest)
