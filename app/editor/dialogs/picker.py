"""A choice of model: some that have names, or any other."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtWidgets import QFileDialog, QLayout, QLineEdit, QRadioButton, QWidget

from singline.app.editor.widgets import button, column, label, row, scaled
from singline.core.base.wording import amount


class Option(NamedTuple):
    title: str
    facts: str


def downloadable(title: str, size_bytes: int, facts: str, *, held: bool) -> Option:
    state = "on this computer" if held else "to download once"
    return Option(f"{title}  ·  {amount(size_bytes)}, {state}", facts)


class Picker(QWidget):
    """`other` describes the field for a model with no name, and `check` names what it holds."""

    def __init__(
        self, options: Mapping[str, Option], other: Option, check: Callable[[str], str], choice: str
    ) -> None:
        super().__init__()
        self._check = check
        self.radios: dict[str, QRadioButton] = {}
        self.other = QLineEdit("" if choice in options else choice, placeholderText=other.facts)
        self.other.setAccessibleName(other.title)
        self.other.textChanged.connect(lambda: self.radios[""].setChecked(True))
        rows = [
            self._row(name, title, column(label(facts, muted=True)))
            for name, (title, facts) in options.items()
        ]
        rows.append(self._row("", other.title, row(self.other, button("Folder…", self._browse))))
        self.setLayout(column(*rows, spacing=12))
        self.radios.get(choice, self.radios[""]).setChecked(True)
        self.setMinimumWidth(540)

    def choice(self) -> str:
        name = next(name for name, radio in self.radios.items() if radio.isChecked())
        return name or self._check(self.other.text().strip())

    def _row(self, name: str, title: str, detail: QLayout) -> QLayout:
        radio = self.radios[name] = QRadioButton(title)
        radio.setFont(scaled(self.font(), 1, bold=True))
        detail.setContentsMargins(22, 0, 0, 0)
        return column(radio, detail, spacing=2)

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The Model's Folder"):
            self.other.setText(folder)
