import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from singline.core.base.errors import LyricsError
from singline.core.song.document import Origin
from singline.core.text.plan import MAX_CHARACTERS, MAX_ROWS
from singline.core.text.sheet import describe_asides, read_sheet
from support.invariants import violations
from support.sheets import CHORUS, SECOND_VERSE, VERSE, asides, sheet, spoken, sung

SONG = [*VERSE, *CHORUS, *SECOND_VERSE]
PIECES = [
    *["\n", "\n", "\n\n", " ", " ", "\t", "\u00a0", "\u3000", "\u200b", "\r", "\ufeff", "\x00"],
    *["[Chorus]", "Verse 2:", "(x2)", " x3", "[Am]", "G  D", "Ana: ", "Ben: ", "[Ana]", "1. "],
    *["(", ")", "[", "]", "«", "»", "-", "*", "&", "♪", "❤️", "...", "Embed", "You might also like"],
    *[
        "la",
        "Rain",
        "e\u0301",
        "12",
        "f***",
        "夢",
        "(ゆめ)",
        "《ゆ》",
        "きゃー",
        "사랑",
        "รัก",
        "שלום",
    ],
    *["yume", "by Ana", "Title: ", "{夢|ゆめ}", "(spoken)", "｜"],
]
sheets = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=30).map("".join))


@settings(max_examples=400)
@given(sheets)
def test_any_text_comes_back_exactly_as_typed(text):
    song = read_sheet(text)
    assert song.sheet == text
    assert violations(song) == []
    assert all(word.text and not word.space.strip() for word in song.words)


@pytest.mark.parametrize(
    "heading",
    [
        *["[Chorus]", "(Chorus)", "{Chorus}", "Chorus:", "CHORUS", "Chorus", "**Chorus**"],
        *["# Chorus", "-- Chorus --", "[Verse 2]", "Verse 2:", "Verse 2", "2nd verse", "VERSE II"],
        *["[Pre-Chorus]", "[Bridge]", "Bridge:", "[Hook: Ana & Ben]", "Verse 1: Ana", "[Outro]"],
        *["Estribillo:", "[Refrain]", "[Couplet 1 : Ana]", "2. Strophe", "Refrão", "Припев:"],
        *[
            "【サビ】",
            "[후렴]",
            "Nakarat:",
            "🎵 [Chorus] 🎵",
            "\u200b[Chorus]\u00a0",
            "Chorus (Ana)",
        ],
        *["{c: Chorus}", "[Verse One]", "[Coro]", "[Final Chorus]", "[Chorus - both]"],
    ],
)
def test_headings_are_set_aside(heading):
    song = read_sheet(sheet(VERSE, [heading, *CHORUS]))
    assert [line.text for line in song.lines] == [*VERSE, *CHORUS]
    assert asides(song) == [("heading", heading)]


LOOKALIKES = [
    *["Chorus of crows in the morning", "Bridge over the mill stream", "Verse after verse"],
    *["Intro to the rest of my life", "Hook, line and sinker", "Repeat after me", "Bridge"],
    *["Solo", "Break", "Drop", "Hook", "End", "Refrain from tears", "And so she told me:"],
    *["Am I", "A", "Am", "A B C", "La la la", "Do re mi", "Be a dad", "Bad", "E", "Ah", "Fade"],
    *["Written by the wind and rain", "Music by the fire", "Music: it keeps me warm", "Share"],
    *["Listen: the kettle is calling", "Dear John: I have gone", "Words", "By the river", "Lyrics"],
    *["You might also like the rain", "Embed it in your heart", "4x4", "Two x two", "1 2 3 4"],
    *[
        "(oh yeah)",
        "[oh yeah]",
        "[Oh Yeah]",
        "(Forever)",
        "Guitar",
        "Piano in the dark",
        "Part one",
    ],
    *["Title of my heart", "Oh - oh", "It's 5:30 again", "Solo tú", "Spoken", "Again", "Rap"],
]


