"""The sample songs' sheets, clean and as they might be pasted."""

import json
import unicodedata

import pytest

from singline.core.text.language import detect_language
from singline.core.text.sheet import describe_asides, read_sheet
from support.shared import SONGS, needs_shared
from support.sheets import spoken

pytestmark = needs_shared
FOLDERS = sorted(path.parent for path in SONGS.glob("*/lyrics.txt"))
each_song = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def load(folder):
    meta = json.loads((folder / "meta.json").read_text(encoding="utf-8"))
    return (folder / "lyrics.txt").read_text(encoding="utf-8"), meta["language"]


@each_song
def test_a_clean_sheet_is_all_sung(folder):
    text, language = load(folder)
    song = read_sheet(text)
    assert [line.text for line in song.lines] == [
        row.strip() for row in text.split("\n") if row.strip()
    ]
    assert describe_asides(song) == []
    assert detect_language(song) == language


def from_a_lyric_site(rows):
    body = []
    for index, row in enumerate(rows):
        body += ["", f"[Verse {index // 4 + 1}: Ana]"] if index % 4 == 0 else []
        body.append(row.replace("'", "’"))
    return ["7 Contributors", "Night Bus Lyrics", *body[:-1], body[-1] + "12Embed"]


def from_a_songbook(rows):
    body = [each for row in rows for each in ("Am    F   G", "  " + row.replace(" ", " [C]", 1))]
    return ["Night Bus", "Words and music by Ana Moss", "Capo 2", "", "VERSE 1:", *body]


def from_a_chat(rows):
    body = [f"🎵 {row.upper().replace(' ', '  ')} ❤️\u00a0" for row in rows]
    return ["The Larks - Night Bus", "", *[unicodedata.normalize("NFD", row) for row in body]]


@each_song
@pytest.mark.parametrize("mess", [from_a_lyric_site, from_a_songbook, from_a_chat])
def test_a_messy_copy_is_spoken_like_the_clean_sheet(folder, mess):
    text, language = load(folder)
    messy = "\n".join(mess([row for row in text.split("\n") if row]))
    assert spoken(messy) == spoken(text, language)
