"""How the karaoke looks. The controls are made from `Style`'s own fields and their limits."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QComboBox,
    QDoubleSpinBox,
    QInputDialog,
    QLayout,
    QWidget,
)

from singline.app.editor.disk import ask_file
from singline.app.editor.jobs import Jobs
from singline.app.editor.messages import Messages
from singline.app.editor.session import Session
from singline.app.editor.widgets import attempt, button, column, form, row
from singline.core.layout.pictures import SUFFIXES, keep_picture
from singline.core.layout.pieces import rgba
from singline.core.layout.presets import load_preset, presets, save_preset
from singline.core.song.style import Arrangement, Fill, Position, Style, restyled

_NUMBERS = {"Size": "size", "Outline": "outline", "Shadow": "shadow", "Margin": "margin"}
_TIMES = {"Lead-in": "lead_in_ms", "Hold": "hold_ms", "Fade": "fade_ms"}
_SWITCHES = {
    "portrait": "Portrait screen",
    "countdown": "Countdown after breaks",
    "title_card": "Title card",
    "furigana": "Furigana",
    "romanisation": "Romanisation row",
    "translation": "Translation row",
    "source_video": "Over the source video",
}


class StylePane(QWidget):
    """Its controls are built when it is first shown."""

    def __init__(self, session: Session, jobs: Jobs, messages: Messages) -> None:
        super().__init__()
        self._session, self._jobs, self._messages = session, jobs, messages
        self._updates: list[Callable[[Style], object]] = []
        self._shown: Style | None = None
        self._runs: dict[str, object] = {}  # turning one control is one undo step
        session.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._updates:
            self._build()
        self._show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel scrolls the pane, unless a control was clicked first."""
        if event.type() == QEvent.Type.Wheel and not watched.property("focus"):
            event.ignore()
            return True
        return False

    def _build(self) -> None:
        from singline.core.layout.fonts import font_families

        self._presets = self._combo("preset", list(presets()), self._use_preset)
        fonts = self._combo("font", [], partial(self._set, "font"))
        self._jobs.start("", lambda _: font_families(), partial(self._list_fonts, fonts))
        singers = range(len(Style().singer_colours))
        fields: dict[str, QWidget | QLayout] = {
            "Preset": row(self._presets, button("Save…", self._save_preset)),
            "Font": row(fonts, self._switch("bold", "Bold")),
            "Colours": row(*[self._colour(f"{n}_colour") for n in ("unsung", "sung", "outline")]),
            "Other singers": row(*[self._colour("singer_colours", at) for at in singers]),
            **{caption: self._number(name, " px") for caption, name in _NUMBERS.items()},
            **{
                kind.__name__: self._combo(name, list(kind), partial(self._set, name))
                for kind in (Position, Arrangement, Fill)
                for name in [kind.__name__.lower()]
            },
            **{caption: self._number(name, " ms") for caption, name in _TIMES.items()},
            "Background": row(
                self._colour("background_colour"), self._picture("background_picture")
            ),
            "Logo": self._picture("logo"),
            "Show": column(*[self._switch(name, text) for name, text in _SWITCHES.items()]),
        }
        self.setLayout(form(fields, margin=10))
        for control in (*self.findChildren(QComboBox), *self.findChildren(QDoubleSpinBox)):
            control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            control.installEventFilter(self)

    def _show(self) -> None:
        style = self._session.song.style
        if self._updates and style != self._shown:
            self._shown = style
            for update in self._updates:
                update(style)

    def _set(self, name: str, value: object) -> None:
        self._use(
            restyled(self._session.song.style, **{name: value}),
            self._runs.setdefault(name, object()),
        )

    def _use(self, style: Style, run: object = None) -> None:
        self._session.edit("Change Style", lambda song: replace(song, style=style), run)

    def _use_preset(self, name: str) -> None:
        self._use(load_preset(name))

    def _save_preset(self) -> None:
        name, agreed = QInputDialog.getText(self, "Save Preset", "A name for this style:")
        name = name.strip()
        if not agreed or (
            name in presets() and not self._messages.ask(f"Replace “{name}”?", "Replace")
        ):
            return
        path = save_preset(self._session.song.style, name, replace=True)
        self._presets.clear()
        self._presets.addItems(list(presets()))
        self._shown = None
        self._set("preset", name)
        self._show()
        self._messages.say(f"Saved {path}.")

    def _list_fonts(self, fonts: QComboBox, names: list[str]) -> None:
        fonts.addItems(names)
        self._shown = None
        self._show()

    def _combo(self, name: str, values: list[Any], chosen: Callable[[str], object]) -> QComboBox:
        combo = QComboBox(minimumContentsLength=8)
        combo.setAccessibleName(name.title())
        combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        combo.addItems([str(value) for value in values])
        combo.textActivated.connect(lambda text: attempt(self, partial(chosen, text)))

        def update(style: Style) -> None:
            combo.setPlaceholderText(value := str(getattr(style, name)))
            combo.setCurrentIndex(combo.findText(value))

        self._updates.append(update)
        return combo

    def _number(self, name: str, unit: str) -> QDoubleSpinBox:
        info = msgspec.inspect.type_info(Style)
        assert isinstance(info, msgspec.inspect.StructType)
        kind = next(field.type for field in info.fields if field.name == name)
        assert isinstance(kind, msgspec.inspect.IntType | msgspec.inspect.FloatType)
        whole = isinstance(kind, msgspec.inspect.IntType)
        box = QDoubleSpinBox(suffix=unit, decimals=0 if whole else 1)
        box.setKeyboardTracking(False)
        box.setRange(kind.ge or 0, kind.le or 0)
        box.setSingleStep(50 if unit == " ms" else 2 if whole else 0.5)
        box.valueChanged.connect(lambda value: self._set(name, int(value) if whole else value))

        def update(style: Style) -> None:
            with QSignalBlocker(box):
                box.setValue(getattr(style, name))

        self._updates.append(update)
        return box

    def _switch(self, name: str, text: str) -> QCheckBox:
        box = QCheckBox(text)
        box.clicked.connect(lambda: self._set(name, box.isChecked()))
        self._updates.append(lambda style: box.setChecked(getattr(style, name)))
        return box

    def _colour(self, name: str, singer: int | None = None) -> QWidget:
        def colours(style: Style) -> list[str]:
            if singer is None:
                return [getattr(style, name)]
            return [*style.singer_colours, *Style().singer_colours[len(style.singer_colours) :]]

        def choose() -> None:
            held = colours(self._session.song.style)
            option = QColorDialog.ColorDialogOption.ShowAlphaChannel
            colour = QColorDialog.getColor(QColor(*rgba(held[singer or 0])), self, caption, option)
            if colour.isValid():
                held[singer or 0] = f"{colour.name()}{colour.alpha():02x}".upper()
                self._set(name, held[0] if singer is None else held)

        def update(style: Style) -> None:
            swatch = QPixmap(14, 14)
            swatch.fill(QColor(*rgba(colours(style)[singer or 0])))
            made.setIcon(QIcon(swatch))

        caption = name.split("_")[0].title() if singer is None else str(singer + 2)
        made = button("Colour" if name == "background_colour" else caption, choose)
        made.setStyleSheet("padding: 4px")
        self._updates.append(update)
        return made

    def _picture(self, name: str) -> QWidget:
        def choose() -> None:
            if getattr(self._session.song.style, name):
                self._set(name, "")
            elif path := ask_file(
                self, "Choose a Picture", None, f"Pictures (*{' *'.join(SUFFIXES)})"
            ):
                self._set(name, keep_picture(path))

        made = button("", choose)
        self._updates.append(
            lambda style: made.setText("Remove picture" if getattr(style, name) else "Picture…")
        )
        return made