@pytest.mark.parametrize("line", LOOKALIKES)
def test_a_sung_line_is_never_dropped_for_its_looks(line):
    for rows in ([line, *SONG], [*VERSE, line, *CHORUS], [*SONG, line]):
        assert sung("\n".join(rows)) == rows
    assert line in sung(sheet(VERSE, [line, *CHORUS]))
    assert line in sung(sheet(["[Verse]", *VERSE], ["[Chorus]", CHORUS[0], line, CHORUS[1]]))


def test_a_line_that_reads_like_a_credit_is_sung_among_lines():
    rows = [*VERSE, "Written by Fate", *CHORUS, "Music: a © sign", *CHORUS, "Music by Moonlight"]
    assert sung("\n".join(rows)) == rows


def test_an_everyday_word_is_a_heading_among_headings_like_it():
    text = sheet(["Verse", *VERSE], ["Chorus", *CHORUS], ["Bridge", *SECOND_VERSE])
    assert sung(text) == SONG


@pytest.mark.parametrize(
    ("head", "title", "artist"),
    [
        ("Paper Boats\n\n", "Paper Boats", ""),
        ("PAPER BOATS\n\n", "PAPER BOATS", ""),
        ("Kettle\n\n", "Kettle", ""),
        ("# Paper boats\n\n", "Paper boats", ""),
        ("Paper boats\n===========\n", "Paper boats", ""),
        ("Paper Boats\nThe Larks\n\n", "Paper Boats", "The Larks"),
        ("Paper boats\nby Ana Moss\n\n", "Paper boats", "Ana Moss"),
        ("Paper Boats\nby Ana Moss\n", "Paper Boats", "Ana Moss"),
        ("Paper Boats\n\nby Ana Moss\n\n", "Paper Boats", "Ana Moss"),
        ("Paper Boats by Ana Moss\n\n", "Paper Boats", "Ana Moss"),
        ("The Larks - Paper Boats\n", "Paper Boats", "The Larks"),
        ("The Larks – Paper Boats Lyrics\n\n", "Paper Boats", "The Larks"),
        ('"Paper Boats" lyrics\n', "Paper Boats", ""),
        ("Title: Paper boats\nArtist: The Larks\nAlbum: Puddles\n", "Paper boats", "The Larks"),
        ("Paper boats\nWords and music by Ana Moss\n", "Paper boats", ""),
        ("Paper boats\n(Lyrics: Ana Moss)\nMusic: trad.\n© 2020 Ana\n\n", "Paper boats", ""),
        ("Paper boats\nWritten by ana_moss\nProducer: ben\n\n", "Paper boats", ""),
        ("[ti:Paper Boats]\n[ar:The Larks]\n", "Paper Boats", "The Larks"),
        ("{title: Paper Boats}\n{artist: The Larks}\n", "Paper Boats", "The Larks"),
        ("紙の舟\n作詞：山田\n作曲：川田\n\n", "紙の舟", ""),
        ("Paper Boats\nLos Barcos\n\n", "Paper Boats", "Los Barcos"),
        ("Paper Boats\nby anamoss\n\n", "Paper Boats", "anamoss"),
        ("Los Barcos - Paper boats\n", "Paper boats", "Los Barcos"),
        ("Paper boats\n\n[Chorus]\n", "Paper boats", ""),
        ("Paper boats\n\n[Verse 1]\n", "Paper boats", ""),
        ("3 Contributors\nTranslations\nEspañol\nPaper Boats Lyrics\n", "Paper Boats", ""),
    ],
)
def test_a_title_and_credits_above_the_text(head, title, artist):
    song = read_sheet(head + sheet(VERSE, CHORUS, SECOND_VERSE))
    assert [line.text for line in song.lines] == SONG
    assert (song.title, song.artist) == (title, artist)


@pytest.mark.parametrize(
    "opening",
    [
        ["Oh Oh Oh"],
        ["Hello"],
        ["Yeah!"],
        ["Wake up, little one"],
        ["Hey", "Hey"],
        ["(Ooh)"],
        ["Go"],
    ],
)
def test_a_short_first_stanza_is_sung(opening):
    assert sung(sheet(opening, VERSE, CHORUS)) == [*opening, *VERSE, *CHORUS]


