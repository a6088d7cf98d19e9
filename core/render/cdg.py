"""CD+G: 300 packets a second, each of which can repaint one small tile in two colours.

That is far too slow to redraw the screen. So the picture that is wanted is kept beside the one
that is shown, and each packet goes to whichever differing tile is needed soonest.
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from singline.core.base.progress import Progress
from singline.core.layout.pieces import Layout, Piece, Rgba, Size, rgba
from singline.core.render.raster import ink
from singline.core.song.style import Arrangement, Position, Style

SIZE = Size(288, 192)  # the screen within its border of one tile
_PACKETS_A_SECOND, _PACKET_BYTES = 300, 24
_TILE_WIDTH, _TILE_HEIGHT = 6, 12
_CLEAR, _BORDER, _TILE, _LOW_COLOURS, _HIGH_COLOURS, _XOR_TILE = 1, 2, 6, 30, 31, 38
_FILL_STEP_MS = 30
_PATIENCE_MS = 800  # how long text may take to come or go, where no fill needs it sooner
_BITS = 1 << np.arange(_TILE_WIDTH)[::-1]

Pixels = NDArray[np.intp]


class _Change(NamedTuple):
    ms: float
    order: int  # at one time, clearing comes before drawing and drawing before filling
    rows: Pixels
    columns: Pixels
    colour: int
    due_ms: float


def fitted(style: Style) -> Style:
    """The nearest style that so small and slow a screen can show."""
    return replace(
        style,
        arrangement=Arrangement.TWO_LINES,
        portrait=False,
        position=Position.MIDDLE,
        size=124,
        outline=0,
        shadow=0,
        lead_in_ms=max(style.lead_in_ms, 3000),
        hold_ms=200,
        background_picture="",
        logo="",
    )


def _packet(instruction: int, data: bytes) -> bytes:
    return (bytes([9, instruction, 0, 0]) + data).ljust(_PACKET_BYTES, b"\0")


def _opening(palette: list[Rgba]) -> list[bytes]:
    table = bytearray()
    for colour in palette:
        red, green, blue = (round(level / 17) for level in colour[:3])
        table += bytes([red << 2 | green >> 2, (green & 3) << 4 | blue])
    colours = [_packet(_LOW_COLOURS, bytes(table[:16])), _packet(_HIGH_COLOURS, bytes(table[16:]))]
    return [*colours, _packet(_CLEAR, b""), _packet(_BORDER, b"")]


def _changes(piece: Piece, palette: list[Rgba]) -> Iterator[_Change]:
    rows, columns = ink(piece._replace(baseline=round(piece.baseline)))
    shown = (rows >= 0) & (rows < SIZE.height) & (columns >= 0) & (columns < SIZE.width)
    rows, columns = rows[shown], columns[shown]
    unsung, sung = (_nearest(palette, colour) for colour in piece.paint[:2])
    yield _Change(piece.end_ms, 0, rows, columns, 0, piece.end_ms + _PATIENCE_MS)
    if piece.cells[0].start_ms is None:
        yield _Change(piece.start_ms, 1, rows, columns, unsung, piece.start_ms + _PATIENCE_MS)
        return

    # When the fill reaches each pixel, to the nearest step.
    points = [
        point
        for cell, span in zip(piece.cells, piece.spans(), strict=True)
        for point in zip(span[:: -1 if piece.rtl else 1], (cell.start_ms, cell.end_ms), strict=True)
    ]
    places, times = np.array(points[:: -1 if piece.rtl else 1], float).T
    reached = np.rint(np.interp(columns + 0.5, places, times) / _FILL_STEP_MS) * _FILL_STEP_MS
    for ms in np.unique(reached):
        where = rows[reached == ms], columns[reached == ms]
        yield _Change(piece.start_ms, 1, *where, unsung, min(ms, piece.start_ms + _PATIENCE_MS))
        # A fill is due before any text that merely waits to be drawn.
        if (filled := max(ms, piece.start_ms)) < piece.end_ms:
            yield _Change(filled, 2, *where, sung, filled - 10 * _PATIENCE_MS)


def _nearest(palette: list[Rgba], colour: Rgba) -> int:
    distances = np.abs(np.array(palette[1:]) - colour).sum(axis=1)
    return int(distances.argmin()) + 1


def _repaint(shown: NDArray[np.uint8], wanted: NDArray[np.uint8], place: tuple[int, int]) -> bytes:
    """One packet that brings a tile to what is wanted, or nearer. It changes `shown` to match."""
    difference = shown ^ wanted
    flips, colours = set(difference.tobytes()) - {0}, sorted(set(wanted.tobytes()))
    # A plain tile mends whatever a player has missed, but holds two colours only.
    if len(colours) > 2 and len(flips) < len(colours) - 1:
        instruction, back, front = _XOR_TILE, 0, max(flips)
        mask = difference == front
        shown[mask] ^= front
    else:
        instruction, back, front = _TILE, colours[0], colours[-1]
        mask = wanted != back
        shown[:] = np.where(mask, front, back)
    head = bytes([back, front, place[0] + 1, place[1] + 1])
    return _packet(instruction, head + (mask @ _BITS).astype(np.uint8).tobytes())


def graphics(layout: Layout, style: Style, duration_ms: int, progress: Progress) -> bytes:
    inks = dict.fromkeys(colour for piece in layout.pieces for colour in piece.paint[:2])
    palette = [rgba(style.background_colour), *inks][:16]
    changes = [change for piece in layout.pieces for change in _changes(piece, palette)]
    changes.sort(key=lambda change: change[:2], reverse=True)

    shown, wanted = np.zeros((2, SIZE.height, SIZE.width), np.uint8)
    queue: list[tuple[float, int, int]] = []
    packets = _opening(palette)
    total = duration_ms * _PACKETS_A_SECOND // 1000
    while len(packets) < total:
        if len(packets) % 3000 == 0:
            progress.step("Drawing CD+G", len(packets), total)
        # A step of the fill takes a few packets, so it starts that much early.
        while changes and changes[-1].ms <= (len(packets) + 2) * 1000 / _PACKETS_A_SECOND:
            change = changes.pop()
            wanted[change.rows, change.columns] = change.colour
            tiles = zip(change.rows // _TILE_HEIGHT, change.columns // _TILE_WIDTH, strict=True)
            for row, column in set(tiles):
                heapq.heappush(queue, (change.due_ms, int(column), int(row)))
        packet = bytes(_PACKET_BYTES)
        while queue:
            _, column, row = queue[0]
            top, left = row * _TILE_HEIGHT, column * _TILE_WIDTH
            tile = np.s_[top : top + _TILE_HEIGHT, left : left + _TILE_WIDTH]
            if shown[tile].tobytes() != wanted[tile].tobytes():
                packet = _repaint(shown[tile], wanted[tile], (row, column))
                break
            heapq.heappop(queue)
        packets.append(packet)
    return b"".join(packets)
