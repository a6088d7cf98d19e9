"""What the window remembers from one run to the next."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from singline.core.base.errors import OutputError
from singline.core.base.files import write_own_file
from singline.core.base.folders import config_folder

_RECENT = 10


class Translator(msgspec.Struct, frozen=True):
    """As last typed; empty for the default."""

    into: str = ""
    url: str = ""
    model: str = ""


class Preferences(msgspec.Struct, dict=True):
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
    translator: Translator = Translator()

    def __post_init__(self) -> None:
        self._as_saved = msgspec.to_builtins(self)

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return msgspec.json.decode(_path().read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError):
            return cls()

    def save(self) -> None:
        """Only what this window changed, since another may have saved since it opened."""
        ours, merged = msgspec.to_builtins(self), msgspec.to_builtins(self.load())
        merged |= {name: value for name, value in ours.items() if value != self._as_saved[name]}
        self._as_saved = ours
        with suppress(OutputError):  # never worth interrupting anyone's work
            write_own_file(_path(), msgspec.json.format(msgspec.json.encode(merged)))

    def note_recent(self, path: Path) -> None:
        name = str(path.absolute())
        if name.isprintable():  # JSON cannot hold a name that is not valid Unicode
            others = [other for other in self.load().recent if other != name]
            self.recent = [name, *others][:_RECENT]
            self.save()


def _path() -> Path:
    return config_folder() / "editor.json"