def test_a_sheet_of_one_line_is_not_its_own_title():
    assert sung("Paper Boats\n") == ["Paper Boats"]


def test_page_text_is_set_aside_even_when_stuck_to_a_line():
    text = "\n".join(
        [
            "12 ContributorsPaper Boats Lyrics[Verse 1]",
            *VERSE,
            "See The Larks LiveGet tickets as low as $20",
            "You might also like",
            *["Night Bus", "Ana Moss", "Wet Socks", "The Larks", "So it goes", "Ben Reed"],
            "[Chorus]",
            *[f"<i>{line}</i><br>" for line in CHORUS],
            *["See The Larks Live", "Get tickets as low as $20", "0:42", "[Music]"],
            f"You might also like{SECOND_VERSE[0]}",
            f"{SECOND_VERSE[1]}42Embed",
            "",
            *["Submit Corrections", "Writer(s): Ana Moss", "Share", "https://example.org/boats"],
            *["Lyrics © Puddle Music", "-----", "Source: Musixmatch"],
        ]
    )
    assert sung(text) == SONG


@pytest.mark.parametrize(
    "chords",
    [
        *["Am   F   C   G", "C G Am F", "G/B  Cadd9 D7sus4", "| C | G | x2", "F#m", "G       D"],
        *["Lam  Rem  Sol7", "e|--0--2h3--|", "Capo 2", "Intro: G D Em C", "[G] [D]", "N.C."],
    ],
)
def test_rows_of_chords(chords):
    song = read_sheet("\n".join([chords, VERSE[0], chords, VERSE[1]]))
    assert [line.text for line in song.lines] == VERSE
    assert asides(song) == [("chords", chords)] * 2


def test_a_lone_chord_counts_in_a_sheet_of_chords():
    assert sung("\n".join(["Dm  G7", VERSE[0], "A", VERSE[1], "La la la"])) == [*VERSE, "La la la"]
    assert sung("\n".join(["G", VERSE[0], "C", VERSE[1]])) == VERSE


def test_chords_and_directions_inside_a_line():
    (line,) = read_sheet("[Am] Paper bo[G]ats, [laughs] carry [C/E]me [D]").lines
    assert line.text == "Paper boats, carry me"
    assert [word.typed for word in line.words] == [
        "[Am] Paper",
        "bo[G]ats,",
        "[laughs] carry",
        "[C/E]me [D]",
    ]


@pytest.mark.parametrize("direction", ["(guitar solo)", "[Instrumental break]", "*fade out*", "♪"])
def test_directions(direction):
    assert sung("\n".join([*VERSE, direction, *CHORUS])) == [*VERSE, *CHORUS]


def test_bracketed_words_are_backing():
    first, second = read_sheet("Carry me (carry me, oh) over(over)\n(far away)").lines
    assert [word.text for word in first.words if word.backing] == ["(carry", "me,", "oh)", "(over)"]
    assert all(word.backing for word in second.words)


def test_singers_take_turns():
    rows = ["Ana: one boat", "two boats", "Ben: three boats", "(Both) all of them", "[Ana] mine"]
    lines = read_sheet("\n".join(rows)).lines
    assert [(line.prefix, line.voice, line.text) for line in lines] == [
        ("Ana: ", "Ana", "one boat"),
        ("", "Ana", "two boats"),
        ("Ben: ", "Ben", "three boats"),
        ("(Both) ", "Both", "all of them"),
        ("[Ana] ", "Ana", "mine"),
    ]


@pytest.mark.parametrize("tag", ["Both: ", "ANA: ", "[Ana] ", "男："])
def test_a_single_tag_that_is_plainly_one(tag):
    assert sung(tag + sheet(VERSE)) == VERSE


def test_a_heading_names_the_singer_of_its_section():
    text = sheet(["[Verse: Ana]", *VERSE], ["[Chorus]", *CHORUS], ["[Ben]", *SECOND_VERSE])
    assert [line.voice for line in read_sheet(text).lines] == ["Ana", "Ana", "", "", "Ben", "Ben"]


