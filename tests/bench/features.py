"""Wall time and peak memory of each feature that needs no listening, as a Markdown table.

usage: python tests/bench/features.py SONG [WORD ...]

SONG is a folder with `audio.mp3` and `words.csv`. It is cut to ten seconds, and repeated for two
hours. Each feature runs as a command and from Python, in a new process. WORDs choose among them.
"""

import math
import os
import shlex
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from speed import SINGLINE, measure

sys.path.insert(0, str(Path(__file__).parents[1]))

CLIP_MS, CONCERT_MS = 10_000, 2 * 3_600_000
SIZES = ("10 s", "A song", "2 h")


class Feature(NamedTuple):
    name: str
    command: str
    code: str
    forget: str = ""  # a folder of Singline's, which is emptied first
    sizes: tuple[str, ...] = SIZES


def converting(name, source, output):
    code = f"export_song(open_song({source!r}), {output!r}, force=True)"
    return Feature(name, f"convert {source} -o {output} --force", code)


FEATURES = (
    converting("Open and save a project", "song.singline", "out.singline"),
    converting("Enhanced LRC to SRT", "library/song.elrc", "out.srt"),
    converting("Export karaoke ASS", "song.singline", "out.ass"),
    converting("Export TTML", "song.singline", "out.ttml"),
    converting("Export a tagged MP3", "song.singline", "out.mp3"),
    Feature(
        "Find the pitch and notes, for UltraStar",
        "melody song.singline -o out.txt --force",
        "export_song(find_melody(open_song('song.singline')), 'out.txt', force=True)",
        forget="cache",
        sizes=SIZES[:2],
    ),
    converting("Export MIDI, with the pitch cached", "song.singline", "out.mid"),
    Feature(
        "Render the last ten seconds at 1080p",
        "render stretch.singline -o out.mp4 --force",
        "render_video(open_song('stretch.singline'), 'out.mp4', force=True)",
    ),
    Feature(
        "A batch's second run",
        "batch library --format srt",
        "align_folder('library', format='srt')",
    ),
)


def prepare(source, folders):
    """Each folder gets its projects, a library that is up to date, and a home with the pitch."""
    import numpy as np
    from msgspec.structs import replace

    from singline import core
    from singline.core.audio.decode import duration_ms
    from singline.core.models import cache
    from singline.core.tasks import melody
    from singline.core.tasks.align import attach_audio
    from singline.core.tasks.separate import source_of
    from support.oracles import ffmpeg

    audio, song = source / "audio.mp3", core.open_song(source / "words.csv")
    song_ms, first_ms = duration_ms(audio), song.lines[0].start_ms
    curve = core.find_pitch(attach_audio(song, audio), use_cache=False)
    parts = (first_ms, CLIP_MS), (0, song_ms), (0, CONCERT_MS)
    for folder, (from_ms, length_ms) in zip(folders, parts, strict=True):
        os.environ["SINGLINE_HOME"] = str(folder / "home")
        (folder / "library").mkdir(parents=True)
        turns, copy = math.ceil(length_ms / song_ms), folder / "library" / "song.mp3"
        cut = ("-ss", from_ms / 1000, "-t", length_ms / 1000)
        ffmpeg("-stream_loop", turns - 1, "-i", audio, *cut, "-vn", "-c", "copy", copy)
        made = attach_audio(repeated(song, range(-from_ms, length_ms, song_ms), length_ms), copy)
        core.export_song(made, folder / "song.singline")
        core.export_song(made, copy.with_suffix(".elrc"))
        last_ms = max(made.lines[-1].end_ms, CLIP_MS)
        stretch = replace(made.recording, from_ms=last_ms - CLIP_MS, to_ms=last_ms)
        sung = tuple(line for line in made.lines if line.end_ms > stretch.from_ms)
        core.export_song(replace(made, rows=sung, recording=stretch), folder / "stretch.singline")
        core.align_folder(folder / "library", format="srt")
        frames = curve.frames(from_ms, song_ms)
        midi, sureness = (np.tile(each[frames], turns) for each in (curve.midi, curve.sureness))
        tiled = curve._replace(midi=midi, sureness=sureness)
        cache.save(melody._key(source_of(made.recording)), tiled.arrays())


def repeated(song, offsets_ms, length_ms):
    from singline.core.song.retime import map_times
    from support import songs

    lines = [line for at_ms in offsets_ms for line in map_times(song, at_ms.__add__).lines]
    return songs.song(*[line for line in lines if line.end_ms < length_ms])


def costs(feature, folder):
    os.chdir(folder)
    code = f"from singline.core import *; {feature.code}"
    for command in ([SINGLINE, *shlex.split(feature.command)], [sys.executable, "-c", code]):
        if feature.forget:
            shutil.rmtree(folder / "home" / feature.forget)
        cost = measure(*command, SINGLINE_HOME=str(folder / "home"))
        yield f"{cost.seconds:.1f} s, {1000 * cost.gigabytes:.0f} MB"


def main(source, words, scratch):
    folders = [scratch / size for size in SIZES]
    # In a process of its own: a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pool.submit(prepare, source, folders).result()
    titles = [f"{size}, {way}" for size in SIZES for way in ("command", "Python")]
    print("| Feature |", " | ".join(titles), "|\n" + "|---" * (1 + len(titles)) + "|")
    for feature in FEATURES:
        if not words or any(word in feature.name for word in words):
            cells = [
                cell
                for folder in folders
                for cell in (costs(feature, folder) if folder.name in feature.sizes else ("", ""))
            ]
            print("|", " | ".join([feature.name, *cells]), "|", flush=True)


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), sys.argv[2:], Path(scratch))
