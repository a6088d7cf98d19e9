"""The song's names and language, and which track and part of its file it is."""

from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from singline.app.editor.jobs import Jobs
from singline.app.editor.player import Player
from singline.app.editor.session import Session
from singline.app.editor.widgets import Field, button, column, form, row
from singline.core.audio.tags import track_names
from singline.core.base.clock import clock_text, read_clock
from singline.core.base.errors import AudioError


class SongPane(QWidget):
    def __init__(self, session: Session, player: Player, jobs: Jobs) -> None:
        super().__init__()
        self._session, self._jobs = session, jobs
        self._listed: str | None = None
        self.title, self.artist = (Field(partial(self._set, name)) for name in ("title", "artist"))
        self.language = Field(self._set_language, "detected; or a code such as es")
        self.track = QComboBox(minimumContentsLength=8)
        self.track.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.track.activated.connect(lambda at: self._set_recording(track=at - 1 if at else None))
        self.start = Field(partial(self._set_part, "from_ms"), "the start of the file")
        self.end = Field(partial(self._set_part, "to_ms"), "the end of the file")
        fields: dict[str, Any] = {
            "Title": self.title,
            "Artist": self.artist,
            "Language": self.language,
            "Audio track": self.track,
        }
        for caption, field, name in (("From", self.start, "from_ms"), ("To", self.end, "to_ms")):
            field.setAccessibleName(caption)
            here = button("At cursor", partial(self._set_part_at, name, player))
            fields[caption] = row(field, here)
        self.setLayout(column(form(fields), None, margin=10))
        for field in self.findChildren(Field):
            session.settling.connect(field.hand_in)
        session.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        song = self._session.song
        recording = song.recording
        self.title.show_value(song.title)
        self.artist.show_value(song.artist)
        self.language.show_value(song.language or "")
        self.start.show_value(
            clock_text(recording.from_ms, 3) if recording and recording.from_ms else ""
        )
        self.end.show_value(clock_text(recording.to_ms, 3) if recording and recording.to_ms else "")
        if (path := recording.path if recording else None) != self._listed:
            self._listed = path
            self._list_tracks(path, [])
            if path:
                done = partial(self._list_tracks, path)
                self._jobs.start("", lambda _: track_names(Path(path)), done, lambda _: None)
        self.track.setCurrentIndex(
            recording.track + 1 if recording and recording.track is not None else 0
        )

    def _list_tracks(self, path: str | None, names: list[str]) -> None:
        if path == self._listed:
            self.track.clear()
            self.track.addItems(["The file's default", *names])
            self.track.setEnabled(len(names) > 1)
            self._show()

    def _set(self, name: str, value: str | None) -> None:
        self._session.edit(f"Set {name.title()}", lambda song: replace(song, **{name: value}))

    def _set_language(self, text: str) -> None:
        from singline.core.tasks.align import language_code

        self._set("language", language_code(text))

    def _set_part(self, name: str, text: str) -> None:
        whole = 0 if name == "from_ms" else None
        self._set_recording(**{name: read_clock(text) if text.strip() else whole})

    def _set_part_at(self, name: str, player: Player) -> None:
        self._set_recording(**{name: player.position_ms})

    def _set_recording(self, **changes: int | None) -> None:
        new = replace(self._session.require_audio(), **changes)
        if new.from_ms >= min(new.duration_ms, new.duration_ms if new.to_ms is None else new.to_ms):
            raise AudioError("The part must start before it ends, and before the file does.")
        self._session.edit("Choose Audio", lambda song: replace(song, recording=new))
