"""Words that change singer, or go between lead and backing, and so must fit into a new order."""

import math
from collections.abc import Callable, Collection, Iterable

from msgspec.structs import replace

from singline.core.base.errors import LyricsError
from singline.core.song.document import Line, Song
from singline.core.song.marks import Lane, Mark, Slot, slots_of, with_stamps

_Owner = int  # the id of a word, or of a line for its own times


def set_singer(song: Song, line_ids: Collection[int], voice: str) -> Song:
    lines = [replace(line, voice=voice) for line in song.lines if line.id in line_ids]
    return _keeping_pins(song, lines)


def set_backing(song: Song, word_ids: Collection[int], backing: bool) -> Song:
    def marked(line: Line) -> Line:
        words = [replace(w, backing=backing) if w.id in word_ids else w for w in line.words]
        return replace(line, words=tuple(words))

    touched = (line for line in song.lines if any(word.id in word_ids for word in line.words))
    return _keeping_pins(song, map(marked, touched))


def untangled(before: Song, after: Song) -> Song:
    """`after`, less the times that cross because some words have changed lanes since `before`.

    A pin outlasts any other time. Between equals, the one that was in the lane already stays.
    """
    if not (newcomers := _newcomers(before, after)):
        return after

    def is_resident(slot: Slot) -> bool:
        return _owner(slot.mark) not in newcomers

    def left() -> list[Slot]:
        return [slot for slot in timed if slot.mark not in cleared]

    timed = [slot for slot in slots_of(after.lines) if slot.stamp]
    cleared = misfits(filter(_is_pin, timed), is_resident)
    residents = [slot for slot in timed if is_resident(slot)]
    with_new_pins = [slot for slot in left() if is_resident(slot) or _is_pin(slot)]
    # What was out of order already, as an import may be, is not this edit's doing.
    cleared |= misfits(with_new_pins, _is_pin) - misfits(residents, _is_pin)
    cleared |= misfits(left(), lambda slot: is_resident(slot) or _is_pin(slot))
    return with_stamps(after, dict.fromkeys(cleared))


def misfits(slots: Iterable[Slot], stays: Callable[[Slot], bool]) -> set[Mark]:
    """Of the times that need not stay, those of each word that is out of order."""
    lanes: dict[Lane, list[tuple[Mark, int, bool]]] = {}
    for slot in slots:
        if slot.stamp:
            lanes.setdefault(slot.lane, []).append((slot.mark, slot.stamp.ms, stays(slot)))
    found = set()
    for timed in lanes.values():
        ceilings = [math.inf]
        for _, ms, firm in reversed(timed):
            ceilings.append(ms if firm else ceilings[-1])
        floor, owners = 0, set()
        for (mark, ms, firm), ceiling in zip(timed, reversed(ceilings), strict=False):
            if firm or floor <= ms <= ceiling:
                floor = ms
            else:
                owners.add(_owner(mark))
        found |= {mark for mark, _, firm in timed if not firm and _owner(mark) in owners}
    return found


def _keeping_pins(song: Song, lines: Iterable[Line]) -> Song:
    changed = untangled(song, song.with_lines({line.id: line for line in lines}))
    if sum(map(_is_pin, slots_of(changed.lines))) < sum(map(_is_pin, slots_of(song.lines))):
        raise LyricsError("One voice would then sing two pinned words at once; unpin one first.")
    return changed


def _newcomers(before: Song, after: Song) -> set[_Owner]:
    """Only lines that were rebuilt are looked at, so that typing in a long song stays quick."""

    def lanes(song: Song, other: Song) -> dict[_Owner, Lane]:
        shared = set(map(id, other.rows))
        rebuilt = (line for line in song.lines if id(line) not in shared)
        return {_owner(slot.mark): slot.lane for slot in slots_of(rebuilt) if slot.stamp}

    was = lanes(before, after)
    any_of = set(was.values())  # a new word has its times from one of the old
    return {
        owner
        for owner, lane in lanes(after, before).items()
        if ({was[owner]} if owner in was else any_of) - {lane}
    }


def _owner(mark: Mark) -> _Owner:
    return mark.part.line_id if mark.part.word_id is None else mark.part.word_id


def _is_pin(slot: Slot) -> bool:
    return bool(slot.stamp and slot.stamp.pinned)
