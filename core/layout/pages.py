"""A line as it is shown: cut into pages that fit, each with its backing vocals and second rows."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import count, groupby
from typing import NamedTuple

import regex

from singline.core.layout.direction import reads_leftwards
from singline.core.layout.fallback import Typefaces
from singline.core.layout.flow import in_order
from singline.core.layout.pieces import Paint, Rgba, Role, rgba
from singline.core.layout.rows import Look, Slab, Token, set_row, stacked, wrap
from singline.core.layout.timing import Beat, TimedLine, rounded
from singline.core.song.style import Arrangement, Fill, Style
from singline.core.text.words import split_words

STEP_MS = 10  # ASS's, so that every picture of a song agrees with it
_SQUEEZE = 1.15  # a row this much too wide is made smaller instead of being broken
_BACKING_SIZE, _SECOND_ROW_SIZE = 0.66, 0.52
_TINT = 0.3  # of a singer's colour in their unsung text, which shows whose line is coming
_LONGEST_WORD = regex.compile(r"\X{1,24}")  # a longer one may be broken anywhere


class Page(NamedTuple):
    line_id: int
    start_ms: int  # it must be on the screen from here
    end_ms: int  # to here
    slab: Slab


class Setter:
    """Sets one song's text in its style, in rows of at most `room` pixels."""

    def __init__(
        self, style: Style, faces: Typefaces, unit: float, room: float, voices: Sequence[str]
    ) -> None:
        self._style, self._faces, self._room, self._voices = style, faces, room, voices
        paint = Paint(
            rgba(style.unsung_colour),
            rgba(style.sung_colour),
            rgba(style.outline_colour),
            style.outline * unit,
            style.shadow * unit,
        )
        self.look = Look(Role.LYRIC, style.size * unit, paint)

    def pages(self, timed: TimedLine) -> list[Page]:
        line, style = timed.line, self._style
        look = self._singers_look(line.voice)
        small = look.scaled(_BACKING_SIZE, Role.BACKING)
        rtl = reads_leftwards(line.text)
        lead = self._words([beat for beat in timed.beats if not beat.backing])
        backing = self._words([beat for beat in timed.beats if beat.backing])
        if not lead:
            lead, backing, look = backing, [], small
        second_rows = [
            self.paragraph(text, look.scaled(self.modest(_SECOND_ROW_SIZE, 17), role))
            for shown, text, role in (
                (style.romanisation, line.romanisation, Role.ROMANISATION),
                (style.translation, line.translation, Role.TRANSLATION),
            )
            if shown and text.strip()
        ]

        if style.arrangement is Arrangement.WORD and timed.worded:
            groups = [[word] for word in lead]
        else:
            rows = self._wrap(lead, look)
            alone = style.arrangement is Arrangement.TWO_LINES and not second_rows and not backing
            most = 4 if not timed.worded or style.portrait else 1 if alone else 2
            groups = [rows[at : at + most] for at in range(0, len(rows), most)]
        starts = [group[0][0].start_ms or 0 for group in groups]
        behind: list[list[list[Token]]] = [[] for _ in groups]
        for word in backing:
            behind[max(bisect_right(starts, word[0].start_ms or 0) - 1, 0)].append(word)

        pages = []
        for group, words in zip(groups, behind, strict=True):
            rows_and_looks = [(row, look) for row in group]
            rows_and_looks += [(row, small) for row in (self._wrap(words, small) if words else ())]
            tokens = [token for row, _ in rows_and_looks for token in row]
            start = min([token.start_ms or 0 for token in tokens])
            end = max([start + STEP_MS, *[token.end_ms or 0 for token in tokens]])
            slabs = [
                set_row([self._filled(t, timed) for t in row], self._faces, its, rtl, self._room)
                for row, its in rows_and_looks
            ]
            pages.append(Page(line.id, start, end, stacked([*slabs, *second_rows])))
        if style.fill is Fill.NONE:  # a subtitle keeps the line's own times
            pages[0] = pages[0]._replace(start_ms=rounded(timed.start_ms, STEP_MS))
            pages[-1] = pages[-1]._replace(
                end_ms=max(pages[-1].end_ms, rounded(timed.end_ms, STEP_MS))
            )
        return pages

    def paragraph(self, text: str, look: Look) -> Slab:
        """Text that is never filled."""
        words = [
            part
            for word in split_words(text, None, count())
            for part in _breakable([Token(word.text, word.space)])
        ]
        rtl = reads_leftwards(text)
        rows = self._wrap(words, look)
        return stacked([set_row(row, self._faces, look, rtl, self._room) for row in rows])

    def modest(self, factor: float, ems: int) -> float:
        """`factor`, or less where the lyrics are so large that a row would hold under `ems`."""
        return min(factor, self._room / ems / self.look.size)

    def _wrap(self, words: list[list[Token]], look: Look) -> list[list[Token]]:
        return wrap(words, self._faces, _SQUEEZE * self._room / look.size)

    def _singers_look(self, voice: str) -> Look:
        if len(self._voices) < 2 or voice not in self._voices:
            return self.look
        colours = (self._style.sung_colour, *self._style.singer_colours)
        sung = rgba(colours[self._voices.index(voice) % len(colours)])
        mixed = zip(self.look.paint.unsung, sung, strict=True)
        unsung = Rgba(*[round(plain + (own - plain) * _TINT) for plain, own in mixed])
        return self.look._replace(paint=self.look.paint._replace(sung=sung, unsung=unsung))

    def _words(self, beats: list[Beat]) -> list[list[Token]]:
        """One voice's syllables in words, on ASS's clock."""
        lasting = [beat.stated or beat.end_ms - beat.start_ms >= STEP_MS for beat in beats]
        placed = iter(in_order([b for b, ok in zip(beats, lasting, strict=True) if ok], STEP_MS))
        tokens: list[tuple[int, Token]] = []
        end = rounded(beats[0].start_ms, STEP_MS) if beats else 0
        for beat, lasts in zip(beats, lasting, strict=True):
            start, end = next(placed)[2:4] if lasts else (end, end)
            shown = beat.reading if self._style.furigana else ""
            ruby = (Token(shown, "", start, end),) if shown else ()
            if beat.text:
                tokens.append((beat.word, Token(beat.text, beat.space, start, end, ruby)))
            elif tokens:  # it prolongs the one before
                word, last = tokens.pop()
                longer = Token(last.text, beat.space, last.start_ms, end, last.ruby + ruby)
                tokens.append((word, longer))
        words = [[token for _, token in run] for _, run in groupby(tokens, lambda pair: pair[0])]
        return [part for word in words for part in _breakable(word)]

    def _filled(self, token: Token, timed: TimedLine) -> Token:
        """A token with the times of its change of colour."""
        if self._style.fill is Fill.SWEEP and timed.worded:
            return token
        start = token.start_ms if timed.worded else rounded(timed.start_ms, STEP_MS)
        time = None if self._style.fill is Fill.NONE else start
        ruby = tuple([self._filled(mora, timed) for mora in token.ruby])
        return Token(token.text, token.space, time, time, ruby)


def _breakable(word: list[Token]) -> list[list[Token]]:
    """The word itself or, if it is absurdly long, parts between which a row may end."""
    if sum([len(token.text) for token in word]) <= 36:
        return [word]
    parts = []
    for token in word:
        texts = [token.text] if token.ruby else _LONGEST_WORD.findall(token.text)
        start, end = token.start_ms, token.end_ms
        times = [
            None if start is None or end is None else start + (end - start) * at // len(texts)
            for at in range(len(texts) + 1)
        ]
        parts += [
            [Token(t, "", times[at], times[at + 1], token.ruby)] for at, t in enumerate(texts)
        ]
    parts[-1][0] = parts[-1][0]._replace(space=word[-1].space)
    return parts
