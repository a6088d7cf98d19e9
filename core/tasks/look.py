"""Changes to a song's look, as a person gives them: by name, and with pictures by their paths."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from singline.core.layout.pictures import keep_picture
from singline.core.song.document import Song
from singline.core.song.style import Style, restyled

_NAMES = ("title", "artist")


class Look(NamedTuple):
    """It names no file, so a cluster's worker can use it."""

    preset: Style | None = None  # else the song's own style is the start
    changes: Mapping[str, object] = {}
    names: Mapping[str, str] = {}

    def applied_to(self, song: Song) -> Song:
        style = restyled(self.preset or song.style, **self.changes)
        return replace(song, style=style, **self.names)


def look_of(settings: Mapping[str, Any]) -> Look:
    """Any of a style's settings, and `preset`, `background`, `title` and `artist`."""
    changes, preset = {name: value for name, value in settings.items() if value is not None}, None
    names = {name: changes.pop(name) for name in _NAMES if name in changes}
    if "preset" in changes:
        from singline.core.layout.presets import load_preset

        preset = load_preset(str(changes.pop("preset")))
    if changes.get("logo"):
        changes["logo"] = keep_picture(Path(changes["logo"]))
    if background := changes.pop("background", None):
        changes |= _background(str(background))
    restyled(Style(), **changes)  # a bad value is refused now, and not once for each song
    return Look(preset, changes, names)


def _background(given: str) -> dict[str, object]:
    if given.startswith("#") and not Path(given).is_file():
        return {"background_colour": given, "background_picture": "", "source_video": False}
    return {"background_picture": keep_picture(Path(given)), "source_video": False}
