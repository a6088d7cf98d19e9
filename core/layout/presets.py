"""Styles as TOML files: those that come with Singline, and the user's own."""

import re
import tomllib
from pathlib import Path

import msgspec

from singline import resources
from singline.core.base.errors import FormatError, OutputError, SinglineError
from singline.core.base.files import decode_text, read_bytes, write_own_file
from singline.core.base.folders import config_folder
from singline.core.layout.pictures import keep_picture, picture_path
from singline.core.song.style import Style, restyled

SUFFIX = ".toml"
_PICTURES = ("background_picture", "logo")


def presets() -> dict[str, Path]:
    """Each preset's file by its name. One of the user's hides a built-in one of the same name."""
    folders = (Path(resources.__file__).parent / "presets", config_folder() / "presets")
    return {path.stem: path for folder in folders for path in sorted(folder.glob(f"*{SUFFIX}"))}


def load_preset(name: str) -> Style:
    """A preset by its name, or by the path of its file."""
    path = Path(name) if name.lower().endswith(SUFFIX) else presets().get(name)
    if path is None:
        raise SinglineError(f"There is no preset named {name}; choose from {', '.join(presets())}.")
    try:
        settings = tomllib.loads(decode_text(read_bytes(path), str(path)))
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{path} is not a preset: {error}.") from error
    for key in _PICTURES:
        if picture := str(settings.get(key, "")):
            beside = path.parent / picture
            if re.search(r"[/\\:]", picture) or beside.is_symlink() or not beside.is_file():
                raise FormatError(f"The {key} of {path} must name a file in the same folder.")
            settings[key] = keep_picture(beside)
    return restyled(Style(), **{**settings, "preset": path.stem})


def save_preset(style: Style, name: str, *, replace: bool = False) -> Path:
    """Save into the user's presets, with copies of the pictures beside it."""
    if not re.fullmatch(r"\w[\w ()&+'-]{0,60}", name):
        raise OutputError("A preset's name may hold only letters, digits, spaces and dashes.")
    path = config_folder() / "presets" / (name + SUFFIX)
    if path.exists() and not replace:
        raise OutputError(f"There is already a preset named {name}.")
    settings = msgspec.structs.asdict(style)
    del settings["preset"]
    for key in _PICTURES:
        if picture := picture_path(settings[key]):
            write_own_file(path.with_name(picture.name), read_bytes(picture))
        else:
            settings[key] = ""
    # These values are spelt the same in JSON and in TOML.
    rows = [key.encode() + b" = " + msgspec.json.encode(value) for key, value in settings.items()]
    write_own_file(path, b"\n".join([*rows, b""]))
    return path
