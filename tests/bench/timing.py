"""Timing accuracy on labelled songs, each timed by a head that never heard it.

usage: timing.py SONGS HEADS [accuracy] [sheets] [hints] [pins] [resolve]

HEADS is a folder that keeps the folds' heads, which take a while to train the first time.
"""

import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from singline.core.align.aligner import Aligner
from singline.core.align.head import evidence_of, load_head
from singline.core.base.progress import Progress
from singline.core.learn.evaluate import by_group, timing_of
from singline.core.learn.labelled import labelled_songs
from singline.core.learn.scores import errors_of, gross_errors_doubted
from singline.core.song.document import FindingKind, Source, Stamp
from singline.core.tasks.align import hearing_of
from singline.core.text.sheet import read_sheet

FOLDS = 5
NO_DERIVATIVES = ("en-i", "fr-mes-larmes")  # scored, but never trained on
QUIET = Progress()


def fold_of(song, songs):
    return [other.name for other in songs if other.group == song.group].index(song.name) % FOLDS


def train_folds(songs, hearings, heads):
    from singline.core.learn.boundary import Recipe, lessons_from, save_head
    from singline.core.learn.fit import fit

    usable = [song for song in songs if song.name not in NO_DERIVATIVES]
    lessons = lessons_from(usable, [hearings[song.name] for song in usable], Recipe(), QUIET)
    for fold in range(FOLDS):
        left_out = {n for n, song in enumerate(usable) if fold_of(song, songs) == fold}
        examples = [lesson.example for lesson in lessons if not lesson.songs & left_out]
        save_head(fit(examples, QUIET, encoder=False), heads / f"any-{fold}.safetensors")
        save_head(fit(examples, QUIET), heads / f"{fold}.safetensors")


def aligners_for(songs, heads):
    hearings = {s.name: hearing_of(s.truth, QUIET, model="fast", device="cpu") for s in songs}
    if not (heads / f"{FOLDS - 1}.safetensors").exists():
        train_folds(songs, hearings, heads)
    aligners = {}
    for song in songs:
        fold, hearing = fold_of(song, songs), hearings[song.name]
        pair = (load_head(heads / f"{name}.safetensors") for name in (fold, f"any-{fold}"))
        aligners[song.name] = Aligner(hearing, 0, evidence_of(hearing, *pair))
    return aligners


def full_mixes(songs):
    return [song for song in songs if song.group in ("jamendo", "chart")]


def starts(lines):
    return np.array([w.start.ms if w.start else -1e9 for line in lines for w in line.words])


def close_share(lines, true_lines):
    return 100 * np.mean(np.abs(starts(lines) - starts(true_lines)) <= 300)


def accuracy(songs, aligners):
    results = [timing_of(song, aligners[song.name].align(song.untimed, QUIET)) for song in songs]
    for group, figures in by_group(results).items():
        print(group, {name: round(value, 1) for name, value in figures.items()})
    print(
        "errors over 1 s among the 5% least sure, of",
        gross_errors_doubted(r.errors for r in results),
    )


def sheets(songs, aligners):
    totals = defaultdict(list)
    mixes = full_mixes(songs)
    for song in mixes:

        def timed(rows, song=song):
            found = aligners[song.name].align(read_sheet("\n".join(rows)), QUIET)
            return found.lines, {finding.kind for finding in found.findings}

        alike = [other for other in mixes if other.truth.language == song.truth.language]
        foreign = [line.text for line in alike[(alike.index(song) + 1) % len(alike)].untimed.lines]
        rows, true = [line.text for line in song.untimed.lines], song.truth.lines
        a, b = len(rows) // 2, len(rows) // 2 + 4
        clean, kinds = timed(rows)
        totals["clean sheet flagged"].append(bool(kinds - {FindingKind.DOUBTFUL}))
        messy, _ = timed(
            ["Title: A Song", "", "[Verse 1]", *[f" {r.upper()} " for r in rows], "", "12Embed"]
        )
        totals["messy sheet, same times"].append(np.array_equal(starts(messy), starts(clean)))
        added, kinds = timed(rows[:a] + foreign[2:6] + rows[a:])
        totals["added, flagged"].append(FindingKind.NOT_SUNG in kinds)
        change = close_share(added[:a] + added[b:], true) - close_share(clean, true)
        totals["added, points"].append(change)
        cut, kinds = timed(rows[:a] + rows[b:])
        totals["removed, flagged"].append(FindingKind.NOT_IN_SHEET in kinds)
        rest = true[:a] + true[b:]
        totals["removed, points"].append(
            close_share(cut, rest) - close_share(clean[:a] + clean[b:], rest)
        )
        totals["wrong lyrics, warned"].append(FindingKind.MISMATCH in timed(foreign)[1])
    for name, values in totals.items():
        print(f"{name}: mean {np.mean(values):.2f}", np.round(np.array(values, float), 1))


def hints(songs, aligners):
    """Line times that are 1.5 s late throughout, as from another edit's LRC file."""
    shares = []
    for song in full_mixes(songs):
        late = {
            line.id: replace(line, start=Stamp(true.start_ms + 1500, Source.IMPORT))
            for line, true in zip(song.untimed.lines, song.truth.lines, strict=True)
        }
        pair = (song.untimed, song.untimed.with_lines(late))
        timed = [aligners[song.name].align(sheet, QUIET) for sheet in pair]
        shares.append([close_share(found.lines, song.truth.lines) for found in timed])
    print("within 0.3 s without and with line hints:", np.mean(shares, axis=0).round(1))


def pins(songs, aligners):
    """Pins the worst word at its true start, aligns again, and goes on."""
    wrong = needed = 0
    for song in full_mixes(songs):
        aligner, true = aligners[song.name], list(song.truth.words)
        timed = aligner.align(song.untimed, QUIET)
        errors = np.abs(errors_of(timed, song.truth).starts)
        wrong += (errors > 300).sum()
        while errors.max() > 300:
            worst, pin = list(timed.words)[errors.argmax()], true[errors.argmax()].start.ms
            line = next(line for line in timed.lines if worst in line.words)
            pinned = worst.timed(Stamp(pin, Source.PERSON), worst.end)
            words = tuple(pinned if word is worst else word for word in line.words)
            timed = timed.with_lines({line.id: replace(line, words=words)})
            timed = aligner.align(timed, QUIET)
            errors, needed = np.abs(errors_of(timed, song.truth).starts), needed + 1
    print(f"{needed} pins for {wrong} wrong words: {100 * needed / wrong:.0f} per 100")


def resolve(songs, aligners):
    spent = []
    for song in full_mixes(songs):
        aligner = aligners[song.name]
        timed = aligner.align(song.untimed, QUIET)
        for row in range(1, len(timed.lines) - 5, 4):
            began = time.perf_counter()
            aligner.resolve(timed, [line.id for line in timed.lines[row : row + 4]])
            spent.append(1000 * (time.perf_counter() - began))
    median, slow = np.percentile(spent, [50, 95])
    print(f"four lines: median {median:.0f} ms, 95th percentile {slow:.0f} ms")


def main(folder, heads, *parts):
    songs = labelled_songs(Path(folder))
    aligners = aligners_for(songs, Path(heads))
    for part in (accuracy, sheets, hints, pins, resolve):
        if part.__name__ in parts or not parts:
            part(songs, aligners)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
