"""Painting a layout's pieces. Each is drawn once, sung and unsung, and then only wiped."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF

from singline.core.layout.outlines import polygons
from singline.core.layout.pieces import Piece, Rgba

_KEPT = 40


class _Drawn(NamedTuple):
    corner: QPointF
    unsung: QImage
    sung: QImage


class Lettering:
    def __init__(self) -> None:
        self._drawn: dict[object, _Drawn] = {}

    def paint(self, painter: QPainter, pieces: Sequence[Piece], ms: int, scale: float) -> None:
        ratio = painter.device().devicePixelRatioF()
        painter.scale(1 / ratio, 1 / ratio)
        scale *= ratio
        for piece in pieces:
            key = piece.text, *piece[2:8], scale  # its look and place, but not its times
            if key not in self._drawn:
                if len(self._drawn) > _KEPT + len(pieces):
                    del self._drawn[next(iter(self._drawn))]
                self._drawn[key] = _draw(piece.moved(0, 0, scale))
            corner, unsung, sung = self._drawn[key]
            filled = piece.filled(ms)
            share = 1 - filled if piece.rtl else filled
            edge = round((piece.left + piece.width * share) * scale - corner.x())
            if share in (0, 1):  # ink may reach beyond the first and last letters' widths
                edge = round(share * sung.width())
            left, right = (unsung, sung) if piece.rtl else (sung, unsung)
            painter.setOpacity(piece.opacity(ms))
            for image, first, last in ((left, 0, edge), (right, edge, sung.width())):
                if last > first:
                    part = QRectF(first, 0, last - first, image.height())
                    painter.drawImage(part.translated(corner), image, part)


def _draw(piece: Piece) -> _Drawn:
    path, paint = QPainterPath(), piece.paint
    path.setFillRule(Qt.FillRule.WindingFill)
    for polygon in polygons(piece):
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in polygon]))
    reach = paint.outline_width + 1
    box = path.boundingRect().adjusted(-reach, -reach, reach + paint.shadow, reach + paint.shadow)
    area = box.toAlignedRect()
    letters = QImage(area.size(), QImage.Format.Format_ARGB32_Premultiplied)
    letters.fill(0)
    with QPainter(letters) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-area.topLeft())
        painter.fillPath(path, QColor("white"))
    outlined, under = _spread(letters, paint.outline_width), letters.copy()
    under.fill(0)
    with QPainter(under) as painter:
        if paint.shadow:
            painter.drawImage(
                QPointF(paint.shadow, paint.shadow), _dyed(outlined, paint.shadow_colour)
            )
        if paint.outline_width:
            painter.drawImage(0, 0, _dyed(outlined, paint.outline))
    unsung, sung = under, under.copy()
    for image, colour in ((unsung, paint.unsung), (sung, paint.sung)):
        with QPainter(image) as painter:
            painter.drawImage(0, 0, _dyed(letters, colour))
    return _Drawn(QPointF(area.topLeft()), unsung, sung)


def _spread(shape: QImage, radius: float) -> QImage:
    """Stamping the shape round a circle is many times quicker than stroking its outline."""
    spread = shape.copy()
    stamps = min(8 + 2 * round(radius), 32)
    with QPainter(spread) as painter:
        for turn in range(stamps):
            angle = math.tau * turn / stamps
            painter.drawImage(
                round(radius * math.cos(angle)), round(radius * math.sin(angle)), shape
            )
    return spread


def _dyed(shape: QImage, colour: Rgba) -> QImage:
    dyed = shape.copy()
    with QPainter(dyed) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(dyed.rect(), QColor(*colour))
    return dyed
