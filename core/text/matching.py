"""Which rows and words of an edited sheet are the ones that were there before."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA, LCSseq, Levenshtein

Match = tuple[range, range]  # old items, and the new items that they became

_SIMILAR = 0.5
_LOOKAHEAD = 4
_LONGEST_JOIN = 40  # words
_LONGEST_REWORDING = 3  # words that keep their places whatever they are replaced with
_SHORTEST_MOVE = 3  # words
_LARGEST_TABLE = 4 * 10**8  # bits
_LONGEST_COMPARED = 500  # characters


def equal_rows(old: Sequence[str], new: Sequence[str], tail: int = 0) -> dict[int, int]:
    """The old row for each new row that stayed in place. The last `tail` are settled first."""
    kept = 0
    while kept < min(tail, len(old), len(new)) and old[-1 - kept] == new[-1 - kept]:
        kept += 1
    found = {len(new) - step: len(old) - step for step in range(1, kept + 1)}
    edits = Levenshtein.editops(old[: len(old) - kept], new[: len(new) - kept])
    for block in edits.as_matching_blocks():
        found |= {block.b + step: block.a + step for step in range(block.size)}
    return dict(sorted(found.items()))


def moved_rows(old: Sequence[str], new: Sequence[str], stayed: dict[int, int]) -> dict[int, int]:
    taken = set(stayed.values())
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for row, text in enumerate(old):
        if row not in taken:
            waiting[text].append(row)
    return {
        row: waiting[text].popleft()
        for row, text in enumerate(new)
        if row not in stayed and waiting[text]
    }


def edited_rows(old: Sequence[str], new: Sequence[str], stayed: dict[int, int]) -> dict[int, int]:
    """The old row for each new one that is an edit of it."""
    anchors = [(range(before, before + 1), range(row, row + 1)) for row, before in stayed.items()]
    return {
        after[0]: before[0]
        for gap in _gaps(anchors, range(len(old)), range(len(new)))
        for before, after in _reworded(old, new, *gap)
    }


def words_in_place(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    """Equal words in order, and then corrected, joined and split ones between those."""
    equal = _equal_words(old, new)
    gaps = _gaps(equal, range(len(old)), range(len(new)))
    return equal + [match for gap in gaps for match in _reworded(old, new, *gap)]


def _equal_words(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    """Words that say the same, in order, however they were joined or split at either end."""
    front = list(_common_start(old, new))
    first, second = (front[-1][0].stop, front[-1][1].stop) if front else (0, 0)
    mirrored = _common_start(_mirror(old[first:]), _mirror(new[second:]))
    back = [(_flip(before, len(old)), _flip(after, len(new))) for before, after in mirrored]
    ends = (back[-1][0].start, back[-1][1].start) if back else (len(old), len(new))
    middle = [
        match
        for before, after, size in _blocks(old[first : ends[0]], new[second : ends[1]])
        for match in _one_to_one(first + before, second + after, size)
    ]
    return [*front, *middle, *reversed(back)]


def moved_words(old: Sequence[str], new: Sequence[str]) -> Iterator[Match]:
    """Runs of equal words, in any order."""
    starts: defaultdict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for index in range(len(old) - _SHORTEST_MOVE + 1):
        starts[tuple(old[index : index + _SHORTEST_MOVE])].append(index)
    free = [True] * len(old)
    after = 0
    while after < len(new):
        places = starts[tuple(new[after : after + _SHORTEST_MOVE])]
        while places and not all(free[places[0] : places[0] + _SHORTEST_MOVE]):
            places.popleft()
        before, size = places.popleft() if places else len(old), 0
        while before + size < len(old) and after + size < len(new):
            if not free[before + size] or old[before + size] != new[after + size]:
                break
            free[before + size] = False
            size += 1
        yield from _one_to_one(before, after, size)
        after += size or 1


def similar(old: str, new: str, least: float = _SIMILAR) -> bool:
    return OSA.normalized_similarity(old[:_LONGEST_COMPARED], new[:_LONGEST_COMPARED]) >= least


def _reworded(old: Sequence[str], new: Sequence[str], olds: range, news: range) -> Iterator[Match]:
    in_step = True
    while olds and news:
        sizes = _same_letters(old, new, olds, news)
        if sizes is None and in_step and len(olds) == len(news) <= _LONGEST_REWORDING:
            sizes = 1, 1
        if sizes is None and (skips := _next_similar(old, new, olds, news)):
            olds, news = olds[skips[0] :], news[skips[1] :]
            sizes = _same_letters(old, new, olds, news) or (1, 1)
        in_step = sizes is not None
        if sizes:
            yield olds[: sizes[0]], news[: sizes[1]]
        old_size, new_size = sizes or (len(olds) >= len(news), len(news) >= len(olds))
        olds, news = olds[old_size:], news[new_size:]


def _next_similar(
    old: Sequence[str], new: Sequence[str], olds: range, news: range
) -> tuple[int, int] | None:
    for distance in range(_LOOKAHEAD):
        for first, second in ((distance, 0), (0, distance), (distance, distance)):
            if (
                first < len(olds)
                and second < len(news)
                and similar(old[olds[first]], new[news[second]])
            ):
                return first, second
    return None


def _same_letters(
    old: Sequence[str], new: Sequence[str], olds: range, news: range
) -> tuple[int, int] | None:
    """How many words from the start of each side spell the same thing."""
    first, second, sizes = old[olds[0]], new[news[0]], [1, 1]
    while first != second and sum(sizes) < _LONGEST_JOIN:
        if second.startswith(first) and sizes[0] < len(olds):
            first += old[olds[sizes[0]]]
            sizes[0] += 1
        elif first.startswith(second) and sizes[1] < len(news):
            second += new[news[sizes[1]]]
            sizes[1] += 1
        else:
            break
    return (sizes[0], sizes[1]) if first == second else None


def _common_start(old: Sequence[str], new: Sequence[str]) -> Iterator[Match]:
    olds, news = range(len(old)), range(len(new))
    while olds and news and (sizes := _same_letters(old, new, olds, news)):
        yield olds[: sizes[0]], news[: sizes[1]]
        olds, news = olds[sizes[0] :], news[sizes[1] :]


def _blocks(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int]]:
    # The longest common subsequence keeps the most words, but needs a table of all pairs.
    measure = LCSseq if len(old) * len(new) < _LARGEST_TABLE else Levenshtein
    return [(each.a, each.b, each.size) for each in measure.editops(old, new).as_matching_blocks()]


def _gaps(matches: list[Match], olds: range, news: range) -> Iterator[Match]:
    first, second = olds.start, news.start
    for before, after in [*matches, (range(olds.stop, olds.stop), range(news.stop, news.stop))]:
        if first < before.start and second < after.start:
            yield range(first, before.start), range(second, after.start)
        first, second = before.stop, after.stop


def _one_to_one(before: int, after: int, size: int) -> Iterator[Match]:
    for step in range(size):
        yield range(before + step, before + step + 1), range(after + step, after + step + 1)


def _mirror(words: Sequence[str]) -> list[str]:
    return [word[::-1] for word in reversed(words)]


def _flip(indices: range, length: int) -> range:
    return range(length - indices.stop, length - indices.start)
