"""Random work at the real window, with the document's rules checked after every action."""

import random
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QPoint, Qt

from singline.app.editor.actions import ACTIONS
from singline.app.editor.widgets import attempt
from singline.core.song.marks import slots_of
from singline.core.song.parts import Level, parts_of
from singline.core.song.project import dumps, loads
from support.editor_window import NO_KEYS, wait, wait_until
from support.invariants import violations

# These need a dialog's answer, leave the song, or are slow and change nothing in it.
_LEFT_OUT = ("new", "save", "quit", "about", "full-screen", "theme-", "show-", "hear-vocals")
_NEED_A_MODEL = ("align", "realign", "realign-on")
_KEEP_PINS = {"select", "split-line", "join-lines", "split-word", "join-words", *_NEED_A_MODEL}
_TYPED = ("la ", " ", "\n", "e", "(oh yeah) ", " (x2)", "\n[Chorus]\n", "B: ", "夜空", "😀", "4 ")


class Monkey:
    def __init__(self, user, seed):
        self.user, self.session, self.random = user, user.session, random.Random(seed)
        self.done, self.changes, self.log = Counter(), 0, []
        self._first = user.song
        unfit = _LEFT_OUT + (() if user.window.modelling.evidence else _NEED_A_MODEL)
        self._commands = [
            name
            for name, action in ACTIONS.items()
            if not (name.startswith(unfit) or action.title.endswith("…"))
        ]
        user.window.resize(800, 520)  # painting is most of the cost
        # A refusal is a fair answer to a random request.
        user.window.messages.tell = lambda text, details=(): self._told(text)

    def run(self, actions):
        kinds = {self.command: 50, self.select: 14, self.drag: 10, self.type: 6, self.field: 6}
        kinds |= {self.undo_and_redo: 5, self.undo: 6, self.seek: 3}
        for number in range(1, actions + 1):
            (act,) = self.random.choices(list(kinds), kinds.values())
            before = self.user.song
            self.log.append(act.__name__)
            act()
            # Now and then the model's answer is left to arrive during the next action.
            if self.random.random() < 0.8:
                self._settle()
            self.done[act.__name__] += 1
            self.changes += self.user.song != before
            self._check()
            if number % 100 == 0 or number == actions:
                self._unwind()

    def command(self):
        name = self.log[-1] = self.random.choice(self._commands)
        keeps_pins = name in _KEEP_PINS and not self.user.window.tapping.active
        before = self._pinned_times() if keeps_pins else set()
        self.user.window.commands.actions[name].trigger()
        if name in _NEED_A_MODEL:
            self._settle()
        assert not keeps_pins or before <= self._pinned_times(), self._trail("a pin moved")

    def select(self):
        if parts := list(parts_of(self.user.song.lines, self.random.choice(list(Level)))):
            at = self.random.randrange(len(parts))
            self.session.select(parts[at], parts[max(at - self.random.choice([0, 0, 0, 3]), 0)])

    def seek(self):
        self.user.window.listening.seek(self.random.randrange(21_000))

    def drag(self):
        user, choose = self.user, self.random
        block = self.session.selection and self.session.blocks.of(self.session.focus)
        point = QPoint(*[choose.randrange(side) for side in user.timeline.size().toTuple()])
        if block and choose.random() < 0.8:
            box = user.timeline.box_of(block)
            x = choose.choice([box.left() + 1, box.center().x(), box.right() - 1])
            point = QPoint(x, box.center().y())
        keys = choose.choice([NO_KEYS, NO_KEYS, Qt.KeyboardModifier.AltModifier])
        user.drag(point, round(choose.gauss(0, 700)), keys)

    def type(self):
        lyrics, choose = self.user.desk.lyrics, self.random
        cursor, length = lyrics.textCursor(), lyrics.document().characterCount()
        cursor.setPosition(choose.randrange(length))
        cursor.movePosition(cursor.MoveOperation.Right)  # out of the middle of an emoji
        cut = choose.choice([0, 0, 1, 6, 30])
        cursor.movePosition(cursor.MoveOperation.Right, cursor.MoveMode.KeepAnchor, cut)
        cursor.insertText(choose.choice(_TYPED) if not cut or choose.random() < 0.3 else "")
        typed = lyrics.sheet
        self.session.settling.emit()
        assert self.user.song.sheet == typed, self._trail("the text did not come back as typed")

    def field(self):
        details, choose = self.user.desk.details, self.random
        self.user.desk.tabs.setCurrentIndex(1)
        letters = details.syllables.text().replace("|", "")
        cut, seconds = choose.randint(0, len(letters)), f"{choose.uniform(0, 22):.2f}"
        field, text = choose.choice(
            [
                (details.start, seconds),
                (details.end, seconds),
                (details.syllables, f"{letters[:cut]}|{letters[cut:]}"),
                (details.spoken, choose.choice(["", "oh no"])),
                (details.singer, choose.choice(["", "B"])),
                (details.translation, choose.choice(["", "hola"])),
            ]
        )
        self.log[-1] = f"{field.accessibleName()}={text}"
        if details.isEnabled():
            field.setText(text)
            attempt(field, field.hand_in)

    def undo(self):
        self.user.window.commands.actions["undo"].trigger()

    def undo_and_redo(self):
        self._rest()
        before = self.user.song
        steps = min(self.random.randint(1, 5), len(self.session.history.past))
        for act in [self.session.undo] * steps + [self.session.redo] * steps:
            act()
            self._check()
        assert self.user.song == before, self._trail("redo did not bring the song back")

    def _unwind(self):
        self._rest()
        song = self.user.song
        assert loads(dumps(song, Path()), Path()) == song, self._trail("saving lost something")
        while self.session.history.past:
            self.session.undo()
            self._check()
        assert self.user.song == self._first, self._trail("undo did not bring the song back")

    def _rest(self):
        self.user.window.player.stop()
        self._settle()

    def _settle(self):
        wait(0)
        wait_until(lambda: not self.user.working())

    def _check(self):
        assert not (broken := violations(self.user.song)), self._trail(broken)
        assert self.user.desk.lyrics.sheet == self.user.song.sheet, self._trail("the pane is stale")

    def _pinned_times(self):
        slots = slots_of(self.user.song.lines)
        return {s.stamp.ms for s in slots if s.stamp and s.stamp.pinned and s.mark.part.word_id}

    def _told(self, text):
        assert "fault of its own" not in text, self._trail(text)

    def _trail(self, fault):
        return f"{fault}, at action {len(self.log)}, after {self.log[-8:]}"
