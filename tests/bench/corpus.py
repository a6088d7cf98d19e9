"""How exact a corpus's segments are, and what building one costs.

usage: corpus.py SONGS HEADS exact | corpus.py SONGS cost [SONG ...] | corpus.py SONGS memory

`exact` times each labelled song with a head that never heard it; see timing.py for HEADS.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from singline.core.base.folders import cache_folder
from singline.core.learn.corpus.score import MIN_SCORE, score_of
from singline.core.learn.corpus.segments import cuts_of
from singline.core.learn.labelled import labelled_songs
from singline.core.learn.scores import errors_of
from singline.core.song.document import Span
from singline.core.text.letters import folded

SINGLINE = [sys.executable, "-m", "singline.app.cli.main"]
BAD_MS = 1000


def judged(timed, truth):
    """For each segment: score, whether it is exact, sung ms, length, and its worst start's error.

    A labelled word belongs to the segment that holds its middle.
    """
    labels = [word for word in truth.words if word.span]
    errors = np.abs(errors_of(timed, truth).starts)
    for lines, (start, end) in cuts_of(timed, Span(0, timed.recording.duration_ms)):
        inside = [n for n, word in enumerate(labels) if start <= sum(word.span) / 2 < end]
        held = "".join(labels[n].text for n in inside)
        exact = folded(held) == folded("".join(line.text for line in lines))
        sung = sum(labels[n].end.ms - labels[n].start.ms for n in inside)
        yield score_of(lines), exact, sung, end - start, errors[inside].max(initial=0)


def exact(folder, heads):
    from timing import QUIET, aligners_for

    songs = labelled_songs(folder)
    aligners = aligners_for(songs, heads)
    timed = [aligners[song.name].align(song.untimed, QUIET) for song in songs]
    rows = [
        row for song, times in zip(songs, timed, strict=True) for row in judged(times, song.truth)
    ]
    scores, right, sung, lengths, worst = np.array(rows).T
    spans = [word.span for song in songs for word in song.truth.words if word.span]
    all_sung = sum(end - start for start, end in spans)
    print(
        f"{len(songs)} songs; lengths, 10th, 50th, 90th percentile:",
        np.percentile(lengths, [10, 50, 90]),
    )
    for least in (0, 0.5, 0.8, MIN_SCORE, 0.95):
        kept = scores >= least
        print(
            f"score >= {least}: {kept.sum()} segments, {right[kept].mean():.1%} exact, "
            f"{(worst[kept] > BAD_MS).sum()} with a word over 1 s off, "
            f"{sung[kept].sum() / all_sung:.1%} of the sung time"
        )


def spent(*arguments, home=None):
    """Processor seconds and peak megabytes of one command."""
    environment = {**os.environ, **({"SINGLINE_HOME": str(home)} if home else {})}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*SINGLINE, *arguments, "--model", "fast"], env=environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def cost(folder, names, scratch):
    """Both listen afresh."""
    home = scratch / "home"
    (home / "cache").mkdir(parents=True)
    (home / "cache" / "models").symlink_to(cache_folder() / "models")
    aligning = 0
    for name in names:
        song = shutil.copytree(folder / name, scratch / "songs" / name)
        files = next(song.glob("audio.*")), song / "lyrics.txt"
        aligning += spent("align", *files, "-o", scratch / f"{name}.lrc", "--no-cache")[0]
    building, _ = spent("corpus", scratch / "songs", "-o", scratch / "corpus", home=home)
    print(f"align {aligning:.1f} s, corpus {building:.1f} s, ratio {building / aligning:.2f}")


def memory(folder, scratch):
    """One song many times over, from its cached hearing; each sheet lacks other lines."""
    song = max(labelled_songs(folder), key=lambda song: len(song.truth.lines))
    lines = [line.text for line in song.untimed.lines]
    for count in (3, 15):
        songs = scratch / f"songs-{count}"
        songs.mkdir()
        for n in range(count):
            audio = Path(song.untimed.recording.path)
            (songs / f"{n}{audio.suffix}").symlink_to(audio.resolve())
            (songs / f"{n}.txt").write_text("\n".join(lines[:n] + lines[n + 1 :]), "utf-8")
        seconds, peak = spent("corpus", songs, "-o", scratch / f"corpus-{count}")
        print(f"{count} songs: {seconds:.1f} s, peak {peak:.0f} MB")


if __name__ == "__main__":
    folder, *rest = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        if rest[-1] == "exact":
            exact(Path(folder), Path(rest[0]))
        elif rest[0] == "memory":
            memory(Path(folder), Path(scratch))
        else:
            cost(Path(folder), rest[1:] or ["es-fantasma", "es-miedo"], Path(scratch))
