"""Painting the ruler, the blocks and what the model heard."""

import math
from bisect import bisect_left
from collections.abc import Collection, Sequence

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetrics, QPainter, QPen

from singline.app.editor.blocks import Block, Blocks
from singline.app.editor.theme import Theme, blend, tint
from singline.app.editor.timeline.rows import Row, Rows
from singline.app.editor.timeline.view import GUTTER, View
from singline.app.editor.widgets import scaled
from singline.core.base.clock import clock_text
from singline.core.song.parts import Level, Part

# Further out than this, in milliseconds a pixel, a level's blocks are too thin to tell apart.
WIDEST = {Level.LINE: math.inf, Level.WORD: 60.0, Level.SYLLABLE: 20.0}
_TICKS_MS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 30_000, 60_000, 300_000)
_TEXT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute


class Painting:
    """One frame of the timeline."""

    def __init__(self, painter: QPainter, view: View, rows: Rows, theme: Theme) -> None:
        self._painter, self._view, self._rows, self._theme = painter, view, rows, theme
        self._font = QFont(painter.font())
        self._small = scaled(self._font, 0.88)
        self._right = GUTTER + view.width

    def ruler(self) -> None:
        painter, view, row = self._painter, self._view, self._rows.ruler
        painter.fillRect(0, 0, self._right, row.height, QColor(self._theme.window))
        major = next((ms for ms in _TICKS_MS if ms / view.ms_per_px >= 80), 1_800_000)
        decimals = max(3 - len(str(major)) + 1, 0)
        painter.setFont(self._small)
        painter.setPen(QColor(self._theme.muted))
        ticks = []
        for ms in range(int(view.start_ms // major) * major, int(view.end_ms) + 1, major):
            x = view.x_of(ms)
            painter.drawText(QPointF(x + 4, row.bottom - 8), clock_text(ms, decimals))
            for fifth in range(5):
                at = x + fifth * major / 5 / view.ms_per_px
                ticks.append(QLineF(at, row.bottom - (4 if fifth else 16), at, row.bottom - 1))
        painter.setPen(tint(self._theme.muted, 0.5))
        painter.drawLines(ticks)

    def gutter(self, height: int) -> None:
        painter = self._painter
        painter.fillRect(0, 0, GUTTER, height, QColor(self._theme.window))
        painter.setFont(self._small)
        metrics = QFontMetrics(self._small)
        for row in self._rows.named:
            painter.setPen(QColor(self._theme.muted))
            caption = metrics.elidedText(row.caption, Qt.TextElideMode.ElideRight, GUTTER - 12)
            painter.drawText(QRect(8, row.top, GUTTER - 10, row.height), _TEXT, caption)
        painter.setPen(QColor(self._theme.border))
        painter.drawLine(GUTTER - 1, 0, GUTTER - 1, height)
        for row in (
            self._rows.ruler,
            self._rows.waveform,
            self._rows.spectrogram,
            self._rows.pitch,
            self._rows.heard,
        ):
            painter.drawLine(0, row.bottom, self._right, row.bottom)
        singers = [row for (_, level), row in self._rows.blocks.items() if level is Level.LINE]
        for row in singers[1:]:
            painter.drawLine(0, row.top, self._right, row.top)

    def note(self, text: str, top: int, bottom: int) -> None:
        self._painter.setFont(self._font)
        self._painter.setPen(QColor(self._theme.muted))
        area = QRect(GUTTER, top, self._view.width, bottom - top)
        self._painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)

    def shade(self, start_ms: float, end_ms: float, top: int, bottom: int, brush: QBrush) -> None:
        left, right = self._view.edges(start_ms, end_ms)
        self._painter.fillRect(QRectF(left, top, max(right - left, 1), bottom - top), brush)

    def heard(self, words: Sequence[tuple[int, int, str]]) -> None:
        view, row = self._view, self._rows.heard
        if view.ms_per_px > WIDEST[Level.WORD]:
            return
        self._painter.setFont(self._small)
        self._painter.setPen(QColor(self._theme.muted))
        metrics, free = QFontMetrics(self._small), -math.inf
        first, last = (bisect_left(words, (ms,)) for ms in (view.start_ms - 1000, view.end_ms))
        for start_ms, _, text in words[first:last]:
            if (x := view.x_of(start_ms)) >= free:
                self._painter.drawText(QPointF(x + 2, row.bottom - 7), text)
                free = x + metrics.horizontalAdvance(text) + 4

    def blocks(self, blocks: Blocks, selected: Collection[Part], moved: Collection[Part]) -> None:
        view = self._view
        if view.ms_per_px > WIDEST[Level.WORD] * 2:
            self._outlines(blocks)
            return
        for level in Level:
            if view.ms_per_px <= WIDEST[level]:
                shown = blocks.between(level, view.start_ms, view.end_ms)
                if level is Level.WORD:
                    self._markers(shown)
                self._level(level, shown, selected, moved)

    def _outlines(self, blocks: Blocks) -> None:
        """From far out: a bar for each line, taller where it is doubtful."""
        bars: dict[bool, list[QRectF]] = {False: [], True: []}
        for each in blocks.lines(self._view.start_ms, self._view.end_ms):
            row = self._rows.blocks.get((each.lane, Level.LINE))
            if row and each.start_ms is not None:
                left, right = self._view.edges(each.start_ms, each.end_ms or each.start_ms)
                inset = 2 if each.doubtful else row.height / 4
                bar = QRectF(
                    left, row.top + inset, max(right - left - 1, 1), row.height - 2 * inset
                )
                bars[each.doubtful].append(bar)
        self._painter.setPen(Qt.PenStyle.NoPen)
        for doubtful, rects in bars.items():
            self._painter.setBrush(QColor(self._theme.doubt if doubtful else self._theme.sure))
            self._painter.drawRects(rects)

    def _markers(self, words: list[Block]) -> None:
        """Each word's start, up through the sound."""
        theme, rows = self._theme, self._rows
        lines: dict[str, list[QLineF]] = {theme.text: [], theme.doubt: [], theme.pin: []}
        for block in words:
            if block.start:
                x = round(self._view.x_of(block.start_ms))
                colour = theme.doubt if block.doubtful else theme.text
                line = QLineF(x, rows.waveform.top, x, rows.spectrogram.bottom)
                lines[theme.pin if block.start.pinned else colour].append(line)
        for colour, some in lines.items():
            self._painter.setPen(tint(colour, 0.4 if colour == theme.text else 0.9))
            self._painter.drawLines(some)

    def _level(
        self, level: Level, shown: list[Block], selected: Collection[Part], moved: Collection[Part]
    ) -> None:
        painter, theme = self._painter, self._theme
        painter.setFont(self._font if level is Level.WORD else self._small)
        metrics = painter.fontMetrics()
        strength = 1.0 if level is Level.WORD else 0.55
        text_colour = QColor(theme.text)
        fills: dict[tuple[str, float], QColor] = {}
        for block in shown:
            if (row := self._rows.blocks.get((block.lane, level))) is None:
                continue
            box = block_box(self._view, block, row)
            chosen = block.part in selected
            colour, share = self._colour(block, chosen)
            if (colour, share) not in fills:
                fills[colour, share] = blend(theme.surface, colour, share * (chosen or strength))
            painter.fillRect(box, fills[colour, share])
            if block.doubtful and level is not Level.SYLLABLE:
                stripes = QBrush(tint(theme.doubt, 0.3), Qt.BrushStyle.BDiagPattern)
                painter.fillRect(box, stripes)
            self._edges(block, box, QColor(colour))
            if chosen or block.part in moved or block.start is None:
                style = Qt.PenStyle.SolidLine if chosen else Qt.PenStyle.DotLine
                outline = theme.muted if block.start is None and not chosen else theme.accent
                painter.setPen(QPen(QColor(outline), 1, style))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(box.adjusted(0, 0, -1, -1))
            box.setLeft(max(box.left(), GUTTER) + (5 if box.width() > 30 else 3))
            if box.width() >= 9:
                text = f"? {block.text}" if block.doubtful and level is Level.LINE else block.text
                if box.width() > 40:
                    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
                painter.setPen(text_colour if block.start else QColor(theme.muted))
                painter.drawText(box, _TEXT, text)

    def _colour(self, block: Block, chosen: bool) -> tuple[str, float]:
        """A hue, and how much of it fills the block."""
        theme = self._theme
        if chosen:
            return theme.accent, 0.42
        if block.start is None:
            return theme.muted, 0.06
        if block.start.pinned:
            return theme.pin, 0.26
        if block.doubtful:
            return theme.doubt, 0.3
        if block.confidence is None:
            return theme.muted, 0.26
        return theme.sure, round(0.08 + 0.22 * block.confidence**4, 2)

    def _edges(self, block: Block, box: QRect, colour: QColor) -> None:
        """A handle at each end. A pin's has a head, so it shows without colour too."""
        painter, pin = self._painter, QColor(self._theme.pin)
        if block.start:
            painter.fillRect(
                box.x(), box.y(), 2, box.height(), pin if block.start.pinned else colour
            )
            if block.start.pinned:
                painter.fillRect(box.x(), box.y(), min(6, box.width()), 5, pin)
        if block.end and box.width() > 12:
            third = box.height() // 3
            painter.fillRect(box.right(), box.y() + third, 1, third, colour)
            if block.end.pinned:
                painter.fillRect(box.right() - 3, box.bottom() - 3, 4, 4, pin)


def block_box(view: View, block: Block, row: Row) -> QRect:
    left, right = map(round, view.edges(block.start_ms, block.end_ms))
    return QRect(left, row.top + 2, max(right - left - 1, 2), row.height - 3)
