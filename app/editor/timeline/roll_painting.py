"""Painting the pitch curve and the notes, and the keyboard beside them."""

from itertools import groupby

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QPainter, QPen

from singline.app.editor.theme import Theme, blend, tint
from singline.app.editor.timeline.roll import WIDEST_MS_PER_PX, Keys, Roll
from singline.app.editor.timeline.rows import Row
from singline.app.editor.timeline.view import GUTTER, View
from singline.app.editor.widgets import scaled
from singline.core.melody.curve import VOICED, pitch_name
from singline.core.melody.edits import Pick, is_unsure
from singline.core.melody.finder import Finder
from singline.core.song.document import NoteKind, Source

_BLACK_KEYS = (1, 3, 6, 8, 10)
_IVORY, _EBONY, _GOLD = "#fafbfc", "#23262e", "#f0c020"
_KEYS_FROM = 18  # pixels from the left
_WIDEST_LETTERED = 30  # milliseconds a pixel
_LEAST_BEAT_PX = 7
_BREAK = 2  # semitones between two frames, from which the curve is not joined
_HINTED = 0.1  # within a note, a frame this sure is worth a look
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class RollPainting:
    """One frame of the pitch row: the curve alone, or the whole piano roll."""

    def __init__(self, painter: QPainter, roll: Roll, view: View, row: Row, theme: Theme) -> None:
        self._painter, self._roll, self._view, self._theme = painter, roll, view, theme
        self._font = scaled(painter.font(), 1)
        self._keys: Keys = roll.keys(row)
        self._picks = roll.in_view
        self._selected = roll.selected_of(self._picks) if roll.is_open else []
        self._area = QRectF(GUTTER, row.top + 1, view.width, row.height - 1)

    def melody(self) -> None:
        painter, roll = self._painter, self._roll
        painter.save()
        painter.setClipRect(self._area)
        if roll.is_open:
            self._staves()
            self._beats()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        selected = set(self._selected)
        for pick in self._picks if roll.is_open else ():
            self._note(pick, pick in selected)
        if roll.finder and roll.wants_curve and self._view.ms_per_px < WIDEST_MS_PER_PX:
            self._curve(roll.finder)
        if roll.is_open and self._view.ms_per_px <= _WIDEST_LETTERED:
            self._lyrics(selected)
        painter.restore()

    def keyboard(self) -> None:
        painter, keys, theme = self._painter, self._keys, self._theme
        pressed = {pick.height for pick in self._selected if pick.note.pitch is not None}
        width = GUTTER - 1 - _KEYS_FROM
        painter.save()
        painter.setClipRect(QRectF(0, self._area.top(), GUTTER - 1, self._area.height()))
        painter.fillRect(QRectF(_KEYS_FROM, keys.row.top, width, keys.row.height), QColor(_IVORY))
        painter.setPen(tint(_EBONY, 0.35))
        for pitch in keys.pitches:
            if pitch % 12 in (*_BLACK_KEYS, 0, 5):  # white keys meet behind each black one
                y = keys.y_of(pitch - (0 if pitch % 12 in _BLACK_KEYS else 0.5))
                painter.drawLine(QLineF(_KEYS_FROM, y, GUTTER, y))
        painter.setFont(scaled(self._font, 0.8))
        for pitch in keys.pitches:
            key = QRectF(_KEYS_FROM, keys.y_of(pitch + 0.5), width, keys.height)
            if pitch in pressed:
                painter.fillRect(key, QColor(theme.accent))
            elif pitch % 12 in _BLACK_KEYS:
                painter.fillRect(key.adjusted(0, 1, -0.45 * width, -1), QColor(_EBONY))
            if pitch in pressed or pitch % 12 == 0:
                painter.setPen(QColor(theme.on_accent if pitch in pressed else _EBONY))
                painter.drawText(key.adjusted(0, -8, -3, 8), _RIGHT, pitch_name(pitch))
        painter.restore()

    def _staves(self) -> None:
        keys, area, theme = self._keys, self._area, self._theme
        dark = QColor(theme.surface).lightness() < 128
        for pitch in keys.pitches:
            stave = QRectF(area.left(), keys.y_of(pitch + 0.5), area.width(), keys.height)
            if (pitch % 12 in _BLACK_KEYS) != dark:
                self._painter.fillRect(stave, tint(theme.text, 0.05))
            if pitch % 12 in (0, 5):
                self._painter.setPen(tint(theme.muted, 0.15 if pitch % 12 else 0.45))
                self._painter.drawLine(QLineF(stave.bottomLeft(), stave.bottomRight()))

    def _beats(self) -> None:
        grid, view, area = self._roll.grid, self._view, self._area
        if grid is None:
            return
        for every, strength in ((1, 0.08), (4, 0.16)):
            if every * float(grid.step_ms) / view.ms_per_px >= _LEAST_BEAT_PX:
                first, last = grid.beat(round(view.start_ms)), grid.beat(round(view.end_ms))
                beats = range(first - first % every, last + 1, every)
                across = [round(view.x_of(grid.ms(beat))) for beat in beats]
                self._painter.setPen(tint(self._theme.muted, strength))
                self._painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in across])

    def _note(self, pick: Pick, selected: bool) -> None:
        note, theme = pick.note, self._theme
        colours = {Source.MODEL: theme.sure, Source.PERSON: theme.pin}
        colour = colours.get(note.source, theme.wave_core)
        if note.kind in (NoteKind.GOLDEN, NoteKind.GOLDEN_RAP):
            colour = _GOLD
        elif is_unsure(note):
            colour = theme.doubt
        pen, brush = QPen(QColor(colour)), QBrush(blend(theme.surface, colour, 0.55))
        if note.kind in (NoteKind.RAP, NoteKind.GOLDEN_RAP):
            brush = QBrush(QColor(colour), Qt.BrushStyle.BDiagPattern)
        elif note.scored_pitch is None:
            brush = QBrush(tint(colour, 0.1))
            pen.setStyle(Qt.PenStyle.DashLine)
        if selected:
            pen.setColor(QColor(theme.text))
            pen.setWidthF(2)
        self._painter.setPen(pen)
        self._painter.setBrush(brush)
        box = self._roll.box_of(pick, self._keys)
        self._painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)

    def _curve(self, finder: Finder) -> None:
        """Faint where it is unsure, and between the notes, where it may be an instrument's."""
        curve, view, keys = finder.curve, self._view, self._keys
        whole = curve.frames(view.start_ms - curve.step_ms, view.end_ms + curve.step_ms)
        shown = slice(whole.start, whole.stop, max(round(view.ms_per_px / curve.step_ms), 1))
        times, pitch = curve.times_ms(shown), curve.midi[shown] - finder.tuning
        voiced, sung = curve.sureness[shown] >= VOICED, np.zeros(len(times), bool)
        for _, line in groupby(self._picks, lambda pick: pick.sung.part.line_id):
            charted = np.full(len(times), np.nan)
            for pick in line:
                first, stop = np.searchsorted(times, (pick.note.start_ms, pick.note.end_ms))
                charted[first:stop] = pick.height
            own = ~np.isnan(charted) & ~sung
            if len(apart := (charted - pitch)[own & voiced]):
                pitch[own] += 12 * round(np.median(apart) / 12)  # charts are in any octave
            sung |= own
        smooth = np.abs(np.diff(pitch)) < _BREAK
        joined = smooth & voiced[:-1] & voiced[1:]
        strong = joined & sung[1:]
        faint = (joined | (smooth & sung[1:] & (curve.sureness[shown][1:] >= _HINTED))) & ~strong
        x = view.x_of(0) + times / view.ms_per_px
        y = keys.y_of(0) - pitch * keys.height
        pieces = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])
        colour = self._theme.text if self._roll.is_open else self._theme.sure
        for some, strength in ((strong, 0.95), (faint, 0.35)):
            self._painter.setPen(tint(colour, strength))
            self._painter.drawLines([QLineF(*piece) for piece in pieces[some].tolist()])

    def _lyrics(self, selected: set[Pick]) -> None:
        """Above each note, or below it where something is in the way."""
        painter, metrics = self._painter, QFontMetricsF(self._font)
        painter.setFont(self._font)
        taken: list[QRectF] = []
        boxes = [self._roll.box_of(pick, self._keys) for pick in self._picks]
        for at, (pick, box) in enumerate(zip(self._picks, boxes, strict=True)):
            text = "~" if pick.at else pick.sung.text.strip() or "~"
            width, height = metrics.horizontalAdvance(text) + 3, metrics.height()
            left = max(box.left(), GUTTER) + 1
            places = [
                QRectF(left, top, width, height) for top in (box.top() - height, box.bottom())
            ]
            places = [place for place in places if not any(map(place.intersects, taken[-4:]))]
            if places:
                ahead = [other.adjusted(3, 3, 0, -3) for other in boxes[at + 1 : at + 3]]
                taken.append(min(places, key=lambda place: any(map(place.intersects, ahead))))
                painter.setPen(QColor(self._theme.accent if pick in selected else self._theme.text))
                painter.drawText(taken[-1].topLeft() + QPointF(0, metrics.ascent()), text)
