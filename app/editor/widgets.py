"""Small widgets that the panes and dialogs share. Text given to them is never read as markup."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from singline.core.base.errors import SinglineError
from singline.core.base.progress import Step


class Refusal(QEvent):
    """Tells a window why something that was asked of it could not be done."""

    def __init__(self, error: SinglineError) -> None:
        super().__init__(QEvent.Type.User)
        self.error = error


def attempt(asker: QWidget, act: Callable[[], object]) -> None:
    """Do what the user asked through a widget, or have its window say why not."""
    try:
        act()
    except SinglineError as error:
        while parent := asker.parentWidget():
            asker = parent
        QApplication.sendEvent(asker, Refusal(error))


class Field(QLineEdit):
    """Hands in what was typed on Enter, on losing focus, or when `hand_in` is called."""

    def __init__(self, receive: Callable[[str], object], placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self._receive = receive
        self._value = ""
        self.editingFinished.connect(self.hand_in)

    def show_value(self, value: str) -> None:
        self._value = value
        if value != self.text():
            self.setText(value)

    def hand_in(self) -> None:
        if (typed := self.text()) != self._value:
            self.setText(self._value)  # so that a value that is refused does not linger
            attempt(self, lambda: self._receive(typed))


class StepBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName("Progress")

    def show_step(self, step: Step) -> None:
        """With no total, the bar only shows that something goes on."""
        self.setRange(0, 1000 if step.total else 0)
        self.setValue(round(1000 * min(step.done / step.total, 1)) if step.total else 0)


def capitalised(title: str) -> str:
    """Unlike `str.capitalize`, this leaves `LRC` as it is."""
    return title[:1].upper() + title[1:]


def native_key(key: str | QKeySequence) -> str:
    """As this system writes it."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


def label(text: str = "", *, muted: bool = False, wrap: bool = False) -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, text=text, wordWrap=wrap)
    made.setObjectName("muted" if muted else "")
    return made


def button(text: str, pressed: Callable[[], object], *, primary: bool = False) -> QPushButton:
    made = QPushButton(text.replace("&", "&&"), autoDefault=False)
    made.setObjectName("primary" if primary else "")
    made.clicked.connect(lambda: attempt(made, pressed))
    return made


def scaled(font: QFont, factor: float, *, bold: bool = False) -> QFont:
    made = QFont(font)
    made.setPointSizeF(font.pointSizeF() * factor)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """None stands for stretch."""
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing)


def _filled(
    layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def form(fields: dict[str, QWidget | QLayout], margin: int = 0) -> QFormLayout:
    """Each field's caption is its accessible name too."""
    layout = QFormLayout()
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for caption, field in fields.items():
        layout.addRow(label(caption, muted=True), field)
        if isinstance(field, QWidget):
            field.setAccessibleName(caption)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class Dialog(QDialog):
    """Some content over a button that accepts and one that cancels."""

    def arrange(self, title: str, verb: str, *content: QWidget | QLayout) -> None:
        self.setWindowTitle(title)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.cancel = self.buttons.button(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(column(*content, self.buttons, margin=16, spacing=12))
        self.confirm.setDefault(True)

    def accept(self) -> None:
        attempt(self, lambda: QDialog.accept(self) if self.settle() else None)

    def settle(self) -> bool:
        """Take in what was chosen. To keep the dialog open, raise or return False."""
        return True

    def confirmed(self) -> bool:
        accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return accepted
