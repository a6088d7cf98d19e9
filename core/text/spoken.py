"""What a model is asked to find for each syllable."""

from unicodedata import normalize

from anyascii import anyascii

from singline.core.song.document import Line


def spoken_line(
    line: Line, language: str | None, alphabet: frozenset[str]
) -> tuple[tuple[str, ...], ...]:
    def spell(text: str) -> str:
        letters = [c for c in normalize("NFKC", text).lower() if c.isalpha() or c == "'"]
        spelled = "".join([c if c in alphabet else anyascii(c).lower() for c in letters])
        return "".join([c for c in spelled if c in alphabet])

    return tuple(tuple(spell(part.text) for part in word.syllables) for word in line.words)
