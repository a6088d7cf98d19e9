"""A layout as a script: an event for each piece, with the fonts that it needs inside.

As after an Aegisub template, the pieces are `fx` events and each line is also there as a
`karaoke` comment, which is what a reader takes.
"""

import base64
import re
from collections import defaultdict
from collections.abc import Sequence

import msgspec

from singline.core.formats.ass.karaoke import FILL_LEFTWARDS, escaped
from singline.core.formats.ass.reading import STYLE_KEY
from singline.core.formats.ass.script import STEP_MS, Event, script_rows, style_name
from singline.core.formats.ass.source import about, line_event, plain_style, with_second_rows
from singline.core.formats.format import Written, written_rows
from singline.core.layout.fonts import Font
from singline.core.layout.pieces import Layout, Piece, Rgba
from singline.core.layout.screen import lay_out
from singline.core.layout.timing import rounded, timed_lines
from singline.core.song.document import Song

_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_ATTACHMENT_DIGITS = bytes.maketrans(_BASE64, bytes(range(33, 97)))
_RIGHT_TO_LEFT_MARK = "\u200f"


def styled(song: Song, additions: tuple[Sequence[str], Sequence[Event]] = ((), ())) -> Written:
    layout = lay_out(song)
    styles, events = _drawn(layout)
    sources = [
        event._replace(comment=True, effect="karaoke")
        for timed in timed_lines(song)
        for event in with_second_rows(line_event(timed, overlapping=True), timed)
    ]
    for row in (*additions[0], *map(plain_style, dict.fromkeys(e.style for e in sources))):
        styles.setdefault(style_name(row), row)
    info = about(song) | _screen(layout) | {STYLE_KEY: msgspec.json.encode(song.style).decode()}
    rows = script_rows(info, list(styles.values()), [*sources, *events, *additions[1]])

    rows += ["", "[Fonts]"]
    remarks = layout.warnings(song.style.font)
    for name, (font, data) in font_files(layout).items():
        if not font.embeddable:
            remarks.append(f"{font.family} may not be embedded, so players need it installed.")
            continue
        digits = base64.b64encode(data).rstrip(b"=").translate(_ATTACHMENT_DIGITS).decode()
        rows += [f"fontname: {name}", *re.findall(".{1,80}", digits), ""]
    return written_rows(rows, *remarks)


def drawing(layout: Layout) -> bytes:
    """Only what is drawn, for a renderer that is given `font_files`."""
    styles, events = _drawn(layout)
    return written_rows(script_rows(_screen(layout), list(styles.values()), events)).data


def font_files(layout: Layout) -> dict[str, tuple[Font, bytes]]:
    """Each font cut down to the letters in use, by a plain file name."""
    letters: dict[Font, set[str]] = defaultdict(set)
    for piece in layout.pieces:
        letters[piece.font].update(piece.text, " ")
    return {
        f"font{number}_0.ttf": (font, font.subset(used))
        for number, (font, used) in enumerate(letters.items(), 1)
    }


def _screen(layout: Layout) -> dict[str, object]:
    width, height = layout.size
    return {"PlayResX": width, "PlayResY": height, "WrapStyle": 2, "Kerning": "yes"}


def _drawn(layout: Layout) -> tuple[dict[str, str], list[Event]]:
    kinds: dict[object, list[Piece]] = defaultdict(list)
    for piece in layout.pieces:
        kinds[_kind(piece)].append(piece)
    styles: dict[str, str] = {}
    models: dict[object, tuple[str, Piece]] = {}
    for kind, pieces in kinds.items():
        model = max(pieces, key=lambda piece: piece.size)
        name = f"{model.role} {len(styles) + 1}" if model.role in styles else model.role.value
        styles[name], models[kind] = _style(name, model), (name, model)
    return styles, [_event(piece, *models[_kind(piece)]) for piece in layout.pieces]


def _kind(piece: Piece) -> object:
    return piece.role, piece.font, piece.rtl, piece.paint[:3], _fills(piece)


def _fills(piece: Piece) -> bool:
    return piece.cells[0].start_ms is not None


def _colour(colour: Rgba) -> str:
    return f"&H{255 - colour.alpha:02X}{colour.blue:02X}{colour.green:02X}{colour.red:02X}"


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _style(name: str, model: Piece) -> str:
    paint, font = model.paint, model.font
    primary = paint.sung if _fills(model) else paint.unsung
    colours = map(_colour, (primary, paint.unsung, paint.outline, paint.shadow_colour))
    family = re.sub(r"[,\n\r]", " ", font.family)
    return (
        f"Style: {name},{family},{_number(model.size * font.height)},{','.join(colours)},"
        f"{-(font.weight >= 600)},0,0,0,100,100,0,0,1,"
        f"{_number(paint.outline_width)},{_number(paint.shadow)},8,0,0,0,{-1 if model.rtl else 1}"
    )


def _event(piece: Piece, style: str, model: Piece) -> Event:
    top = piece.baseline - piece.size * piece.font.ascent
    tags = f"\\pos({_number(piece.left + piece.width / 2)},{_number(top)})"
    if piece.size != model.size:
        tags += f"\\fs{_number(piece.size * piece.font.height)}"
        tags += f"\\bord{_number(piece.paint.outline_width)}\\shad{_number(piece.paint.shadow)}"
    if piece.fade_in_ms or piece.fade_out_ms:
        tags += f"\\fad({piece.fade_in_ms},{piece.fade_out_ms})"
    if piece.rtl and _fills(piece):
        tags += FILL_LEFTWARDS

    text, clock = [f"{{{tags}}}"], piece.start_ms
    mark = _RIGHT_TO_LEFT_MARK if piece.rtl and not piece.text[0].isalpha() else ""
    for at, cell in enumerate(piece.cells):
        if cell.start_ms is not None and cell.end_ms is not None:
            # A pause is spent on the space in it, or else on an empty syllable.
            following = piece.cells[at + 1].start_ms if cell.text.isspace() else None
            start = max(rounded(cell.start_ms, STEP_MS), clock)
            end = max(rounded(following or cell.end_ms, STEP_MS), start)
            if start > clock:
                text.append(f"{{\\k{(start - clock) // STEP_MS}}}")
            sweeps = end > start and following is None
            text.append(f"{{\\k{'f' * sweeps}{(end - start) // STEP_MS}}}")
            clock = end
        text.append(mark + escaped(cell.text))
        mark = ""
    return Event(piece.start_ms, piece.end_ms, "".join(text), style, effect="fx")
