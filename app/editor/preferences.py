"""What the window remembers from one run to the next."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from singline.core.base.errors import OutputError
from singline.core.base.files import write_atomically
from singline.core.base.folders import config_folder

_RECENT = 10


class Preferences(msgspec.Struct):
    theme: Literal["system", "light", "dark"] = "system"
    recent: list[str] = []
    keys: dict[str, list[str]] = {}  # by action name, where they differ from the table's
    layout: dict[str, str] = {}  # Qt's own records of the window and its splitters
    waveform: bool = True
    spectrogram: bool = True
    follow: bool = True
    output: str = ""  # the sound device's name; empty for the system's choice
    latency_ms: dict[str, int] = {}  # by sound device
    exports: list[str] = msgspec.field(default_factory=lambda: ["lrc", "ass", "srt"])

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return msgspec.json.decode(_path().read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError):
            return cls()

    def save(self) -> None:
        with suppress(OSError, OutputError):  # never worth interrupting anyone's work
            _path().parent.mkdir(parents=True, exist_ok=True)
            write_atomically(_path(), msgspec.json.format(msgspec.json.encode(self)))

    def note_recent(self, path: Path) -> None:
        name = str(path.absolute())
        if name.isprintable():  # JSON cannot hold a name that is not valid Unicode
            self.recent = [name, *[other for other in self.recent if other != name]][:_RECENT]
            self.save()


def _path() -> Path:
    return config_folder() / "editor.json"
