"""Whether this computer has what the jobs need. Nothing is fetched, and nothing is changed."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile

from singline.core.base.checks import Check, Health
from singline.core.base.extras import Extra, how_to_install
from singline.core.base.folders import cache_folder, config_folder, data_folder
from singline.core.layout.fallback import Typefaces
from singline.core.layout.fonts import bundled_fonts
from singline.core.models.catalog import AUTO, FAST, default_model
from singline.core.models.devices import cores, pick_device
from singline.core.models.fetching import hub, library
from singline.core.song.style import Style

_ROOM_BYTES = 10**9  # a converted model and a few songs
_REINSTALL = "Install Singline again."
_LETTERS = {
    "Latin": "aéşő",
    "Greek": "λ",
    "Cyrillic": "жї",
    "Japanese": "あ歌",
    "Chinese": "们说",
    "Korean": "한",
    "Arabic": "ع",
    "Hebrew": "ש",
    "Thai": "ก",
    "Devanagari": "क",
}
_EXTRAS: dict[Extra, tuple[str, tuple[str, ...]]] = {
    "separate": ("Separation", ("demucs",)),
    "translate": ("Translation", ("openai",)),
    "train": ("Training", ("accelerate", "datasets", "jiwer")),
    "cluster": ("Clusters", ("distributed",)),
}


def checkup() -> Iterator[Check]:
    yield _models()
    yield _folder("Downloads", hub.folder_of(FAST.repository).parent, "HF_HOME", _ROOM_BYTES)
    yield _folder("Cache", cache_folder(), "SINGLINE_HOME", _ROOM_BYTES)
    yield _folder("Settings", config_folder(), "SINGLINE_HOME")
    yield _folder("Recovery", data_folder(), "SINGLINE_HOME")
    yield _gpu()
    yield _fonts()
    yield _ffmpeg()
    yield from map(_extra, _EXTRAS)


def _models() -> Check:
    held = [each.name for each in library.holdings() if each.ready or each.downloaded]
    wanted = FAST.name if default_model() == AUTO else default_model()
    if wanted in held or Path(wanted).is_absolute():
        names = ", ".join(dict.fromkeys([wanted, *held]))
        return Check("Models", Health.OK, f"These work offline: {names}.")
    found = f"The {wanted} model is not on this computer, so the first song will download it."
    return Check("Models", Health.NOTE, found, f"To do that now: singline models fetch {wanted}")


def _folder(subject: str, folder: Path, variable: str, room: int = 10**7) -> Check:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    elsewhere = f"or set {variable} to another folder."
    try:
        TemporaryFile(dir=nearest).close()
        free = shutil.disk_usage(nearest).free
    except OSError as error:
        found = f"{folder} cannot be written: {error.strerror}."
        return Check(subject, Health.FAULT, found, f"Make it a writable folder, {elsewhere}")
    if free < room:
        found = f"{folder} has only {free / 1e6:,.0f} MB free."
        return Check(subject, Health.FAULT, found, f"Make room on that disk, {elsewhere}")
    return Check(subject, Health.OK, f"{folder} has {free / 1e9:,.0f} GB free.")


def _gpu() -> Check:
    if (device := pick_device("auto")).is_gpu:
        return Check("GPU", Health.OK, f"Models run on it, through {device.kind}.")
    if not shutil.which("nvidia-smi"):
        return Check("GPU", Health.OK, f"None is needed: models run on {cores()} CPU cores.")
    import torch

    found = "There is an NVIDIA driver, but PyTorch cannot use the GPU, so models run on the CPU."
    if torch.version.cuda:
        return Check("GPU", Health.NOTE, found, f"Update the driver for CUDA {torch.version.cuda}.")
    where = "a pip install of Singline with " if getattr(sys, "frozen", False) else ""
    return Check("GPU", Health.NOTE, found, f"Use {where}the CUDA build from pytorch.org.")


def _fonts() -> Check:
    if not bundled_fonts():
        return Check("Fonts", Health.FAULT, "Singline's own fonts are missing.", _REINSTALL)
    missing = set(Typefaces("".join(_LETTERS.values()), Style().font, True, None).missing)
    if lacking := [script for script, letters in _LETTERS.items() if missing & set(letters)]:
        fix = f"If you sing in those, put a font that has them in {config_folder() / 'fonts'}"
        if sys.platform == "linux":
            fix += ", or on Debian or Ubuntu: sudo apt-get install fonts-noto-core fonts-noto-cjk"
        return Check("Fonts", Health.NOTE, f"No font draws {', '.join(lacking)}.", fix)
    return Check("Fonts", Health.OK, f"Karaoke can show {', '.join(_LETTERS)}.")


def _ffmpeg() -> Check:
    import imageio_ffmpeg

    fix = "Unset IMAGEIO_FFMPEG_EXE." if "IMAGEIO_FFMPEG_EXE" in os.environ else _REINSTALL
    try:
        filters = subprocess.check_output([imageio_ffmpeg.get_ffmpeg_exe(), "-v", "0", "-filters"])
    except (OSError, RuntimeError, subprocess.CalledProcessError):
        return Check("Video", Health.FAULT, "FFmpeg does not run.", fix)
    if b" ass " not in filters:
        return Check("Video", Health.FAULT, "This FFmpeg has no libass to draw lyrics with.", fix)
    return Check("Video", Health.OK, "FFmpeg runs, and has libass.")


def _extra(extra: Extra) -> Check:
    subject, modules = _EXTRAS[extra]
    if all(map(find_spec, modules)):
        return Check(subject, Health.OK, "Installed.")
    return Check(subject, Health.NOTE, "Not installed.", f"To add it, {how_to_install(extra)}")
