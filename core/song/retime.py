"""Edits that change times. What a person sets becomes a pin."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from singline.core.base.errors import LyricsError
from singline.core.song.document import Line, Song, Source, Stamp
from singline.core.song.marks import Edge, Mark, edge_slot, slots_of, stamps_in, with_stamps
from singline.core.song.order import Reach, chains, place
from singline.core.song.parts import Level, Part, line_of


def move_edge(song: Song, part: Part, edge: Edge, ms: int, reach: Reach = Reach.NEIGHBOURS) -> Song:
    """Pin a start or an end at `ms`, or as near as the other pins allow."""
    if part.level is Level.LINE and reach is Reach.NEIGHBOURS:
        reach = Reach.ALONE  # a line's edge never shifts its other words
    slot = edge_slot(song, part, edge)
    wanted = {slot.mark: Stamp(ms, Source.PERSON)}
    if slot.stamp and edge is Edge.START:
        wanted |= _joined_end(song, slot.mark, slot.stamp, ms, reach)
    return place(song, wanted, reach)


def _joined_end(song: Song, mark: Mark, start: Stamp, ms: int, reach: Reach) -> dict[Mark, Stamp]:
    """The end that meets a start is the same boundary, and goes along with it."""
    (chain,) = chains(song, {mark}, reach)
    earlier = chain.marks[: chain.marks.index(mark)]
    if not earlier or earlier[-1].edge is Edge.START:
        return {}
    before = earlier[-1]
    end = chain.stamps[before]
    if end.pinned:
        follows = start.pinned and ms < start.ms
    elif reach is Reach.ALONE:
        follows = before.part[:2] == mark.part[:2]
    else:
        follows = before.part.line_id == mark.part.line_id
    return {before: Stamp(ms, end.source)} if follows and end.ms == start.ms else {}


def move_word(song: Song, part: Part, by_ms: int, reach: Reach = Reach.NEIGHBOURS) -> Song:
    """Slide a word or a syllable and pin its start. Its end stays open to the model."""
    stamps = stamps_in(song, [part])
    first = list(stamps)[:1]
    by_ms = _allowed_shift(song, stamps, first, by_ms, reach)
    wanted = {
        mark: Stamp(stamp.ms + by_ms, Source.PERSON if mark in first else stamp.source)
        for mark, stamp in stamps.items()
    }
    return place(song, wanted, reach)


def shift(song: Song, parts: Sequence[Part], by_ms: int, reach: Reach = Reach.NEIGHBOURS) -> Song:
    """Slide parts as one piece, and pin them."""
    stamps = stamps_in(song, parts)
    by_ms = _allowed_shift(song, stamps, list(stamps), by_ms, reach)
    return place(song, {m: Stamp(s.ms + by_ms, Source.PERSON) for m, s in stamps.items()}, reach)


def _allowed_shift(
    song: Song, stamps: dict[Mark, Stamp], rigid: list[Mark], by_ms: int, reach: Reach
) -> int:
    for chain in chains(song, stamps, reach):
        room = chain.room()
        for mark in room.keys() & rigid:
            earliest, latest = room[mark]
            by_ms = int(min(max(by_ms, earliest - stamps[mark].ms), latest - stamps[mark].ms))
    return by_ms


def stretch(
    song: Song, parts: Sequence[Part], edge: Edge, ms: int, reach: Reach = Reach.NEIGHBOURS
) -> Song:
    """Take one edge of a range to `ms` while the other stays, scaling and pinning all between."""
    stamps = stamps_in(song, parts)
    times = [stamp.ms for stamp in stamps.values()]
    if len(set(times)) < 2:
        return song
    held, pulled = (max(times), min(times)) if edge is Edge.START else (min(times), max(times))
    scale = max((ms - held) / (pulled - held), 0.1)
    wanted = {
        mark: Stamp(held + round((stamp.ms - held) * scale), Source.PERSON)
        for mark, stamp in stamps.items()
    }
    return place(song, wanted, reach)


def shift_song(song: Song, by_ms: int) -> Song:
    """Every time moves alike, and keeps its source. The first stops at zero."""
    starts = [ms for line in song.lines if (ms := line.start_ms) is not None]
    by_ms = max(by_ms, -min(starts, default=0))
    return map_times(song, lambda ms: max(ms + by_ms, 0))


def map_times(song: Song, change: Callable[[int], int]) -> Song:
    """Every time, the findings' too, through a function that must keep their order."""
    stamps = {
        mark: Stamp(change(stamp.ms), stamp.source)
        for _, mark, stamp in slots_of(song.lines)
        if stamp
    }
    findings = [
        replace(finding, start_ms=change(finding.start_ms), end_ms=change(finding.end_ms))
        if finding.start_ms is not None and finding.end_ms is not None
        else finding
        for finding in song.findings
    ]
    return replace(with_stamps(song, stamps), findings=tuple(findings))


