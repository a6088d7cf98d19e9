"""Options that change a song's look."""

from typing import Any, NamedTuple

import click

from singline.app.cli.options import FILE, Decorator, grouped
from singline.core.song.document import Song
from singline.core.song.style import Fill, Position
from singline.core.tasks.look import Look, look_of


def _switch(name: str, text: str) -> Decorator:
    return click.option(f"--{name}/--no-{name}", default=None, help=text)


def _choice(kind: type[Fill | Position]) -> click.Choice[str]:
    return click.Choice([member.value for member in kind])


_STYLE = (
    click.option("--preset", help="classic, anime, vertical, subtitle, yours, or a .toml file."),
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
        "--set", "others", multiple=True, metavar="NAME=VALUE", help="Any other preset setting."
    ),
)
_NAMES = (
    click.option("--title", help="For the title card and the file's headers."),
    click.option("--artist", help="Likewise."),
)
_SAVE = click.option("--save-preset", metavar="NAME", help="Keep the resulting look as a preset.")


class Styling(NamedTuple):
    look: Look
    preset_name: str | None  # to save the result under

    def applied_to(self, song: Song, *, force: bool) -> Song:
        song = self.look.applied_to(song)
        if self.preset_name:
            from singline.core.layout.presets import save_preset

            save_preset(song.style, self.preset_name, replace=force)
        return song


def _look(others: tuple[str, ...] = (), **settings: Any) -> Look:
    for setting in others:
        name, _, value = setting.partition("=")
        name = name.strip().replace("-", "_")
        settings[name] = value.split(",") if name == "singer_colours" else value
    return look_of(settings)


def _styling(save_preset: str | None, **settings: Any) -> Styling:
    return Styling(_look(**settings), save_preset)


name_options = grouped("names", _look, *_NAMES)
look_options = grouped("look", _look, *_STYLE)
styling_options = grouped("styling", _styling, *_STYLE, *_NAMES, _SAVE)
