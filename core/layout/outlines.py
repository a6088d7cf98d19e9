"""A piece's letters as polygons, so that anything can draw them without loading a font."""

from functools import lru_cache

from singline.core.layout.fonts import Font
from singline.core.layout.pieces import Piece

Point = tuple[float, float]
_CURVE_STEPS = 6


class _Flattener:
    """A pen, with the method names that the protocol asks for."""

    def __init__(self) -> None:
        self.contours: list[list[Point]] = []

    def moveTo(self, point: Point) -> None:
        self.contours.append([point])

    def lineTo(self, point: Point) -> None:
        self.contours[-1].append(point)

    def curveTo(self, *controls: Point) -> None:
        start = self.contours[-1][-1]
        for step in range(1, _CURVE_STEPS + 1):
            points, t = [complex(*point) for point in (start, *controls)], step / _CURVE_STEPS
            while len(points) > 1:
                points = [one + (points[at + 1] - one) * t for at, one in enumerate(points[:-1])]
            self.lineTo((points[0].real, points[0].imag))

    qCurveTo = curveTo

    def closePath(self) -> None:
        self.lineTo(self.contours[-1][0])


@lru_cache(maxsize=1 << 13)
def _contours(font: Font, glyph: int) -> list[list[Point]]:
    pen = _Flattener()
    font.trace(glyph, pen)
    return pen.contours


def polygons(piece: Piece) -> list[list[Point]]:
    """Closed polygons in screen pixels. Fill them together, by the non-zero winding rule."""
    scale = piece.size / piece.font.units
    found = []
    for cell, (left, _) in zip(piece.cells, piece.spans(), strict=True):
        for glyph in cell.shaped.glyphs:
            x0, y0 = left + glyph.x * piece.size, piece.baseline - glyph.y * piece.size
            for contour in _contours(piece.font, glyph.id):
                found.append([(x0 + x * scale, y0 - y * scale) for x, y in contour])
    return found
