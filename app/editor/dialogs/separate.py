"""Choosing the model that takes the vocals out of this song."""

from PySide6.QtWidgets import QWidget

from singline.app.editor.dialogs.picker import Option, Picker, downloadable
from singline.app.editor.widgets import Dialog, label
from singline.core.models.separation.separators import (
    DEFAULT_SEPARATOR,
    DOWNLOAD_BYTES,
    SEPARATORS,
    is_downloaded,
    separator_name,
)
from singline.core.song.stems import StemKind, Stems

_NOTE = (
    "Demucs splits the song into vocals and accompaniment on this computer, which takes some "
    "minutes without a GPU. Its models come from Hugging Face."
)


class Separate(Dialog):
    def __init__(self, parent: QWidget, stems: Stems) -> None:
        super().__init__(parent)
        options = {
            name: downloadable(name, DOWNLOAD_BYTES, model.trade_off, held=is_downloaded(name))
            for name, model in SEPARATORS.items()
        }
        other = Option("Another Demucs model", "A folder with its .yaml and .safetensors files")
        self.picker = Picker(options, other, separator_name, stems.separator or DEFAULT_SEPARATOR)
        own = [f" Your own {kind} file stays in use." for kind in StemKind if stems.own(kind)]
        self.arrange("Separate", "Separate", label(_NOTE + "".join(own), wrap=True), self.picker)

    def settle(self) -> bool:
        self.choice = self.picker.choice()
        return True
