"""The karaoke at the cursor, drawn from the same layout as the ASS file and the video."""

from functools import partial
from pathlib import Path
from queue import SimpleQueue

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from singline.app.editor.jobs import Jobs, Slot
from singline.app.editor.panes.lettering import Lettering
from singline.app.editor.panes.video import Wanted, serve_frames
from singline.app.editor.player import Player
from singline.app.editor.session import Session
from singline.app.editor.theme import theme_of
from singline.core.base.progress import Progress
from singline.core.layout.pictures import picture_path
from singline.core.layout.pieces import Layout, rgba
from singline.core.song.document import Song

_SETTLE_MS, _SETTLE_TYPING_MS = 150, 1500


class Preview(QWidget):
    double_clicked = Signal()
    closing = Signal()  # while it fills the screen

    def __init__(self, session: Session, player: Player, jobs: Jobs) -> None:
        super().__init__(accessibleName="Karaoke preview")
        self.screen_layout: Layout | None = None
        self._session, self._player, self._jobs = session, player, jobs
        self._lettering = Lettering()
        self._laying, self.decoding = Slot(jobs), Slot(jobs)
        self._video_path: str | None = None
        self._wanted: Wanted = SimpleQueue()
        self._frame = QImage()
        self._pictures: dict[tuple[str, int, int], QImage] = {}
        self._settle = QTimer(self, singleShot=True)
        self._settle.timeout.connect(self._lay_out)
        self.setMinimumSize(200, 120)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        session.opened.connect(lambda: self._show(None))
        session.changed.connect(self._wait_for_more)
        player.moved.connect(self._show_moment)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.closing.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pictures.clear()
        self._show_moment()

    def screen_area(self) -> QRect:
        size = QSize(*self.screen_layout.size) if self.screen_layout else QSize(16, 9)
        area = QRect()
        area.setSize(size.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        area.moveCenter(self.rect().center())
        return area

    def paintEvent(self, event: QPaintEvent) -> None:
        style, area, layout = self._session.song.style, self.screen_area(), self.screen_layout
        with QPainter(self) as painter:
            painter.fillRect(
                self.rect(), QColor("black" if self.isWindow() else theme_of(self).window)
            )
            painter.fillRect(area, QColor(*rgba(style.background_colour)[:3]))
            painter.setClipRect(area)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if style.background_picture:
                cover = Qt.AspectRatioMode.KeepAspectRatioByExpanding
                picture = self._picture(style.background_picture, area.size(), cover)
                painter.drawImage(_fitted(picture, area, cover), picture)
            elif not self._frame.isNull():
                painter.fillRect(area, QColor("black"))
                painter.drawImage(_fitted(self._frame, area), self._frame)
            if layout is None:
                return
            scale = area.width() / layout.size.width
            painter.translate(area.topLeft())
            if layout.logo and style.logo:
                box = QRect(*[round(length * scale) for length in layout.logo])
                logo = self._picture(style.logo, box.size(), Qt.AspectRatioMode.KeepAspectRatio)
                place = _fitted(logo, box)
                place.moveRight(box.right() + 1)
                painter.drawImage(place, logo)
            ms = self._player.position_ms
            self._lettering.paint(painter, layout.at(ms), ms, scale)

    def _picture(self, name: str, size: QSize, fit: Qt.AspectRatioMode) -> QImage:
        key = name, size.width(), size.height()
        if key not in self._pictures:
            image = QImage(str(picture_path(name)))
            smooth = Qt.TransformationMode.SmoothTransformation
            wanted = size * self.devicePixelRatioF()
            self._pictures[key] = image if image.isNull() else image.scaled(wanted, fit, smooth)
        return self._pictures[key]

    def _wait_for_more(self) -> None:
        """Laying out a long song is slow enough for a typist to feel, so it waits longer then."""
        typing = self._session.history.now.label == "Typing"
        self._settle.start(_SETTLE_TYPING_MS if typing else _SETTLE_MS)

    def _lay_out(self) -> None:
        if self._laying.job:
            self._settle.start()
            return
        song = self._session.song
        self._laying.start("", partial(_laid_out, song), self._show, lambda _: None)
        over_video = song.style.source_video and not song.style.background_picture
        path = song.recording.path if song.recording and over_video else None
        if path != self._video_path:
            self.decoding.cancel()
            self._video_path, self._wanted, self._frame = path, SimpleQueue(), QImage()
            if path:
                work = partial(serve_frames, Path(path), self._wanted, self._post_frame)
                self.decoding.start("", work, failed=lambda _: None)
            self._show_moment()

    def _show(self, layout: Layout | None) -> None:
        self.screen_layout = layout
        self.update()

    def _post_frame(self, progress: Progress, frame: QImage) -> None:
        self._jobs.post(progress, self._show_frame, frame)

    def _show_frame(self, frame: QImage) -> None:
        self._frame = frame
        self.update()

    def _show_moment(self) -> None:
        if self.decoding.job:
            width = round(self.screen_area().width() * self.devicePixelRatioF())
            self._wanted.put((self._player.position_ms, width))
        self.update()


def _laid_out(song: Song, progress: Progress) -> Layout:
    from singline.core.layout.screen import lay_out

    return lay_out(song)


def _fitted(
    image: QImage, area: QRect, fit: Qt.AspectRatioMode = Qt.AspectRatioMode.KeepAspectRatio
) -> QRectF:
    place = QRectF()
    place.setSize(image.size().scaled(area.size(), fit).toSizeF())
    place.moveCenter(area.toRectF().center())
    return place
