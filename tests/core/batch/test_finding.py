import os
import unicodedata

import pytest

from singline.core import Progress, SinglineError
from singline.core.batch.finding import find_songs


def found(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("la la")
    return {
        song.audio.relative_to(folder).as_posix(): [path.name for path in song.lyrics]
        for song in find_songs(folder, Progress())
    }


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        (["Café 1.5.txt", "Café 1.5.lrc"], ["Café 1.5.lrc", "Café 1.5.txt"]),
        (["CAFÉ 1.5.LRC"], ["CAFÉ 1.5.LRC"]),
        ([apart := unicodedata.normalize("NFD", "Café 1.5.txt")], [apart]),
        (["Café 1.5.mp3.lrc"], ["Café 1.5.mp3.lrc"]),
        (["Café 1.5.fr.vtt"], ["Café 1.5.fr.vtt"]),
        (["Café 1.5.fr.vtt", "Café 1.5.en.vtt"], []),
        (["Lyrics/Café 1.5.txt"], ["Café 1.5.txt"]),
        (["lyrics.txt", "notes.txt"], ["lyrics.txt"]),
        (["lyrics.txt", "Another.mp3"], []),
        (["Café 1.txt", "Elsewhere/Café 1.5.txt"], []),
        (["Bo - Café 1.5.lrc"], ["Bo - Café 1.5.lrc"]),
        (["Bo - Café 1.5.lrc", "Al - Café 1.5.lrc"], []),
        (["Bo - Café 1.5.lrc", "02 - Café 1.5.mp3"], []),
        (["Bo - Café 1.5.lrc", "Bo - Café 1.5.mp3"], []),
    ],
)
def test_lyrics_are_found_as_people_keep_them(music, others, expected):
    assert found(music, "Café 1.5.MP3", *others)["Café 1.5.MP3"] == expected


def test_lyrics_need_no_track_number_but_may_not_name_another_artist(music):
    names = "06 - Tide.mp3", "tide.txt", "07 - Bo - Up.mp3", "Al - Up.txt"
    assert found(music, *names) == {"06 - Tide.mp3": ["tide.txt"], "07 - Bo - Up.mp3": []}


def test_what_is_not_a_song_is_passed_over(music):
    (music / "a.lrc").write_text("\ufeff\r\n")
    (music / "folder.mp3").mkdir()
    os.mkfifo(music / "pipe.mp3")
    litter = ["._a.mp3", ".Trash/b.mp3", "@eaDir/a.mp3", "a.vocals.wav", "cover.jpg"]
    assert found(music, "a.mp3", "x/y/b.flac", *litter) == {"a.mp3": [], "x/y/b.flac": []}


def test_links_are_followed_but_no_song_comes_twice(music, tmp_path):
    (tmp_path / "drive").mkdir()
    (tmp_path / "drive" / "b.mp3").touch()
    for name, target in {"drive": "drive", "drive 2": "drive", "a link": "music/z"}.items():
        (music / name).symlink_to(tmp_path / target)
    (tmp_path / "drive" / "back").symlink_to(music)
    assert list(found(music, "z/a.mp3")) == ["drive/b.mp3", "z/a.mp3"]


def test_a_missing_folder_is_named(music):
    with pytest.raises(SinglineError, match="nowhere is not a folder"):
        find_songs(music / "nowhere", Progress())
