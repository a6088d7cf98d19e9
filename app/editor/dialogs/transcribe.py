"""Choosing the model that writes the lyrics down, and weighing its lyrics against the user's."""

from PySide6.QtWidgets import QApplication, QLayout, QLineEdit, QPlainTextEdit, QWidget

from singline.app.editor.dialogs.models import BY_THE_SONG, ID_OR_FOLDER, model_options
from singline.app.editor.dialogs.picker import Option, Picker
from singline.app.editor.widgets import Dialog, button, column, form, label, row
from singline.core.models.catalog import TRANSCRIBERS, model_name
from singline.core.song.document import Song
from singline.core.tasks.align import language_code


class Transcribe(Dialog):
    def __init__(self, parent: QWidget, choice: str, language: str | None) -> None:
        super().__init__(parent)
        other = Option("Another Whisper or CTC model", ID_OR_FOLDER)
        self.picker = Picker(model_options(TRANSCRIBERS, BY_THE_SONG), other, model_name, choice)
        self.code = QLineEdit(language or "", placeholderText="detected; or a code such as es")
        self.arrange("Transcribe", "Transcribe", self.picker, form({"Language": self.code}))

    def settle(self) -> bool:
        self.choice = self.picker.choice()
        self.language = language_code(self.code.text())
        return True


class Comparison(Dialog):
    def __init__(self, parent: QWidget, song: Song, transcript: Song) -> None:
        super().__init__(parent)
        sheets = row(_sheet("Your lyrics", song), _sheet("The transcript", transcript), spacing=12)
        note = label("Replacing drops your lyrics and their times. Undo brings them back.")
        copy = button("Copy Transcript", lambda: QApplication.clipboard().setText(transcript.sheet))
        self.arrange("Transcript", "Replace My Lyrics", sheets, row(note, None, copy))
        self.cancel.setDefault(True)
        self.resize(860, 560)


def _sheet(title: str, song: Song) -> QLayout:
    text = QPlainTextEdit(song.sheet, readOnly=True, tabChangesFocus=True)
    text.setAccessibleName(title)
    return column(label(title, muted=True), text)
