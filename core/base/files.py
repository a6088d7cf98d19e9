"""Reading users' text files, and writing files so that none is ever half written."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from singline.core.base.drafts import draft_for
from singline.core.base.errors import FormatError, OutputError, SinglineError

MAX_TEXT_BYTES = 64 * 2**20
_TIMES = re.compile(rb"[0-9\s.,:;<>-]{9,}")  # longer than the end of ISO-8859-15
_RENAME_PAUSES_S = (0.02, 0.1, 0.3, 0.6)


def read_bytes(path: Path) -> bytes:
    """The content of a small file: lyrics, a project, a preset or a picture."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise SinglineError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_TEXT_BYTES:
        raise FormatError(f"{path} is too large: the limit is {MAX_TEXT_BYTES >> 20} MB.")
    return data


def encoding_of(data: bytes, name: str) -> str:
    """Judged by the words: a timed file is mostly numbers, which look like no language."""
    import chardet

    encoding = chardet.detect(_TIMES.sub(b" ", data), max_bytes=MAX_TEXT_BYTES)["encoding"]
    if encoding is None:
        raise FormatError(f"{name} is not a text file.")
    return encoding


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Text with `\\n` line ends and no byte order mark. `name` is for the error message."""
    encoding = encoding or encoding_of(data, name)
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise FormatError(f"{name} cannot be read as {encoding} text.") from error
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def spelling_names() -> Iterator[None]:
    """Wrap the encoding of text that may hold a file's name, which on Linux can be any bytes."""
    try:
        yield
    except UnicodeEncodeError as error:
        raise OutputError("The recording's name is not valid UTF-8; rename it.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes `path`'s place in one step if the block succeeds."""
    target = Path(os.path.realpath(path))  # write through a link, not over it
    try:
        if target.exists() and not os.access(target, os.W_OK):  # a rename would not ask
            raise OutputError(f"Cannot write {path}: it is read-only.")
        with draft_for(target) as draft:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            with suppress(OSError):  # a new file, or a drive with no permissions
                shutil.copymode(target, draft)
            rename(draft, target)
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error


def rename(source: Path, target: Path) -> None:
    """Windows refuses while any program has either open, as a virus scanner briefly does."""
    for pause_s in _RENAME_PAUSES_S:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause_s)
    source.replace(target)


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def write_own_file(path: Path, data: bytes) -> None:
    """Write into one of Singline's folders, which may not be there yet."""
    make_folder(path.parent)
    write_atomically(path, data)


def make_folder(folder: Path) -> None:
    """With its parents, unless it is there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"Cannot write into {folder}: {error.strerror}.") from error
