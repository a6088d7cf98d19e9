"""The window's icons: strokes on a 24-unit grid, drawn in the theme's colour."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_PATHS = {
    "open": "M3 19V6h6l2 2h8v3M3 19l3-8h16l-3 8z",
    "save": "M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-6h8v6",
    "export": "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
    "video": "M3 6h13v12H3zM16 11l5-3v8l-5-3",
    "undo": "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
    "redo": "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h4",
    "play": "M7 4.5v15L19 12z",
    "pause": "M7 5h3v14H7zM14 5h3v14h-3z",
    "loop": "M17 3l3 3-3 3M20 6H8a4 4 0 0 0-4 4v1M7 21l-3-3 3-3M4 18h12a4 4 0 0 0 4-4v-1",
    "click": "M9.5 4h5L19 20H5zM12 16l7-10M6 16h12",
    "align": "M4 10v4M8 6v12M12 3v18M16 8v8M20 11v2",
    "next": "M5 21V4M5 5h13l-3 4 3 4H5",
    "accept": "M4 13l5 5L20 7",
    "tap": "M12 9a3 3 0 1 0 .01 0M12 3.5a8.5 8.5 0 1 0 .01 0",
    "search": "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L20 20",
    "notes": "M9 18V5l11-2v13M9 18a2.5 2.5 0 1 1-.01-.2M20 16a2.5 2.5 0 1 1-.01-.2",
}


@cache
def icon(name: str, colour: str) -> QIcon:
    fill = colour if name in ("play", "pause") else "none"
    drawing = QSvgRenderer(
        f'<svg viewBox="0 0 24 24"><path d="{_PATHS[name]}" fill="{fill}" stroke="{colour}" '
        'stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/></svg>'.encode()
    )
    drawn = QIcon()
    for size in (18, 36, 72):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            drawing.render(painter)
        drawn.addPixmap(pixmap)
    return drawn
