"""Chord names, and rows that hold nothing else."""

import re

_QUALITY = r"(?:maj|min|dim|aug|sus|add|MAJ|MIN|DIM|AUG|SUS|ADD|[mM°ø+Δ#b♯♭-]|\d|\([#b+-]?\d+\))*+"
_SIGN = "[#b♯♭]?"
CHORD = rf"(?:[A-H]{_SIGN}{_QUALITY}(?:/(?:[A-H]{_SIGN}|\d+))?\*?|N\.?C\.?)"
_SYLLABLE = "(?i:do|r[eé]|mi|fa|sol|la|si)"
_NAMED_CHORD = re.compile(rf"{_SYLLABLE}{_SIGN}{_QUALITY}(?:/{_SYLLABLE}{_SIGN})?")
_LETTER_CHORD = re.compile(CHORD)
_FILLER = re.compile(r"[-/%.:~>]+|[x×X]\d|\d[xX]")
_TOKENS = re.compile(r"[^\s|,\[\]]+")
_TABLATURE = re.compile(r"[A-Ga-g][#b]? ?[|:][-\d|hpbrsx/\\~()^* ]*--[-\d|hpbrsx/\\~()^* ]*")
_SET_UP = re.compile(
    r"(?i:capo:? (?:on )?(?:fret )?(?:\d+\w*|[iv]+)(?: fret)?|no capo|tuning: .*|standard tuning)"
    rf"|(?i:key|tom|tono|tonalité): ?{CHORD}(?i: major| minor)?"
)
# Chords that are words too.
_WORDS = frozenset("a e am em ab eb do re ré mi fa sol la si dom rem mim sim fam".split())
_ALPHABET = "ABCDEFGH"


def chord_row(text: str) -> bool | None:
    """True for a row of chords, False for any other, and None for one like `A` that may be sung."""
    if _TABLATURE.fullmatch(text.strip()) or _SET_UP.fullmatch(text.strip()):
        return True
    tokens = [_unbracketed(token) for token in _TOKENS.findall(text)]
    chords = [token for token in tokens if not _FILLER.fullmatch(token)]
    lettered = all(map(_LETTER_CHORD.fullmatch, chords))
    if not chords or not (lettered or all(map(_NAMED_CHORD.fullmatch, chords))):
        return False
    distinct = set(chords)
    marked = {chord for chord in distinct if len(chord) > 1 and chord.lower() not in _WORDS}
    if any(chord[-1] != "-" for chord in marked) or (lettered and re.search(r"[|\[]", text)):
        return True
    if not lettered:
        return None if re.search(r"\S\s{3}", text) or len(chords) == 1 else False
    if "".join(chords) in _ALPHABET or len(distinct) == 1:
        return None
    minor = any(chord.endswith(("m", "M")) for chord in chords)
    return True if minor or re.search(r"\S\s{2}", text) else None


def _unbracketed(token: str) -> str:
    token = token.removeprefix("(")
    return token if "(" in token else token.removesuffix(")")
