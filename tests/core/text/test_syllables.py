import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core.song.document import Line, Note, Song, Source, Stamp, Syllable, Word
from singline.core.text.sheet import read_sheet
from singline.core.text.syllables import syllabify

SPLITS = {
    "en": """fire eyes smiled lone|ly lit|tle peo|ple eve|ry|thing some|one may|be wan|ted wick|ed
        ro|ses go|ing go|in' did|n't you're rhy|thm qui|et li|on na|tion i|de|a be|yond a|way
        lo-o-ove b-b-ba|by twen|ty-|one T|V hmm yeah (hel|lo) f***|ing 1999""",
    "fr": """une table mu|sique chantent é|taient sou|vent vrai|ment l'a|mour qu'on jus|qu'à oi|seau
        pa|ys na|ïf po|ète mon|tagne an|née lu|mière""",
    "es": "dí|a ciu|dad quie|ro gue|rra po|e|ta pa|ís buey a|yer ai|re le|er cons|truir y",
    "it": "cuo|re mi|o gior|no fa|mi|glia que|sto not|te ac|qua miei pa|u|ra",
    "de": "Lie|be Feu|er Mäd|chen zwi|schen ver|ste|hen Träu|me Quel|le The|a|ter ü|ber|all",
    "pt": "co|ra|ção sau|da|de mãe di|a ra|i|nha á|gua fi|lho sa|iu",
    "nl": "lief|de vrij|heid nieu|we la|chen hui|zen",
    "pl": "nie cie|bie dziew|czy|na mi|łość na|u|ka",
    "cs": "srd|ce vlk tou|ha",
    "fi": "rak|kaus yö tai|vaan",
    "tr": "gü|ze|lim sa|at doğ|ma|dan İs|tan|bul",
    "ru": "лю|бовь мо|я вой|на в",
    "el": "α|γά|πη καρ|διά εί|ναι ου|ρα|νός",
    "ko": "사|랑|해 ba|by",
    "ja": "shi|n|ji|te kit|to ko|n|ni|chi|wa ko|n'|ya ryū se|n|se|i",
    "he": "ש|לום לי|לה",
    "ar": "ح|بي|بي قل|بي",
    "th": "หัว|ใจ อา|กาศ เธอ",
    "hi": "न|म|स्ते दिल",
}


def splits(text, language):
    song = syllabify(read_sheet(text, language))
    return ["|".join(syllable.text for syllable in word.syllables) for word in song.words]


@pytest.mark.parametrize("language", SPLITS)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_syllables_follow_each_languages_sounds(language, form):
    expected = unicodedata.normalize(form, SPLITS[language]).split()
    assert splits(" ".join(expected).replace("|", ""), language) == expected


@pytest.mark.parametrize("language", ["es", "it", "en"])
def test_a_sigh_is_one_syllable(language):
    assert splits("Ooh, aah", language) == ["Ooh,", "aah"]


def test_each_line_follows_its_own_language():
    text = "kaze no naka de\ntake me home\n空を take"
    assert splits(text, "ja") == [
        "ka|ze",
        "no",
        "na|ka",
        "de",
        "take",
        "me",
        "home",
        "空|",
        "を",
        "take",
    ]
    assert splits("come conmigo\nI will come to you", "es")[::4] == ["co|me", "come"]


def readings(text):
    words = syllabify(read_sheet(text, "ja")).words
    return [[(part.text, part.reading) for part in word.syllables] for word in words]


def test_kanji_get_a_syllable_for_each_mora():
    assert readings("「東京」へ行く2人") == [
        [("「東京」", "と"), ("", "う"), ("", "きょ"), ("", "う")],
        [("へ", "")],
        [("行", "い")],
        [("く", "")],
        [("2人", "ふ"), ("", "た"), ("", "り")],
    ]


@pytest.mark.parametrize(
    "typed",
    ["運命(さだめ)", "運命（さだめ）", "運命《さだめ》", "｜運命《さだめ》", "{運命|さだめ}"],
)
def test_typed_furigana_win_over_the_dictionary(typed):
    assert readings(f"の{typed}だ")[1] == [("運命", "さ"), ("", "だ"), ("", "め")]
    (line,) = read_sheet(f"の{typed}だ").lines
    assert (line.text, line.words[1].typed) == ("の運命だ", typed)


def test_a_chant_in_brackets_is_not_furigana():
    (line,) = read_sheet("空(ラララ)").lines
    assert [word.backing for word in line.words] == [False, True, True, True]


def syllabified(word):
    return next(syllabify(Song((Line(1, (word,)),), 3, language="en")).words)


def test_outer_times_and_ids_are_kept():
    start, end = Stamp(100, Source.PERSON), Stamp(900, Source.IMPORT)
    word = syllabified(Word(2, (Syllable("river", start, end),)))
    assert word == Word(2, (Syllable("ri", start), Syllable("ver", None, end)))


def test_splits_from_a_person_or_a_file_are_kept():
    whole = Word(2, (Syllable("river"),))
    for word in (
        replace(whole, split_by_person=True),
        replace(whole, syllables=(Syllable("r"), Syllable("iver"))),
        replace(whole, syllables=(Syllable("river", notes=(Note(0, 100),)),)),
    ):
        assert syllabified(word) == word


@given(
    st.text() | st.text("aeiouybcnrst'-* é\u0301夢見きゃーっ2 사รัก(שלום"),
    st.sampled_from([*SPLITS, "xx"]),
)
def test_splitting_never_changes_the_text(text, language):
    song = syllabify(read_sheet(text, language))
    assert song.sheet == text
    assert all(word.syllables[0].text for word in song.words)
    assert syllabify(song) == song
