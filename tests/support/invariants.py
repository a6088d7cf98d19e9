"""What must be true of every song that Singline makes. Imported times may break the order."""

from collections import Counter

from singline.core.song.document import Song
from singline.core.song.marks import Edge, Lane, Mark, slots_of


def violations(song: Song) -> list[str]:
    """One sentence for each broken rule."""
    ids = Counter([row.id for row in song.rows] + [word.id for word in song.words])
    found = [f"Id {i} is used {uses} times." for i, uses in ids.items() if uses > 1]
    found += [f"Id {i} is not below the next id." for i in ids if i >= song.next_id]
    found += [f"Line {line.id} has no words." for line in song.lines if not line.words]
    for word in song.words:
        if not word.syllables:
            found.append(f"Word {word.id} has no syllables.")
        if word.confidence is not None and not 0 <= word.confidence <= 1:
            found.append(f"Word {word.id} has a confidence outside 0 to 1.")
    latest: dict[Lane, tuple[Mark, int]] = {}
    for lane, mark, stamp in slots_of(song.lines):
        if stamp is None:
            continue
        before, floor = latest.get(lane, (None, 0))
        name = f"The {mark.edge.name.lower()} of {tuple(mark.part)}"
        if stamp.ms < floor:
            found.append(f"{name} is at {stamp.ms} ms, before {floor} ms.")
        elif stamp.ms == floor and before == Mark(mark.part, Edge.START):
            found.append(f"{name} is at its start.")
        latest[lane] = mark, stamp.ms
    return found
