from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core.song.document import Song, Source, Stamp
from singline.core.text.letters import folded
from singline.core.text.retype import retype
from singline.core.text.words import split_words
from singline.core.transcribe.biases import in_script
from singline.core.transcribe.captions import without_captions
from singline.core.transcribe.guess import Guess
from singline.core.transcribe.verses import verses
from singline.core.transcribe.voting import voted

CHORUS = "bring me the silver lantern home tonight"


def guessed(text):
    """A word that ends in ? is unsure."""
    return [Guess(f" {w.rstrip('?')}", 0.3 if "?" in w else 0.95, 0) for w in text.split()]


def after_voting(text):
    return "".join(guess.text for guess in voted(guessed(text))).strip()


@pytest.mark.parametrize("misheard", ["sliver?", "sill? fur?"])
def test_repeats_outvote_a_doubtful_reading(misheard):
    odd = CHORUS.replace("silver", misheard)
    assert after_voting(f"{CHORUS} {odd} {CHORUS}") == " ".join([CHORUS] * 3)


@pytest.mark.parametrize("changed", ["sliver", "golden?", "silver oh?"])
def test_a_chorus_may_change_a_word_that_is_clear_or_sounds_different(changed):
    text = f"{CHORUS} {CHORUS} {CHORUS.replace('silver', changed)}"
    assert after_voting(text) == text.replace("?", "")


def set_out(text, language="en"):
    """Each | is a rest of a second."""
    ids, words, ms = count(1), [], 0
    for phrase in text.split("|"):
        for word in split_words(phrase, language, ids):
            words.append(word.timed(Stamp(ms, Source.MODEL), Stamp(ms + 300, Source.MODEL)))
            ms += 300
        ms += 1000
    return Song(tuple(verses(words, language, ids)), next(ids))


def test_lines_break_at_breaths_and_stanzas_at_rests():
    verse = "we walked along the water, |and Anna saw the boats. |I told her all my stories |"
    song = set_out(f"{verse}|||||{verse}")
    stanza = "We walked along the water\nAnd Anna saw the boats\nI told her all my stories"
    assert song.sheet == f"{stanza}\n\n{stanza}"


def test_sentences_within_a_line_lose_their_stops_but_names_keep_their_capitals():
    assert set_out("oh. The sun and I love Rome.").sheet == "Oh, the sun and I love Rome"


def test_japanese_gains_no_spaces():
    assert set_out("さくらさくら、やよいのそらは|みわたすかぎり、かすみかくもか。", "ja").sheet == (
        "さくらさくら、やよいのそらは\nみわたすかぎり、かすみかくもか"
    )


@given(st.lists(st.sampled_from(["la ", "La. ", "night, ", "|", "||||", "é? "]), max_size=90))
def test_setting_out_keeps_every_word(parts):
    text = "oh " + "".join(parts)
    song = set_out(text)
    assert folded(song.sheet) == folded(text)
    assert all(line.words and line.text == line.typed for line in song.lines)


def test_retyping_a_word_ends_its_doubt_alone():
    song = set_out("sliver lantern home")
    song = song.map_lines(
        lambda line: replace(line, words=tuple(replace(it, unclear=True) for it in line.words))
    )
    assert [word.unclear for word in retype(song, "Silver lantern home").words] == [
        False,
        True,
        True,
    ]


def test_a_song_keeps_to_its_own_script_and_latin():
    assert in_script(" да", "ru") and in_script(" yeah", "el") and in_script(" да", None)
    assert not in_script(" да", "es") and not in_script("σ", "ru")


@pytest.mark.parametrize(
    ("written", "sung"),
    [
        ("vueltas canción Música", "vueltas canción"),
        ("mes larmes. Sous-titrage Société Radio-Canada", "mes larmes."),
        ("Thank you.", ""),
        ("Thank you for the music", "Thank you for the music"),
        ("Music is my only friend", "Music is my only friend"),
    ],
)
def test_captions_are_not_lyrics(written, sung):
    assert without_captions(guessed(written)) == guessed(sung)
