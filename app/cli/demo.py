"""`singline demo`"""

import os
from importlib.resources import files
from itertools import count
from pathlib import Path

import click

from singline.app.cli.terminal import progress_display, say
from singline.app.editor.launch import run_editor
from singline.app.editor.system import has_screen
from singline.core.base.errors import SinglineError
from singline.core.models.catalog import AUTO
from singline.core.tasks.align import align_song, attach_audio
from singline.core.tasks.export import check_outputs, export
from singline.core.tasks.load import load_song

_SUFFIXES = (".lrc", ".ass", ".srt")


@click.command("demo")
@click.option("--model", default=AUTO, show_default=True, help="See `singline models`.")
@click.option("--no-window", is_flag=True, help="Only write the files.")
def command(model: str, no_window: bool) -> None:
    """Time a bundled clip, write LRC, ASS and SRT files here, and show it in the window."""
    outputs = _free_paths()
    check_outputs(outputs)
    clip = Path(str(files("singline.resources") / "demo" / "demo.ogg"))
    song = attach_audio(load_song(clip.with_suffix(".txt")).song, clip)
    with progress_display() as progress:
        song = align_song(song, progress, model=model)
    for path in outputs:
        export(song, path)
        say(f"Wrote {path}")
    say(f"They go with {clip}")
    if has_screen() and not no_window:
        try:
            run_editor(song=song)
        except SinglineError as error:  # the files are written, so the demo has not failed
            say(str(error))


def _free_paths() -> list[Path]:
    """demo.lrc and its fellows, or demo-2.lrc and so on if one of those is taken."""
    stems = (f"demo-{number}" if number > 1 else "demo" for number in count(1))
    choices = ([Path(stem + suffix) for suffix in _SUFFIXES] for stem in stems)
    return next(paths for paths in choices if not any(map(os.path.lexists, paths)))
