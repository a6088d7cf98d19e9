from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from singline.core.align.ctc_lattice import CtcLattice
from singline.core.align.passage import Passage
from singline.core.align.script import Phrase, Sung
from singline.core.align.search import search
from singline.core.align.trellis import START, Arc, Trellis
from singline.core.song.document import Line, Span, Syllable, Word

BLANK, DELIMITER = 0, 1


@given(st.integers(0, 10_000), st.integers(1, 4), st.integers(4, 8))
def test_chances_equal_those_of_listing_every_path(seed, states, frames):
    scores = np.random.default_rng(seed).normal(size=(states, frames))
    trellis, chain = Trellis(0), [START]
    for row in scores:
        chain.append(trellis.add(0, row, row, [Arc(chain[-1])]))
    solution = trellis.solve(frames, [Arc(chain[-1])])

    expected = np.zeros((states, frames))
    for cuts in combinations(range(1, frames), states - 1):
        owner = np.searchsorted(cuts, np.arange(frames), side="right")
        expected[np.arange(states), [0, *cuts]] += np.exp(scores[owner, np.arange(frames)].sum())
    total = expected[0].sum()
    assert solution.score == pytest.approx(np.log(total), abs=1e-3)
    found = np.exp([solution.entries(state) for state in chain[1:]])
    assert found == pytest.approx(expected / total, abs=1e-3)


def textbook_viterbi(log_probs, labels):
    """The frame at which each label is first emitted."""
    extended = [BLANK] + [symbol for label in labels for symbol in (label, BLANK)]
    best = [(log_probs[0, symbol] if n < 2 else -np.inf, [n]) for n, symbol in enumerate(extended)]
    for row in log_probs[1:]:
        before, best = best, []
        for n, symbol in enumerate(extended):
            reach = 2 if n > 1 and symbol != extended[n - 2] else 1
            score, path = max(before[max(0, n - reach) : n + 1])
            best.append((score + row[symbol], [*path, n]))
    path = max(best[-2:])[1]
    return [path.index(2 * n + 1) for n in range(len(labels))]


WORDS = st.lists(st.lists(st.integers(2, 4), min_size=1, max_size=3), min_size=1, max_size=3)


@given(st.integers(0, 10_000), st.lists(WORDS, min_size=1, max_size=2), st.booleans())
def test_the_best_ctc_path_is_the_textbook_one(seed, lines, delimited):
    frames = 60
    log_probs = np.log(np.random.default_rng(seed).dirichlet(np.ones(5) / 2, frames))
    word = Word(1, (Syllable("x"),))
    phrases = [
        Phrase(Line(n, (word,)), tuple(Sung(word, tuple(w), ((0,),), (), None, None) for w in line))
        for n, line in enumerate(lines)
    ]
    between = [DELIMITER] * delimited
    labels, openings = [*between], []
    for tokens in (tokens for line in lines for tokens in line):
        openings.append(len(labels))
        labels += tokens + between
    lattice = CtcLattice(log_probs, BLANK, DELIMITER if delimited else None, 20)

    found = search(Passage.free(phrases, Span(0, frames * 20)), lattice, best=True).words

    emitted = textbook_viterbi(log_probs, labels)
    assert [word.ms + lattice.lag_ms for word in found] == [emitted[n] * 20 for n in openings]
