import pytest
from hypothesis import given
from hypothesis import strategies as st

from singline.core.align.sounds import ALPHABET, SOUNDS, sounds_of


@pytest.mark.parametrize(
    ("language", "word", "sounds"),
    [
        ("en", "night", "nait"),
        ("en", "ma|king", "ma|kin"),
        ("fr", "beau|coup", "bo|ku"),
        ("es", "hue|llas", "ue|jas"),
        ("de", "schlie|fen", "Sli|fen"),
        (None, "co|ci|na", "ko|si|na"),
    ],
)
def test_spellings(language, word, sounds):
    found = sounds_of(tuple(word.split("|")), language)
    assert "|".join("".join(SOUNDS[n] for n in part) for part in found) == sounds


@given(
    st.lists(st.text(sorted(ALPHABET), min_size=1, max_size=5), min_size=1, max_size=4),
    st.sampled_from(["en", "fr", "es", "de", "it", "ja", None]),
)
def test_every_syllable_has_a_sound(syllables, language):
    found = sounds_of(tuple(syllables), language)
    assert len(found) == len(syllables)
    assert all(found)
