"""Music libraries made of the bundled clip."""

import wave
from itertools import groupby

from singline.core.audio import tags
from singline.core.base.folders import cache_folder
from support.demo import DEMO_AUDIO, DEMO_LYRICS, demo_words

SHEET = DEMO_LYRICS.read_text("utf-8")
OTHER_SHEET = (
    "Purple engines hammer concrete\nNobody bought the seventh ticket\n"
    "Juggling cabbages in Moscow\nMy accountant rides a zebra\n"
)


def own_ledger(folder, monkeypatch):
    """A home of its own, with the usual cache of models and hearings."""
    cache = cache_folder()
    cache.mkdir(parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    (folder / "cache").symlink_to(cache)
    monkeypatch.setenv("SINGLINE_HOME", str(folder))


def add_song(folder, name, *, tagged=None, **sheets):
    """Each keyword is a suffix, with the text of the file that has it."""
    audio = folder / f"{name}.ogg"
    audio.parent.mkdir(parents=True, exist_ok=True)
    with_tags = tagged and tags.with_lyrics(DEMO_AUDIO, tags.Lyrics(tagged, []))
    audio.write_bytes(with_tags or DEMO_AUDIO.read_bytes())
    for suffix, text in sheets.items():
        audio.with_suffix(f".{suffix}").write_text(text, "utf-8")
    return audio


def add_silence(folder, name, seconds=20):
    """With no tags, so that its name gives the artist and the title."""
    with wave.open(str(folder / f"{name}.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 8000 * seconds))


def line_synced(late_ms=0):
    starts = [next(words)[1] for _, words in groupby(demo_words(), lambda word: word[3])]
    rows = zip(starts, SHEET.strip().splitlines(), strict=True)
    return "".join(f"[00:{(ms + late_ms) / 1000:05.2f}]{text}\n" for ms, text in rows)


def word_synced(word="Hello"):
    """Times that a batch keeps, and so needs no model for."""
    return f"[00:01.00]<00:01.00>{word} <00:02.50>there<00:03.00>\n"


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }
