"""Choosing the model that times this song."""

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QLayout, QLineEdit, QRadioButton, QWidget

from singline.app.editor.widgets import Dialog, attempt, column, label, scaled
from singline.core.models.catalog import AUTO, MODELS, default_model, model_name, set_default_model
from singline.core.models.library import holdings


class Models(Dialog):
    def __init__(self, parent: QWidget, choice: str, timed_by: str | None) -> None:
        super().__init__(parent)
        self.choice = choice
        self._group = QButtonGroup(self)
        self.buttons_by_name: dict[str, QRadioButton] = {}
        kept = timed_by or (default_model() if default_model() != AUTO else None)
        automatic = (
            f"Uses “{kept}”, {'which timed this song' if timed_by else 'your default'}."
            if kept
            else "Chooses by the song's language and by this computer."
        )
        options = [self._option(AUTO, "Automatic", label(automatic, muted=True))]
        held = {each.name for each in holdings() if each.ready or each.downloaded}
        for name, model in MODELS.items():
            state = "on this computer" if name in held else "to download once"
            title = f"{name.title()}  ·  {model.download_bytes / 1e9:.1f} GB, {state}"
            facts = f"{model.trade_off}\n{model.languages}.\nLicence: {model.licence}."
            options.append(self._option(name, title, label(facts, muted=True)))
        self.other = QLineEdit(placeholderText="A Hugging Face id, or a folder")
        self.other.setAccessibleName("Another model")
        options.append(self._option("", "Another CTC model", self.other))
        self.other.textEdited.connect(lambda: self.buttons_by_name[""].setChecked(True))
        self.other.setText("" if choice in self.buttons_by_name else choice)
        self.buttons_by_name.get(choice, self.buttons_by_name[""]).setChecked(True)
        self.as_default = QCheckBox("Use it for new songs too")
        self.arrange("Choose Model", "Choose", *options, self.as_default)
        self.setMinimumWidth(560)

    def accept(self) -> None:
        attempt(self, self._settle)

    def _settle(self) -> None:
        name = next(name for name, each in self.buttons_by_name.items() if each.isChecked())
        self.choice = name or model_name(self.other.text().strip())
        if self.as_default.isChecked():
            set_default_model(self.choice)
        super().accept()

    def _option(self, name: str, title: str, detail: QWidget) -> QLayout:
        radio = self.buttons_by_name[name] = QRadioButton(title)
        radio.setFont(scaled(self.font(), 1, bold=True))
        self._group.addButton(radio)
        indented = column(detail)
        indented.setContentsMargins(22, 0, 0, 0)
        return column(radio, indented, spacing=2)
