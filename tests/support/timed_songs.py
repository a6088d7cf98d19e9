"""Small timed songs for the tests of edits and of the window."""

from hypothesis import strategies as st

from singline.core.song.document import Line, Source, Stamp, Syllable, Word
from singline.core.song.marks import slots_of
from singline.core.song.parts import Level, Part, parts_of
from support import timed


def timed_song(*texts, step=500, first=1000, pause=1000, confidence=0.99):
    """Words `step` apart and touching; `|` splits a word's time evenly between syllables."""
    at, lines = first, []
    for text in texts:
        words = []
        for index, typed in enumerate(text.split()):
            pieces = typed.split("|")
            edges = [at + step * n // len(pieces) for n in range(len(pieces) + 1)]
            stamps = list(map(timed.stamp, edges))
            syllables = tuple(map(Syllable, pieces, stamps, stamps[1:]))
            space = " " if index < len(text.split()) - 1 else ""
            words.append(Word(0, syllables, space, confidence=confidence))
            at += step
        lines.append(Line(0, tuple(words)))
        at += pause
    return timed.song(*lines)


def part_of(song, text):
    return next(Part(n.id, w.id) for n in song.lines for w in n.words if w.text == text)


def word(song, text):
    return next(word for word in song.words if word.text == text)


def pins(song):
    return {s.mark: s.stamp for s in slots_of(song.lines) if s.stamp and s.stamp.pinned}


@st.composite
def songs(draw):
    """Valid songs with two singers, backing words, pins, and gaps in the timing."""
    clock, lines = {}, []

    def stamp(lane, least):
        clock[lane] = clock.get(lane, 0) + draw(st.sampled_from([least, 30, 400]))
        sources = [None, Source.PERSON, Source.IMPORT, *[Source.MODEL] * 4]
        source = draw(st.sampled_from(sources))
        return source and Stamp(clock[lane], source)

    for _ in range(draw(st.integers(1, 6))):
        voice, words = draw(st.sampled_from(["", "", "", "B"])), []
        own_times = draw(st.booleans())
        start = stamp((voice, False), 0) if own_times else None
        for index in range(draw(st.integers(1, 3))):
            lane = (voice, index > 0 and draw(st.integers(0, 5)) == 0)
            syllables = [
                Syllable("la", stamp(lane, 0), stamp(lane, 5))
                for _ in range(draw(st.integers(1, 2)))
            ]
            words.append(Word(0, tuple(syllables), backing=lane[1]))
        end = stamp((voice, False), 0) if own_times else None
        lines.append(Line(0, tuple(words), start, end, voice=voice))
    return timed.song(*lines)


@st.composite
def songs_and_parts(draw, levels=tuple(Level)):
    song = draw(songs())
    parts = list(parts_of(song.lines, draw(st.sampled_from(levels))))
    return song, draw(st.sampled_from(parts))
