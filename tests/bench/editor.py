"""How quick the window is. It needs a screen and PulseAudio, and the shared songs.

    python tests/bench/editor.py            the manual's table: a clip, a song and two hours
    python tests/bench/editor.py song       one or more of its columns: clip, song, concert
    python tests/bench/editor.py model      stalls and cancelling, from an empty cache
    python tests/bench/editor.py sound      the cursor against a recorded null sink

SIZE=1920x1080 sets the window's size, and with QT_SCALE_FACTOR=2 that is a 4K screen.
"""

import gc
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication

sys.path.insert(0, str(Path(__file__).parents[1]))

from singline.app.editor.launch import SWITCH_INTERVAL_S
from singline.app.editor.model.process import ModelProcess
from singline.app.editor.window import Window
from singline.core.base.folders import cache_folder
from singline.core.melody.curve import Curve
from singline.core.melody.tracker import STEP_MS
from singline.core.tasks.melody import cached_curve, remember_curve
from singline.core.tasks.separate import source_of
from support.editor_window import User, wait, wait_until
from support.long_song import wordiest_stretch, write_joined
from support.null_sink import Recorder, cursor_errors_ms, null_sink, write_vbr_mp3

WORDY_SONGS = ("fr-mes-larmes", "en-code-monkey", "fr-de-bonne-humeur", "es-miedo")
CLIP_MS, STRETCH_MS = 10_080, 48_000
STRETCHES = {"song": 4, "concert": 150}
PATIENCE_S = 900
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


def recordings(folder, names):
    """Projects of real songs' stretches, with their hearings in a cache of their own."""
    real_cache = cache_folder()
    stretches = {}
    if "clip" in names:
        stretches["clip"] = [wordiest_stretch(WORDY_SONGS[0], CLIP_MS)]
    if longer := [name for name in STRETCHES if name in names]:
        each = [wordiest_stretch(name, STRETCH_MS) for name in WORDY_SONGS]
        stretches |= {name: list(islice(cycle(each), STRETCHES[name])) for name in longer}
    os.environ["SINGLINE_HOME"] = str(folder)
    cache_folder().mkdir()
    for made_once in ("models", "loops"):
        (cache_folder() / made_once).symlink_to(real_cache / made_once)
    return {name: write_joined(s, folder / f"{name}.singline") for name, s in stretches.items()}


def new_user():
    sys.setswitchinterval(SWITCH_INTERVAL_S)  # as `run_editor` does
    user = User(Window(ModelProcess()))
    user.window.resize(*map(int, os.environ.get("SIZE", "1366x768").split("x")))
    gc.freeze()
    return user


def leave(user):
    user.session.mark_saved(None)
    user.window.close()
    user.window.model.close()
    user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.leave()


def seconds(act, until=lambda: True):
    """From the user's action until its result has been painted."""
    began = time.perf_counter()
    act()
    while not until():
        assert time.perf_counter() - began < PATIENCE_S, "the window never got there"
        QApplication.processEvents()
        time.sleep(0.001)
    QApplication.processEvents()
    return time.perf_counter() - began


def shown(taken_s):
    return f"{taken_s:.1f} s" if taken_s >= 1 else f"{1000 * taken_s:.0f} ms"


def is_idle(user):
    """As far as the status bar tells."""
    return not any(job.title for job in user.window.jobs.running)


def launching(project):
    began = time.time()
    said = subprocess.check_output([sys.executable, "-c", LAUNCH, "edit", project])
    usable, sound = (float(at) - began for at in said.split())
    yield "Launch with a project, to a usable window", usable
    yield "The same, until the first sound is drawn", sound


def timing(user, project, sheet):
    window, player = user.window, user.window.player
    project.with_suffix(".txt").write_text(sheet, "utf-8")
    drop = partial(user.drop, project.with_suffix(".mp3"), project.with_suffix(".txt"))
    yield "Open audio and lyrics", (opened := seconds(drop, lambda: user.song.lines))
    began, read, aligned = time.perf_counter(), [], []
    window.audio.grew.connect(
        lambda: player.tape and player.tape.complete and read.append(time.perf_counter())
    )
    window.modelling.choice = "fast"
    window.modelling.aligned.connect(lambda: aligned.append(True))
    taken = seconds(lambda: user.press("F5"), aligned.copy)
    yield "Align at once, from the cached hearing", taken
    ready = seconds(tuple, partial(is_idle, user))
    yield "The same, until drags are re-solved", taken + ready
    yield "Open, until all the sound is drawn", opened + read[0] - began


