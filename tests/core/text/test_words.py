from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from singline.core.text.letters import has_letter
from singline.core.text.words import split_words


def words(text, language=None):
    return [word.text for word in split_words(text, language, count())]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("don't stop-start, 1,000 times", ["don't", "stop-start,", "1,000", "times"]),
        ("« Quoi ? » dit-il - ¿ verdad ?", ["« Quoi ? »", "dit-il -", "¿ verdad ?"]),
        ("♪ you & me ❤️ 1️⃣ now ♪", ["♪ you", "&", "me ❤️ 1️⃣", "now ♪"]),
        ("wait...go—now,please", ["wait...", "go—", "now,", "please"]),
        ('he said "go" (\'cause f*** it)', ["he", "said", '"go"', "('cause", "f***", "it)"]),
        ("キャーって叫ぶ", ["キャーっ", "て", "叫", "ぶ"]),
        ("「東京の空」、Sky色", ["「東京", "の", "空」、", "Sky", "色"]),
        ("か\u3099んは\u3099れ ｶﾞﾝﾊﾞﾚ", ["か\u3099", "ん", "は\u3099", "れ", "ｶﾞ", "ﾝ", "ﾊﾞ", "ﾚ"]),
        ("纸船，慢慢走", ["纸", "船，", "慢", "慢", "走"]),
        ("ฉันรักเธอมาก", ["ฉัน", "รัก", "เธอ", "มาก"]),
        ("종이배가 떠나가네", ["종이배가", "떠나가네"]),
        ("שָׁלוֹם לך", ["שָׁלוֹם", "לך"]),
        ("...", ["..."]),
        ("  ", []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_a_run_of_kanji_is_one_word_only_in_japanese():
    assert words("未来", "ja") == ["未来"]
    assert words("未来", "zh") == ["未", "来"]


@given(st.text() | st.text("ab (),.-'&1 きゃー夢รัก♪\u200b\u0301"))
def test_words_join_to_their_text_and_each_can_be_timed(text):
    found = split_words(text, None, count())
    assert "".join(word.text + word.space for word in found) == text.lstrip()
    assert len(found) < 2 or all(has_letter(w.text) or set(w.text) & set("&＆+") for w in found)
