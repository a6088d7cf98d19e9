"""What the piano roll shows: the pitch curve, the notes, and which of them are selected."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, Signal

from singline.app.editor.session import Session
from singline.app.editor.timeline.rows import Row
from singline.app.editor.timeline.view import View
from singline.core.formats.ultrastar import chart, tempo
from singline.core.melody.edits import Pick
from singline.core.melody.finder import Finder
from singline.core.melody.tune import is_unsung, tune_of
from singline.core.song.document import Line, Song
from singline.core.song.parts import Level, Part

WIDEST_MS_PER_PX = 400  # further out than this, notes are not worked out
_AROUND_MS = 10_000  # a line's notes can depend on the lines this near
_KEY_PX = 17
_FEWEST_KEYS = 14
_SPARE_KEYS = 2  # above the highest note and below the lowest


class Keys(NamedTuple):
    """Where each pitch lies in a row."""

    row: Row
    lowest: int
    number: int

    @property
    def height(self) -> float:
        return self.row.height / self.number

    @property
    def pitches(self) -> range:
        return range(self.lowest, self.lowest + self.number)

    def y_of(self, pitch: float) -> float:
        """The middle of its key."""
        return self.row.bottom - (pitch - self.lowest + 0.5) * self.height

    def pitch_at(self, y: float) -> int:
        return self.lowest + int((self.row.bottom - y) // self.height)


class Roll(QObject):
    """The model's notes are found as they are shown, so they follow every change of the times."""

    changed = Signal()

    def __init__(self, session: Session, view: View) -> None:
        super().__init__()
        self.finder: Finder | None = None
        self.is_open = False
        self.wants_curve = True
        self.held = False  # by the mouse, so the keys must stay where they are
        self._session, self._view = session, view
        self._at = 0  # which note of the selected syllable
        self._lowest, self._count = 52, _FEWEST_KEYS
        # For the view, the selection and the whole song, each of which asks again and again.
        self._known: deque[tuple[object, list[Pick]]] = deque(maxlen=3)
        session.selected.connect(self._select_first)

    @property
    def shows_curve(self) -> bool:
        return self.wants_curve and self.finder is not None

    @property
    def on_note(self) -> bool:
        """Whether the selection is of notes, and not of words or lines."""
        session = self._session
        return self.is_open and bool(session.parts) and session.focus.level is Level.SYLLABLE

    @property
    def grid(self) -> chart.Grid | None:
        """The beats of the chart that the song came from."""
        grid = chart.grid_of(chart.kept_headers(self._session.song))
        return grid if grid and tempo.is_makers(grid) else None

    def between(self, from_ms: float, to_ms: float) -> list[Pick]:
        """The notes of every line near these times, line by line."""
        near = self._session.blocks.lines(from_ms - _AROUND_MS, to_ms + _AROUND_MS)
        finder = None if is_unsung(self._session.song) else self.finder
        key = tuple([each.line for each in near]), finder
        known = next((each for each in self._known if each[0] == key), None)
        if known is None:
            self._known.appendleft(known := (key, _picks(*key)))
        return known[1]

    @property
    def in_view(self) -> list[Pick]:
        view = self._view
        near = self.between(view.start_ms, view.end_ms) if view.ms_per_px < WIDEST_MS_PER_PX else []
        return [p for p in near if p.note.end_ms > view.start_ms and p.note.start_ms < view.end_ms]

    @property
    def selected(self) -> list[Pick]:
        span = self._session.span
        return self.selected_of(self.between(*span)) if span else []

    def selected_of(self, picks: Iterable[Pick]) -> list[Pick]:
        """One note where one syllable is selected, and else all that the selection holds."""
        parts = set(self._session.parts)
        held = [
            pick
            for pick in picks
            if parts & {(part := pick.sung.part), Part(*part[:2]), Part(part.line_id)}
        ]
        if len(parts) == 1 and self._session.focus.level is Level.SYLLABLE:
            return [pick for pick in held if pick.at == min(self._at, len(pick.sung.notes) - 1)]
        return held

    def select(self, part: Part, at: int) -> None:
        self._session.select(part)
        self._at = at
        self.changed.emit()

    def keys(self, row: Row) -> Keys:
        """They move only as far as it takes to show the notes in view."""
        if not self.held:
            pitches = [pick.height for pick in self.in_view]
            self._fit(pitches, max(row.height // _KEY_PX, _FEWEST_KEYS))
        return Keys(row, self._lowest, self._count)

    def box_of(self, pick: Pick, keys: Keys) -> QRectF:
        left, right = self._view.edges(pick.note.start_ms, pick.note.end_ms)
        top = keys.y_of(pick.height + 0.5)
        return QRectF(left, top, max(right - left - 1, 2), keys.height)

    def _fit(self, pitches: Sequence[int], usual: int) -> None:
        if not pitches:
            self._count = usual
            return
        low, high = min(pitches) - _SPARE_KEYS, max(pitches) + _SPARE_KEYS + 1
        count = max(usual, high - low)
        if count != self._count or high <= self._lowest or low >= self._lowest + count:
            self._lowest = (low + high - count) // 2
        self._lowest, self._count = max(min(self._lowest, low), high - count), count

    def _select_first(self) -> None:
        self._at = 0


def _picks(lines: tuple[Line, ...], finder: Finder | None) -> list[Pick]:
    """A note with no pitch stands level with the one before it in its line, or else after."""
    picks: list[Pick] = []
    middle = finder.middle if finder else chart.MIDDLE_C
    for _, group in groupby(tune_of(Song(lines), finder), lambda sung: sung.part.line_id):
        notes = [(sung, at, note) for sung in group for at, note in enumerate(sung.notes)]
        height = next((note.pitch for *_, note in notes if note.pitch is not None), middle)
        for sung, at, note in notes:
            height = height if note.pitch is None else note.pitch
            picks.append(Pick(sung, at, min(max(height, 0), 127)))
    return picks
