"""Freshly read lines, given the timing of the lines that an edit replaced."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex
from msgspec.structs import replace

from singline.core.song.document import Line, Origin, Stamp, Word
from singline.core.text import matching
from singline.core.text.letters import folded
from singline.core.text.respell import respelled

_has_brackets = regex.compile(r"[()\[\]（）]").search


class Region(NamedTuple):
    """The lines that an edit removed and added between two that it left alone."""

    old: list[Line]
    new: list[Line]


class _Descent(NamedTuple):
    olds: list[Word]
    news: list[Word]


class Inheritance:
    """Matches the words of all regions, so that each new line can then be rebuilt."""

    def __init__(self, regions: Sequence[Region], language: str | None, ids: Iterator[int]) -> None:
        self._ids = ids
        self._line_of = {
            word.id: line for old, new in regions for line in (*old, *new) for word in line.words
        }
        self._becomes: dict[int, list[Word]] = {}  # these three are by the new word's id
        self._came_from: dict[int, Line] = {}
        self._opens: dict[int, Line] = {}
        self._taken: set[int] = set()
        last: dict[int, tuple[int, Line]] = {}
        for olds, news in _descents(regions):
            self._pass_on(olds, news, language)
            for old in (self._line_of[word.id] for word in olds):
                if old.id not in last:
                    self._opens.setdefault(news[0].id, old)
                last[old.id] = news[-1].id, old
        for old_lines, new_lines in regions:  # a line retyped outright is still the same line
            if len(old_lines) == len(new_lines) == 1 and old_lines[0].id not in last:
                (old,), words = old_lines, new_lines[0].words
                if not any(word.id in self._came_from for word in words):
                    self._came_from[words[0].id] = self._opens[words[0].id] = old
                    last[old.id] = words[-1].id, old
        self._closes = dict(last.values())

    def rebuilt(self, line: Line) -> list[tuple[Line, Line | None]]:
        """The line, broken wherever it had been broken off. Each piece comes with what it was."""
        starts = [
            index
            for index, word in enumerate(line.words)
            if index and word.id in self._opens and self._opens[word.id].origin is Origin.RUN_ON
        ]
        runs = [line.words[start:end] for start, end in pairwise([0, *starts, len(line.words)])]
        later = line.origin if line.origin is Origin.IMPLIED else Origin.RUN_ON
        pieces = [replace(line, words=runs[0], suffix="")]
        pieces += [Line(next(self._ids), run, origin=later, voice=line.voice) for run in runs[1:]]
        pieces[-1] = replace(pieces[-1], suffix=line.suffix)
        return [self._timed(piece) for piece in pieces]

    def _pass_on(self, olds: list[Word], news: list[Word], language: str | None) -> None:
        source = self._line_of[olds[0].id]
        if self._only_cut_differently(olds, news):
            heirs = [[*olds[:-1], replace(olds[-1], space=news[-1].space)], *[[] for _ in news[1:]]]
        else:
            # Brackets decide what is backing, unless a file or a person did without them.
            backing = olds[0].backing and not _has_brackets(source.text)
            words = respelled(olds, news, language)
            heirs = [[replace(word, backing=word.backing or backing)] for word in words]
        for word, heir in zip(news, heirs, strict=True):
            self._becomes[word.id], self._came_from[word.id] = heir, source

    def _only_cut_differently(self, olds: list[Word], news: list[Word]) -> bool:
        """The same unspaced text, which a file or a person had cut into other words."""
        return (
            len(olds) + len(news) > 2
            and self._line_of[news[0].id] is self._line_of[news[-1].id]
            and not any(word.space for word in (*olds[:-1], *news[:-1]))
            and _typed(olds) == _typed(news)
        )

    def _joined(
        self, line: Line, opened: dict[int, Line], closed: dict[int, Line]
    ) -> Iterator[Word]:
        """Where lines were joined, their own times pass to the words at the join."""
        for word in line.words:
            heirs = list(self._becomes.get(word.id, [word]))
            if heirs and (old := opened.get(word.id)):
                heirs[0] = heirs[0].timed(_firmer(heirs[0].start, old.start), heirs[0].end)
            if heirs and (old := closed.get(word.id)):
                heirs[-1] = heirs[-1].timed(heirs[-1].start, _firmer(heirs[-1].end, old.end))
            yield from heirs

    def _timed(self, line: Line) -> tuple[Line, Line | None]:
        sources = (self._came_from[word.id] for word in line.words if word.id in self._came_from)
        olds = list({old.id: old for old in sources}.values())
        if not olds:
            return line, None
        starts = [(word.id, self._opens[word.id]) for word in line.words if word.id in self._opens]
        ends = [(word.id, self._closes[word.id]) for word in line.words if word.id in self._closes]
        start = starts.pop(0)[1].start if starts and starts[0][1] is olds[0] else None
        end = ends.pop()[1].end if ends and ends[-1][1] is olds[-1] else None
        words = list(self._joined(line, dict(starts), dict(ends)))
        own = next((old for old in olds if old.id not in self._taken), None)
        line_id = own.id if own else line.id
        self._taken.add(line_id)
        timed = replace(
            line,
            id=line_id,
            words=tuple(words),
            start=start,
            end=end,
            reviewed=all(old.reviewed for old in olds) and all(word.start for word in words),
            kept=olds[0].kept,
        )
        return timed, olds[0]


def _descents(regions: Sequence[Region]) -> list[_Descent]:
    """Old words and the new ones that they became, in the old order."""
    in_place = [descent for region in regions for descent in _in_place(region)]
    olds = _words([line for region in regions for line in region.old])
    news = _words([line for region in regions for line in region.new])
    # Words that turn up unchanged elsewhere were moved there, rather than reworded in place.
    settled = _ids([each for each in in_place if _letters(each.olds) == _letters(each.news)])
    lost, added = ([word for word in side if word.id not in settled] for side in (olds, news))
    moved = _picked(lost, added, matching.moved_words(_keys(lost), _keys(added)))
    gone = _ids(moved)
    stayed = [each for each in in_place if gone.isdisjoint(_ids([each]))]
    order = {word.id: index for index, word in enumerate(olds)}
    return sorted(stayed + moved, key=lambda each: order[each.olds[0].id])


def _in_place(region: Region) -> list[_Descent]:
    olds, news = _words(region.old), _words(region.new)
    return _picked(olds, news, matching.words_in_place(_keys(olds), _keys(news)))


def _picked(
    olds: list[Word], news: list[Word], matches: Iterable[matching.Match]
) -> list[_Descent]:
    return [
        _Descent(olds[old.start : old.stop], news[new.start : new.stop]) for old, new in matches
    ]


def _ids(descents: list[_Descent]) -> set[int]:
    return {word.id for olds, news in descents for word in (*olds, *news)}


def _firmer(own: Stamp | None, line: Stamp | None) -> Stamp | None:
    return line if line and (own is None or (line.pinned and not own.pinned)) else own


def _words(lines: list[Line]) -> list[Word]:
    return [word for line in lines for word in line.words]


def _keys(words: list[Word]) -> list[str]:
    return [folded(word.text) or word.text for word in words]


def _letters(words: list[Word]) -> str:
    return "".join(_keys(words))


def _typed(words: list[Word]) -> str:
    return "".join([word.typed or word.text for word in words])
