"""How a song looks as karaoke."""

from msgspec import Struct


class Style(Struct, frozen=True, omit_defaults=True):
    preset: str = "classic"
