"""FFmpeg's arguments for each kind of video. libass draws the same events as the ASS export."""

import re
from pathlib import Path
from typing import NamedTuple

from singline.core.formats.ass.styled import drawing, font_files
from singline.core.formats.format import one_row
from singline.core.layout.pieces import Layout
from singline.core.render import backdrop
from singline.core.render.backdrop import Graph
from singline.core.render.footage import Footage
from singline.core.render.sound import RawSound
from singline.core.song.document import Song

_SCRIPT, _MATTE, _FONTS = "lyrics.ass", "matte.ass", "fonts"
_STYLE_COLOUR = re.compile(rb"(,&H[0-9A-F]{2})[0-9A-F]{6}")
_LYRICS = f"ass={_SCRIPT}:fontsdir={_FONTS}"
_H264_STILL = "-c:v libx264 -preset superfast -crf 19 -g 150 -bf 0 -aq-mode 0 -weightp 0"
_H264_MOVING = "-c:v libx264 -preset veryfast -crf 20"
_TRANSPARENT = {
    ".mov": ("format=argb", "-c:v qtrle -g 150 -c:a pcm_s16le -f mov"),
    ".webm": (
        backdrop.TO_VIDEO.format("yuva420p"),
        "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -row-mt 1 -crf 20 -b:v 0 -g 150 "
        "-c:a libopus -b:a 160k -f webm",
    ),
}
TRANSPARENT_SUFFIXES = frozenset(_TRANSPARENT)


class Film(NamedTuple):
    """What goes into a video. The layout's clock starts where the sound does."""

    song: Song
    layout: Layout
    sound: RawSound | None
    footage: Footage | None
    duration_ms: int
    folder: Path  # for scratch files


def burnt_in(film: Film) -> list[str]:
    _write_script(film)
    graph = _opaque(film)
    graph.chain += f",{_LYRICS}"
    codecs = f"{_h264(film)} -c:a aac -aac_coder fast -b:a 256k -movflags +faststart -f mp4"
    return _arguments(film, graph, codecs.split())


def transparent(film: Film, suffix: str) -> list[str]:
    _write_script(film)
    conversion, codecs = _TRANSPARENT[suffix]
    # The filter's own alpha is wrong wherever text is partly clear. So the lyrics are drawn twice
    # on black: in colour, and in white for the alpha.
    head, mark, events = (film.folder / _SCRIPT).read_bytes().partition(b"\n[Events]")
    (film.folder / _MATTE).write_bytes(_STYLE_COLOUR.sub(rb"\1FFFFFF", head) + mark + events)
    graph = Graph(film.folder)
    black = backdrop.plain("black", film.layout.size)
    graph.chain = (
        f"{black},format=gbrp,{backdrop.REPEATED},ass={_MATTE}:fontsdir={_FONTS},"
        "extractplanes=g[matte];"
        f"{black},format=gbrp,{backdrop.REPEATED},{_LYRICS}[colour];"
        "[colour][matte]alphamerge,setparams=alpha_mode=premultiplied,unpremultiply=inplace=1"
    )
    graph.add_logo(film.song.style, film.layout)
    graph.chain += f",{conversion}"
    return _arguments(film, graph, codecs.split())


def soft_subtitled(film: Film) -> list[str]:
    """Lyrics as a subtitle track. A whole source video goes in as it is, without re-encoding."""
    fonts = _write_script(film)
    footage = film.footage
    whole = footage and not (
        footage.from_ms or footage.looped or film.layout.logo or film.song.style.portrait
    )
    if footage and whole:
        graph = Graph(film.folder)
        picture = f"{graph.add_input(['-fflags', '+genpts', *footage.arguments])}:{footage.stream}"
        codecs = ["-c:v", "copy"]
    else:
        graph, picture, codecs = _opaque(film), None, _h264(film).split()
    codecs += ["-map", str(graph.add_input(["-i", _SCRIPT])), "-c:s", "copy"]
    codecs += ["-disposition:s", "default", "-c:a", "flac", "-sample_fmt", "s16"]
    for name in fonts:
        codecs += ["-attach", f"{_FONTS}/{name}"]
    codecs += ["-metadata:s:t", "mimetype=application/x-truetype-font", "-f", "matroska"]
    return _arguments(film, graph, codecs, picture)


def mp3(song: Song, sound: RawSound) -> list[str]:
    codecs = ["-c:a", "libmp3lame", "-b:a", "256k", "-ar", "44100", "-id3v2_version", "3"]
    return [*sound.arguments, *codecs, *_metadata(song), "-f", "mp3"]


def _write_script(film: Film) -> list[str]:
    """Put the script and its fonts in the scratch folder, and name the fonts that may be shared."""
    (film.folder / _SCRIPT).write_bytes(drawing(film.layout))
    (film.folder / _FONTS).mkdir()
    fonts = font_files(film.layout)
    for name, (_, data) in fonts.items():
        (film.folder / _FONTS / name).write_bytes(data)
    return [name for name, (font, _) in fonts.items() if font.embeddable]


def _opaque(film: Film) -> Graph:
    if film.footage:
        return backdrop.moving(film.folder, film.song.style, film.layout, film.footage)
    return backdrop.still(film.folder, film.song.style, film.layout)


def _h264(film: Film) -> str:
    return _H264_MOVING if film.footage else _H264_STILL


def _metadata(song: Song) -> list[str]:
    facts = {"title": song.title, "artist": song.artist, "album": song.album}
    values = [f"{name}={one_row(text[:500])}".replace("\0", "") for name, text in facts.items()]
    # A source's own tags, such as where a phone filmed it, stay behind.
    return ["-map_metadata", "-1", *[part for value in values for part in ("-metadata", value)]]


def _arguments(
    film: Film, graph: Graph, codecs: list[str], picture: str | None = None
) -> list[str]:
    maps = ["-map", picture] if picture else ["-filter_complex", f"{graph.chain}[v]", "-map", "[v]"]
    if film.sound:
        maps += ["-map", str(graph.add_input(film.sound.arguments))]
    ending = ["-map_chapters", "-1", "-t", f"{film.duration_ms / 1000}"]
    return [*graph.arguments, *maps, *_metadata(film.song), *ending, *codecs]
