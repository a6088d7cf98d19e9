"""Setting text: breaking it into rows, and one row into pieces."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from singline.core.layout.direction import levels, visual_order
from singline.core.layout.fallback import Typefaces
from singline.core.layout.fonts import Font
from singline.core.layout.pieces import Cell, Paint, Piece, Role

_ABOVE, _BELOW = 0.98, 0.3  # the least room that a row takes, in ems
_RUBY_SIZE = 0.42
_RUBY_OVERHANG = 0.22  # ems on each side


class Token(NamedTuple):
    """A syllable to set, with the space after it."""

    text: str
    space: str = ""
    start_ms: int | None = None
    end_ms: int | None = None
    ruby: tuple["Token", ...] = ()


class Look(NamedTuple):
    role: Role
    size: float
    paint: Paint

    def scaled(self, factor: float, role: Role | None = None) -> "Look":
        # A small row keeps more of its outline, or it would be lost against a busy picture.
        edge = factor**0.7
        paint = self.paint._replace(
            outline_width=self.paint.outline_width * edge, shadow=self.paint.shadow * edge
        )
        return Look(role or self.role, self.size * factor, paint)


class Slab(NamedTuple):
    """Pieces that stay together. They are centred on x = 0, and hang from y = 0."""

    pieces: tuple[Piece, ...] = ()
    height: float = 0

    def scaled(self, factor: float) -> "Slab":
        if factor >= 1:
            return self
        return Slab(tuple([p.moved(0, 0, factor) for p in self.pieces]), self.height * factor)


def stacked(slabs: Sequence[Slab]) -> Slab:
    if len(slabs) == 1:
        return slabs[0]
    pieces: list[Piece] = []
    height = 0.0
    for slab in slabs:
        pieces += [piece.moved(0, height) for piece in slab.pieces]
        height += slab.height
    return Slab(tuple(pieces), height)


def _ems(text: str, faces: Typefaces) -> float:
    text = faces.shown(text)
    runs = groupby(zip(text, faces.fonts(text), strict=True), lambda pair: pair[1])
    return sum([font.shape("".join([c for c, _ in run])).width for font, run in runs])


def wrap(words: Sequence[Sequence[Token]], faces: Typefaces, ems: float) -> list[list[Token]]:
    """The fewest rows that fit, made as even as they can be."""
    sizes = [
        (sum([_ems(token.text, faces) for token in word]), _ems(word[-1].space, faces))
        for word in words
    ]

    def breaks(limit: float) -> list[int]:
        found, used = [0], 0.0
        for at, (width, space) in enumerate(sizes):
            if used and used + width > limit:
                found.append(at)
                used = 0
            used += width + space
        return found

    best, tight, loose = breaks(ems), 0.0, ems
    for _ in range(8 if len(best) > 1 else 0):
        trial = breaks(middle := (tight + loose) / 2)
        if len(trial) == len(best):
            best, loose = trial, middle
        else:
            tight = middle
    return [
        [token for word in words[first:stop] for token in word]
        for first, stop in zip(best, [*best[1:], len(words)], strict=True)
    ]


class _Bit(NamedTuple):
    token: int
    cell: Cell
    font: Font
    level: int


def _bits(tokens: Sequence[Token], faces: Typefaces, rtl: bool) -> list[_Bit]:
    """Cells in reading order. A syllable is cut where its font or direction changes."""
    parts = [
        (at, part, times)
        for at, token in enumerate(tokens)
        for part, times in (
            (token.text, (token.start_ms, token.end_ms)),
            (token.space if at + 1 < len(tokens) else "", (token.end_ms, token.end_ms)),
        )
        if part
    ]
    text = faces.shown("".join([part for _, part, _ in parts]))
    kinds = list(zip(faces.fonts(text), levels(text, rtl), strict=True))
    bits: list[_Bit] = []
    position = 0
    for at, part, (start, end) in parts:
        first = position
        for (font, level), run in groupby(kinds[first : first + len(part)]):
            stop = position + len(list(run))
            own, before, after = text[position:stop], text[:position][-2:], text[stop : stop + 2]
            shaped = font.shape(own, True, before, after) if level == 1 else font.shape(own)
            times = [
                None if start is None or end is None else start + (end - start) * n // len(part)
                for n in (position - first, stop - first)
            ]
            bits.append(_Bit(at, Cell(own, shaped, *times), font, level))
            position = stop
    return bits


def set_row(tokens: Sequence[Token], faces: Typefaces, look: Look, rtl: bool, room: float) -> Slab:
    """One row with its furigana, made smaller if it is wider than `room`."""
    bits = _bits(tokens, faces, rtl)
    width = look.size * sum([bit.cell.shaped.width for bit in bits])
    runs = [list(run) for _, run in groupby(bits, lambda bit: (bit.font, bit.level))]
    pieces: dict[int, Piece] = {}
    places: dict[int, list[float]] = {}
    x = -width / 2
    for at in visual_order([run[0].level for run in runs]):
        run = runs[at]
        cells = tuple([bit.cell for bit in run])
        piece = Piece(look.role, cells, run[0].font, look.size, run[0].level == 1, look.paint, x, 0)
        x += piece.width
        for bit, span in zip(run, piece.spans(), strict=True):
            if tokens[bit.token].ruby and bit.cell.text.strip():
                places.setdefault(bit.token, []).extend(span)
        if piece.text.strip():
            pieces[at] = _trimmed(piece)

    row = [pieces[at] for at in sorted(pieces)]
    above = max([_ABOVE * look.size, *[-piece.top for piece in row]])
    below = max([_BELOW * look.size, *[piece.bottom for piece in row]])
    if readings := _ruby(tokens, places, faces, look):
        lift = above + max([piece.bottom for piece in readings]) - 0.02 * look.size
        row += [piece.moved(0, -lift) for piece in readings]
        above = max([-piece.top for piece in row]) + 0.08 * look.size
    slab = Slab(tuple([piece.moved(0, above) for piece in row]), above + below)
    return slab.scaled(room / width) if width else slab


def _trimmed(piece: Piece) -> Piece:
    """Renderers drop the spaces at a piece's ends, so leave none there."""
    if piece.cells[0].text.strip() and piece.cells[-1].text.strip():
        return piece
    inked = [at for at, cell in enumerate(piece.cells) if cell.text.strip()]
    kept = slice(inked[0], inked[-1] + 1)
    return piece._replace(cells=piece.cells[kept], left=min(piece.spans()[kept])[0])


def _ruby(
    tokens: Sequence[Token], places: dict[int, list[float]], faces: Typefaces, look: Look
) -> list[Piece]:
    """Readings on the baseline y = 0. Neighbouring ones are centred over their bases together."""
    pieces: list[Piece] = []
    small = look.scaled(_RUBY_SIZE, Role.FURIGANA)
    for has_ruby, run in groupby(range(len(tokens)) if places else (), places.__contains__):
        if has_ruby:
            bases = list(run)
            edges = [edge for at in bases for edge in places[at]]
            room = max(edges) - min(edges) + 2 * _RUBY_OVERHANG * look.size
            morae = [mora for at in bases for mora in tokens[at].ruby]
            for piece in set_row(morae, faces, small, False, room).pieces:
                pieces.append(piece.moved((min(edges) + max(edges)) / 2, -piece.baseline))
    return pieces
