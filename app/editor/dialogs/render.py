"""Choosing what kind of video to make, and from what."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLayout, QLineEdit, QWidget

from singline.app.editor.disk import MEDIA_FILTER, ask_file
from singline.app.editor.messages import Messages
from singline.app.editor.session import Session
from singline.app.editor.widgets import Dialog, button, form, label, row
from singline.core.base.errors import OutputError
from singline.core.layout.screen import lay_out
from singline.core.song.stems import StemKind
from singline.core.tasks.render import KINDS, check_render, outputs_of, render

_RESOLUTIONS = (720, 1080, 1440, 2160)


class Render(Dialog):
    def __init__(self, messages: Messages, session: Session, queued: list[Path]) -> None:
        super().__init__(messages.window())
        self._messages, self._session, self._queued = messages, session, queued
        self.kind, self.resolution = QComboBox(), QComboBox()
        for suffix, title in KINDS.items():
            self.kind.addItem(f"{title} ({suffix})", suffix)
        self.resolution.addItems([f"{side}p" for side in _RESOLUTIONS])
        self.resolution.setCurrentText("1080p")
        place = (session.place or Path.home() / "Untitled").absolute()
        self.file = QLineEdit(str(place.with_name(f"{place.stem} (karaoke).mp4")))
        self.backing = QLineEdit(placeholderText="None: use the song's own sound")
        self.without_vocals = QCheckBox("Without the vocals")
        self.without_vocals.toggled.connect(self.backing.setDisabled)
        self.video = QLineEdit(placeholderText="None: use the background in Style")
        self.kind.currentIndexChanged.connect(lambda: self.file.setText(str(self.path)))
        fields: dict[str, QWidget | QLayout] = {
            "Kind": self.kind,
            "Resolution": self.resolution,
            "Sound": self.without_vocals,
            "Backing track": self._with_chooser(self.backing, "Backing track"),
            "Video behind": self._with_chooser(self.video, "Video behind"),
            "File": row(self.file, button("Choose…", self._choose_file)),
        }
        self.file.setAccessibleName("File")
        note = label("A backing track's offset from the timed audio is found for you.", muted=True)
        self.arrange("Render Video", "Render", form(fields), note)
        self.setMinimumWidth(620)

    @property
    def path(self) -> Path:
        """What was typed, ending as the chosen kind does."""
        path = Path(self.file.text().strip() or "Untitled").expanduser().absolute()
        stem = path.stem if path.suffix.lower() in KINDS else path.name
        return path.parent / f"{stem}{self.kind.currentData()}"

    def settle(self) -> bool:
        song, path = self._session.song, self.path
        if path in self._queued:
            raise OutputError(f"{path.name} is being rendered already; give this one another name.")
        track, video = (
            Path(text).expanduser() if (text := field.text().strip()) else None
            for field in (self.backing, self.video)
        )
        resolution = _RESOLUTIONS[self.resolution.currentIndex()]
        backing = StemKind.ACCOMPANIMENT if self.without_vocals.isChecked() else track
        job = partial(render, backing=backing, video=video, resolution=resolution)
        check_render(song, path, **job.keywords, allow_missing_glyphs=True, force=True)
        warnings = " ".join(lay_out(song).warnings(song.style.font))
        if warnings and not self._messages.ask(warnings, "Render Anyway"):
            return False
        there = [each for each in outputs_of(path, song, backing) if each.exists()]
        if not self._messages.may_replace(there):
            return False
        self.render_song = partial(job, allow_missing_glyphs=True, force=bool(there))
        return True

    def _with_chooser(self, field: QLineEdit, title: str) -> QLayout:
        def choose() -> None:
            if path := ask_file(self, title, self._session.place, MEDIA_FILTER):
                field.setText(str(path))

        field.setAccessibleName(title)
        return row(field, button("Choose…", choose))

    def _choose_file(self) -> None:
        later = QFileDialog.Option.DontConfirmOverwrite
        name, _ = QFileDialog.getSaveFileName(self, "Render To", str(self.path), options=later)
        if name:
            self.file.setText(name)
