"""How quick the window is, on a 4-minute song and a 40-minute one. It needs a screen.

    python tests/bench/editor.py prepare FOLDER     makes the two songs, once
    python tests/bench/editor.py window FOLDER 4    launch, frames, drags and keystrokes (or 40)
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
from itertools import count, cycle
from pathlib import Path

import av
import numpy as np
from msgspec.structs import replace

sys.path.insert(0, str(Path(__file__).parents[1]))

from singline.app.editor.launch import SWITCH_INTERVAL_S
from singline.core.audio.decode import read_mono
from singline.core.base.folders import cache_folder
from singline.core.base.progress import Progress
from singline.core.models import cache, store
from singline.core.models import listen as listening
from singline.core.models.devices import pick_device
from singline.core.song.document import Song
from singline.core.song.project import save_project
from singline.core.song.retime import shift_song
from singline.core.tasks.align import attach_audio, listen
from singline.core.text.sheet import read_sheet
from support.null_sink import Recorder, cursor_errors_ms, null_sink, write_vbr_mp3
from support.shared import SONGS, audio_of

SONG, UNIT_MS = "en-code-monkey", 120_000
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


def prepare(folder):
    """Two minutes of a real song over and over. Its hearing is repeated too, not made again."""
    audio, lyrics = audio_of(SONG), (SONGS / SONG / "lyrics.txt").read_text("utf-8")
    song = attach_audio(read_sheet(lyrics), audio)
    aligner = listen(song, Progress(), model="fast")
    song, hearing = aligner.align(song, Progress()), aligner.hearing
    lines = [line for line in song.lines if line.end_ms and line.end_ms < UNIT_MS]
    tracks = {
        name: rows[: round(UNIT_MS / hearing.frame_ms)] for name, rows in hearing.tracks.items()
    }
    tracks[listening._MEL] = hearing.mel[: round(len(hearing.mel) * UNIT_MS * 16 / hearing.samples)]
    use_cache(folder / "cache")
    device = pick_device("auto")
    for minutes in (4, 40):
        times, path = minutes * 60_000 // UNIT_MS, folder / f"{minutes}.mp3"
        repeat_audio(audio, path, times)
        long = attach_audio(repeated(song, lines, times), path)
        save_project(long, path.with_suffix(".singline"))
        arrays = {name: np.concatenate([rows] * times) for name, rows in tracks.items()}
        arrays[listening._SAMPLES] = np.array([times * UNIT_MS * 16])
        source = listening.Source(path, long.recording.fingerprint)
        cache.save(listening._key(source, store.find("fast", device), device), arrays)


def repeated(song, lines, times):
    ids, rows = count(1), []
    for turn in range(times):
        for line in shift_song(Song(tuple(lines)), turn * UNIT_MS).lines:
            words = tuple(replace(word, id=next(ids)) for word in line.words)
            rows.append(replace(line, id=next(ids), words=words))
    return replace(song, rows=tuple(rows), next_id=next(ids), findings=())


def repeat_audio(source, path, times):
    """MP3 packets of 48 kHz sound last 24 ms, so the unit is a whole number of them."""
    mono = read_mono(source, 48_000, Progress(), to_ms=UNIT_MS)
    codec = av.CodecContext.create("libmp3lame", "w")
    codec.sample_rate, codec.layout, codec.format = 48_000, "stereo", "fltp"
    frame = av.AudioFrame.from_ndarray(np.stack([mono, mono]), "fltp", "stereo")
    frame.sample_rate = 48_000
    packets = [*codec.encode(frame), *codec.encode(None)][: UNIT_MS // 24]
    path.write_bytes(b"".join(map(bytes, packets)) * times)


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
    user.open(path)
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
