"""Taking in the result of a background job without losing what was edited meanwhile."""

from msgspec.structs import replace

from singline.core.song.document import Line, Row, Song, Word
from singline.core.song.lanes import misfits
from singline.core.song.marks import Slot, slots_of, with_stamps
from singline.core.song.parts import changed_lines


def merge(base: Song, result: Song, current: Song) -> Song:
    """`result` was made from `base`, which has since become `current`. Edits win."""
    fields = {
        name: getattr(result, name)
        for name in Song.__struct_fields__
        if name not in ("rows", "next_id") and getattr(current, name) == getattr(base, name)
    }
    if current.rows == base.rows:
        known = {row.id: row for row in current.rows}
        rows = [known[row.id] if known.get(row.id) == row else row for row in result.rows]
        next_id = max(current.next_id, result.next_id)
        return replace(current, rows=tuple(rows), next_id=next_id, **fields)
    merged = replace(current, rows=tuple(_merged_rows(base, result, current)), **fields)
    return _without_misfits(merged, current)


def merge_translations(base: Song, result: Song, current: Song) -> Song:
    """A line whose words or translation were edited meanwhile is left as it is."""
    found = {
        (old.id, old.text, old.translation): new.translation
        for old, new in zip(base.lines, result.lines, strict=True)
    }
    return current.with_lines(
        {
            line.id: replace(line, translation=new)
            for line in current.lines
            if (new := found.get((line.id, line.text, line.translation)))
        }
    )


def _merged_rows(base: Song, result: Song, current: Song) -> list[Row]:
    old_lines = {line.id: line for line in base.lines}
    new_lines = {line.id: line for line in result.lines}
    old_words = {word.id: word for word in base.words}
    new_words = {word.id: word for word in result.words}

    def merged_word(word: Word) -> Word:
        old, new = old_words.get(word.id), new_words.get(word.id)
        if old and new and replace(old, space=word.space) == word:
            return replace(new, space=word.space)
        return word

    def merged_line(line: Line) -> Line:
        merged = replace(line, words=tuple(map(merged_word, line.words)))
        new = new_lines.get(line.id)
        if new and old_lines.get(line.id) == line and len(new.words) == len(line.words):
            merged = replace(merged, start=new.start, end=new.end)
        return line if merged == line else merged

    return [merged_line(row) if isinstance(row, Line) else row for row in current.rows]


def _without_misfits(merged: Song, current: Song) -> Song:
    """An incoming word whose times cross the ones that stay is left untimed."""
    if not changed_lines(current, merged):
        return merged
    staying = {(s.mark, s.stamp) for s in slots_of(current.lines) if s.stamp}

    def stays(slot: Slot) -> bool:
        return bool(slot.stamp and slot.stamp.pinned) or (slot.mark, slot.stamp) in staying

    return with_stamps(merged, dict.fromkeys(misfits(slots_of(merged.lines), stays)))
