"""Choosing the model that times this song."""

from collections.abc import Mapping

from PySide6.QtWidgets import QCheckBox, QWidget

from singline.app.editor.dialogs.picker import Option, Picker, downloadable
from singline.app.editor.widgets import Dialog
from singline.core.models.catalog import (
    AUTO,
    MODELS,
    NamedModel,
    default_model,
    model_name,
    set_default_model,
)
from singline.core.models.fetching.library import holdings

BY_THE_SONG = "Chooses by the song's language and by this computer."
ID_OR_FOLDER = "A Hugging Face id, or a folder"


def model_options(models: Mapping[str, NamedModel], automatic: str) -> dict[str, Option]:
    held = {each.name for each in holdings() if each.ready or each.downloaded}
    options = {AUTO: Option("Automatic", automatic)}
    for name, model in models.items():
        facts = f"{model.trade_off}\nLanguages: {model.languages}.\nLicence: {model.licence}."
        options[name] = downloadable(name.title(), model.download_bytes, facts, held=name in held)
    return options


class Models(Dialog):
    def __init__(self, parent: QWidget, choice: str, timed_by: str | None) -> None:
        super().__init__(parent)
        automatic = BY_THE_SONG
        if (kept := timed_by or default_model()) != AUTO:
            automatic = f"Uses “{kept}”, {'which timed this song' if timed_by else 'your default'}."
        other = Option("Another CTC model", ID_OR_FOLDER)
        self.picker = Picker(model_options(MODELS, automatic), other, model_name, choice)
        self.as_default = QCheckBox("Use it for new songs too")
        self.arrange("Choose Model", "Choose", self.picker, self.as_default)

    def settle(self) -> bool:
        self.choice = self.picker.choice()
        if self.as_default.isChecked():
            set_default_model(self.choice)
        return True
