"""A song on a screen: `lay_out` is the one layout behind ASS, video, CD+G and the preview."""

from collections.abc import Iterator

from singline.core.layout.fallback import Typefaces
from singline.core.layout.pages import STEP_MS, Setter
from singline.core.layout.pieces import Box, Layout, Piece, Role, Size
from singline.core.layout.rows import Slab, stacked
from singline.core.layout.schedule import COUNTDOWN_MS, Scene, schedule
from singline.core.layout.timing import rounded, timed_lines
from singline.core.song.document import Song
from singline.core.song.style import Arrangement, Position, Style

LANDSCAPE, PORTRAIT = Size(1920, 1080), Size(1080, 1920)
_SIDE = 0.05  # of the width, kept clear on each side
_SLOT_GAP = 0.16  # ems
_DOT = "●"
_TITLE_MS, _BRIEF_TITLE_MS, _TITLE_FADE_MS = 6000, 2500, 400


def screen_size(song: Song) -> Size:
    """The style's, or the shape of the video that the lyrics will stand on."""
    style, picture = song.style, song.recording and song.recording.picture
    on_video = style.source_video and not style.background_picture
    if not (picture and min(picture) > 0 and on_video):
        return PORTRAIT if style.portrait else LANDSCAPE
    shape = min(max(picture[0] / picture[1], 1 / 3), 3)
    if shape >= 1 and style.portrait:
        return PORTRAIT
    bounds = LANDSCAPE if shape >= 1 else PORTRAIT
    height = min(bounds.height, bounds.width / shape)
    return Size(round(height * shape / 2) * 2, round(height / 2) * 2)


def lay_out(song: Song, size: Size | None = None) -> Layout:
    """Everything that is ever on the screen."""
    style = song.style
    size = size or screen_size(song)
    unit = min(size) / 1080
    lines = timed_lines(song)
    faces = Typefaces(_letters(song), style.font, style.bold, song.language)
    voices = list(dict.fromkeys(line.voice for line in song.lines if line.voice))
    room = size.width * (1 - 2 * _SIDE) - 2 * (style.outline + style.shadow) * unit
    setter = Setter(style, faces, unit, room, voices)

    logo = _logo_box(style, size, unit) if style.logo else None
    edge = min(style.margin, 40) * unit
    top, bottom = edge, size.height - edge
    if logo:
        top, bottom = (top, logo.top) if logo.top > size.height / 2 else (sum(logo[1::2]), bottom)
    if style.position is Position.TOP:
        band = style.margin * unit, bottom
    elif style.position is Position.BOTTOM:
        band = top, size.height - style.margin * unit
    else:
        band = top, size.height - top

    zero_ms = rounded(song.recording.from_ms, STEP_MS) if song.recording else 0
    pages = [page for timed in lines for page in setter.pages(timed)]
    pieces = [
        piece
        for scene in schedule(pages, style, zero_ms)
        for piece in _placed(scene, style, setter, size.width / 2, band)
    ]
    if style.title_card and song.title.strip():
        pieces[:0] = _title_card(song, setter, size.width / 2, (top, bottom), zero_ms, pieces)
    return Layout(size, tuple(pieces), logo, faces.missing, faces.omitted, faces.found)


def _letters(song: Song) -> str:
    style = song.style
    texts = [_DOT, " ", *([song.title, song.artist] if style.title_card else [])]
    for line in song.lines:
        texts.append(line.text)
        texts += [line.romanisation] * style.romanisation + [line.translation] * style.translation
    if style.furigana:
        texts += [part.reading for word in song.words for part in word.syllables]
    return "".join(texts)


def _logo_box(style: Style, size: Size, unit: float) -> Box:
    """In a right-hand corner, away from the lyrics."""
    width, height, inset = (round(length * unit) for length in (300, 120, 40))
    top = size.height - inset - height if style.position is Position.TOP else inset
    return Box(size.width - inset - width, top, width, height)


