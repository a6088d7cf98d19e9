"""Lines as the search sees them: each word's tokens for the model, and its sounds for the head."""

from collections.abc import Iterable
from typing import NamedTuple

from singline.core.align import sounds
from singline.core.models.hearing import Engine
from singline.core.song.document import Line, Song, Source, Stamp, Word
from singline.core.song.marks import slots_of
from singline.core.text.spoken import spoken_line

_WORDLESS_SOUNDS = frozenset(sounds.VOWELS + "hw")
_STAND_IN = "a"  # for a word that the model has no letters for


class Sung(NamedTuple):
    word: Word
    tokens: tuple[int, ...]
    sounds: tuple[tuple[int, ...], ...]  # of each syllable; never empty
    token_edges: tuple[int, ...]  # roughly where tokens begin among all its sounds, and end
    start: Stamp | None  # its own, or the line's if it opens the line
    end: Stamp | None

    def token_sounds(self, position: int) -> frozenset[int]:
        """The sounds of a token, and the one that follows it in the word."""
        first, last = self.token_edges[position : position + 2]
        return frozenset([sound for part in self.sounds for sound in part][first : last + 1])


class Phrase(NamedTuple):
    """The lead words of a line, or its backing words."""

    line: Line
    words: tuple[Sung, ...]

    @property
    def tokens(self) -> tuple[int, ...]:
        return tuple([token for sung in self.words for token in sung.tokens])

    @property
    def wordless(self) -> bool:
        """Whether it is all "ooh" and "ah": held notes, which a speech model barely hears."""
        heard = (sound for sung in self.words for part in sung.sounds for sound in part)
        return all(sounds.SOUNDS[sound : sound + 1] in _WORDLESS_SOUNDS for sound in heard)

    @property
    def vouched_for(self) -> bool:
        """Whether a person has heard it sung."""
        slots = slots_of([self.line])
        return any(s.stamp and s.stamp.source in (Source.PERSON, Source.TAP) for s in slots)


class Script:
    """Spells lines for one model, and each again only once it has changed."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._kept: dict[tuple[int, str | None, bool], Phrase] = {}

    def phrases(self, song: Song, lines: Iterable[Line], *, backing: bool = False) -> list[Phrase]:
        found = []
        for line in lines:
            key = line.id, song.language, backing
            if key not in self._kept or self._kept[key].line != line:
                self._kept[key] = _phrase(line, self._engine, song.language, backing)
            found.append(self._kept[key])
        return [phrase for phrase in found if phrase.words]


def _phrase(line: Line, engine: Engine, language: str | None, backing: bool) -> Phrase:
    if all(word.backing != backing for word in line.words):
        return Phrase(line, ())
    for_model = spoken_line(line, language, engine.alphabet)
    for_head = spoken_line(line, language, sounds.ALPHABET)
    words = [
        Sung(word, *_spelled(engine, "".join(spoken), latin, language), word.start, word.end)
        for word, spoken, latin in zip(line.words, for_model, for_head, strict=True)
        if word.backing == backing and (any(spoken) or any(map(str.isalnum, word.text)))
    ]
    if words and backing == all(word.backing for word in line.words):
        words[0] = words[0]._replace(start=_firmer(words[0].start, line.start))
        words[-1] = words[-1]._replace(end=_firmer(words[-1].end, line.end))
    return Phrase(line, tuple(words))


def _firmer(own: Stamp | None, of_line: Stamp | None) -> Stamp | None:
    firmness = list(Source).index
    return max(filter(None, (own, of_line)), key=lambda s: firmness(s.source), default=None)


def _spelled(
    engine: Engine, spoken: str, latin: tuple[str, ...], language: str | None
) -> tuple[tuple[int, ...], tuple[tuple[int, ...], ...], tuple[int, ...]]:
    tokens = (engine.spell(spoken) if spoken.strip() else []) or engine.spell(_STAND_IN)
    by_syllable = tuple(part or (sounds.SILENCE,) for part in sounds.sounds_of(latin, language))
    count = sum(map(len, by_syllable))
    edges = [min(token.offset * count // max(len(spoken), 1), count - 1) for token in tokens]
    return tuple([token.id for token in tokens]), by_syllable, (*edges, count)
