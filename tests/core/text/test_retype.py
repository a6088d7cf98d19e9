import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core.song.document import (
    Aside,
    Finding,
    FindingKind,
    Line,
    Note,
    Origin,
    Song,
    Source,
    Stamp,
    Syllable,
    Word,
)
from singline.core.text.paragraphs import break_at_pauses
from singline.core.text.retype import overrule, retype
from singline.core.text.sheet import read_sheet
from singline.core.text.syllables import syllabify
from support.invariants import violations
from support.sheets import CHORUS, SECOND_VERSE, VERSE, asides, sheet
from support.songs import timed

TEXT = sheet(VERSE, CHORUS, SECOND_VERSE, CHORUS)


def song_of(text, source=Source.PERSON, language="en"):
    return timed(syllabify(read_sheet(text, language)), source)


def edited(song, old, new, count=1):
    text = song.sheet.replace(old, new, count)
    assert text != song.sheet
    result = retype(song, text)
    assert result.sheet == text
    assert not [each for each in violations(result) if each.startswith("Id ")]
    return result


def times(song):
    return {word.id: (word.start, word.end) for word in song.words if word.start}


def stamps(song):
    return [(part.start, part.end) for word in song.words for part in word.syllables]


def untimed(song):
    return [word.text for word in song.words if not word.start]


def test_no_change_is_no_edit():
    song = song_of(TEXT)
    assert retype(song, TEXT) is song


def test_new_words_are_untimed_and_other_lines_are_shared():
    song = song_of(TEXT)
    result = edited(song, "rusty tune", "very rusty old tune")
    assert untimed(result) == ["very", "old"]
    assert times(result) == times(song)
    assert result.lines[0].id == song.lines[0].id
    assert all(new is old for new, old in zip(result.rows[1:], song.rows[1:], strict=True))


@pytest.mark.parametrize("source", [Source.MODEL, Source.PERSON])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("kettle", "ketle"),
        ("kettle hums", "“Kettle” HUMS,"),
        ("cat", "dog"),
        ("rusty", "[Am]rus[G]ty"),
        ("tune\nand", "tune and"),
        ("hums a", "hums\n\n[Verse 2]\na"),
        ("The kettle", "Ana: The kettle"),
        ("e", "é"),
    ],
)
def test_corrections_joins_and_splits_keep_every_time(old, new, source):
    song = song_of(TEXT, source)
    result = edited(song, old, new, -1)
    assert times(result) == times(song)
    assert [each for each in stamps(result) if each[0]] == stamps(song)


def test_retyping_the_whole_sheet_in_capitals_keeps_every_time():
    song = song_of(TEXT)
    assert stamps(retype(song, TEXT.upper())) == stamps(song)


def test_a_longer_word_keeps_its_ends_and_gets_new_syllables():
    song = song_of("a rusty tune", Source.MODEL)
    result = edited(song, "rusty", "rustier")
    assert [part.text for part in result.lines[0].words[1].syllables] == ["rus", "ti", "er"]
    assert times(result) == times(song)


def test_words_joined_and_split_keep_their_times():
    song = song_of("a post man whistles")
    joined = edited(song, "post man", "postman")
    assert [word.text for word in joined.words] == ["a", "postman", "whistles"]
    assert stamps(joined) == stamps(song)
    assert stamps(edited(joined, "postman", "post man")) == stamps(song)
    first, second = edited(song, "post", "po st").lines[0].words[1:3]
    post = song.lines[0].words[1]
    assert (first.start, first.end, second.start, second.end) == (post.start, None, None, post.end)


def test_moved_lines_keep_their_times_even_if_corrected():
    song = song_of(TEXT)
    assert times(retype(song, sheet(SECOND_VERSE, CHORUS, VERSE, CHORUS))) == times(song)
    moved = retype(song, sheet(CHORUS, SECOND_VERSE, CHORUS, [f"{VERSE[0]} {VERSE[1]}!"]))
    assert times(moved) == times(song)


def test_a_copy_of_a_line_is_untimed():
    song = song_of(TEXT)
    result = edited(song, VERSE[0], f"{VERSE[0]}\n{VERSE[0]}")
    assert untimed(result) == VERSE[0].split()
    assert result.lines[0] is song.lines[0]


def test_the_caret_tells_which_twin_was_deleted():
    song = song_of("row on\nrow on\nrow on")
    for row in range(3):
        result = retype(song, "row on\nrow on", caret=min(7 * row, 13))
        assert result.lines == song.lines[:row] + song.lines[row + 1 :]


def test_another_songs_lyrics_inherit_no_times():
    result = retype(song_of(sheet(VERSE)), "seven swans fly south\nby night\nin winter")
    assert not times(result)


