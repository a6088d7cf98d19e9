"""How quick the window is, on a 4-minute song and a 40-minute one. It needs a screen.

    python tests/bench/editor.py prepare FOLDER     joins sample songs and aligns them, once
    python tests/bench/editor.py window FOLDER 4    launch, frames, drags and keystrokes (or 40)
    python tests/bench/editor.py model FOLDER 4     stalls and cancelling while the model runs
    python tests/bench/editor.py sound FOLDER       the cursor against a recorded null sink

`window` uses the real cache. `model` starts from an empty one, so it converts the model too.
"""

import csv
import gc
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import av
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from singline.core.audio.decode import read_mono
from singline.core.base.folders import cache_folder
from singline.core.base.progress import Progress
from support.null_sink import Recorder, cursor_errors_ms, null_sink, write_vbr_mp3
from support.shared import SONGS, audio_of

LAUNCH = """
import os, sys, time
from singline.app.cli.main import main
from singline.app.editor.timeline.canvas import Canvas
paint, seen = Canvas.paintEvent, {}
def timed(self, event):
    paint(self, event)
    tape = self.player.tape
    for name, so in (("usable", self.session.parts), ("sound", tape), ("hearing", self.evidence)):
        if so:
            seen.setdefault(name, time.time())
    if len(seen) == 3:
        print(seen["usable"], seen["sound"], seen["hearing"], flush=True)
        os._exit(0)
Canvas.paintEvent = timed
main()
"""


