"""The window's colours, light and dark."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from singline import resources


class Theme(NamedTuple):
    window: str
    surface: str  # what lyrics, lists and the timeline lie on
    raised: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    sure: str
    doubt: str
    pin: str
    cursor: str
    wave: str
    wave_core: str
    spectrum: tuple[str, ...]  # from silent to loud


DARK = Theme(
    window="#1d2026",
    surface="#14161b",
    raised="#2a2e37",
    border="#343945",
    text="#e6e9ef",
    muted="#939bab",
    accent="#5aa2ff",
    on_accent="#0b1524",
    sure="#3fb9a0",
    doubt="#f2a93b",
    pin="#c79bff",
    cursor="#ff5d73",
    wave="#34506f",
    wave_core="#6d9fd4",
    spectrum=("#14161b", "#1b2140", "#38306e", "#853f86", "#d9656a", "#fbb874", "#fff6d6"),
)
LIGHT = Theme(
    window="#f1f2f5",
    surface="#ffffff",
    raised="#e2e5eb",
    border="#cdd2db",
    text="#1b1f27",
    muted="#5d6675",
    accent="#1668dc",
    on_accent="#ffffff",
    sure="#12917a",
    doubt="#c26a00",
    pin="#7a3fd1",
    cursor="#e11d48",
    wave="#b4cbe6",
    wave_core="#5585bd",
    spectrum=("#ffffff", "#eef3fa", "#c4d6ee", "#8ba6d9", "#6a63b8", "#52287f", "#1d0b33"),
)

_PICTURES = Path(resources.__file__).parent / "window"
_SHEET = """
QToolBar {{ border: 0; border-bottom: 1px solid {border}; padding: 4px 8px; spacing: 2px; }}
QToolBar::separator {{ background: {border}; width: 1px; margin: 6px 8px; }}
QToolButton {{ border: 0; border-radius: 5px; padding: 5px 6px; }}
QToolButton:hover, QToolButton:checked, QToolButton:focus {{ background: {raised}; }}
QToolButton:checked {{ border-bottom: 2px solid {accent}; padding-bottom: 3px; }}
QPushButton {{
    background: {raised}; border: 1px solid {border}; border-radius: 5px; padding: 5px 14px;
}}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton:default, #primary {{ background: {accent}; color: {on_accent}; font-weight: 600; }}
QPushButton:disabled, #primary:disabled {{ background: {raised}; color: {muted}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QLineEdit, QComboBox, QAbstractSpinBox {{
    background: {surface}; border: 1px solid {border}; border-radius: 4px; padding: 3px 5px;
}}
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus {{ border-color: {accent}; }}
QComboBox {{ combobox-popup: 0; }}
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{
    border: 0; width: 20px;
}}
QComboBox::down-arrow, QAbstractSpinBox::down-arrow {{
    image: url("{pictures}/down.svg"); width: 10px; height: 10px;
}}
QAbstractSpinBox::up-arrow {{ image: url("{pictures}/up.svg"); width: 10px; height: 10px; }}
QCheckBox::indicator, QTreeView::indicator, QRadioButton::indicator {{
    width: 13px; height: 13px; border: 1px solid {muted}; border-radius: 3px; background: {surface};
}}
QRadioButton::indicator {{ border-radius: 7px; }}
QCheckBox::indicator:checked, QTreeView::indicator:checked, QRadioButton::indicator:checked {{
    background: #2f7be5; border-color: #2f7be5; image: url("{pictures}/tick.svg");
}}
QRadioButton::indicator:checked {{ image: url("{pictures}/dot.svg"); }}
QTreeView {{ border: 1px solid {border}; border-radius: 4px; }}
QTreeView::item {{ padding: 3px 4px; }}
QTreeView::item:selected {{ background: {raised}; color: {accent}; }}
QHeaderView::section {{ background: {window}; color: {muted}; border: 0; padding: 5px 7px; }}
QAbstractSpinBox QLineEdit, QComboBox QLineEdit {{ border: 0; padding: 0; }}
QMenuBar {{ background: {window}; padding: 2px 4px; }}
QMenuBar::item {{ padding: 4px 9px; border-radius: 4px; }}
QMenuBar::item:selected {{ background: {raised}; }}
QSplitter::handle {{ background: {border}; }}
QTabWidget::pane {{ border: 0; border-top: 1px solid {border}; }}
QTabBar::tab {{ padding: 7px 10px; color: {muted}; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QStatusBar {{ border-top: 1px solid {border}; }}
QStatusBar::item {{ border: 0; }}
QProgressBar {{ background: {raised}; border: 0; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 11px; }}
QScrollBar:horizontal {{ height: 11px; }}
QScrollBar::handle {{
    background: {border}; border-radius: 3px; margin: 2px; min-height: 28px; min-width: 7px;
}}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QToolTip {{ background: {raised}; color: {text}; border: 1px solid {border}; padding: 4px; }}
#figure {{
    background: {raised}; color: {accent}; font-weight: 600; border-radius: 15px;
    min-width: 30px; max-width: 30px; min-height: 30px; max-height: 30px;
    qproperty-alignment: AlignCenter;
}}
#backButton {{ qproperty-icon: url("{pictures}/left.svg"); }}
#forwardButton {{ qproperty-icon: url("{pictures}/right.svg"); }}
#toParentButton {{ qproperty-icon: url("{pictures}/up.svg"); }}
#muted {{ color: {muted}; }}
#banner {{ background: {raised}; border-left: 3px solid {doubt}; }}
#banner QPushButton {{ background: {window}; padding: 3px 12px; }}
#card {{ background: {surface}; border: 1px solid {border}; border-radius: 10px; }}
"""


def theme_of(widget: QWidget) -> Theme:
    return DARK if widget.palette().windowText().color().lightness() > 127 else LIGHT


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def blend(under: str, over: str, share: float) -> QColor:
    """An opaque mix, which is quicker to paint than a tint."""
    a, b = QColor(under), QColor(over)
    channels = [(a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue())]
    red, green, blue = (round(one + (other - one) * share) for one, other in channels)
    return QColor(red, green, blue)


def apply_theme(name: str) -> None:
    """`light`, `dark` or `system`. Where the system does not say, dark."""
    system_light = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Light
    theme = LIGHT if name == "light" or (name == "system" and system_light) else DARK
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (theme.text, texts),
        (theme.surface, [role.Base]),
        (theme.window, [role.AlternateBase]),
        (theme.muted, [role.PlaceholderText]),
        (theme.accent, [role.Highlight, role.Accent, role.Link]),
        (theme.on_accent, [role.HighlightedText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, blend(theme.window, theme.muted, 0.6))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    sheet = _SHEET.format(**theme._asdict(), pictures=_PICTURES.as_posix())
    if application.styleSheet() != sheet:
        if not application.styleSheet():
            application.setStyle("Fusion")
        application.setPalette(palette)
        application.setStyleSheet(sheet)
