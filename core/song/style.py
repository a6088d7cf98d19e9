"""How a song looks as karaoke.

A project stores its whole style, so it looks the same where the preset is unknown. A setting
that it leaves out has the default below, which must therefore never change. No field is a path: a
project from someone else cannot point Singline at a file.
"""

from enum import StrEnum
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from singline.core.base.errors import SinglineError

_COLOUR = "#[0-9A-Fa-f]{6}([0-9A-Fa-f]{2})?"
Colour = Annotated[str, Meta(pattern=rf"^{_COLOUR}\Z")]  # #RRGGBB, or #RRGGBBAA with FF opaque
Picture = Annotated[str, Meta(pattern=r"^([0-9a-f]{32}\.[a-z]{3,4})?\Z")]  # see layout.pictures


class Arrangement(StrEnum):
    TWO_LINES = "two-lines"  # lines take turns, so that the next is always in view
    ONE_LINE = "one-line"
    WORD = "word"


class Fill(StrEnum):
    SWEEP = "sweep"
    SWITCH = "switch"  # each syllable changes colour at once
    NONE = "none"


class Position(StrEnum):
    TOP = "top"
    MIDDLE = "middle"
    BOTTOM = "bottom"


class Style(Struct, frozen=True, omit_defaults=True):
    """Lengths are pixels on a screen whose shorter side is 1080."""

    preset: str = "classic"  # the one that it started from; only a label
    arrangement: Arrangement = Arrangement.TWO_LINES
    fill: Fill = Fill.SWEEP
    portrait: bool = False
    position: Position = Position.BOTTOM
    margin: Annotated[int, Meta(ge=0, le=400)] = 130  # from the top or bottom edge

    font: Annotated[str, Meta(max_length=200)] = "M PLUS 1p"  # a family's name
    bold: bool = True
    size: Annotated[int, Meta(ge=16, le=300)] = 88
    outline: Annotated[float, Meta(ge=0, le=20)] = 5.0
    shadow: Annotated[float, Meta(ge=0, le=20)] = 3.0
    unsung_colour: Colour = "#FFFFFF"
    sung_colour: Colour = "#FFC21A"
    outline_colour: Colour = "#0B0F24"
    singer_colours: tuple[Colour, ...] = ("#35C5FF", "#FF6FAE", "#6FE07A")  # after the first singer

    lead_in_ms: Annotated[int, Meta(ge=0, le=20_000)] = 5000
    hold_ms: Annotated[int, Meta(ge=0, le=20_000)] = 700
    fade_ms: Annotated[int, Meta(ge=0, le=2000)] = 150

    countdown: bool = True
    title_card: bool = True
    furigana: bool = True
    romanisation: bool = True
    translation: bool = True

    background_colour: Colour = "#141B3C"
    background_picture: Picture = ""
    source_video: bool = True  # with no picture, a recording's own video is the background
    logo: Picture = ""


def restyled(style: Style, /, **changes: object) -> Style:
    """A style with other values, each of them checked."""
    if unknown := changes.keys() - Style.__struct_fields__:
        raise SinglineError(f"A style has no setting named {min(unknown)}.")
    try:
        return msgspec.convert({**msgspec.to_builtins(style), **changes}, Style, strict=False)
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at `$.")
        cause = "write a colour as #RRGGBB" if "colour" in where else cause.replace("`", "")
        raise SinglineError(f"The style's {where.strip('`')} is not valid: {cause}.") from error
