"""Which lines of the sheet are sung, and whether it is this recording's sheet at all."""

from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from singline.core.align.head import STEP_MS
from singline.core.align.lattice import Lattice
from singline.core.align.passage import Passage
from singline.core.align.script import Phrase
from singline.core.align.search import Found, Skipping, search
from singline.core.models.hearing import Array

_SKIP_OPENING = 25.0
# Models barely hear "ooh" or "yeah, yeah", so not hearing such a line says nothing.
_FEWEST_TOKENS = 6
_SUNG = 0.75
_LUCK = 1.0  # in fit
_LAST_WORD_MS = 500
_LEAST_SINGING = 0.15  # of the time; less may be an instrument that sounds like a voice


class Sifted(NamedTuple):
    sung: Passage
    found: list[Found]  # its words
    unsung: list[Phrase]
    matches: bool


def sift(passage: Passage, lattice: Lattice, voice: Array) -> Sifted:
    """`voice` is the chance that someone sings, at each step of the hearing."""
    certain = {phrase.line.id for phrase in passage.phrases if phrase.vouched_for}
    skipping = Skipping(_SKIP_OPENING, lattice.skip_cost, certain)
    found, chances = search(passage, lattice, skipping)
    sung = [chance >= _SUNG for chance in chances]
    if not all(sung):
        sung = _with_wordless(passage, sung)
        if not all(sung):
            # One path must decide, or each of two copies of a verse could leave it to the other.
            certain |= {phrase.line.id for phrase in compress(passage.phrases, sung)}
            path = search(passage, lattice, skipping._replace(certain=certain), best=True)
            sung = _with_wordless(passage, [chance > 0.5 for chance in path.sung])
        found = search(passage.keeping(sung), lattice).words if any(sung) else []
    kept = passage.keeping(sung)
    if _seems_another_songs(kept, found, float(np.mean(sung)), lattice, voice):
        # Too little was heard to say what is missing, so guess at all of it.
        return Sifted(passage, found if all(sung) else search(passage, lattice).words, [], False)
    unsung = [phrase for phrase, heard in zip(passage.phrases, sung, strict=True) if not heard]
    return Sifted(kept, found, unsung, True)


def _seems_another_songs(
    kept: Passage, found: list[Found], sung_share: float, lattice: Lattice, voice: Array
) -> bool:
    if found and _audible_fit(found, lattice) < lattice.poor_fit:
        return True
    if sung_share > 0.5:
        return False
    return _fits_by_chance(found, lattice) or _mostly_other_singing(kept, found, voice)


def _audible_fit(found: list[Found], lattice: Lattice) -> float:
    """Drowned words say almost nothing of whose lyrics they are."""
    frames = [int(word.ms / lattice.frame_ms) for word in found]
    weights = 1.05 - lattice.drowned.take(frames, mode="clip")
    return float(np.average([word.fit for word in found], weights=weights))


def _fits_by_chance(found: list[Found], lattice: Lattice) -> bool:
    """The best few lines of any sheet fit somewhere, above all in their short words."""
    fits = [word.fit for word in found for _ in word.tokens_ms]
    return bool(fits and np.mean(fits) < lattice.poor_fit + _LUCK)


def _mostly_other_singing(passage: Passage, found: list[Found], voice: Array) -> bool:
    first, last = (ms // STEP_MS for ms in passage.span)
    singing_ms = (voice[first:last] > 0.5).sum() * STEP_MS
    lines = (found[words] for words in passage.phrase_words())
    explained_ms = sum(line[-1].ms - line[0].ms + _LAST_WORD_MS for line in lines)
    return bool(singing_ms > max(2 * explained_ms, _LEAST_SINGING * (last - first) * STEP_MS))


def _with_wordless(passage: Passage, sung: list[bool]) -> list[bool]:
    if not any(sung):
        return sung
    kept: list[bool] = []
    for heard, group in groupby(zip(sung, passage.phrases, strict=True), lambda pair: pair[0]):
        run = [phrase for _, phrase in group]
        tokens = {token for phrase in run for token in phrase.tokens}
        kept += [heard or len(tokens) < _FEWEST_TOKENS] * len(run)
    return kept
