import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core.text.sheet import read_sheet
from singline.core.text.spoken import spoken_line
from singline.core.text.syllables import syllabify
from support.sheets import LATIN, spoken


def letters(first, last):
    return frozenset(map(chr, range(ord(first), ord(last) + 1)))


KANA = letters("ぁ", "ん") | letters("ァ", "ン") | {"ー"}
JAMO = letters("\u1100", "\u11ff")
EUROPEAN = LATIN | frozenset("çéñöü") | (letters("ά", "ώ") - {"ς"}) | letters("а", "я")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "“Don’t,” 'cause I'm RUNNIN’!", "don't cause i'm run|nin"),
        ("en", "21 & 1,000 in 1999", "twenty one and one thousand in nineteen ninety nine"),
        (
            "en",
            "3rd 80s $5 100% 007",
            "third eighties five dollars one hundred percent zero zero seven",
        ),
        ("es", "tú & yo, 21", "tu y yo veintiuno"),
        ("fr", "le 1er, 2e & 80", "le premier deuxieme et quatre vingts"),
        ("de", "99 Straßen", "neunundneunzig stra|ssen"),
        ("en", "lo-o-ove loooove sooo goood re-enter", "love love so good re |en|ter"),
        ("en", "f*** sh*t F**KING b****", "fuck shit fuck|ing bitch"),
        ("en", "**bold** ｗｉｄｅ ﬁne", "bold wide fine"),
        ("tr", "Akşam İÇİN ILIK gece dağ", "ak|sham i|chin i|lik ge|je da"),
        ("ja", "きゃー きっと ファン ちゃん", "kyaa kit to fa n cha n"),
        ("ja", "私は東京へ", "wa|ta|shi wa to|u|kyo|u e"),
        ("ja", "はなへ はは", "ha na he ha ha"),
        ("ja", "2人の運命(さだめ) 3", "fu|ta|ri no sa|da|me san"),
        ("zh", "银行 行走", "yin hang xing zou"),
        ("ko", "한국말 같이 좋아 baby", "han|gung|mal ga|chi jo|a ba|by"),
        ("ko", "all 4 you", "all four you"),
        ("ru", "Ёлка моя", "yol|ka mo|ya"),
        ("el", "ουρανός αγάπης", "u|ra|nos a|ga|pis"),
        ("he", "שלום שָׁלוֹם אני", "sha|lom sha|lom a|ni"),
        ("ar", "حبيبي كتاب", "ha|bi|bi ka|tab"),
        ("th", "หัวใจ น้ำตา เธอ", "hua|chai nam|ta thoe"),
        ("hi", "नमस्ते दिल", "na|ma|ste dil"),
    ],
)
def test_for_a_model_that_knows_only_latin_letters(language, text, expected):
    assert spoken(text, language) == expected
    assert spoken(unicodedata.normalize("NFD", text), language) == expected


def test_letters_that_a_model_knows_are_kept_and_near_ones_mapped():
    assert spoken("Été, señor", "fr", EUROPEAN) == "é|té se|ñor"
    assert spoken("ΦΩΣ φως ёлка", "el", EUROPEAN) == "φωσ φωσ ел|ка"
    assert spoken("ΦΩΣ ΑΣΤΡΑ", "el", EUROPEAN | {"ς"}) == "φως α|στρα"
    assert spoken("ışık çok", "tr", EUROPEAN | set("ışğ")) == "ı|şık çok"


def test_hangul_is_decomposed_for_a_model_that_knows_jamo():
    assert spoken("사랑", "ko", LATIN | JAMO) == unicodedata.normalize("NFD", "사|랑")


def test_kanji_fall_back_to_kana_one_word_at_a_time():
    assert spoken("夢は空へ", "ja", KANA | {"夢"}) == "夢| は そ|ら へ"
    assert spoken("夢(うそ)だ", "ja", KANA | {"夢"}) == "う|そ だ"
    assert spoken("ヴァイオリン", "ja", LATIN | letters("ぁ", "ん")) == "va い お り ん"


def test_vowel_points_are_dropped_for_a_model_that_lacks_only_those():
    assert spoken("שָׁלוֹם", "he", letters("א", "ת")) == "ש|לום"


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("Shivawn", ("shi", "vawn")),
        ("sh|ivawn", ("sh", "ivawn")),
        ("Ann", ("ann", "")),
        ("shi va nee 2", ("shi va ", "nee two")),
        ("", ("", "")),
    ],
)
def test_a_persons_spoken_form_is_shared_among_the_syllables(override, expected):
    (line,) = syllabify(read_sheet("Robin", "en")).lines
    line = replace(line, words=(replace(line.words[0], spoken=override),))
    assert spoken_line(line, "en", LATIN) == (expected,)


@settings(max_examples=300)
@given(
    st.text() | st.text("aeoİß'-*&$1٣½ .é\u0301夢見はきゃーっ々 사ᄀรักำๆ(שָלוםحب्नΣё"),
    st.sampled_from(["en", "fr", "tr", "ja", "zh", "ko", "he", "th", "xx", None]),
    st.sampled_from([LATIN, EUROPEAN, LATIN | KANA | JAMO, frozenset("ab")]),
)
def test_there_is_a_string_of_known_characters_for_each_syllable(text, language, alphabet):
    plain = read_sheet(text, language)
    for line in (*plain.lines, *syllabify(replace(plain, language=language or "en")).lines):
        found = spoken_line(line, language, alphabet)
        assert [len(word) for word in found] == [len(word.syllables) for word in line.words]
        assert set("".join(map("".join, found))) <= alphabet | {" "}
