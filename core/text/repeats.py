"""The lines that `(x2)` and a bare `[Chorus]` stand for."""

from collections.abc import Iterator
from itertools import pairwise

from singline.core.song.document import AsideKind
from singline.core.text.labels import REPEATED_SECTIONS, Section
from singline.core.text.letters import folded
from singline.core.text.rows import Look

Repeat = tuple[int, list[int]]  # the row that it follows, and the rows that are sung again


class _Stanza:
    def __init__(self, heading: Look | None = None, row: int = 0) -> None:
        self.section = heading.section if heading else None
        self.times = heading.times if heading and heading.is_aside else 1
        self.last_row = row
        self.lines: list[int] = []
        self.spaced = False  # a gap lies between its heading and its lines


def implied_rows(looks: list[Look]) -> Iterator[Repeat]:
    gap = _rows_in_a_gap(looks)
    written: dict[tuple[str, str], _Stanza] = {}
    stanza, previous, blanks = _Stanza(), _Stanza(), 0
    for row, look in enumerate([*looks, Look("", AsideKind.HEADING)]):
        blanks = blanks + 1 if look.is_aside and not folded(look.text) else 0
        heads = look.kind is AsideKind.HEADING and look.is_aside
        heads = heads and bool(look.section or row == len(looks) or not stanza.section)
        if heads or (look.section and not look.is_aside):
            yield from _closed(stanza, written)
            stanza, previous = _Stanza(look, row), stanza if stanza.lines else previous
        elif blanks == gap and (stanza.lines or _stands_for_another(stanza, written)):
            yield from _closed(stanza, written)
            stanza, previous = _Stanza(), stanza
        elif blanks == gap:
            stanza.spaced = True
        if not look.is_aside:
            stanza.lines += [row] * look.times
            stanza.last_row = row
            if look.times > 1:
                yield row, [row] * (look.times - 1)
        elif look.kind is AsideKind.DIRECTION and look.times > 1:
            below = looks[row + 1 : row + 2]
            if not stanza.lines and (stanza.section or (below and not below[0].is_aside)):
                stanza.times = look.times
            else:
                yield row, (stanza.lines or previous.lines) * (look.times - 1)
        if stanza.section and stanza.section.again and _source(stanza.section, written):
            yield from _closed(stanza, written)
            stanza, previous = _Stanza(), stanza


def _closed(stanza: _Stanza, written: dict[tuple[str, str], _Stanza]) -> Iterator[Repeat]:
    section = stanza.section
    if stanza.lines:
        if section:
            written[section.name, section.number] = written[section.name, "latest"] = stanza
        if stanza.times > 1:
            yield stanza.last_row, stanza.lines * (stanza.times - 1)
    elif section and (source := _source(section, written)):
        stanza.lines = source.lines
        yield stanza.last_row, source.lines * stanza.times


def _source(section: Section, written: dict[tuple[str, str], _Stanza]) -> _Stanza | None:
    if section.name not in REPEATED_SECTIONS and not section.again:
        return None
    if section.name == "verse":  # an empty `[Verse]` is more likely a gap in the sheet
        return written.get(("verse", section.number)) if section.number or section.again else None
    return written.get((section.name, section.number)) or written.get((section.name, "latest"))


def _stands_for_another(stanza: _Stanza, written: dict[tuple[str, str], _Stanza]) -> bool:
    """A heading over a gap does, unless this sheet puts a gap under its headings."""
    source = _source(stanza.section, written) if stanza.section else None
    return source is not None and not source.spaced


def _rows_in_a_gap(looks: list[Look]) -> int:
    """Pasting often doubles every line break. Then it takes two blank rows to end a stanza."""
    blank = [look.kind is AsideKind.BLANK for look in looks]
    touching = any(not first and not second for first, second in pairwise(blank))
    return 1 if touching else 2
