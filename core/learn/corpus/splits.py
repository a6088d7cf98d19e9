"""Shares songs among train, validation and test, keeping a song and its copies together."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from zlib import crc32

import numpy as np

from singline.core.models.store import digest
from singline.core.song.document import Song
from singline.core.text.spoken import spoken_line

TRAIN, VALIDATION, TEST = SPLITS = ("train", "validation", "test")

_HELD_OUT = 0.1  # for each of validation and test
_SHINGLE = 16  # letters: about four words
_SKETCH = 128
_COPY_SHARE = 0.3  # of the shorter lyric
_LATIN = frozenset(ascii_lowercase)


def sketch_of(song: Song) -> list[int]:
    """The smallest hashes of the lyric's runs of letters: a fair sample, of a fixed size.

    The letters are those of its sound, so case, accents, line breaks and script do not matter.
    """
    words = (word for line in song.lines for word in spoken_line(line, song.language, _LATIN))
    letters = "".join(map("".join, words)).replace(" ", "").encode()
    starts = range(max(len(letters) - _SHINGLE, 0) + 1)
    return sorted({crc32(letters[start : start + _SHINGLE]) for start in starts})[:_SKETCH]


def splits_of(sounds: Sequence[str], sketches: Sequence[Sequence[int]], seed: int) -> list[str]:
    """Each song's split. `sounds` are equal for songs that have the same recording.

    Groups are ranked by a hash of their content, so names do not matter and new songs move few.
    """
    groups = _groups(sounds, sketches)
    groups.sort(key=lambda group: digest(seed, min(sounds[song] for song in group)))
    largest = max(groups, key=len)
    spare = [group for group in groups if group is not largest]  # train is never left empty
    wanted, found = max(round(_HELD_OUT * len(sounds)), 1), [TRAIN] * len(sounds)
    for split in (TEST, VALIDATION):
        while spare and (held := found.count(split)) < wanted:
            group = next((each for each in spare if held + len(each) <= wanted), None)
            if group is None and held:
                break
            spare.remove(group := group or min(spare, key=len))
            for song in group:
                found[song] = split
    return found


def _groups(sounds: Sequence[str], sketches: Sequence[Sequence[int]]) -> list[list[int]]:
    leaders = list(range(len(sounds)))

    def leader(song: int) -> int:
        while leaders[song] != song:
            song = leaders[song]
        return song

    firsts: dict[str, int] = {}
    same = [(firsts.setdefault(sound, song), song) for song, sound in enumerate(sounds)]
    for one, other in (*same, *_alike(sketches)):
        leaders[leader(one)] = leader(other)
    groups: dict[int, list[int]] = {}
    for song in range(len(sounds)):
        groups.setdefault(leader(song), []).append(song)
    return list(groups.values())


def _alike(sketches: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """Pairs that share much of a lyric: other encodings, edits, excerpts and covers."""
    hashes = np.concatenate([np.asarray(sketch, np.uint32) for sketch in sketches])
    order = hashes.argsort()
    owners = np.repeat(range(len(sketches)), [len(sketch) for sketch in sketches])[order]
    hashes = hashes[order]
    for song, sketch in enumerate(sketches):
        ranges = zip(hashes.searchsorted(sketch), hashes.searchsorted(sketch, "right"), strict=True)
        sharers = np.concatenate([owners[first:end] for first, end in ranges])
        for other, shared in zip(
            *np.unique(sharers[sharers < song], return_counts=True), strict=True
        ):
            if shared >= _COPY_SHARE * _comparable(sketch, sketches[other]):
                yield song, int(other)


def _comparable(*sketches: Sequence[int]) -> int:
    """The size of the smaller sample, within the range of hashes that both cover in full."""
    limit = min([sketch[-1] for sketch in sketches if len(sketch) == _SKETCH], default=2**32)
    return min(int(np.searchsorted(sketch, limit, "right")) for sketch in sketches)
