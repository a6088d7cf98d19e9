"""Jobs to be killed in the middle of. `python -m support.doomed JOB FOLDER` runs one.

It prints a line when the part that matters begins. A quick job then repeats, writing two versions
in turn, so that any moment is a moment of writing.
"""

import sys
from itertools import cycle
from pathlib import Path

from singline.core.base.progress import Progress

MODEL = "someone/tiny"
EXPORTS = ("out.elrc", "out.ass", "out.srt", "out.ttml", "out.ogg")


def saving(folder, version, progress):
    from singline.core.song.project import open_project, save_project

    song = open_project(folder / f"{version}.singline")
    save_project(song, folder / "out.singline", backup=bool(version))


def exporting(folder, version, progress):
    from singline.core import export_song, open_song

    song = open_song(folder / f"{version}.singline")
    for name in EXPORTS:
        export_song(song, folder / name, force=True)


def batching(folder, version, progress):
    from singline.core import align_folder
    from singline.core.base.files import write_atomically
    from support.library import word_synced

    write_atomically(folder / "album" / "brief.lrc", word_synced(f"Take{version}").encode())
    align_folder(folder / "album")


def caching(folder, version, progress):
    import numpy as np

    from singline.core.models import cache

    cache.save("entry", {"track": np.full(500_000, version)})


def downloading(folder, version, progress):
    from singline.core.models.fetching.library import checkpoint_folder

    return checkpoint_folder(MODEL, progress)


def converting(folder, version, progress):
    from singline.core.models.fetching.library import fetch

    fetch(MODEL, progress, "cpu")


QUICK = {job.__name__: job for job in (saving, exporting, batching, caching)}
SLOW = {job.__name__: job for job in (downloading, converting)}


def main(name, folder):
    if name in SLOW:
        label = name.capitalize()
        progress = Progress(lambda step: step.label.startswith(label) and print(flush=True))
        SLOW[name](Path(folder), 0, progress)
        return
    QUICK[name](Path(folder), 0, Progress())
    print(flush=True)
    for version in cycle((1, 0)):
        QUICK[name](Path(folder), version, Progress())


if __name__ == "__main__":
    main(*sys.argv[1:])