def playing(user):
    player, middle = user.window.player, user.timeline.rect().center()
    user.window.listening.seek(user.window.view.duration_ms // 2)
    user.press("/")
    from_ms = player.position_ms
    yield (
        "Start playing",
        seconds(lambda: user.press("Space"), lambda: player.position_ms > from_ms),
    )
    user.press("Space")
    scroll = partial(user.wheel, middle, -40, Qt.KeyboardModifier.ShiftModifier)
    yield "Scroll frame, 95th percentile", np.percentile([seconds(scroll) for _ in range(80)], 95)
    turns = [-120] * 25 + [120] * 50 + [-120] * 25
    frames = [seconds(partial(user.wheel, middle, turn)) for turn in turns]
    yield "Zoom frame, 95th percentile", np.percentile(frames, 95)
    user.window.view.reset()


def correcting(user):
    jobs, taken = user.window.jobs, []
    for _ in range(3):
        user.press("Down", "Right")
        point = user.timeline.box_of(user.session.blocks.of(user.session.focus)).topLeft()
        user.hold(point := point + QPoint(1, 9))
        for step in range(2, 14):
            earlier = set(jobs.running)
            move = partial(user.move, point + QPoint(2 * step, 0))
            taken.append(seconds(move, lambda earlier=earlier: set(jobs.running) <= earlier))
        user.release(point)
    yield "A drag, re-solved, 95th percentile", np.percentile(taken, 95)
    yield "Nudge a word", seconds(lambda: user.press("Alt+Right"))
    yield "Undo", seconds(lambda: user.press("Ctrl+Z"))
    user.press("F6")
    # At an uneven pace, so that some keys meet the work that a pause sets off, and wait for it.
    taken = []
    for key, rest_ms in zip("and so we sing on and on ", cycle([90, 120, 280, 70, 320, 100])):
        due = time.perf_counter() + rest_ms / 1000
        wait(rest_ms)
        seconds(partial(user.type, key))
        taken.append(time.perf_counter() - due)
    yield "A keystroke, 95th percentile", np.percentile(taken, 95)
    user.press("Esc")
    yield "Shift every word", seconds(lambda: user.window.editing.shift_song(10))


def finishing(user, project):
    def export(dialog):
        seen_at.append(time.perf_counter())
        dialog.accept()

    user.session.mark_saved(project.with_stem(f"saved {project.stem}"))
    yield "Save", seconds(lambda: user.press("Ctrl+S"))
    user.will_answer(export)
    began, seen_at = time.perf_counter(), []
    taken = seconds(lambda: user.press("Ctrl+E"), partial(is_idle, user))
    yield "Show the Export dialog", seen_at[0] - began
    yield "Export LRC, ASS and SRT", taken - (seen_at[0] - began)
    user.focus()
    yield "Find notes", seconds(lambda: user.press("F9"), lambda: user.timeline.roll.is_open)


def repeat_curve(song, concert):
    """Tracking two hours' pitch would take minutes, so the concert gets the song's, repeated."""
    frames = round(STRETCHES["song"] * STRETCH_MS / STEP_MS)
    curve, total = cached_curve(song), round(concert.recording.duration_ms / STEP_MS)
    midi, sureness = (np.resize(each[:frames], total) for each in (curve.midi, curve.sureness))
    remember_curve(source_of(concert.recording), Curve(0, STEP_MS, midi, sureness))


def peak_gb(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1e6


def table(folder, names):
    songs = recordings(folder, [*names, "song"] if "concert" in names else names)
    rows = {"": [], "---": []}
    for name, song in songs.items():
        if name == "concert":
            repeat_curve(songs["song"], song)
        gc.collect()
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
        project, others = folder / f"{name}.singline", psutil.Process().children()
        minutes, secs = divmod(song.recording.duration_ms // 1000, 60)
        rows[""].append(f"{minutes}:{secs:02}, {len(list(song.words)):,} words")
        rows["---"].append("---")
        user = new_user()
        steps = (timing(user, project, song.sheet), playing(user), correcting(user))
        for step in (launching(project), *steps, finishing(user, project)):
            for what, taken_s in step:
                print(f"{name}: {what}: {shown(taken_s)}", file=sys.stderr)
                rows.setdefault(what, []).append(shown(taken_s))
        (model,) = set(psutil.Process().children()) - set(others)
        peaks = f"{peak_gb(os.getpid()):.2f} GB, {peak_gb(model.pid):.2f} GB"
        rows.setdefault("Peak memory: the window, the model", []).append(peaks)
        spent = sum(model.cpu_times()[:2]), time.process_time()
        print("{:.0f} s of CPU in this model, {:.0f} s here so far".format(*spent), file=sys.stderr)
        leave(user)
    for what, cells in rows.items():
        print(f"| {what} | {' | '.join(cells)} |")


def report(name, values_ms):
    middle, high = np.percentile(values_ms, [50, 95])
    print(f"{name:34} median {middle:7.1f}   95% {high:7.1f}   most {max(values_ms):7.1f} ms")


def model(folder):
    recordings(folder, ["song"])
    os.environ["SINGLINE_HOME"] = str(folder / "empty")
    user = new_user().open(folder / "song.singline")
    process = psutil.Process(user.window.model._child._process.pid)
    beats, labels = [], []

    def beat():
        beats.append(time.perf_counter())
        labels.append(next((job.step.label for job in user.window.jobs.running if job.title), ""))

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
    seen, used = time.perf_counter() - began, -1
    while (now := sum(process.cpu_times()[:2])) - used > 0.015:
        used, idle = now, time.perf_counter() - began
        wait(100)
    print(f"cancel: shown in {shown(seen)}, the model idle in {shown(idle)}")
    user.press("F5")
    wait_until(lambda: not user.window.jobs.running, PATIENCE_S)
    wait(1500)
    heart.stop()
    gaps = 1000 * np.diff(beats)
    for label in dict.fromkeys(labels):
        report(f"stall: {label or 'between jobs'}"[:34], gaps[np.array(labels[1:]) == label])
    leave(user)


def sound(folder, recorder):
    os.environ["SINGLINE_HOME"] = str(folder)
    write_vbr_mp3(folder / "noise.mp3", 240)
    user = new_user().open(folder / "noise.mp3")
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
    report("cursor against the sound", np.abs(errors))
    leave(user)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, null_sink() as (os.environ["PULSE_SERVER"], _):
        application = QApplication([])
        recorder = Recorder(os.environ["PULSE_SERVER"])  # which also keeps the sink's latency low
        match sys.argv[1:]:
            case ["model"]:
                model(Path(home))
            case ["sound"]:
                sound(Path(home), recorder)
            case names:
                table(Path(home), names or ["clip", *STRETCHES])
        recorder.close()
