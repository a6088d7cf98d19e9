"""The timeline's picture. It is redrawn when something changes; playback only moves the cursor."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from singline.app.editor.blocks import Block
from singline.app.editor.model.wire import Evidence
from singline.app.editor.player import Player
from singline.app.editor.preferences import Preferences
from singline.app.editor.session import Session
from singline.app.editor.theme import theme_of, tint
from singline.app.editor.timeline import sound
from singline.app.editor.timeline.lanes import WIDEST, Painting, block_box
from singline.app.editor.timeline.roll import Roll
from singline.app.editor.timeline.roll_painting import RollPainting
from singline.app.editor.timeline.rows import Rows
from singline.app.editor.timeline.view import GUTTER, View
from singline.core.song.document import FindingKind
from singline.core.song.parts import Level, Part

_SHADED_FINDINGS = (FindingKind.NOT_IN_SHEET, FindingKind.AUDIO_CHANGED)


class Canvas(QWidget):
    def __init__(
        self, session: Session, player: Player, view: View, preferences: Preferences
    ) -> None:
        super().__init__(accessibleName="Timeline")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.session, self.player, self.view = session, player, view
        self.roll = Roll(session, view)
        self.evidence: Evidence | None = None
        self.moved: dict[Part, int] = {}  # words that gave way, and where each started before
        self._preferences = preferences
        self._picture = QPixmap()
        self._stale = True
        self._spectrogram: sound.Spectrogram | None = None
        self._lit = QRect()
        self.roll.setParent(self)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumHeight(220)
        for signal in (session.changed, session.selected, view.changed, self.roll.changed):
            signal.connect(self.redraw)
        player.moved.connect(self._move_cursor)
        player.stopped.connect(self.update)

    @property
    def rows(self) -> Rows:
        return Rows(
            self.height(),
            self.session.blocks.lanes,
            waveform=self._preferences.waveform,
            spectrogram=self._preferences.spectrogram,
            heard=self.evidence is not None,
            syllables=bool(self.session.parts) and self.session.focus.level is Level.SYLLABLE,
            curve=self.roll.shows_curve,
            roll=self.roll.is_open,
        )

    def redraw(self) -> None:
        self._stale = True
        self.update()

    def show_evidence(self, evidence: Evidence | None) -> None:
        self.evidence = evidence
        self.redraw()

    def show_moved(self, moved: dict[Part, int]) -> None:
        self.moved = moved
        self.redraw()

    def box_of(self, block: Block) -> QRect:
        row = self.rows.blocks.get((block.lane, block.part.level))
        return block_box(self.view, block, row) if row else QRect()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.width = max(self.width() - GUTTER, 1)
        self.view.scroll_to(self.view.start_ms)

    def changeEvent(self, event: QEvent) -> None:
        self._stale = True

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._picture.size() != self.size() * ratio:
            self._picture, self._stale = QPixmap(self.size() * ratio), True
            self._picture.setDevicePixelRatio(ratio)
        if self._stale:
            self._stale = False
            with QPainter(self._picture) as painter:
                painter.setFont(self.font())
                self._paint_song(painter)
        theme = theme_of(self)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setClipRect(self.rect().adjusted(GUTTER, 0, 0, 0))
            x, sung = self._cursor()
            painter.fillRect(sung, tint(theme.cursor, 0.35))
            colour = QColor(theme.cursor)
            painter.fillRect(QRectF(x - 0.5, 0, 1.5, self.height()), colour)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawPolygon([QPointF(x - 5, 0), QPointF(x + 5.5, 0), QPointF(x, 8)])
        self._lit = sung.united(QRect(x - 7, 0, 15, self.height()))

    def _cursor(self) -> tuple[int, QRect]:
        """Where the cursor is, and the box of the word being sung."""
        ms = self.player.position_ms
        showing = self.player.passage and self.view.ms_per_px <= WIDEST[Level.WORD]
        block = self.session.blocks.at(Level.WORD, ms) if showing else None
        x = round(self.view.edges(ms, ms)[0])
        return x, self.box_of(block) if block else QRect()

    def _move_cursor(self) -> None:
        x, sung = self._cursor()
        self.update(self._lit)
        self.update(sung.united(QRect(x - 7, 0, 15, self.height())))

    def _paint_song(self, painter: QPainter) -> None:
        session, view, rows, theme = self.session, self.view, self.rows, theme_of(self)
        painting = Painting(painter, view, rows, theme)
        painter.fillRect(self.rect(), QColor(theme.surface))
        self._paint_sound(painter, rows)
        top, bottom = rows.waveform.top, rows.spectrogram.bottom
        notes = None
        if rows.pitch.height > 0:
            notes = RollPainting(painter, self.roll, view, rows.pitch, theme)
            notes.melody()
        if self.evidence and rows.activity.height:
            area = QRect(GUTTER, rows.activity.top + 4, view.width, rows.activity.height - 6)
            painter.drawImage(area, sound.activity(self.evidence, view, theme))
            painting.heard(self.evidence.heard)
        if recording := session.song.recording:
            outside = QBrush(tint(theme.surface, 0.75))
            painting.shade(-1e9, recording.from_ms, top, bottom, outside)
            painting.shade(recording.to_ms or 1e9, 1e9, top, bottom, outside)
        else:
            painting.note("No audio. Drop a song or a video here.", top, bottom)
        if not session.blocks.timed:
            step = "Press Align, or T to tap" if session.song.lines else "Paste the lyrics"
            painting.note(f"Nothing is timed yet. {step}.", rows.heard.bottom, self.height())
        stripes = QBrush(tint(theme.doubt, 0.55), Qt.BrushStyle.BDiagPattern)
        for each in session.song.findings:
            if each.kind in _SHADED_FINDINGS and each.start_ms is not None and each.end_ms:
                painting.shade(each.start_ms, each.end_ms, top, rows.waveform.top + 14, stripes)
        if span := session.span:
            painting.shade(*span, top, bottom, QBrush(tint(theme.accent, 0.2)))
        for part, was_ms in self.moved.items():
            block = session.blocks.of(part)
            if block and (row := rows.blocks.get((block.lane, Level.WORD))):
                way = sorted([was_ms, block.start_ms])
                painting.shade(
                    way[0], way[1], row.top - 1, row.top + 2, QBrush(QColor(theme.accent))
                )
        painting.blocks(session.blocks, set(session.parts), self.moved)
        painting.ruler()
        painting.gutter(self.height())
        if notes and self.roll.is_open:
            notes.keyboard()

    def _paint_sound(self, painter: QPainter, rows: Rows) -> None:
        tape, view, theme = self.player.tape, self.view, theme_of(self)
        if tape is None:
            self._spectrogram = None
            return
        ratio = self.devicePixelRatioF()
        if rows.waveform.height > 0:
            size = round(view.width * ratio), round(rows.waveform.height * ratio)
            image = sound.waveform(tape, view.start_ms, view.length_ms, size, theme)
            image.setDevicePixelRatio(ratio)
            painter.drawImage(GUTTER, rows.waveform.top, image)
        if rows.spectrogram.height > 0:
            kept, wanted = self._spectrogram, (tape, theme, round(rows.spectrogram.height * ratio))
            if kept is None or kept.made_for != wanted:
                kept = self._spectrogram = sound.Spectrogram(*wanted)
            if not kept.paint(painter, view, rows.spectrogram.top, rows.spectrogram.height):
                QTimer.singleShot(1, self, self.redraw)
