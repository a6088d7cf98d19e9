"""Choosing what to translate the lyrics into, and where they are sent for it."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from singline.app.editor.preferences import Preferences, Translator
from singline.app.editor.widgets import Dialog, form, label, scaled
from singline.core.base.errors import SinglineError
from singline.core.song.document import Song
from singline.core.tasks.translate import ENGLISH, Endpoint, translate_song

_NOTE = (
    "Any server that speaks OpenAI's chat API will do, one on this computer too. Its key is read "
    "from the environment variable OPENAI_API_KEY, and is never saved. No audio is sent."
)


class Translate(Dialog):
    def __init__(self, parent: QWidget, song: Song, preferences: Preferences) -> None:
        super().__init__(parent)
        self._song, self._preferences = song, preferences
        last = preferences.translator
        self.into = QLineEdit(last.into, placeholderText=ENGLISH)
        self.server = QLineEdit(last.url, placeholderText="OPENAI_BASE_URL if set, or else OpenAI")
        self.model = QLineEdit(last.model, placeholderText=Endpoint().model)
        self.overwrite = QCheckBox("Replace the translations that some lines have")
        self.overwrite.setEnabled(any(line.translation for line in song.lines))
        self.destination = label(wrap=True)
        self.destination.setFont(scaled(self.font(), 1, bold=True))
        fields = form({"Into": self.into, "Server": self.server, "Model": self.model})
        note = label(_NOTE, muted=True, wrap=True)
        self.arrange("Translate", "Send", fields, self.overwrite, note, self.destination)
        self.setMinimumWidth(560)
        self.server.textChanged.connect(self._show_destination)
        self._show_destination()

    def settle(self) -> bool:
        endpoint, into = self._endpoint(), self.into.text().strip()
        self.work = partial(
            translate_song,
            self._song,
            endpoint=endpoint,
            into=into or ENGLISH,
            overwrite=self.overwrite.isChecked(),
        )
        secret = endpoint.address.username or endpoint.address.query  # either may hold a key
        url = "" if secret else endpoint.url or ""
        self._preferences.translator = Translator(into, url, self.model.text().strip())
        self._preferences.save()
        return True

    def _endpoint(self) -> Endpoint:
        url, model = self.server.text().strip(), self.model.text().strip()
        return Endpoint(url or None, model or Endpoint().model)

    def _show_destination(self) -> None:
        try:
            text, known = f"The lyrics will be sent to {self._endpoint().host}.", True
        except SinglineError as error:
            text, known = str(error), False
        self.destination.setText(text)
        self.confirm.setEnabled(known)