def pin(song: Song, parts: Sequence[Part]) -> Song:
    stamps = stamps_in(song, parts)
    return with_stamps(song, {m: Stamp(s.ms, Source.PERSON) for m, s in stamps.items()})


def unpin(song: Song, parts: Sequence[Part]) -> Song:
    """Give times back to the model. They stay where they are until it next looks."""
    pins = {m: Stamp(s.ms, Source.MODEL) for m, s in stamps_in(song, parts).items() if s.pinned}
    return _unreviewed(with_stamps(song, pins), parts)


def clear_times(song: Song, parts: Sequence[Part]) -> Song:
    return _unreviewed(with_stamps(song, dict.fromkeys(stamps_in(song, parts))), parts)


def _unreviewed(song: Song, parts: Sequence[Part]) -> Song:
    line_ids = {part.line_id for part in parts}
    lines = [line for line in song.lines if line.id in line_ids]
    return song.with_lines({line.id: replace(line, reviewed=False) for line in lines})


def twins(song: Song, line_ids: Sequence[int]) -> list[tuple[int, ...]]:
    """The other runs of lines that have the same words as this run."""
    lines = song.lines
    texts = [_bare_words(line) for line in lines]
    model = [text for line, text in zip(lines, texts, strict=True) if line.id in line_ids]
    found, taken = [], set(line_ids)
    for row in range(len(lines)):
        run = tuple([line.id for line in lines[row : row + len(model)]])
        if model and texts[row : row + len(model)] == model and taken.isdisjoint(run):
            found.append(run)
            taken.update(run)
    return found


def _bare_words(line: Line) -> list[str]:
    return ["".join(filter(str.isalnum, word.text.casefold())) for word in line.words]


def copy_timing(song: Song, line_ids: Sequence[int], twin_ids: Sequence[int]) -> Song:
    """Give a twin the same rhythm, and pin it. Pins that it has already stay."""
    pairs: list[tuple[Stamp, Mark, Stamp | None]] = []
    for line_id, twin_id in zip(line_ids, twin_ids, strict=True):
        line, twin = line_of(song, Part(line_id)), line_of(song, Part(twin_id))
        ours, theirs = list(slots_of([line])), list(slots_of([twin]))
        if [len(w.syllables) for w in line.words] != [len(w.syllables) for w in twin.words]:
            raise LyricsError(f"“{twin.text}” is split into other syllables than its twin.")
        pairs += [(a.stamp, b.mark, b.stamp) for a, b in zip(ours, theirs, strict=True) if a.stamp]
    known = [(ours, theirs) for ours, _, theirs in pairs if theirs]
    known = [pair for pair in known if pair[1].pinned] or known
    if not known:
        raise LyricsError("Time one word of the twin first, to say where it is sung.")
    # The median lets no single wrong word in the twin displace the rest.
    offset = sorted([theirs.ms - ours.ms for ours, theirs in known])[len(known) // 2]
    wanted = {
        mark: Stamp(ours.ms + offset, Source.PERSON)
        for ours, mark, theirs in pairs
        if not (theirs and theirs.pinned)
    }
    return place(song, wanted, Reach.NEIGHBOURS)
