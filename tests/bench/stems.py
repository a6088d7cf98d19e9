"""What separation costs, and how well a person's own stems are matched.

python tests/bench/stems.py cost [SECONDS]   a network of the published size, untrained
python tests/bench/stems.py length           peak memory for 30 and 300 s, with a tiny one
python tests/bench/stems.py offsets          solo singing mixed into real songs, through MP3
"""

import os
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from singline.core.audio.decode import read_mono
from singline.core.audio.encode import encoding
from singline.core.base.errors import AudioError
from singline.core.base.progress import Progress
from singline.core.song.document import Song
from singline.core.song.stems import StemKind
from singline.core.tasks.align import attach_audio
from singline.core.tasks.own_stem import with_stem
from support.shared import SONGS, audio_of
from support.tiny_demucs import PUBLISHED, TINY, write_tiny_demucs

RATE = 44_100


def write(path, *pieces):
    with encoding(path, path.suffix[1:], RATE) as append:
        for mono in pieces:
            append(np.repeat(mono[:, None], 2, axis=1).astype(np.float32))
    return path


def separating(folder, shape, lengths_s):
    model = write_tiny_demucs(folder / "model", shape=shape)
    print(f"{(model / 'net0.safetensors').stat().st_size / 1e6:.1f} MB of weights")
    song = read_mono(audio_of("es-miedo"), RATE, Progress())
    for seconds in lengths_s:
        audio = write(folder / f"{seconds}.wav", np.resize(song, seconds * RATE))
        command = [sys.executable, "-m", "singline.app.cli.main", "separate", audio]
        run, peak = psutil.Popen([*command, "--model", model], stderr=subprocess.DEVNULL), 0
        # Sampled, since the kernel's figure for a child starts at its parent's peak.
        while run.status() != psutil.STATUS_ZOMBIE:
            peak = max(peak, run.memory_info().rss)
            time.sleep(0.05)
        cpu_s = sum(run.cpu_times()[:2])
        assert run.wait() == 0
        print(f"{seconds} s of audio: {cpu_s:.1f} s of CPU, {peak / 1e9:.2f} GB")


def cost(folder, seconds="60"):
    separating(folder, PUBLISHED, [int(seconds)])


def length(folder):
    separating(folder, TINY, [30, 300])


def offsets(folder):
    def offset(mix, stem):
        try:
            song = with_stem(attach_audio(Song(), mix), StemKind.VOCALS, stem, Progress())
        except AudioError:
            return None
        return song.recording.stems.vocals.offset_ms

    random, errors, strangers, earlier = np.random.default_rng(0), [], [], None
    solos = cycle(sorted(SONGS.glob("t[rl]-*")))
    for name, solo in zip(sorted(SONGS.glob("[ef][nsr]-*")), solos, strict=False):
        band = read_mono(audio_of(name), RATE, Progress(), None, 30_000, 70_000)
        voice = read_mono(audio_of(solo), RATE, Progress(), to_ms=40_000)
        voice = np.pad(voice * band.std() / voice.std() / 2, (0, len(band)))[: len(band)]
        mix = write(folder / "mix.mp3", np.tanh(band + voice))  # as a limiter would
        strangers += [offset(mix, path) for path in earlier or ()]
        earlier = []
        for kind, stem in zip(StemKind, (voice, band), strict=True):
            shift = int(random.integers(-2 * RATE, 9 * RATE))
            pieces = np.zeros(max(shift, 0)), stem[max(-shift, 0) :]
            earlier.append(write(folder / f"{kind}.mp3", *pieces))
            found = offset(mix, earlier[-1])
            errors.append(np.inf if found is None else abs(found - shift * 1000 / RATE))
    print(f"true stems within 1 ms: {sum(error <= 1 for error in errors)} of {len(errors)}")
    print(f"other songs' stems refused: {strangers.count(None)} of {len(strangers)}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["SINGLINE_HOME"] = scratch
        globals()[sys.argv[1]](Path(scratch), *sys.argv[2:])
