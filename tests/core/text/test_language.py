import subprocess
import sys

import pytest

from singline.core.text.language import detect_language
from singline.core.text.sheet import read_sheet

SONGS = {
    "en": "The kettle hums and I don't know\nwhat it was that you wanted from me",
    "es": "la tetera canta y yo no sé\nqué es lo que quieres de mí, pero estoy sin ti",
    "pt": "a chaleira canta e eu não sei\no que você quer de mim, mas vou sem meu barco",
    "fr": "la bouilloire chante et je ne sais pas\nce que tu veux de moi dans mon bateau",
    "de": "der Kessel singt und ich weiß nicht\nwas du von mir noch willst",
    "it": "il bollitore canta e io non so\nche cosa vuoi da me, ma sono ancora qui",
    "nl": "de ketel zingt en ik weet niet\nwat jij nog van mij wil",
    "pl": "czajnik śpiewa a ja nie wiem\nczego jeszcze ode mnie chcesz, bo jestem już tylko tu",
    "tr": "çaydanlık şarkı söylüyor\nkağıttan gemiler ırmakta yüzüyor",
    "ru": "чайник поёт и я не знаю\nчто ты ещё хочешь от меня",
    "uk": "чайник співає і я не знаю\nщо ти ще хочеш від мене",
    "el": "ο βραστήρας τραγουδάει",
    "he": "הקומקום שר",
    "ar": "الغلاية تغني في بيتي و أنا لا أعرف",
    "th": "กาน้ำร้องเพลง",
    "zh": "纸船慢慢走",
    "ja": "紙の舟 carry me over\n今日も雨",
    "ko": "종이배가 떠나가네\nCarry me over, let it rain",
    "cy": "mae'r tegell yn canu yn y gegin\nac mae'r gath yn cysgu wrth y ffenestr",
}


@pytest.mark.parametrize("language", SONGS)
def test_languages(language):
    assert detect_language(read_sheet(SONGS[language])) == language


def test_romanised_songs():
    assert detect_language(read_sheet("kami no fune ga kawa wo yuku\nkyou mo ame ga furu")) == "ja"
    assert detect_language(read_sheet("jongibaega tteonagane\noneuldo neoreul gidaryeo")) == "ko"


def test_headings_and_chants_do_not_sway_it():
    text = "[Verse: The Band]\n" + "la la la la\n" * 9 + SONGS["de"]
    assert detect_language(read_sheet(text)) == "de"


def test_a_song_with_no_words_still_gets_a_language():
    assert detect_language(read_sheet("")) == detect_language(read_sheet("oh 1 2")) == "en"


def test_a_latin_song_loads_no_dictionary_or_model():
    script = f"""
import sys
from singline.core.text import sheet, spoken, syllables
for line in syllables.syllabify(sheet.read_sheet({SONGS["fr"]!r})).lines:
    spoken.spoken_line(line, "fr", frozenset("abcdefghijklmnopqrstuvwxyz"))
heavy = "budoux fugashi numpy py3langid pypinyin rapidfuzz unicode_rbnf".split()
print([name for name in heavy if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
