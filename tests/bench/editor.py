"""How quick the window is, from a 4-minute song to a two-hour concert. It needs a screen.

    python tests/bench/editor.py prepare FOLDER     joins real songs into 4, 12 and 120 minutes
    python tests/bench/editor.py window FOLDER 4    launch, frames, drags and keystrokes (or 120)
    python tests/bench/editor.py long FOLDER 120    memory, and the CPU time of whole-song work
    python tests/bench/editor.py model FOLDER 4     stalls and cancelling while the model runs
    python tests/bench/editor.py sound FOLDER       the cursor against a recorded null sink

`model` starts from an empty cache, so it converts the model too. SIZE=1920x1080 sets the window's
size, and with QT_SCALE_FACTOR=2 that is a 4K screen.
"""

import gc
import os
import subprocess
import sys
import tempfile
import time
import traceback
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from singline.app.editor.launch import SWITCH_INTERVAL_S
from singline.core.base.folders import cache_folder
from singline.core.song.project import open_project, save_project
from support.long_song import wordiest_stretch, write_joined
from support.null_sink import Recorder, cursor_errors_ms, null_sink, write_vbr_mp3

WORDY_SONGS = ("fr-mes-larmes", "en-code-monkey", "fr-de-bonne-humeur", "es-miedo")
STRETCH_MS = 48_000
HOME = tempfile.TemporaryDirectory()
LAUNCH = """
import os, sys, time
from singline.app.cli.main import main
from singline.app.editor.timeline.canvas import Canvas
paint, seen = Canvas.paintEvent, {}
def timed(self, event):
    paint(self, event)
    tape = self.player.tape
    for name, so in (("usable", self.session.parts), ("sound", tape)):
        if so:
            seen.setdefault(name, time.time())
    if len(seen) == 2:
        print(seen["usable"], seen["sound"], flush=True)
        os._exit(0)
Canvas.paintEvent = timed
main()
"""


def prepare(folder, *lengths):
    stretches = [wordiest_stretch(name, STRETCH_MS) for name in WORDY_SONGS]
    use_cache(folder / "cache")
    for minutes in map(int, lengths or (4, 12, 120)):
        joined = list(islice(cycle(stretches), minutes * 60_000 // STRETCH_MS))
        song = write_joined(joined, folder / f"{minutes}.singline")
        print(f"{minutes} minutes: {len(song.lines):,} lines, {len(list(song.words)):,} words")


def use_cache(folder):
    """Settings that are thrown away, and hearings apart from the user's."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "models").exists():
        (folder / "models").symlink_to(cache_folder() / "models")
    os.environ["SINGLINE_HOME"] = HOME.name
    cache_folder().symlink_to(folder)


def report(name, values_ms):
    middle, high = np.percentile(values_ms, [50, 95])
    print(f"{name:34} median {middle:7.1f}   95% {high:7.1f}   most {max(values_ms):7.1f} ms")


def open_window(path):
    from PySide6.QtWidgets import QApplication

    application = QApplication([])
    from singline.app.editor.model.process import ModelProcess
    from singline.app.editor.window import Window
    from support.editor_window import User

    sys.setswitchinterval(SWITCH_INTERVAL_S)  # as `run_editor` does
    model = ModelProcess()
    user = User(Window(model))
    user.window.resize(*map(int, os.environ.get("SIZE", "1366x768").split("x")))
    gc.freeze()
    began, heard = time.perf_counter(), []
    user.window.modelling.evidence_changed.connect(
        lambda e: e and heard.append(time.perf_counter())
    )
    user.drop(path)
    user.settle(900)
    shown = f"hearing shown after {heard[0] - began:.1f} s, " if heard else ""
    print(f"{shown}all loaded after {time.perf_counter() - began:.1f} s")
    return application, model, user


def window(folder, minutes):
    project = folder / f"{minutes}.singline"
    launches = []
    for _ in range(3):
        began = time.time()
        done = subprocess.run(
            [sys.executable, "-c", LAUNCH, "edit", project], stdout=subprocess.PIPE
        )
        launches.append([1000 * (float(at) - began) for at in done.stdout.split()])
    for name, values in zip(("usable", "sound"), np.transpose(launches), strict=True):
        report(f"launch to {name}", values)

    from PySide6.QtCore import QPoint, Qt

    from support.editor_window import wait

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
    # At an uneven pace, so that some keys meet the work that a pause sets off, and wait for it.
    taken = []
    for key, rest_ms in zip("and so we sing " * 6, cycle([90, 120, 280, 70, 320, 100, 500])):
        due = time.perf_counter() + rest_ms / 1000
        wait(rest_ms)
        user.type(key)
        application.processEvents()
        taken.append(1000 * (time.perf_counter() - due))
    report("keystroke", taken)


def long(folder, minutes):
    """CPU time, since it should grow with the length alone. Memory is each process's peak."""
    from singline.core.audio.audition import Passage, audition
    from support.editor_window import wait

    project = Path(HOME.name, "copy.singline")
    save_project(open_project(folder / f"{minutes}.singline"), project)
    began = time.process_time()
    application, _, user = open_window(project)
    print(f"{'open, in the window':34} {time.process_time() - began:7.1f} s")
    (child,) = psutil.Process().children()
    print(f"{'open, in the model':34} {sum(child.cpu_times()[:2]):7.1f} s")

    def cost(name, *acts):
        began = time.thread_time()
        for act in acts:
            user.press(act) if isinstance(act, str) else act()
        application.processEvents()
        print(f"{name:34} {1000 * (time.thread_time() - began):7.0f} ms")
        wait(200)
        user.settle(900)

    tape, end_ms = user.window.player.tape, user.window.view.duration_ms
    last = Passage(end_ms - 10_000, end_ms, 0.75)
    cost("go to the last word", "End")
    cost("play 10 s there, slowed", lambda: list(audition(tape, last, tuple)))
    cost("nudge a word", "Alt+Right")
    cost("slide a word", "Ctrl+Left")
    cost("type a word", "F6", lambda: user.type("la "), "Esc", user.session.settling.emit)
    cost("undo", "Ctrl+Z")
    cost("save", "Ctrl+S")
    cost("show the whole song", "Shift+F")
    cost("paint it again", user.timeline.redraw)
    cost("select all", "Ctrl+A")
    cost("pin all", "P")
    cost("shift the whole song", lambda: user.window.editing.shift_song(10))
    if shot := os.environ.get("SCREENSHOT"):
        user.window.grab().save(shot)
    peaks = [peak_gb(pid) for pid in (os.getpid(), child.pid)]
    print("peak memory: {:.2f} GB in the window, {:.2f} GB in the model".format(*peaks))


def peak_gb(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1e6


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
    folder = Path(folder).absolute()
    if name == "model":
        os.environ["SINGLINE_HOME"] = HOME.name
    elif name != "prepare":
        use_cache(folder / "cache")
    try:
        globals()[name](folder, *rest)
    except BaseException:
        traceback.print_exc()
    HOME.cleanup()
    sys.stdout.flush()
    os._exit(0)  # the window is still open, with edits that nobody wants
