"""Where each pane stands: the lyrics on the left, and the preview and tabs over the timeline."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QPushButton, QSplitter, QTabWidget, QWidget

from singline.app.editor.control.editing import Editing
from singline.app.editor.control.reviewing import Reviewing
from singline.app.editor.control.typing import Typing
from singline.app.editor.jobs import Jobs
from singline.app.editor.messages import Messages
from singline.app.editor.panes.details import Details
from singline.app.editor.panes.entries import EntryList
from singline.app.editor.panes.find import FindBar
from singline.app.editor.panes.lyrics import Lyrics
from singline.app.editor.panes.preview import Preview
from singline.app.editor.panes.renders import Renders
from singline.app.editor.panes.song import SongPane
from singline.app.editor.panes.style import StylePane
from singline.app.editor.timeline.overview import Overview
from singline.app.editor.timeline.pointer import Timeline
from singline.app.editor.widgets import Field, column, holding, scrolling


class Desk(QSplitter):
    def __init__(
        self,
        timeline: Timeline,
        editing: Editing,
        typing: Typing,
        reviewing: Reviewing,
        jobs: Jobs,
        messages: Messages,
    ) -> None:
        super().__init__()
        session, player = timeline.session, timeline.player
        self._session, self._reviewing = session, reviewing
        self.timeline = timeline
        self.overview = Overview(session, player, timeline.view)
        self.lyrics = Lyrics(session, player, editing, typing)
        self.find_bar = FindBar(self.lyrics)
        self.transcribe = QPushButton("No lyrics? Transcribe the Audio…")
        self._offer = holding(column(self.transcribe, margin=10))
        self.preview = Preview(session, player, jobs)
        self.review = EntryList("Review", "")
        self.details = Details(session, editing)
        self.style_pane = StylePane(session, jobs, messages)
        self.song_pane = SongPane(session, player, jobs)
        self.renders = Renders(jobs)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Panels")
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.addTab(self.review, "Review")
        self.tabs.addTab(scrolling(self.details), "Word")
        self.tabs.addTab(scrolling(self.style_pane), "Style")
        self.tabs.addTab(scrolling(self.song_pane), "Song")
        self.tabs.addTab(self.renders, "Renders")

        self._stage = holding(column(self.preview))
        top, down = QSplitter(), QSplitter(Qt.Orientation.Vertical)
        text = holding(column(self.lyrics, self._offer, self.find_bar, spacing=0))
        _share(top, {self._stage: 55, self.tabs: 45})
        _share(down, {top: 38, holding(column(self.overview, timeline, spacing=0)): 62})
        _share(self, {text: 26, down: 74})
        self.splitters = {"across": self, "down": down, "top": top}

        self._listing = QTimer(self, singleShot=True, interval=120)
        self._listing.timeout.connect(self._list_review)
        session.changed.connect(self._listing.start)
        session.changed.connect(self._offer_transcript)
        self.find_bar.replaced.connect(session.settling)
        self.preview.double_clicked.connect(self.toggle_full_screen)
        self.preview.closing.connect(self.toggle_full_screen)
        for signal in (self.lyrics.left, self.review.clicked_through, self.renders.clicked_through):
            signal.connect(timeline.setFocus)
        for field in self.details.findChildren(Field):
            field.returnPressed.connect(timeline.setFocus)

    def switch_focus(self) -> None:
        (self.lyrics if self.timeline.hasFocus() else self.timeline).setFocus()

    def focus_review(self) -> None:
        self.tabs.setCurrentWidget(self.review)
        self.review.setFocus()
        self.review.setCurrentRow(0)

    def edit_word(self) -> None:
        self.tabs.setCurrentIndex(1)
        self.details.edit_syllables()

    def toggle_full_screen(self) -> None:
        preview, home = self.preview, self._stage.layout()
        assert home
        if preview.isWindow():
            preview.setWindowState(Qt.WindowState.WindowNoState)
            preview.setWindowFlags(Qt.WindowType.Widget)
            home.addWidget(preview)
            preview.show()
            self.activateWindow()
            self.timeline.setFocus()
        else:
            home.removeWidget(preview)
            preview.setWindowFlags(Qt.WindowType.Window)
            preview.setGeometry(self.screen().geometry())
            preview.showFullScreen()
            preview.activateWindow()
            preview.setFocus()

    def _offer_transcript(self) -> None:
        song = self._session.song
        self._offer.setVisible(bool(song.recording) and not self._session.blocks.by_id)

    def _list_review(self) -> None:
        entries = self._reviewing.entries()
        timed = self._session.blocks.timed
        self.review.when_empty = (
            "Nothing is left to check."
            if timed
            else "After Align, whatever needs a look is listed here."
        )
        self.review.show_entries(entries)
        urgent = sum(entry.urgent for entry in entries)
        self.tabs.setTabText(0, f"Review ({urgent})" if urgent else "Review")


def _share(splitter: QSplitter, shares: dict[QWidget, int]) -> None:
    splitter.setHandleWidth(1)
    splitter.setChildrenCollapsible(False)
    for widget in shares:
        splitter.addWidget(widget)
    splitter.setSizes([100 * share for share in shares.values()])
