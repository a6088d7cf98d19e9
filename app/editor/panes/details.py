"""The selection's exact times, and what the model is told about its word."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from singline.app.editor.control.editing import Editing
from singline.app.editor.control.modelling import Depth
from singline.app.editor.session import Session
from singline.app.editor.timeline.pointer import describe
from singline.app.editor.widgets import Field, column, form, label, row
from singline.core.base.clock import clock_text, read_clock
from singline.core.song.lanes import set_singer
from singline.core.song.marks import Edge
from singline.core.song.parts import Level, Part, at_level, line_of, word_of
from singline.core.song.restructure import change_line, change_word, set_syllables


class Details(QWidget):
    def __init__(self, session: Session, editing: Editing) -> None:
        super().__init__()
        self._session, self._editing = session, editing
        self._summary = label(wrap=True)
        self.start, self.end = (Field(partial(self._set_time, edge), "untimed") for edge in Edge)
        self.start.setAccessibleName("Start")
        self.end.setAccessibleName("End")
        self.syllables = Field(self._set_syllables)
        self.syllables.setToolTip("Put | between syllables, as in shi|n|ji|te")
        self.spoken = Field(self._set_spoken, "as it is written")
        self.spoken.setToolTip("What the model should listen for, such as “for ever” for “4eva”")
        self.singer = Field(self._set_singer, "the lead")
        self.translation = Field(self._set_translation, "of this line, shown beneath it")
        self._backing = QCheckBox("Backing vocals")
        self._backing.clicked.connect(lambda: editing.toggle_backing())
        fields: dict[str, QWidget | QLayout] = {
            "Times": row(self.start, label("to", muted=True), self.end),
            "Syllables": self.syllables,
            "Sung as": self.spoken,
            "Singer": row(self.singer, self._backing),
            "Translation": self.translation,
        }
        self.singer.setAccessibleName("Singer")
        self.setLayout(column(self._summary, form(fields), None, margin=10, spacing=10))
        for field in self.findChildren(Field):
            session.settling.connect(field.hand_in)
        session.changed.connect(self._show)
        session.selected.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def edit_syllables(self) -> None:
        self.syllables.setFocus()
        self.syllables.deselect()

    @property
    def _word(self) -> Part:
        return at_level(self._session.song, self._session.focus, Level.WORD)

    def _show(self) -> None:
        session = self._session
        self.setEnabled(session.selection is not None)
        if not (session.selection and self.isVisible()):
            return
        word, span = word_of(session.song, self._word), session.span
        block = session.blocks.of(session.focus)
        self._summary.setText(describe(block, times=False) if block else f"“{word.text}”")
        self.start.show_value(clock_text(span.start_ms, 3) if span else "")
        self.end.show_value(clock_text(span.end_ms, 3) if span else "")
        self.syllables.show_value("|".join([syllable.text for syllable in word.syllables]))
        self.spoken.show_value(word.spoken or "")
        line = line_of(session.song, session.focus)
        self.singer.show_value(line.voice)
        self.translation.show_value(line.translation)
        self._backing.setChecked(word.backing)

    def _set_time(self, edge: Edge, text: str) -> None:
        self._editing.set_edge(edge, read_clock(text))

    def _set_syllables(self, text: str) -> None:
        change = partial(set_syllables, part=self._word, pieces=text.split("|"))
        self._editing.apply("Set Syllables", change, Depth.FILL)

    def _set_spoken(self, text: str) -> None:
        change = partial(change_word, part=self._word, spoken=text.strip() or None)
        self._editing.apply("Set Spoken Form", change, Depth.RESOLVE)

    def _set_translation(self, text: str) -> None:
        change = partial(change_line, part=self._session.focus, translation=text.strip())
        self._editing.apply("Set Translation", change)

    def _set_singer(self, text: str) -> None:
        change = partial(set_singer, line_ids=self._session.line_ids, voice=text.strip())
        self._editing.apply("Set Singer", change, Depth.FILL)