def test_overrides_survive_a_correction_but_not_another_word():
    song = song_of("dear Siobhan")
    name = replace(song.lines[0].words[1], spoken="shivawn", split_by_person=True)
    song = song.map_lines(lambda line: replace(line, words=(line.words[0], name), reviewed=True))
    (line,) = edited(song, "Siobhan", "Siobhán,").lines
    assert (line.words[1].spoken, line.words[1].split_by_person) == ("shivawn", True)
    assert line.reviewed
    assert edited(song, "Siobhan", "Ben").lines[0].words[1].spoken is None
    assert not edited(song, "dear", "my dear").lines[0].reviewed


def imported(*texts):
    """Lines with times of their own and untimed words, as a line-synced file gives them."""
    song = read_sheet("\n".join(texts))
    clock = iter(range(0, 10**6, 1000))

    def stamped(line):
        start, end = (Stamp(next(clock), Source.IMPORT) for _ in range(2))
        return replace(line, start=start, end=end, voice="v1", translation="t", kept={"a": "b"})

    return song.map_lines(stamped)


def test_a_lines_own_times_follow_its_first_and_last_words():
    song = imported("one small boat", "two big ships")
    (joined,) = edited(song, "\n", " ").lines
    assert (joined.start.ms, joined.end.ms) == (0, 3000)
    assert (joined.words[2].end.ms, joined.words[3].start.ms) == (1000, 2000)
    first, second, _ = edited(song, "small ", "small\n").lines
    assert (first.start.ms, first.end, second.start, second.end.ms) == (0, None, None, 1000)
    assert (first.voice, second.voice, first.translation, second.translation) == (
        "v1",
        "v1",
        "t",
        "",
    )
    retyped = edited(song, "one small boat", "xyz").lines[0]
    assert replace(retyped, words=()) == replace(song.lines[0], words=())


def test_a_files_own_words_notes_and_backing_are_kept():
    def part(text, ms):
        return Syllable(text, Stamp(ms, Source.IMPORT), notes=(Note(ms, ms + 9),))

    words = (
        Word(1, (part("信", 0), part("じて", 10)), ""),
        Word(2, (part("いる", 20),), " "),
        Word(3, (part("ri", 30), part("ver", 40), part("", 50)), "", backing=True),
    )
    song = Song((Line(4, words, overruled=True), Line(5, (Word(6, (part("Chorus", 60),), ""),))), 7)
    result = edited(song, "river", "rivers now")
    assert result.lines[0].words[:2] == words[:2]
    assert result.lines[0].words[2].syllables == (part("ri", 30), part("vers", 40), part("", 50))
    assert result.lines[0].words[2].backing
    assert result.lines[1] is song.lines[1]


def test_furigana_can_be_added_and_removed():
    song = song_of("夢を見る", language="ja")
    read = edited(song, "夢", "夢(うそ)")
    assert [part.reading for part in read.lines[0].words[0].syllables] == ["う", "そ"]
    assert stamps(read) == stamps(song)
    assert times(edited(read, "(うそ)", "")) == times(song)


def test_deleting_the_first_of_two_kanji_leaves_no_empty_syllable_in_front():
    (word,) = edited(song_of("東京大学", language="ja"), "東京", "").words
    assert (word.syllables[0].text, word.start.pinned, word.end.pinned) == ("大学", True, True)


def test_implied_lines_follow_their_source_and_keep_their_own_times():
    song = song_of(sheet(["[Chorus]", *CHORUS], VERSE, "[Chorus]"))
    result = edited(song, "boats", "little boats")
    assert untimed(result) == ["little", "little"]
    assert times(result) == times(song)
    assert edited(song, "kettle", "pot").lines[-1] is song.lines[-1]


def test_a_repeat_keeps_its_times_when_typed_out_or_abbreviated():
    song = song_of("row on (x2)\nhome")
    typed = edited(song, " (x2)", "\nrow on")
    assert [line.origin for line in typed.lines] == [Origin.ROW] * 3
    assert times(typed) == times(song)
    assert times(retype(typed, song.sheet)) == times(song)


def test_a_paragraph_stays_broken_where_it_was():
    song = break_at_pauses(song_of(". ".join([*VERSE, *CHORUS, *SECOND_VERSE]), Source.MODEL))
    result = edited(song, "river", "old river")
    assert [line.id for line in result.lines] == [line.id for line in song.lines]
    assert len(song.lines) > 1
    assert times(result) == times(song)


def test_a_heading_changes_the_singer_of_lines_that_did_not_change():
    song = song_of(sheet(["[Verse: Ana]", *VERSE]))
    result = edited(song, "Ana", "Ben")
    assert result.lines == tuple(replace(line, voice="Ben") for line in song.lines)