def _placed(
    scene: Scene, style: Style, setter: Setter, centre: float, band: tuple[float, float]
) -> Iterator[Piece]:
    room = band[1] - band[0]
    slabs = [each.page.slab.scaled(room / 2 / each.page.slab.height) for each in scene.showings]
    gap = _SLOT_GAP * setter.look.size
    heights: dict[int, float] = {}
    for showing, slab in zip(scene.showings, slabs, strict=True):
        heights[showing.slot] = max(heights.get(showing.slot, 0), slab.height + gap)
    in_turns = style.arrangement is Arrangement.TWO_LINES
    if in_turns:
        heights.setdefault(1, setter.look.size * 1.28 + gap)  # a lone line is where others start
    dots = _countdown(setter, scene.showings[0].page.start_ms) if scene.counted_in else Slab()

    total = dots.height + sum(heights.values()) - gap
    scale = min(1, room / total)
    spare = room - total * scale
    y = band[0] + {Position.TOP: 0, Position.MIDDLE: spare / 2}.get(style.position, spare)
    yield from (dot.moved(centre, y, scale) for dot in dots.pieces)
    y += dots.height * scale
    # The first slot is nearest the edge, unless two lines are read from the top down.
    upwards = style.position is Position.BOTTOM and not in_turns
    tops = {}
    for slot in sorted(heights, reverse=upwards):
        tops[slot] = y
        y += heights[slot] * scale

    for showing, slab in zip(scene.showings, slabs, strict=True):
        page = showing.page
        sinks = upwards or (in_turns and showing.slot == 0)
        slack = heights[showing.slot] - gap - slab.height if sinks else 0
        for piece in slab.pieces:
            yield piece.moved(centre, tops[showing.slot] + slack * scale, scale)._replace(
                line_id=page.line_id,
                start_ms=showing.from_ms,
                end_ms=showing.until_ms,
                fade_in_ms=min(style.fade_ms, page.start_ms - showing.from_ms),
                fade_out_ms=min(style.fade_ms, showing.until_ms - page.end_ms),
            )


def _countdown(setter: Setter, start_ms: int) -> Slab:
    """Three dots that go out a second apart, the last as the singing starts."""
    look = setter.look.scaled(0.45, Role.COUNTDOWN)
    look = look._replace(paint=look.paint._replace(unsung=look.paint.sung))
    (dot,), height = setter.paragraph(_DOT, look)
    dots = [
        dot.moved((at - 1) * look.size * 1.4, 0)._replace(
            start_ms=start_ms - COUNTDOWN_MS, end_ms=start_ms - at * COUNTDOWN_MS // 3
        )
        for at in range(3)
    ]
    return Slab(tuple(dots), height * 1.3)


def _title_card(
    song: Song,
    setter: Setter,
    centre: float,
    band: tuple[float, float],
    zero_ms: int,
    lyrics: list[Piece],
) -> list[Piece]:
    """In the middle of the screen or, if the singing starts at once, in the room that it leaves."""
    intro = min([piece.start_ms for piece in lyrics], default=zero_ms + _TITLE_MS) - zero_ms
    end_ms = zero_ms + (min(intro, _TITLE_MS) if intro >= _BRIEF_TITLE_MS else _TITLE_MS * 2 // 3)
    top, bottom = band
    if busy := [piece for piece in lyrics if piece.start_ms < end_ms]:
        above = top, min([piece.top for piece in busy])
        below = max([piece.bottom for piece in busy]), bottom
        top, bottom = max(above, below, key=lambda free: free[1] - free[0])

    large = setter.look.scaled(setter.modest(1.25, 7), Role.TITLE)
    coloured = large._replace(paint=large.paint._replace(unsung=large.paint.sung))
    parts = [setter.paragraph(song.title, coloured)]
    if song.artist.strip():
        parts.append(setter.paragraph(song.artist, large.scaled(0.55)))
    card = stacked(parts)
    if bottom - top < large.size / 2:
        return []
    card = card.scaled(0.8 * (bottom - top) / card.height)
    return [
        piece.moved(centre, (top + bottom - card.height) / 2)._replace(
            start_ms=zero_ms, end_ms=end_ms, fade_out_ms=_TITLE_FADE_MS
        )
        for piece in card.pieces
    ]
