"""Font files: finding them, and measuring and outlining text as libass will draw it."""

import os
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb

from singline import resources
from singline.core.base.folders import config_folder

_SYSTEM_FOLDERS = (
    "~/.fonts",
    "~/.local/share/fonts",
    "/usr/local/share/fonts",
    "/usr/share/fonts",
    "~/Library/Fonts",
    "/Library/Fonts",
    "/System/Library/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
    "$WINDIR/Fonts",
)
_SUFFIXES = {".ttf", ".otf", ".ttc", ".otc"}


class Glyph(NamedTuple):
    id: int
    x: float
    y: float  # upwards


class Shaped(NamedTuple):
    """Text at size 1, from its left end on the baseline."""

    glyphs: tuple[Glyph, ...]
    width: float
    above: float  # how far the ink reaches
    below: float


class Font:
    """One face of a font file. Its lengths are in ems."""

    def __init__(self, path: Path, face: hb.Face) -> None:
        self._face = face
        self._font = hb.Font(face)
        self.units: int = face.upem
        self.family: str = face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or path.stem
        self.weight = round(self._font.get_style_value(hb.StyleTag.WEIGHT))
        self.slanted = bool(self._font.get_style_value(hb.StyleTag.SLANT_ANGLE))

    @cached_property
    def _metrics(self) -> tuple[int, int, int]:
        """OS/2's embedding flags, and the Windows ascent and descent by which libass sizes."""
        table = self._face.reference_table("OS/2").data
        flags, ascent, descent = (int.from_bytes(table[at : at + 2]) for at in (8, 74, 76))
        extents = self._font.get_font_extents("ltr")
        return (flags, ascent, descent) if ascent else (flags, extents.ascender, -extents.descender)

    @property
    def ascent(self) -> float:
        return self._metrics[1] / self.units

    @property
    def height(self) -> float:
        return (self._metrics[1] + self._metrics[2]) / self.units

    @property
    def embeddable(self) -> bool:
        """Its licence flags forbid neither embedding nor subsetting."""
        return self._metrics[0] & 0x30E != 0x002 and not self._metrics[0] & 0x300

    def has(self, letter: str) -> bool:
        return self._font.get_nominal_glyph(ord(letter)) is not None

    def trace(self, glyph: int, pen: object) -> None:
        """Draw in font units with a fontTools-style pen."""
        self._font.draw_glyph_with_pen(glyph, pen)

    def subset(self, letters: Iterable[str]) -> bytes:
        """A font file with these letters only."""
        wanted = hb.SubsetInput()
        wanted.unicode_set.update(set(map(ord, letters)))
        wanted.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE
        wanted.name_id_set.update({13, 14})  # the licence
        wanted.pin_all_axes_to_default(self._face)
        return bytes(hb.subset(self._face, wanted).blob.data)

    @cache  # noqa: B019 (fonts last as long as the process)
    def _reach(self, glyph: int) -> tuple[int, int]:
        ink = self._font.get_glyph_extents(glyph)
        return (ink.y_bearing, ink.y_bearing + ink.height) if ink else (0, 0)

    @lru_cache(maxsize=1 << 16)  # noqa: B019
    def shape(self, text: str, rtl: bool = False, before: str = "", after: str = "") -> Shaped:
        """`before` and `after` are the neighbouring text, which joining scripts need."""
        buffer = hb.Buffer()
        buffer.add_codepoints([*map(ord, before + text + after)], len(before), len(text))
        buffer.guess_segment_properties()
        buffer.direction = "rtl" if rtl else "ltr"
        hb.shape(self._font, buffer)
        glyphs, x, above, below = [], 0, 0, 0
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            offset = (x + place.x_offset) / self.units, place.y_offset / self.units
            glyphs.append(Glyph(info.codepoint, *offset))
            x += place.x_advance
            top, bottom = self._reach(info.codepoint)
            above, below = max(above, top + place.y_offset), max(below, -bottom - place.y_offset)
        return Shaped(tuple(glyphs), x / self.units, above / self.units, below / self.units)


def _fonts_in(folder: Path) -> Iterator[Font]:
    for parent, _, names in os.walk(folder):
        for path in sorted(Path(parent, name) for name in names):
            if path.suffix.lower() not in _SUFFIXES or not os.access(path, os.R_OK):
                continue
            blob = hb.Blob.from_file_path(str(path))
            for index in range(hb.Face(blob).count):
                face = hb.Face(blob, index)
                tables = set(face.table_tags)
                # libass draws plain outlines only, which rules out emoji and macOS's last resort.
                drawable = tables & {"glyf", "CFF "} and not tables & {"COLR", "sbix", "CBDT"}
                if drawable and "lastresort" not in path.stem.lower():
                    yield Font(path, face)


@cache
def bundled_fonts() -> tuple[Font, ...]:
    return tuple(_fonts_in(Path(resources.__file__).parent / "fonts"))


@cache
def installed_fonts() -> tuple[Font, ...]:
    """Those in Singline's own `fonts` folder, and the computer's."""
    folders = [Path(os.path.expandvars(folder)).expanduser() for folder in _SYSTEM_FOLDERS]
    return tuple(
        font
        for folder in (config_folder() / "fonts", *filter(Path.is_absolute, folders))
        for font in _fonts_in(folder)
    )


def font_families() -> list[str]:
    """What `Style.font` may name: the bundled families first."""
    installed = sorted({font.family for font in installed_fonts()}, key=str.casefold)
    names = [*[font.family for font in bundled_fonts()], *installed]
    return [name for name in dict.fromkeys(names) if not name.startswith(".")]


def find_font(family: str, bold: bool) -> Font | None:
    def named(fonts: tuple[Font, ...]) -> list[Font]:
        return [font for font in fonts if font.family.casefold() == family.strip().casefold()]

    found = named(bundled_fonts())  # all bold
    if not (found and bold):
        found += named(installed_fonts())
    return min(found, key=lambda font: mismatch(font, bold), default=None)


def mismatch(font: Font, bold: bool) -> tuple[bool, int]:
    return font.slanted, abs(font.weight - (700 if bold else 400))