def test_a_pinned_line_is_not_lost_by_coming_to_look_like_a_heading():
    result = edited(song_of(sheet(VERSE, ["Chorus of crows", *CHORUS])), " of crows", "")
    assert (result.lines[2].text, result.lines[2].words[0].start.pinned) == ("Chorus", True)


def test_nor_by_coming_to_look_like_a_title():
    song = song_of(sheet(["Paper Boats are all I own", *VERSE]))
    assert times(edited(song, "Boats ", "Boats\n\n")) == times(song)


def test_findings_go_with_their_lines():
    song = song_of(sheet(VERSE))
    findings = [Finding(FindingKind.DOUBTFUL, "?", (line.id,)) for line in song.lines]
    result = edited(replace(song, findings=tuple(findings)), VERSE[0] + "\n", "")
    assert result.findings == (findings[1],)


def test_a_person_overrules_a_row_both_ways_and_edits_respect_it():
    song = song_of(sheet("Paper Boats", VERSE, CHORUS))
    title, line = song.rows[0], song.lines[1]
    result = overrule(overrule(song, title.id), line.id)
    assert result.sheet == song.sheet
    assert (result.lines[0].id, result.lines[0].text, result.title) == (title.id, "Paper Boats", "")
    result = edited(edited(result, "Boats", "Boat"), "noon", "nine")
    assert result.lines[0].text == "Paper Boat"
    assert asides(result) == [("direction", VERSE[1].replace("noon", "nine"))]
    assert violations(result) == []


def test_overruling_a_heading_or_an_implied_line_drops_the_repeat():
    song = song_of(sheet(["[Chorus]", *CHORUS], "[Chorus]"))
    heading = [row for row in song.rows if isinstance(row, Aside)][-1]
    assert [line.text for line in overrule(song, heading.id).lines] == [*CHORUS, "[Chorus]"]
    fewer = overrule(song, song.lines[-1].id)
    assert fewer.lines == song.lines[:-1]
    assert retype(fewer, fewer.sheet + "\n").lines == fewer.lines


def test_part_of_a_paragraph_is_set_aside_on_a_row_of_its_own():
    song = break_at_pauses(song_of(". ".join([*VERSE, *CHORUS, *SECOND_VERSE]), Source.MODEL))
    result = overrule(song, song.lines[1].id)
    assert result.sheet.split("\n")[1] == song.lines[1].typed
    assert [line.words for line in result.lines] == [
        line.words for line in song.lines if line is not song.lines[1]
    ]


TYPING = [
    "",
    " ",
    "\n",
    "\n\n",
    "o",
    "la ",
    "(x2)",
    "[Chorus]\n",
    "(",
    ")",
    "[G]",
    "夢",
    "(ゆ)",
    "A: ",
]
edits = st.tuples(st.floats(0, 1), st.integers(0, 30), st.sampled_from(TYPING), st.booleans())


@settings(max_examples=200)
@given(st.lists(edits, max_size=6), st.sampled_from([Source.MODEL, Source.PERSON]))
def test_any_edits_give_the_typed_sheet_and_invent_no_times(steps, source):
    song = song_of(sheet(["[Chorus]", *CHORUS], [*VERSE, "夢を見ている (x2)"], "[Chorus]"), source)
    known = {stamp for pair in stamps(song) for stamp in pair} | {None}
    for place, removed, typed, turn in steps:
        at = int(place * len(song.sheet))
        text = song.sheet[:at] + typed + song.sheet[at + removed :]
        song = retype(song, text, caret=at + len(typed))
        assert song.sheet == text
        if turn and song.rows:
            song = overrule(song, song.rows[removed % len(song.rows)].id)
        assert not [each for each in violations(song) if "ms" not in each]
        used = [stamp for pair in stamps(song) for stamp in pair if stamp]
        assert set(used) <= known
        assert len(used) == len(set(used))


@given(st.data())
def test_words_that_an_edit_does_not_touch_keep_their_times(data):
    song = song_of(sheet(VERSE, CHORUS, SECOND_VERSE))
    words = list(song.words)
    kept = [word for word in words if data.draw(st.integers(0, 5))]
    gaps = st.sampled_from([" ", " ", "\n", " zzz ", ", "])
    result = retype(song, "so " + "".join(word.text + data.draw(gaps) for word in kept))
    texts = [word.text.lower() for word in words]
    unique = [word for word in kept if texts.count(word.text.lower()) == 1]
    assert {word.id: (word.start, word.end) for word in unique}.items() <= times(result).items()
