"""Hypothesis strategies for songs."""

from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core.song.document import Line, Note, NoteKind, Source, Stamp, Syllable, Word
from singline.core.song.parts import Level, parts_of
from support.songs import song, stamp

AWKWARD = [
    *(r"{\b1}", "<3", "&", "&amp;", "[x]", "=1+1", "'=1", "-", "-ing", "'cause", "a|b", "#", "@T"),
    *("<i>", r"\N", "\\", "/x", "[00:12.00]", "<00:01.00>", "-->", '"', "a,b", "~", "2", "E", "}"),
]
_SYLLABLES = ["la", "Sü", "ße", "love", "жи", "שי", "é", "x-", "y\\"]


@st.composite
def _word_parts(draw):
    if draw(st.integers(0, 3)) == 0:
        return [draw(st.sampled_from(AWKWARD))]
    return draw(st.lists(st.sampled_from(_SYLLABLES), min_size=1, max_size=3))


@st.composite
def timed_songs(draw):
    """Every syllable timed and in order, in a duet or a solo."""
    voices = draw(st.sampled_from([[""], ["Ana", "Bo & co"]]))
    pause = st.sampled_from([0, 0, 40, 333, 1500])
    clock, lines = draw(st.integers(0, 4_000_000)), []
    for _ in range(draw(st.integers(1, 4))):
        words = []
        for texts in draw(st.lists(_word_parts(), min_size=1, max_size=4)):
            parts = []
            for text in texts:
                end = clock + draw(st.integers(30, 2000))
                note = Note(clock, end, draw(st.integers(40, 80)), draw(st.sampled_from(NoteKind)))
                parts.append(Syllable(text, stamp(clock), stamp(end), notes=(note,)))
                clock = end
            words.append(Word(0, tuple(parts)))
            clock += draw(pause)
        if not any(letter.isalpha() for word in words for letter in word.text):
            words.append(Word(0, (Syllable("oh", stamp(clock), stamp(clock := clock + 200)),)))
        words[-1] = replace(words[-1], space="")
        second = st.sampled_from(["", "", "so <b> & {c}"])
        lines.append(
            Line(
                0,
                tuple(words),
                voice=draw(st.sampled_from(voices)),
                translation=draw(second),
                romanisation=draw(second),
            )
        )
        clock += draw(pause)
    return song(*lines, title=draw(st.sampled_from(["", "A <Song> & [more]"])))


_times = st.one_of(st.none(), st.integers(0, 12).map(lambda n: stamp(n * 700 + n % 3)))


@st.composite
def _ragged_word(draw):
    texts = draw(st.one_of(_word_parts(), st.just(["空", "", ""]), st.just(["wide" * 30])))
    parts = [
        Syllable(text, draw(_times), draw(_times), "そ" if texts[0] == "空" else "")
        for text in texts
    ]
    return Word(0, tuple(parts), backing=draw(st.integers(0, 4)) == 0)


@st.composite
def ragged_songs(draw):
    """Anything that the document can hold: times missing, equal, overlapping or out of order."""
    lines = st.builds(
        Line,
        st.just(0),
        st.lists(_ragged_word(), min_size=1, max_size=4).map(tuple),
        start=_times,
        end=_times,
        voice=st.sampled_from(["", "", "A", "B", "C"]),
        translation=st.sampled_from(["", "in other words"]),
    )
    first, *rest = draw(st.lists(lines, min_size=1, max_size=5))
    return song(replace(first, start=first.start or stamp(0)), *rest, title="Title")


@st.composite
def songs(draw):
    """Valid songs with two singers, backing words, pins, and gaps in the timing."""
    clock, lines = {}, []

    def next_stamp(lane, least):
        clock[lane] = clock.get(lane, 0) + draw(st.sampled_from([least, 30, 400]))
        sources = [None, Source.PERSON, Source.IMPORT, *[Source.MODEL] * 4]
        source = draw(st.sampled_from(sources))
        return source and Stamp(clock[lane], source)

    for _ in range(draw(st.integers(1, 6))):
        voice, words = draw(st.sampled_from(["", "", "", "B"])), []
        own_times = draw(st.booleans())
        start = next_stamp((voice, False), 0) if own_times else None
        for index in range(draw(st.integers(1, 3))):
            lane = (voice, index > 0 and draw(st.integers(0, 5)) == 0)
            syllables = [
                Syllable("la", next_stamp(lane, 0), next_stamp(lane, 5))
                for _ in range(draw(st.integers(1, 2)))
            ]
            words.append(Word(0, tuple(syllables), backing=lane[1]))
        end = next_stamp((voice, False), 0) if own_times else None
        lines.append(Line(0, tuple(words), start, end, voice=voice))
    return song(*lines)


@st.composite
def songs_and_parts(draw, levels=tuple(Level)):
    drawn = draw(songs())
    parts = list(parts_of(drawn.lines, draw(st.sampled_from(levels))))
    return drawn, draw(st.sampled_from(parts))
