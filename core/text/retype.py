"""Edits to a song's sheet, which keep the timing of every word that survives them."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from singline.core.song.document import Aside, AsideKind, Line, Origin, Row, Song, Source
from singline.core.song.lanes import untangled
from singline.core.text import matching
from singline.core.text.inherit import Inheritance, Region
from singline.core.text.letters import folded
from singline.core.text.plan import Plan, RowPlan, Rulings, Sung, plan_sheet, sheet_rows
from singline.core.text.rows import look_at
from singline.core.text.sheet import implied_lines, typed_row

_READ_FIELDS = ("voice", "translation", "romanisation")


class _Typed(NamedTuple):
    """One row of the sheet, as the song holds it."""

    rows: list[Row]  # several, if it was broken at pauses
    implied: list[Line]

    @property
    def text(self) -> str:
        return "".join([row.typed for row in self.rows])

    @property
    def lines(self) -> list[Line]:
        return [row for row in self.rows if isinstance(row, Line)]


def retype(song: Song, text: str, *, caret: int | None = None) -> Song:
    """The song with `text` as its sheet. Rows that did not change are shared with it.

    `caret` is the offset in `text` at which the edit ended. It tells which of several identical
    rows was added or removed.
    """
    texts, old = sheet_rows(text), _typed_rows(song)
    old_texts = tuple([typed.text for typed in old])
    if texts == old_texts:
        return song
    tail = 0 if caret is None else f"\n{text}".count("\n", caret)
    stayed = matching.equal_rows(old_texts, texts, tail)
    same = stayed | matching.moved_rows(old_texts, texts, stayed)
    rulings = old_rulings = _rulings(old)
    if old_rulings:
        edited = matching.edited_rows(old_texts, texts, stayed).items()
        heirs = {row: was for row, was in edited if not _became_label(old_texts[was], texts[row])}
        rulings = {
            row: old_rulings[was] for row, was in (heirs | same).items() if was in old_rulings
        }
    before = plan_sheet(old_texts, song.language, _ordered(old_rulings))
    after = plan_sheet(texts, song.language, _ordered(rulings))
    if rescued := _remnants(after, old, same):
        rulings = rulings | dict.fromkeys(rescued)
        after = plan_sheet(texts, song.language, _ordered(rulings))
    return _Rebuild(song, old, before, after, rulings).song(same, stayed)


def overrule(song: Song, row_id: int) -> Song:
    """Make an aside sung, or set a line aside. A repeat that was only implied is dropped."""
    target = next(row for row in song.rows if row.id == row_id)
    if isinstance(target, Line) and target.origin is Origin.IMPLIED:
        return _with_rows(song, [row for row in song.rows if row is not target], song.next_id)
    if not target.typed.strip():
        return song
    old = _typed_rows(song, apart=row_id)
    texts = tuple([typed.text for typed in old])
    index = next(index for index, typed in enumerate(old) if typed.rows[0].id == row_id)
    kind = look_at(target.typed).kind or AsideKind.DIRECTION if isinstance(target, Line) else None
    rulings = _rulings(old) | {index: kind}
    before = plan_sheet(texts, song.language, _ordered(_rulings(old)))
    after = plan_sheet(texts, song.language, _ordered(rulings))
    rows = {row: row for row in range(len(old))}
    return _Rebuild(song, old, before, after, rulings, turned=index).song(rows, rows)


class _Rebuild:
    """Keeps each row that is still read the same way, and reads the others afresh."""

    def __init__(
        self,
        song: Song,
        old: list[_Typed],
        before: Plan,
        after: Plan,
        rulings: dict[int, AsideKind | None],
        turned: int | None = None,
    ) -> None:
        self._song, self._old, self._before, self._after = song, old, before, after
        self._rulings, self._turned = rulings, turned
        self._ids = count(song.next_id)

    def song(self, same: dict[int, int], stayed: dict[int, int]) -> Song:
        rows: list[Row] = []
        anchors: set[int] = set()
        for index, plan in enumerate(self._after.rows):
            was = same.get(index)
            kept = self._kept(index, plan, was) if was is not None else []
            rows += kept or [self._fresh(index, plan, was)]
            anchors.update([row.id for row in kept if index in stayed and isinstance(row, Line)])
            if was is not None and plan.implied == self._before.rows[was].implied:
                rows += self._old[was].implied
            else:
                rows += implied_lines(plan, self._after.language, self._ids)
        song = _with_rows(self._song, list(self._inherited(rows, anchors)), next(self._ids))
        for field in ("title", "artist"):
            if getattr(song, field) == getattr(self._before, field):
                song = replace(song, **{field: getattr(self._after, field)})
        return untangled(self._song, song)

    def _kept(self, index: int, plan: RowPlan, was: int) -> list[Row]:
        old, earlier = self._old[was], self._before.rows[was]
        if index == self._turned:
            return []
        if plan.sung and earlier.sung and plan.sung.body == earlier.sung.body:
            if plan.sung == earlier.sung:
                return old.rows
            changes = _changes(earlier.sung, plan.sung)
            return [replace(row, **changes) if isinstance(row, Line) else row for row in old.rows]
        unchanged = plan.kind is not None and plan.kind is earlier.kind
        return old.rows if unchanged or (plan.kind and _has_own_times(old)) else []

    def _fresh(self, index: int, plan: RowPlan, was: int | None) -> Row:
        row = typed_row(plan, self._after.language, self._ids)
        if index == self._turned:
            row = replace(row, id=self._old[index].rows[0].id)
        return replace(row, overruled=True) if index in self._rulings else row

    def _inherited(self, rows: list[Row], anchors: set[int]) -> Iterator[Row]:
        first_new, present = self._song.next_id, {row.id for row in rows}
        regions = [Region([], []) for _ in range(len(anchors) + 1)]
        place = 0
        for line in self._song.lines:
            place += line.id in anchors
            if line.id not in present:
                regions[place].old.append(line)
        place = 0
        for row in rows:
            place += row.id in anchors
            if isinstance(row, Line) and row.id >= first_new:
                regions[place].new.append(row)
        inheritance = Inheritance(list(filter(any, regions)), self._song.language, self._ids)
        read = {value for plan in self._before.rows if plan.sung for value in plan.sung[1:]}
        for row in rows:
            if isinstance(row, Aside) or row.id < first_new:
                yield row
                continue
            for line, old in inheritance.rebuilt(row):
                yield _with_own_fields(line, old, read) if old else line


def _with_own_fields(line: Line, old: Line, read: set[str]) -> Line:
    """A singer or a translation that did not come from the sheet stays with its line."""
    fields = _READ_FIELDS if line.id == old.id else _READ_FIELDS[:1]
    own = {field: getattr(old, field) for field in fields if not getattr(line, field)}
    return replace(line, **{field: value for field, value in own.items() if value not in read})


def _changes(earlier: Sung, later: Sung) -> dict[str, str]:
    values = {field: getattr(later, field) for field in _READ_FIELDS}
    return {field: value for field, value in values.items() if value != getattr(earlier, field)}


def _typed_rows(song: Song, apart: int | None = None) -> list[_Typed]:
    """The row with the id `apart` is given a row of the sheet to itself."""
    typed: list[_Typed] = []
    for row in song.rows:
        if isinstance(row, Line) and typed and row.origin is Origin.IMPLIED:
            typed[-1].implied.append(row)
        elif isinstance(row, Line) and typed and row.origin is Origin.RUN_ON:
            if apart in (row.id, typed[-1].rows[-1].id):
                typed.append(_Typed([replace(row, origin=Origin.ROW)], []))
            else:
                typed[-1].rows.append(row)
        else:
            typed.append(_Typed([row], []))
    return typed


def _rulings(old: list[_Typed]) -> dict[int, AsideKind | None]:
    firsts = enumerate(typed.rows[0] for typed in old)
    return {
        index: row.kind if isinstance(row, Aside) else None
        for index, row in firsts
        if row.overruled
    }


def _ordered(rulings: dict[int, AsideKind | None]) -> Rulings:
    return tuple(sorted(rulings.items()))


def _remnants(plan: Plan, old: list[_Typed], same: dict[int, int]) -> list[int]:
    """New asides that are what is left of a pinned line: `Chorus`, from `Chorus of crows`."""
    kept = set(same.values())
    gone = [typed for was, typed in enumerate(old) if was not in kept and _has_own_times(typed)]
    pinned = "\n".join([folded(typed.text) for typed in gone])
    return [
        index
        for index, row in enumerate(plan.rows)
        if row.kind and index not in same and row.text.strip()[:1].isalpha()
        if folded(row.text) in pinned
    ]


def _became_label(was: str, text: str) -> bool:
    """A ruling on a row does not pass to a heading or a blank row that replaces it."""
    return look_at(text).is_aside and not look_at(was).is_aside


def _has_own_times(old: _Typed) -> bool:
    return any(stamp.source is not Source.MODEL for line in old.lines for stamp in line.stamps)


def _with_rows(song: Song, rows: list[Row], next_id: int) -> Song:
    """Findings go when the lines that they are about do."""
    lines = {row.id for row in rows if isinstance(row, Line)}
    findings = [
        replace(finding, line_ids=tuple([each for each in finding.line_ids if each in lines]))
        for finding in song.findings
        if not finding.line_ids or finding.heard or lines.intersection(finding.line_ids)
    ]
    return replace(song, rows=tuple(rows), next_id=next_id, findings=tuple(findings))
