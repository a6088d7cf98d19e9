"""Measures transcripts against songs whose words are known.

usage: transcribing.py SONGS MODEL [NAME_PREFIX...]

Prints the word error rate, line breaks, and how well unclear words point to mistakes.
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from singline.core.base.progress import Progress
from singline.core.learn.labelled import labelled_songs
from singline.core.learn.normal import word_error_rate
from singline.core.tasks.transcribe import transcribe_song
from singline.core.text.letters import folded

SAME_START_MS = 400


def figures(found, truth):
    heard, true = ([folded(word.text) for word in song.words] for song in (found, truth))
    wrong = {edit.src_pos for edit in Levenshtein.editops(heard, true) if edit.tag != "insert"}
    unclear = {at for at, word in enumerate(found.words) if word.unclear}
    starts = [line.start_ms for line in truth.lines]
    hits = sum(
        any(abs(line.start_ms - ms) <= SAME_START_MS for ms in starts) for line in found.lines
    )
    return {
        "WER": word_error_rate(truth.sheet, found.sheet, truth.language),
        "right language": found.language == truth.language,
        "line starts F1": 2 * hits / (len(starts) + len(found.lines)),
        "unclear": len(unclear) / len(heard),
        "unclear and wrong": len(unclear & wrong) / len(heard),
        "wrong": len(wrong) / len(heard),
    }


def words(songs, model):
    groups = defaultdict(list)
    for song in songs:
        found = transcribe_song(replace(song.untimed, language=None), Progress(), model=model)
        groups[song.group].append(figures(found, song.truth))
        show(song.name, groups[song.group][-1:])
    for group, rows in groups.items():
        show(group, rows)


def show(name, rows):
    shares = (f"{key} {fmean(row[key] for row in rows):.1%}" for key in rows[0])
    print(f"{name:22}", ", ".join(shares), flush=True)


def main(folder, model, *prefixes):
    songs = labelled_songs(Path(folder))
    words([song for song in songs if song.name.startswith(prefixes or "")], model)


if __name__ == "__main__":
    main(*sys.argv[1:])