def test_labels_and_numbers_before_a_line():
    text = sheet(
        [f"1. {VERSE[0]}", VERSE[1]],
        [f"Chorus: {CHORUS[0]}", CHORUS[1]],
        [f"2. {SECOND_VERSE[0]}", SECOND_VERSE[1]],
        "Chorus",
    )
    assert sung(text) == [*SONG, *CHORUS]


@pytest.mark.parametrize(
    ("mark", "times"),
    [
        *[(" (x2)", 2), (" x3", 3), (" [2x]", 2), ("（×４）", 4), (" (X2)", 2), (" (bis)", 2)],
        *[(" (repeat 3 times)", 3), (" (2 fois)", 2), (" (х2)", 2), (" ( x 2 ) ", 2), (" ×2", 2)],
    ],
)
def test_a_repeat_mark_implies_lines(mark, times):
    lines = read_sheet(f"{CHORUS[0]}{mark}\n{CHORUS[1]}").lines
    assert [line.text for line in lines] == [CHORUS[0]] * times + [CHORUS[1]]
    assert [line.origin for line in lines[1:-1]] == [Origin.IMPLIED] * (times - 1)
    assert lines[0].suffix == mark


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        (
            [["[Chorus]", *CHORUS], VERSE, "[Chorus]", SECOND_VERSE],
            CHORUS + VERSE + CHORUS + SECOND_VERSE,
        ),
        ([["Chorus:", *CHORUS], VERSE, "(Chorus x2)"], CHORUS + VERSE + CHORUS * 2),
        ([["[Chorus]", *CHORUS], [*VERSE, "Repeat chorus", *VERSE]], (CHORUS + VERSE) * 2),
        ([["[Chorus]", *CHORUS], ["[Chorus]", "[Verse]", *VERSE]], CHORUS * 2 + VERSE),
        ([["[Chorus]", *CHORUS], "[Refrain] (x2)"], CHORUS * 3),
        ([["[Chorus] x2", *CHORUS], VERSE], CHORUS * 2 + VERSE),
        ([VERSE, [*CHORUS, "(x2)"]], VERSE + CHORUS * 2),
        ([VERSE, ["(x2)", *CHORUS]], VERSE + CHORUS * 2),
        ([VERSE, CHORUS, "(x2)"], VERSE + CHORUS * 2),
        ([["[Chorus]", "row on (x2)"], "[Chorus]"], ["row on"] * 4),
        ([["[Chorus 1]", *CHORUS], ["[Chorus 2]", *VERSE], "[Chorus 1]"], CHORUS + VERSE + CHORUS),
        (["[Chorus]", CHORUS, "[Chorus]", VERSE], CHORUS + VERSE),
        (["[Chorus]", CHORUS, "[Chorus]", "[Verse]", VERSE], CHORUS * 2 + VERSE),
        (["[Chorus]", *CHORUS, "[Verse]", *VERSE, "[Chorus]"], CHORUS + VERSE + CHORUS),
        ([["[Intro]", "la la"], VERSE, "[Intro]", "[Verse 2]"], ["la la", *VERSE]),
        ([["[Chorus]", *CHORUS], "[Chorus]", ["[Ben]", *VERSE]], CHORUS * 2 + VERSE),
    ],
)
def test_repeated_sections(blocks, expected):
    assert sung(sheet(*blocks)) == expected


def test_interleaved_romanisation_and_translation():
    rows = [
        *["紙の舟が川を行く", "kami no fune ga kawa wo yuku", "A paper boat goes down the river"],
        *["今日も雨が降る", "kyou mo ame ga furu", "It rains again today"],
    ]
    first, second = read_sheet("\n".join(rows)).lines
    assert [first.text, first.romanisation, first.translation] == rows[:3]
    assert [second.text, second.romanisation, second.translation] == rows[3:]


