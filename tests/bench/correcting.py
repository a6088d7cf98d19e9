"""Count the actions that it takes to correct a song in the window. It needs a screen.

    python tests/bench/correcting.py es-fantasma fr-mes-larmes

A script stands in for the person, and the song's true times for their ears. It goes through the
doubtful lines, drags each word that starts over 0.3 s off, and accepts the line. Then it does the
same for any wrong word that was not doubted.
"""

import csv
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

sys.path.insert(0, str(Path(__file__).parents[1]))

from singline.app.editor.model.process import ModelProcess
from singline.app.editor.window import Window
from singline.core.base.folders import cache_folder
from singline.core.song.parts import Level, parts_of
from support.editor_window import User
from support.shared import SONGS, audio_of

OFF_MS = 300


def correct(user, name):
    session, window, actions = user.session, user.window, Counter()
    user.open(audio_of(name), SONGS / name / "lyrics.txt")
    user.press("F5")
    user.settle()
    with (SONGS / name / "words.csv").open(encoding="utf-8") as table:
        starts = [round(1000 * float(row["start"])) for row in csv.DictReader(table)]
    truth = dict(zip(parts_of(user.song.lines, Level.WORD), starts, strict=True))

    def error_ms(part):
        block = session.blocks.of(part)
        return truth[part] - block.start_ms if block else truth[part]

    def wrong(line_id=None):
        return [p for p in truth if line_id in (None, p.line_id) and abs(error_ms(p)) > OFF_MS]

    def mend(line_id):
        for _ in range(30):
            if not (parts := wrong(line_id)):
                return
            part, block = parts[0], session.blocks.of(parts[0])
            session.select(part)
            if block and abs(error_ms(part)) < 3000:
                grip = user.timeline.box_of(block).topLeft() + QPoint(0, 9)
                user.drag(grip, error_ms(part))
                user.settle()
                actions["drags"] += 1
            if abs(error_ms(part)) > OFF_MS:
                window.listening.seek(truth[part])
                user.press("[")
                user.settle()
                actions.update(clicks=2, keys=1)
            if abs(error_ms(part)) > OFF_MS:
                print(f"  stuck at {truth[part]} ms: {user.status}")
                return

    print(f"{name}: {len(wrong())} of {len(truth)} words wrong,", end=" ")
    print(f"{len(window.reviewing.doubtful())} of {len(user.song.lines)} lines doubted")
    user.press("N")
    actions["keys"] += 1
    while window.reviewing.doubtful():
        mend(session.focus.line_id)
        user.press("Return")
        actions["keys"] += 1
    print(f"  the doubtful lines: {dict(actions)}, leaving {len(wrong())} wrong")
    for line in user.song.lines:
        mend(line.id)
    print(f"  the whole song: {dict(actions)}, leaving {len(wrong())} wrong")
    session.mark_saved(None)


if __name__ == "__main__":
    real_cache, application, model = cache_folder(), QApplication([]), ModelProcess()
    with tempfile.TemporaryDirectory() as os.environ["SINGLINE_HOME"]:
        cache_folder().symlink_to(real_cache)
        person = User(Window(model))
        for song in sys.argv[1:]:
            correct(person, song)
        person.window.close()
    model.close()
