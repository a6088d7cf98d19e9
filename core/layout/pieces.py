"""What a layout is made of. The ASS writer, the videos and the preview all draw these."""

from enum import StrEnum
from typing import NamedTuple

from singline.core.layout.fonts import Font, Shaped


class Role(StrEnum):
    LYRIC = "Lyric"
    BACKING = "Backing"
    FURIGANA = "Furigana"
    ROMANISATION = "Romanisation"
    TRANSLATION = "Translation"
    TITLE = "Title"
    COUNTDOWN = "Countdown"


class Rgba(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int = 255  # opaque


def rgba(colour: str) -> Rgba:
    return Rgba(*bytes.fromhex(colour[1:]))


class Paint(NamedTuple):
    """Draw the shadow, then the outline, then the letters."""

    unsung: Rgba
    sung: Rgba
    outline: Rgba
    outline_width: float  # pixels beyond the letters' edge
    shadow: float = 0  # how far right and down of the outlined text it lies

    @property
    def shadow_colour(self) -> Rgba:
        return Rgba(0, 0, 0, self.outline.alpha // 2)


class Cell(NamedTuple):
    """A syllable, or the space between two. The fill crosses it from its start to its end."""

    text: str
    shaped: Shaped
    start_ms: int | None = None  # None in text that is never filled
    end_ms: int | None = None


class Piece(NamedTuple):
    """A run of text in one font and direction, in one place, for one stretch of time."""

    role: Role
    cells: tuple[Cell, ...]  # in reading order
    font: Font
    size: float  # pixels to the em
    rtl: bool
    paint: Paint
    left: float
    baseline: float  # from the top of the screen
    line_id: int | None = None
    start_ms: int = 0
    end_ms: int = 0
    fade_in_ms: int = 0
    fade_out_ms: int = 0

    @property
    def text(self) -> str:
        return "".join([cell.text for cell in self.cells])

    @property
    def width(self) -> float:
        return self.size * sum([cell.shaped.width for cell in self.cells])

    @property
    def top(self) -> float:
        """The highest ink, outline included."""
        above = max([cell.shaped.above for cell in self.cells])
        return self.baseline - self.size * above - self.paint.outline_width

    @property
    def bottom(self) -> float:
        below = max([cell.shaped.below for cell in self.cells])
        return self.baseline + self.size * below + self.paint.outline_width + self.paint.shadow

    def spans(self) -> list[tuple[float, float]]:
        """Each cell's left and right."""
        x = self.left + self.width if self.rtl else self.left
        found = []
        for cell in self.cells:
            beyond = x + cell.shaped.width * (-self.size if self.rtl else self.size)
            found.append((min(x, beyond), max(x, beyond)))
            x = beyond
        return found

    def filled(self, ms: float) -> float:
        """How much is sung, from 0 to 1: of its width, from the right if it is `rtl`."""
        done = 0.0
        for _, shaped, start, end in self.cells:
            if start is None or end is None or ms < start:
                return done * self.size / (self.width or 1)
            if ms < end:
                done += shaped.width * (ms - start) / (end - start)
                return done * self.size / (self.width or 1)
            done += shaped.width
        return 1

    def opacity(self, ms: float) -> float:
        rising = (ms - self.start_ms) / self.fade_in_ms if self.fade_in_ms else 1
        falling = (self.end_ms - ms) / self.fade_out_ms if self.fade_out_ms else 1
        return max(0, min(1, rising, falling))

    def moved(self, x: float, y: float, scale: float = 1) -> "Piece":
        """Scaled about the origin, and then shifted."""
        paint = self.paint
        if scale != 1:
            paint = paint._replace(
                outline_width=paint.outline_width * scale, shadow=paint.shadow * scale
            )
        return self._replace(
            size=self.size * scale,
            paint=paint,
            left=self.left * scale + x,
            baseline=self.baseline * scale + y,
        )


class Size(NamedTuple):
    width: int
    height: int


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


class Layout(NamedTuple):
    size: Size
    pieces: tuple[Piece, ...]
    logo: Box | None  # fit the logo inside it, against its right side
    missing: str  # letters that no font on this computer has
    omitted: str  # emoji that none has, which are left out
    font_found: bool  # otherwise the bundled font stands in for the style's

    def at(self, ms: float) -> list[Piece]:
        return [piece for piece in self.pieces if piece.start_ms <= ms < piece.end_ms]

    def shifted(self, ms: int) -> "Layout":
        """On a clock that is `ms` ahead. What then lies before zero is cut off."""

        def later(time: int | None) -> int | None:
            return None if time is None else max(time + ms, 0)

        pieces = [
            piece._replace(
                start_ms=max(piece.start_ms + ms, 0),
                end_ms=piece.end_ms + ms,
                cells=tuple([Cell(*cell[:2], *map(later, cell[2:])) for cell in piece.cells]),
            )
            for piece in self.pieces
            if piece.end_ms + ms > 0
        ]
        return self._replace(pieces=tuple(pieces))

    def warnings(self, font: str) -> list[str]:
        """What the user should hear before anything is rendered."""
        found = [] if self.font_found else [f"The font {font} is not installed."]
        if self.omitted:
            found.append(f"Left out emoji that no font can draw: {_listed(self.omitted)}.")
        if self.missing:
            found.append(f"No font on this computer can draw {_listed(self.missing)}.")
        return found


def _listed(letters: str) -> str:
    return " ".join(letters[:20]) + (" …" if letters[20:] else "")
