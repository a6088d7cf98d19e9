"""A PulseAudio server of our own whose only output goes nowhere, and can be recorded."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import av
import numpy as np

RATE = 48_000
HAVE_PULSE = all(map(shutil.which, ["pulseaudio", "parec"]))


class Recorder:
    def __init__(self, server):
        command = f"parec -d null.monitor --format=s16le --rate={RATE} --channels=2 --raw"
        self._process = subprocess.Popen(
            [*command.split(), "--latency-msec=4", "-s", server], stdout=subprocess.PIPE
        )
        self._pieces = []
        Thread(target=self._read, daemon=True).start()

    def _read(self):
        while data := self._process.stdout.read1(1 << 16):
            self._pieces.append((time.monotonic(), data))

    def take(self):
        """The left channel since the last call, and when its first sample was played."""
        pieces, self._pieces = self._pieces, []
        ends = np.cumsum([len(data) // 4 for _, data in pieces])
        began = min((at - end / RATE for (at, _), end in zip(pieces, ends, strict=True)), default=0)
        return np.frombuffer(b"".join(data for _, data in pieces), np.int16)[::2], began

    def close(self):
        self._process.kill()
        self._process.wait()


@contextmanager
def null_sink():
    """Gives the server's address and process."""
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "socket")
        modules = [
            f"module-null-sink sink_name=null rate={RATE}",
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
        ]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--disable-shm", "--use-pid-file=no"]
        server = subprocess.Popen(
            [*command, *[f"--load={module}" for module in modules]],
            env={"PATH": os.environ["PATH"], "HOME": folder, "XDG_RUNTIME_DIR": folder},
            stderr=subprocess.DEVNULL,
        )
        try:
            while not socket.exists():
                assert server.poll() is None, "PulseAudio did not start"
                time.sleep(0.02)
            yield f"unix:{socket}", server
        finally:
            server.kill()
            server.wait()


def write_vbr_mp3(path, seconds):
    """Noise that is now thin and now rich, so that the bit rate swings widely."""
    noise = np.random.default_rng(1).normal(0, 0.15, seconds * RATE)
    dull = np.convolve(noise, np.hanning(60) / 8, "same")
    mono = np.where(np.arange(len(noise)) // (3 * RATE) % 2, noise, dull).astype(np.float32)
    with av.open(str(path), "w", options={"write_xing": "0"}) as container:
        stream = container.add_stream("libmp3lame", RATE, layout="mono")
        stream.codec_context.qscale = True
        stream.codec_context.global_quality = 4 * 118
        frame = av.AudioFrame.from_ndarray(mono[None], "fltp", "mono")
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])


def cursor_errors_ms(recorder, tape, sightings):
    """How far ahead of the recorded sound each (time, cursor) sighting was."""
    sound, began = recorder.take()
    errors = []
    for at, cursor_ms in sightings:
        heard = sound[round((at - began) * RATE) :][:2048].astype(np.float32)
        first = round((cursor_ms - 150) * RATE / 1000)
        likeness = np.correlate(tape.mono(first, first + RATE * 3 // 10 + 2048), heard)
        errors.append(cursor_ms - (first + int(likeness.argmax())) * 1000 / RATE)
    return errors
