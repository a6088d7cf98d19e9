"""The row of buttons: files, playback, and the steps of the job in their order."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFontDatabase, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QToolBar, QToolButton, QWidget

from singline.app.editor.commands import Commands
from singline.app.editor.control.listening import SPEEDS, Listening
from singline.app.editor.icons import icon
from singline.app.editor.player import Player
from singline.app.editor.theme import theme_of
from singline.app.editor.timeline.view import clock

# For each action its icon, and a caption if it has one.
_FILES = {"open": ("open", ""), "save": ("save", ""), "undo": ("undo", ""), "redo": ("redo", "")}
_PLAYING = {"loop": ("loop", ""), "clicks": ("click", ""), "follow": ("follow", "")}
_TIMING = {
    "align": ("align", "Align"),
    "tapping": ("tap", "Tap"),
    "doubtful": ("next", "Next doubt"),
    "accept-on": ("accept", "Accept"),
}
_OUTPUT = {"palette": ("search", ""), "render": ("video", "Video"), "export": ("export", "Export")}


class Toolbar(QToolBar):
    def __init__(self, commands: Commands, player: Player, listening: Listening) -> None:
        super().__init__("Toolbar", movable=False, iconSize=QSize(18, 18))
        self.setObjectName("toolbar")
        self._commands, self._player = commands, player
        self._icons: dict[str, str] = {}
        self.toggleViewAction().setVisible(False)
        speed = QComboBox()
        speed.setAccessibleName("Speed")
        speed.setToolTip("Speed, at the same pitch")
        speed.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        speed.addItems([f"{each:g}×" for each in SPEEDS])
        speed.setCurrentIndex(SPEEDS.index(listening.speed))
        speed.activated.connect(lambda at: listening.set_speed(SPEEDS[at]))
        listening.changed.connect(lambda: speed.setCurrentIndex(SPEEDS.index(listening.speed)))
        self._add(_FILES)
        self.addSeparator()
        self._add({"play": ("play", "")})
        self.addWidget(_Clock(player))
        self.addWidget(speed)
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
            text = clock(self._player.position_ms)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
