"""The options that change a song's look, for `convert` and `render`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from msgspec.structs import replace

from singline.core.song.document import Song
from singline.core.song.style import Fill, Position, restyled

Command = TypeVar("Command", bound=Callable[..., None])

FILE = click.Path(path_type=Path)


def _switch(name: str, text: str) -> Callable[[Command], Command]:
    return click.option(f"--{name}/--no-{name}", default=None, help=text)


def _choice(kind: type[Fill | Position]) -> click.Choice[str]:
    return click.Choice([member.value for member in kind])


_OPTIONS = (
    click.option("--preset", help="classic, anime, vertical, subtitle, yours, or a .toml file."),
    click.option("--title", help="For the title card and the file's headers."),
    click.option("--artist", help="Likewise."),
    click.option("--font", metavar="FAMILY", help="A bundled or installed font."),
    click.option("--size", type=int, help="The font's size, in pixels at 1080p."),
    click.option("--sung-colour", metavar="#RRGGBB", help="Text that has been sung."),
    click.option("--unsung-colour", metavar="#RRGGBB", help="Text that is still to come."),
    click.option("--outline-colour", metavar="#RRGGBB", help="The letters' edge."),
    click.option("--outline", type=float, help="That edge's width, in pixels at 1080p."),
    click.option("--position", type=_choice(Position), help="Where the lyrics stand."),
    click.option("--fill", type=_choice(Fill), help="How a syllable changes colour."),
    click.option("--lead-in", "lead_in_ms", type=int, metavar="MS", help="Show lines this early."),
    click.option("--hold", "hold_ms", type=int, metavar="MS", help="Keep lines this long after."),
    click.option("--portrait/--landscape", default=None, help="The screen's shape."),
    _switch("title-card", "Open with the title and artist."),
    _switch("countdown", "Count the singer in after a break."),
    click.option("--background", metavar="#RRGGBB|PICTURE", help="Instead of the source video."),
    click.option("--logo", type=FILE, help="A picture for a corner."),
    click.option(
        "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Any other preset setting."
    ),
    click.option("--save-preset", metavar="NAME", help="Keep the resulting look as a preset."),
)


def style_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def dressed(song: Song, options: dict[str, Any], force: bool) -> Song:
    """A song with what the style options say."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    song = replace(song, **{name: given.pop(name) for name in ("title", "artist") if name in given})
    if not given:
        return song

    from singline.core.layout.pictures import keep_picture
    from singline.core.layout.presets import load_preset, save_preset

    style = load_preset(given.pop("preset")) if "preset" in given else song.style
    saved_name = given.pop("save_preset", None)
    for setting in given.pop("settings", ()):
        name, _, value = setting.partition("=")
        name = name.strip().replace("-", "_")
        given[name] = value.split(",") if name == "singer_colours" else value
    if "logo" in given:
        given["logo"] = given["logo"] and keep_picture(Path(given["logo"]))
    if background := given.pop("background", None):
        if background.startswith("#") and not Path(background).is_file():
            given |= {"background_colour": background, "background_picture": ""}
        else:
            given["background_picture"] = keep_picture(Path(background))
        given["source_video"] = False
    style = restyled(style, **given)
    if saved_name:
        save_preset(style, saved_name, replace=force)
    return replace(song, style=style)