@pytest.mark.parametrize(
    ("original", "romanised"),
    [
        (["종이배가 떠나가네", "오늘도 비가 와"], ["jongibaega tteonagane", "oneuldo biga wa"]),
        (["纸船慢慢走", "今天又下雨"], ["zhǐ chuán màn màn zǒu", "jīn tiān yòu xià yǔ"]),
        (["Кораблик плывёт", "Опять идёт дождь"], ["Korablik plyvyot", "Opyat' idyot dozhd'"]),
        (["סירה של נייר", "גשם בחלון"], ["sira shel niyar", "geshem bachalon"]),
    ],
)
def test_romanisation_below_above_or_in_its_own_stanza(original, romanised):
    below = [row for pair in zip(original, romanised, strict=True) for row in pair]
    above = [row for pair in zip(romanised, original, strict=True) for row in pair]
    for text in (sheet(below), sheet(above), sheet(original, romanised)):
        lines = read_sheet(text).lines
        assert [line.text for line in lines] == original
        assert [line.romanisation for line in lines] == romanised


@pytest.mark.parametrize(
    "original",
    [
        ["종이배가 떠나가네", "오늘도 비가 와", "고양이가 일어나", "편지를 기다려"],
        [
            "la tetera canta en mi casa",
            "y el gato no se quiere ir",
            "los barcos de papel se van",
            "por el río que no sabe nada",
        ],
    ],
)
def test_a_translation_under_every_line(original):
    english = [*VERSE, *CHORUS]
    text = "\n".join(row for pair in zip(original, english, strict=True) for row in pair)
    lines = read_sheet(text).lines
    assert [(line.text, line.translation) for line in lines] == list(
        zip(original, english, strict=True)
    )


def test_a_stray_kana_does_not_make_a_chinese_sheet_japanese():
    first, *_ = read_sheet("纸船\n慢慢走\n今天\n又下雨\n猫の家").lines
    assert [word.text for word in first.words] == ["纸", "船"]


def test_a_song_in_two_languages_is_all_sung():
    rows = [
        "종이배가 떠나가네",
        "Carry me over",
        "오늘도 비가 와",
        "Let it rain",
        "고양이가 일어나",
        "편지를 기다려",
    ]
    assert sung("\n".join(rows * 2)) == rows * 2


def test_a_messy_copy_is_spoken_like_the_clean_one():
    clean = ["the café hums a rusty tune", "don't wake 2 cats & me", "i love the rain"] * 2
    messy = [
        *["Paper Boats", "Words by Ana Moss", "", "[Verse 1: Ana]", "Am    G"],
        unicodedata.normalize("NFD", "  THE CAFÉ\u00a0HUMS  a “rusty” tu\u00adne 🎵"),
        *["Don’t\twake ２ cats ＆ me …", "\u200f❤️ I lo-o-ove the [C]raaaain !", "(x2)", "5Embed"],
    ]
    assert spoken("\n".join(messy), "en") == spoken("\n".join(clean), "en")


def test_what_was_set_aside_is_reported():
    text = sheet("Paper Boats", ["[Chorus]", "Am G", "row on (x2)"], VERSE, "[Chorus]")
    assert describe_asides(read_sheet(text)) == [
        "Set aside 1 title: “Paper Boats”.",
        "Set aside 2 headings: “[Chorus]”.",
        "Set aside 1 row of chords: “Am G”.",
        "Left out tags and marks within lines: “(x2)”.",
        "Wrote out repeats as 3 lines: “row on”.",
    ]
    assert describe_asides(read_sheet(sheet(VERSE, CHORUS))) == []


def test_furigana_are_reported_as_read_and_not_as_left_out():
    assert describe_asides(read_sheet("運命(さだめ)の[Am]空")) == [
        "Read the furigana in “運命(さだめ)”.",
        "Left out tags and marks within lines: “[Am]空”.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("a" * (MAX_CHARACTERS + 1), id="characters"),
        pytest.param("la\n" * (MAX_ROWS + 1), id="rows"),
        pytest.param("[Chorus]\nla (x99)\n" + "(x99)\n" * 99, id="repeats"),
    ],
)
def test_too_much_text_is_refused(text):
    with pytest.raises(LyricsError, match="too long"):
        read_sheet(text)


def test_ten_thousand_lines_are_read():
    assert len(read_sheet("\n".join(f"boat {n} sails" for n in range(10_000))).lines) == 10_000
