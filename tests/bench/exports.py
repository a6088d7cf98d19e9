"""Time whole `singline convert` and `singline render` runs.

usage: python tests/bench/exports.py [convert] [growth] [render]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from singline.core.formats.registry import FORMATS
from singline.core.song.document import Song
from singline.core.tasks.align import attach_audio
from singline.core.tasks.export import export

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.demo import DEMO_AUDIO
from support.oracles import ffmpeg
from support.songs import line, song

SINGLINE = Path(sys.executable).with_name("singline")
WORDS = "pa/per boats drift on a sil/ver ri/ver car/ry/ing lan/terns home to/night".split()  # noqa: SIM905
RENDERED_S = 60


def lyrics(count: int) -> Song:
    """Lines of seven words, sung with hardly a pause."""
    texts = (
        " ".join(WORDS[(n + n // 11 + at) % len(WORDS)] for at in range(7)) for n in range(count)
    )
    return song(
        *[line(text, 4000 + 4000 * n, 260, 20) for n, text in enumerate(texts)], title="Tide"
    )


def seconds(*arguments: object) -> tuple[float, float]:
    """On the clock, and of processor time."""
    started, before = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([SINGLINE, *map(str, arguments), "--force"], check=True, capture_output=True)
    return time.perf_counter() - started, sum(os.times()[2:4]) - before


def convert(folder: Path) -> None:
    export(lyrics(60), project := folder / "song.singline")
    for name, format in FORMATS.items():
        if format.reader and name != "singline":
            path = folder / (name + format.suffixes[0])
            write = min(seconds("convert", project, "-o", path, "--format", name) for _ in range(3))
            read = min(seconds("convert", path, "-o", folder / "back.srt") for _ in range(3))
            print(f"{name:13} write {write[0]:.2f} s   read {read[0]:.2f} s")
    both = min(seconds("convert", folder / "elrc.elrc", "-o", folder / "a.ass") for _ in range(3))
    print(f"elrc to ass   {both[0]:.2f} s")


def growth(folder: Path) -> None:
    for count in (1000, 10_000):
        export(lyrics(count), source := folder / f"{count}.elrc")
        for suffix in (".srt", ".ttml", ".ass"):
            clock, _ = seconds("convert", source, "-o", folder / f"out{suffix}")
            print(f"{count:6} lines, .elrc to {suffix:5} {clock:.2f} s")


def render(folder: Path) -> None:
    ffmpeg("-stream_loop", -1, "-i", DEMO_AUDIO, "-t", RENDERED_S, audio := folder / "song.flac")
    export(attach_audio(lyrics(RENDERED_S // 4 - 1), audio), project := folder / "video.singline")
    for suffix in (".mp4", ".cdg"):
        clock, processor = seconds("render", project, "-o", folder / f"out{suffix}")
        print(f"{suffix} {RENDERED_S / clock:.1f} times playing speed ({processor:.0f} s of CPU)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (convert, growth, render):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(scratch))
