"""Error rates over pooled transcripts, and the kinds of mistake behind them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import groupby, product
from typing import Any, NamedTuple

import regex

from singline.core.base.extras import needing
from singline.core.learn.homophones import sound_key
from singline.core.learn.normal import compared_words
from singline.core.text.letters import folded, without_accents

with needing("train", "Evaluating a corpus"):
    import jiwer

_MOST_PARTS = 4  # of a word that was split or merged
_LOOP = regex.compile(r"(.{1,80}?)\1{3,}")
_LOOP_CHARACTERS = 12  # fewer are a held vowel
_EXTRA_TURNS = 3  # lyrics repeat too


class Kind(StrEnum):
    """The first three add up to the word errors. The others explain some of them."""

    SUBSTITUTION = "substitutions"
    DELETION = "deletions"
    INSERTION = "insertions"
    MERGED = "merged words"
    SPLIT = "split words"
    ACCENT = "accent-only"
    HOMOPHONE = "same-sounding"
    LOOP = "repetition loops"


class Transcript(NamedTuple):
    truth: str
    heard: str
    language: str


class Report(NamedTuple):
    texts: int
    words: int
    rates: dict[str, float]  # shares
    mistakes: dict[Kind, Counter[tuple[str, str]]]  # each as what was sung and what was heard


_Mistake = tuple[Kind, str, str]


def report_on(transcripts: Iterable[Transcript]) -> Report:
    texts = list(map(_as_compared, transcripts))
    truths, heards = [each.truth for each in texts], [each.heard for each in texts]
    bare = list(map(without_accents, truths)), list(map(without_accents, heards))
    aligned = jiwer.process_words(truths, heards)
    rates = {
        "WER": aligned.wer,
        "CER": jiwer.cer(truths, heards),
        "WER, no accents": jiwer.wer(*bare),
        "CER, no accents": jiwer.cer(*bare),
    }
    mistakes: dict[Kind, Counter[tuple[str, str]]] = {kind: Counter() for kind in Kind}
    for text, chunks in zip(texts, aligned.alignments, strict=True):
        for kind, sung, heard in (*_in_words(text, chunks), *_loops(text)):
            mistakes[kind][sung, heard] += 1
    return Report(len(texts), sum(map(len, aligned.references)), rates, mistakes)


def _as_compared(transcript: Transcript) -> Transcript:
    truth, heard, language = transcript
    truth, heard = (" ".join(compared_words(text, language)) for text in (truth, heard))
    return Transcript(truth, heard, language)


def _in_words(text: Transcript, chunks: Sequence[Any]) -> Iterator[_Mistake]:
    truth, heard = text.truth.split(), text.heard.split()
    for right, run in groupby(chunks, lambda chunk: chunk.type == "equal"):
        if right:
            continue
        all_sung, all_found = [], []
        for chunk in run:
            sung = truth[chunk.ref_start_idx : chunk.ref_end_idx]
            found = heard[chunk.hyp_start_idx : chunk.hyp_end_idx]
            if chunk.type == "substitute":
                yield from ((Kind.SUBSTITUTION, *pair) for pair in zip(sung, found, strict=True))
            else:
                yield from ((Kind.DELETION, word, "") for word in sung)
                yield from ((Kind.INSERTION, "", word) for word in found)
            all_sung += sung
            all_found += found
        yield from _near_misses(all_sung, all_found, text.language)


def _near_misses(sung: list[str], found: list[str], language: str) -> Iterator[_Mistake]:
    """Within a run of errors any pairing costs the same, so look for those that mean something."""
    shapes = [(1, 1), *[shape for n in range(2, _MOST_PARTS + 1) for shape in ((n, 1), (1, n))]]
    here = there = 0
    while here < len(sung):
        for start, (ours, theirs) in product(range(there, len(found)), shapes):
            one, other = sung[here : here + ours], found[start : start + theirs]
            if (len(one), len(other)) == (ours, theirs) and (kind := _kind(one, other, language)):
                yield kind, " ".join(one), " ".join(other)
                here, there = here + ours, start + theirs
                break
        else:
            here += 1


def _kind(sung: list[str], found: list[str], language: str) -> Kind | None:
    if sung == found:
        return None
    if folded("".join(sung)) == folded("".join(found)):
        return Kind.MERGED if len(sung) > 1 else Kind.SPLIT if len(found) > 1 else Kind.ACCENT
    if len(sung) == len(found) and sound_key(sung[0], language) == sound_key(found[0], language):
        return Kind.HOMOPHONE
    return None


def _loops(text: Transcript) -> Iterator[_Mistake]:
    """At most one: the longest run of something that comes far more often than it was sung."""
    runs = sorted(_LOOP.finditer(f"{text.heard} "), key=lambda run: -len(run[0]))
    for run in runs:
        turns = len(run[0]) // len(run[1])
        extra = turns - f" {text.truth} ".count(run[1].strip())
        if len(run[0]) >= _LOOP_CHARACTERS and extra >= _EXTRA_TURNS:
            yield Kind.LOOP, text.truth, f"{run[1].strip()} (x{turns})"
            return
