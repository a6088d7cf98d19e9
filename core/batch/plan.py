"""What a batch would do with each song. Planning loads no model and makes no file."""

import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from singline.core.audio import tags
from singline.core.base.errors import OutputError, SinglineError
from singline.core.base.files import read_bytes
from singline.core.base.progress import Progress
from singline.core.batch import ledger
from singline.core.batch.finding import Found, find_songs, name_key
from singline.core.batch.items import Inputs, Item, Options, Status
from singline.core.formats import embedded
from singline.core.formats.format import Format
from singline.core.formats.registry import format_for
from singline.core.models.store import digest
from singline.core.song.project import SUFFIX

_NEVER_REPLACED = (SUFFIX, ".lrc", ".txt")  # the kinds in which people keep their only copy


def plan(folder: Path, options: Options, progress: Progress) -> list[Item]:
    """Every song under the folder. Those that there is work to do on are `WAITING`."""
    options.listening.check()
    root, format = folder.resolve(), format_for(Path(), options.format)
    target = options.out.resolve() if options.out else root
    if format is embedded.FORMAT and target == root:
        raise OutputError("Tagged copies need a folder of their own; name one with --out.")
    suffix = _suffix(format, options.suffix)
    songs = find_songs(folder, progress, skip=target)
    if not songs:
        raise SinglineError(f"{folder} holds no audio or video files.")
    items, listing = [], cache(_listing)
    for done, found in enumerate(songs):
        progress.step("Checking the songs", done, len(songs))
        name = found.audio.relative_to(root)
        place = target / name
        output = place if format is embedded.FORMAT else place.with_suffix(suffix)
        project = _as_spelled(place.with_suffix(SUFFIX), listing)
        item = Item(str(name), found.audio, _as_spelled(output, listing), project)
        try:
            items.append(_decided(item, found, options))
        except SinglineError as error:
            items.append(item.ending(Status.FAILED, str(error)))
    return _one_for_each_output(items)


def obstacle(path: Path, *, force: bool) -> str:
    """Why a batch may not write here, if it may not."""
    if not os.path.lexists(path) or ledger.is_ours(path):
        return ""
    if force and path.suffix.lower() not in _NEVER_REPLACED:
        return ""
    return f"{path.name} is there already."


def _suffix(format: Format, asked: str | None) -> str:
    if not asked:
        return format.suffix
    suffix = f".{asked.lower().removeprefix('.')}"
    if suffix not in format.suffixes:
        raise OutputError(f"A file of {format.name} must end in {' or '.join(format.suffixes)}.")
    return suffix


def _decided(item: Item, found: Found, options: Options) -> Item:
    item, text = _with_lyrics(item, found, options)
    if not options.force:
        for path, status in ((item.project, Status.HELD), (item.output, Status.UNCHANGED)):
            note = ledger.note_if_current(path, item.audio, item.inputs)
            if note is not None and bool(note) == (status is Status.HELD):
                return item.ending(status, note)
    if reason := obstacle(item.output, force=options.force):
        return item.ending(Status.LEFT_ALONE, reason)
    if _says_instrumental(text):
        return item.ending(Status.INSTRUMENTAL)
    folder = next(parent for parent in item.output.parents if os.path.lexists(parent))
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise OutputError(f"Cannot write in {folder}; name another folder with --out.")
    return item if item.lyrics else item.ending(Status.NO_LYRICS)


def _with_lyrics(item: Item, found: Found, options: Options) -> tuple[Item, bytes]:
    """A project that a person saved comes first, and what an earlier batch wrote comes last."""
    held = [item.project] if item.project.is_file() else []
    files = [path for path in dict.fromkeys([*held, *found.lyrics]) if path != item.output]
    theirs = next((path for path in files if not ledger.is_ours(path)), None)
    lyrics = theirs or next((path for path in files if path != item.project), None)
    try:
        stat, text = item.audio.stat(), _text_of(theirs, item.audio)
    except OSError as error:
        raise SinglineError(f"Cannot read {item.audio}: {error.strerror}.") from error
    inputs = Inputs(
        options=_options_digest(options),
        lyrics=digest(text) if theirs else "",
        stamp=digest(stat.st_size, stat.st_mtime_ns),
    )
    return item._replace(lyrics=lyrics, inputs=inputs), text


def _options_digest(options: Options) -> str:
    """Of those that bear on a file's content."""
    listening, look = options.listening._replace(device="", use_cache=True), options.look
    return digest(options.format, listening, look.preset, sorted(look.changes.items()))


def _text_of(lyrics: Path | None, audio: Path) -> bytes:
    if lyrics != audio:
        return read_bytes(lyrics) if lyrics else b""
    text, synchronised = tags.read_lyrics(audio)
    return (text + "".join(map(repr, synchronised))).encode(errors="replace")


def _says_instrumental(text: bytes) -> bool:
    """As lyric fetchers write it: the bare word, or `[au: instrumental]`."""
    letters = re.sub(r"[\W\d]", "", text[:1000].decode(errors="backslashreplace")).lower()
    return len(text) < 1000 and letters.removeprefix("au") == "instrumental"


def _listing(folder: Path) -> dict[str, Path]:
    try:
        return {name_key(path.name): path for path in folder.iterdir()}
    except OSError:
        return {}


def _as_spelled(path: Path, listing: Callable[[Path], dict[str, Path]]) -> Path:
    """`Song.ELRC` is `song.elrc` to most disks and players."""
    return path if os.path.lexists(path) else listing(path.parent).get(name_key(path.name), path)


def _one_for_each_output(items: list[Item]) -> list[Item]:
    """`Song.flac` and `Song.mp3` share one file of lyrics, which goes to the first that has any."""
    order = {Status.UNCHANGED: 0, Status.HELD: 0, Status.NO_LYRICS: 2, Status.FAILED: 2}
    owners: dict[tuple[Path, str], Item] = {}
    result = {}
    for item in sorted(items, key=lambda item: order.get(item.status, 1)):
        owner = owners.setdefault((item.output.parent, name_key(item.output.name)), item)
        shared = item.ending(Status.LEFT_ALONE, f"It shares its name with {owner.audio.name}.")
        result[item.audio] = item if owner is item else shared
    return [result[item.audio] for item in items]
