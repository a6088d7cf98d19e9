"""The row of buttons: files, playback, and the steps of the job in their order."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QFontDatabase, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QToolBar, QToolButton, QWidget

from singline.app.editor.commands import Commands
from singline.app.editor.control.listening import SPEEDS, Listening
from singline.app.editor.control.stemming import Stemming
from singline.app.editor.icons import icon
from singline.app.editor.player import Player
from singline.app.editor.theme import theme_of
from singline.core.base.clock import clock_text
from singline.core.song.stems import StemKind

# For each action its icon, and a caption if it has one.
_FILES = {"open": ("open", ""), "save": ("save", ""), "undo": ("undo", ""), "redo": ("redo", "")}
_PLAYING = {"loop": ("loop", ""), "clicks": ("click", "")}
_SOUNDS = {"Mix": None, "Vocals": StemKind.VOCALS, "No vocals": StemKind.ACCOMPANIMENT}
_TIMING = {
    "align": ("align", "Align"),
    "tapping": ("tap", "Tap"),
    "doubtful": ("next", "Next doubt"),
    "accept-on": ("accept", "Accept"),
    "roll": ("notes", "Notes"),
}
_OUTPUT = {"palette": ("search", ""), "render": ("video", "Video"), "export": ("export", "Export")}


class Toolbar(QToolBar):
    def __init__(
        self, commands: Commands, player: Player, listening: Listening, stemming: Stemming
    ) -> None:
        super().__init__("Toolbar", movable=False, iconSize=QSize(18, 18))
        self.setObjectName("toolbar")
        self._commands, self._player = commands, player
        self._icons: dict[str, str] = {}
        self.toggleViewAction().setVisible(False)
        speeds = {f"{each:g}×": each for each in SPEEDS}
        speed = _Choice("Speed, at the same pitch", speeds, lambda: listening.speed)
        speed.chosen.connect(listening.set_speed)
        listening.changed.connect(speed.follow)
        self.sound = _Choice("The sound to show and play", _SOUNDS, lambda: stemming.shown)
        self.sound.chosen.connect(lambda kind: commands.actions[f"show-{kind or 'mix'}"].trigger())
        stemming.changed.connect(self.sound.follow)
        self._add(_FILES)
        self.addSeparator()
        self._add({"play": ("play", "")})
        self.addWidget(_Clock(player))
        self.addWidget(speed)
        self.addWidget(self.sound)
        self._add(_PLAYING)
        self.addSeparator()
        self._add(_TIMING)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self._add(_OUTPUT)
        self.button("align").setObjectName("primary")
        for signal in (player.started, player.stopped):
            signal.connect(self._draw_icons)
        self._draw_icons()

    def button(self, name: str) -> QToolButton:
        found = self.widgetForAction(self._commands.actions[name])
        assert isinstance(found, QToolButton)
        return found

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._draw_icons()

    def _add(self, buttons: dict[str, tuple[str, str]]) -> None:
        for name, (drawing, caption) in buttons.items():
            action = self._commands.actions[name]
            action.setIconVisibleInMenu(False)
            self.addAction(action)
            self._icons[name] = drawing
            self.button(name).setAccessibleName(action.text())
            if caption:
                action.setIconText(f" {caption} ")
                self.button(name).setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _draw_icons(self) -> None:
        theme = theme_of(self)
        for name, drawing in self._icons.items():
            shown = "pause" if name == "play" and self._player.passage else drawing
            colour = theme.on_accent if name == "align" else theme.text
            self._commands.actions[name].setIcon(icon(shown, colour))


class _Choice(QComboBox):
    """Asks for a value, and shows the one that is in force."""

    chosen = Signal(object)

    def __init__(self, tip: str, values: Mapping[str, object], now: Callable[[], object]) -> None:
        super().__init__()
        self._values, self._now = list(values.values()), now
        self.setAccessibleName(tip)
        self.setToolTip(tip)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.addItems(list(values))
        self.activated.connect(self._choose)
        self.follow()

    def follow(self) -> None:
        self.setCurrentIndex(self._values.index(self._now()))

    def _choose(self, at: int) -> None:
        self.chosen.emit(self._values[at])
        self.follow()


class _Clock(QWidget):
    """Painted, because a label would lay the toolbar out again on every frame."""

    def __init__(self, player: Player) -> None:
        super().__init__(accessibleName="Time at the cursor")
        self._player = player
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF() * 1.35)
        self.setFont(font)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("000:00.000") + 8)
        player.moved.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = clock_text(self._player.position_ms, 3)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
