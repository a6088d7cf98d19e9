"""Each song's entry and sound on disk, from which a stopped run resumes."""

from contextlib import suppress
from pathlib import Path

import msgspec

from singline.core.base.files import make_folder, write_atomically
from singline.core.learn.corpus.entry import Entry

_SONGS = "songs"


def entry_file(corpus: Path, song_id: str) -> Path:
    return corpus / _SONGS / f"{song_id}.json"


def wav_file(corpus: Path, song_id: str) -> Path:
    return corpus / _SONGS / f"{song_id}.wav"


def save_entry(corpus: Path, entry: Entry, wav: bytes) -> None:
    """An entry vouches for the sound beside it, so it is removed first and written last."""
    make_folder(corpus / _SONGS)
    entry_file(corpus, entry.id).unlink(missing_ok=True)
    write_atomically(wav_file(corpus, entry.id), wav)
    write_atomically(entry_file(corpus, entry.id), msgspec.json.encode(entry))


def load_entry(corpus: Path, song_id: str) -> Entry:
    return msgspec.json.decode(entry_file(corpus, song_id).read_bytes(), type=Entry)


def is_current(corpus: Path, song_id: str, inputs: str) -> bool:
    with suppress(OSError, msgspec.DecodeError):
        return load_entry(corpus, song_id).inputs == inputs and wav_file(corpus, song_id).is_file()
    return False


def saved_ids(corpus: Path) -> set[str]:
    return {path.stem for path in (corpus / _SONGS).glob("*.json")}