def prepare(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for minutes in (4, 40):
        audio, lyrics = folder / f"{minutes}.mp3", folder / f"{minutes}.txt"
        if not lyrics.exists():
            lyrics.write_text(join_songs(audio, minutes * 60), "utf-8")
        command = ["singline", "align", audio, lyrics, "-o", audio.with_suffix(".singline")]
        subprocess.run([*command, "--force", "--model", "fast"], check=True)


def join_songs(path, seconds, rate=44_100):
    rows = []
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libmp3lame", rate, layout="stereo")
        for song in cycle(sorted(each.name for each in SONGS.glob("en-*"))):
            mono = read_mono(audio_of(song), rate, Progress(), to_ms=round(seconds * 1000))
            frame = av.AudioFrame.from_ndarray(np.stack([mono, mono]), "fltp", "stereo")
            frame.sample_rate = rate
            container.mux(stream.encode(frame))
            with (SONGS / song / "words.csv").open(encoding="utf-8") as table:
                ends = {int(row["line"]): float(row["end"]) for row in csv.DictReader(table)}
            lines = filter(str.strip, (SONGS / song / "lyrics.txt").read_text("utf-8").split("\n"))
            rows += [line for at, line in enumerate(lines) if ends[at] < seconds] + [""]
            if (seconds := seconds - len(mono) / rate) < 0.01:
                break
        container.mux(stream.encode(None))
    return "\n".join(rows)


def report(name, values_ms):
    middle, high = np.percentile(values_ms, [50, 95])
    print(f"{name:34} median {middle:7.1f}   95% {high:7.1f}   most {max(values_ms):7.1f} ms")


def open_window(path):
    from PySide6.QtWidgets import QApplication

    application = QApplication([])
    from singline.app.editor.model.process import ModelProcess
    from singline.app.editor.window import Window
    from support.editor_window import User

    sys.setswitchinterval(0.001)  # as `run_editor` does
    model = ModelProcess()
    user = User(Window(model))
    user.window.resize(*map(int, os.environ.get("SIZE", "1366x768").split("x")))
    gc.freeze()
    return application, model, user.open(path)


def window(folder, minutes):
    project = folder / f"{minutes}.singline"
    launches = []
    for _ in range(3):
        began = time.time()
        done = subprocess.run(
            [sys.executable, "-c", LAUNCH, "edit", project], stdout=subprocess.PIPE
        )
        launches.append([1000 * (float(at) - began) for at in done.stdout.split()])
    for name, values in zip(("usable", "sound", "hearing"), np.transpose(launches), strict=True):
        report(f"launch to {name}", values)

    from PySide6.QtCore import QPoint, Qt

    from support.editor_window import wait, wait_until

    application, _, user = open_window(project)
    view, middle = user.window.view, user.timeline.rect().center()
    print(f"{len(user.song.lines)} lines, {len(list(user.song.words))} words")

    def frames(name, acts, rest_ms=5):
        taken = []
        for act in acts:
            began = time.perf_counter()
            act()
            application.processEvents()
            taken.append(1000 * (time.perf_counter() - began))
            wait(rest_ms)
        report(name, taken)

    user.press(*["Down"] * (len(user.song.lines) // 2))
    frames("scroll", [lambda: user.wheel(middle, -40, Qt.KeyboardModifier.ShiftModifier)] * 200)
    turns = ([-120] * 25 + [120] * 50 + [-120] * 25) * 2
    frames("zoom", [lambda turn=turn: user.wheel(middle, turn) for turn in turns])

    view.reset()
    user.press("Down", "Space")
    ticks, taken = [], []
    user.window.player.moved.connect(lambda: ticks.append(1))
    while len(taken) < 500:
        began = time.perf_counter()
        application.processEvents()
        if ticks:
            application.processEvents()
            taken.append(1000 * (time.perf_counter() - began))
            ticks.clear()
        time.sleep(0.001)
    user.press("Space")
    report("playback", taken)

    taken = []
    for _ in range(8):
        user.press("Down", "Right")
        user.settle()
        point = user.timeline.box_of(user.session.blocks.of(user.session.focus)).topLeft()
        user.hold(point := point + QPoint(1, 9))
        for step in range(2, 14):
            began, earlier = time.perf_counter(), set(user.window.jobs.running)
            user.move(point + QPoint(2 * step, 0))
            while not set(user.window.jobs.running) <= earlier:
                application.processEvents()
                time.sleep(0.0003)
            application.processEvents()
            taken.append(1000 * (time.perf_counter() - began))
        user.release(point)
    report("drag, re-solved and painted", taken)

    user.press("F6")
    frames("keystroke", [lambda key=key: user.type(key) for key in "and so we sing " * 4], 90)

    def pause():
        user.type("a")
        user.session.settling.emit()

    frames("a pause in typing, taken in", [pause] * 10, 400)
    wait_until(lambda: not user.window.jobs.running)


def model(folder, minutes):
    from PySide6.QtCore import Qt, QTimer

    from support.editor_window import wait, wait_until

    _, process, user = open_window(folder / f"{minutes}.singline")
    beats, labels = [], []

    def beat():
        beats.append(time.perf_counter())
        labels.append(next((job.step.label for job in user.window.jobs.running if job.title), ""))

    def cpu_s():
        """Of the model's process."""
        fields = Path(f"/proc/{process._child._process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(beat)
    heart.start()
    user.press("F5")
    wait_until(
        lambda: labels and labels[-1] == "Listening" and user.window.jobs.running[-1].step.done
    )
    wait(700)
    began = time.perf_counter()
    user.press("Esc")
    shown, used = time.perf_counter() - began, -1
    while cpu_s() - used > 0.015:
        used, idle = cpu_s(), time.perf_counter() - began
        wait(100)
    print(f"cancel: shown in {1000 * shown:.0f} ms, the model idle in {1000 * idle:.0f} ms")
    user.press("F5")
    wait_until(lambda: not user.window.jobs.running, 900)
    wait(1500)
    gaps = 1000 * np.diff(beats)
    for label in dict.fromkeys(labels):
        report(f"stall: {label or 'between jobs'}"[:34], gaps[np.array(labels[1:]) == label])


def sound(folder):
    from support.editor_window import wait

    write_vbr_mp3(folder / "noise.mp3", 240)
    with null_sink() as (os.environ["PULSE_SERVER"], _):
        recorder = Recorder(os.environ["PULSE_SERVER"])
        _, _, user = open_window(folder / "noise.mp3")
        player, errors = user.window.player, []
        wait(2000)
        for from_ms in np.random.default_rng(0).integers(0, 235_000, 20).tolist():
            user.window.listening.play_from(from_ms)
            recorder.take()
            sightings = []
            for _ in range(8):
                wait(110)
                sightings.append((time.monotonic(), player.position_ms))
            wait(120)
            errors += cursor_errors_ms(recorder, player.tape, sightings)
        player.stop()
        recorder.close()
    report("cursor against the sound", np.abs(errors))


if __name__ == "__main__":
    name, folder, *rest = sys.argv[1:]
    real_cache = cache_folder()
    with tempfile.TemporaryDirectory() as os.environ["SINGLINE_HOME"]:
        if name != "model":
            cache_folder().symlink_to(real_cache)
        globals()[name](Path(folder).absolute(), *rest)
    sys.stdout.flush()
    os._exit(0)  # the window is still open, with edits that nobody wants
