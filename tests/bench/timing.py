"""Timing accuracy on labelled songs, each timed by a head that never heard it.

usage: timing.py SONGS HEADS [accuracy] [doubt] [dense] [sheets] [hints] [pins] [resolve]

HEADS is a folder that keeps the folds' heads, which take a while to train the first time.
"""

import sys
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace

from singline.core.align import confidence
from singline.core.align.aligner import Aligner
from singline.core.align.head import evidence_of, load_head
from singline.core.audio.decode import read_mono
from singline.core.base.progress import Progress
from singline.core.learn import augment
from singline.core.learn.evaluate import by_group, timing_of
from singline.core.learn.labelled import labelled_songs
from singline.core.learn.scores import errors_of, gross_errors_doubted
from singline.core.models.hearing import RATE, logistic
from singline.core.models.listen import hear_samples, keeping_encoder
from singline.core.song.document import FindingKind, Source, Stamp
from singline.core.tasks.align import hearing_of
from singline.core.text.sheet import read_sheet

FOLDS = 5
NO_DERIVATIVES = ("en-i", "fr-mes-larmes")  # scored, but never trained on
COPIES, UPDATES = 4, 1400  # as for the shipped heads
QUIET = Progress()


def fold_of(song, songs):
    return [other.name for other in songs if other.group == song.group].index(song.name) % FOLDS


def train_folds(songs, hearings, heads):
    from singline.core.learn.boundary import Recipe, lessons_from, save_head
    from singline.core.learn.fit import fit

    usable = [song for song in songs if song.name not in NO_DERIVATIVES]
    heard = [hearings[song.name] for song in usable]
    lessons = lessons_from(usable, heard, Recipe(copies=COPIES), QUIET)
    for fold in range(FOLDS):
        left_out = {n for n, song in enumerate(usable) if fold_of(song, songs) == fold}
        examples = [lesson.example for lesson in lessons if not lesson.songs & left_out]
        for name, encoder in ((f"any-{fold}", False), (fold, True)):
            head = fit(examples, QUIET, encoder=encoder, updates=UPDATES)
            save_head(head, heads / f"{name}.safetensors")


def aligner_for(hearing, fold, heads):
    pair = (load_head(heads / f"{name}.safetensors") for name in (fold, f"any-{fold}"))
    return Aligner(hearing, 0, evidence_of(hearing, *pair))


def aligners_for(songs, heads):
    hearings = {s.name: hearing_of(s.truth, QUIET, model="fast", device="cpu") for s in songs}
    if not (heads / f"{FOLDS - 1}.safetensors").exists():
        train_folds(songs, hearings, heads)
    return {s.name: aligner_for(hearings[s.name], fold_of(s, songs), heads) for s in songs}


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


def doubt(songs, aligners):
    """Fits confidence again, leaving each song out in turn, and then to all of them."""
    signs, errors = zip(*(signs_and_errors(s, aligners[s.name]) for s in songs), strict=True)
    right = [np.abs(each.starts) <= 300 for each in errors]
    held_out = []
    for n, each in enumerate(errors):
        weights = regression(*([*rows[:n], *rows[n + 1 :]] for rows in (signs, right)))
        held_out.append(each._replace(confidences=logistic(signs[n] @ weights)))
    print("errors over 1 s among the 5% least sure, of", gross_errors_doubted(held_out))
    sure, close = np.concatenate([each.confidences for each in held_out]), np.concatenate(right)
    for low, high in pairwise((0, 0.5, 0.9, 0.97, 1)):
        band = (low < sure) & (sure <= high)
        said, found = sure[band].mean(), close[band].mean()
        print(f"{low} to {high}: {band.sum()} words, {said:.2f} sure, {found:.0%} right")
    print("weights and bias:", regression(signs, right).round(2))


def signs_and_errors(song, aligner):
    """Each sign is passed off as the confidence in turn, so that it follows its word."""
    columns = []
    for sign in range(len(confidence._WEIGHTS)):

        def one_sign(*found, sign=sign):
            return confidence.signs(*found)[:, sign]

        with patch("singline.core.align.aligner.confidences", one_sign):
            errors = errors_of(aligner.align(song.untimed, QUIET), song.truth)
        columns.append(errors.confidences)
    return np.stack([*columns, np.ones(len(errors.starts))], axis=1), errors


def regression(signs, right):
    """Logistic, by Newton's method, shrunk hard, since few words are wrong. The bias is last."""
    x, y = np.concatenate(signs), np.concatenate(right)
    weights, ridge = np.zeros(x.shape[1]), np.diag([100] * (x.shape[1] - 1) + [0])
    for _ in range(25):
        chances = logistic(x @ weights)
        curvature = (x.T * chances * (1 - chances)) @ x + ridge
        weights += np.linalg.solve(curvature, x.T @ (y - chances) - ridge @ weights)
    return weights


@keeping_encoder()
def dense(songs, heads):
    """Varied copies of the Jamendo songs, each under another song's instruments as well."""
    usable = [song for song in full_mixes(songs) if song.name not in NO_DERIVATIVES]
    sounds = [read_mono(Path(song.truth.recording.path), RATE, QUIET) for song in usable]
    backings = [augment.backing_of(x, song.truth) for x, song in zip(sounds, usable, strict=True)]
    shares, untimed = [], []
    for n, song in enumerate(usable):
        others = [x for other, x in enumerate(backings) if other != n and len(x) > 10 * RATE]
        for copy, backing in enumerate(others if song.group == "jamendo" else (), COPIES):
            sound, scale, shift_ms = augment.varied(sounds[n], backing, copy, n)
            hearing = hear_samples(sound, "fast", QUIET, "cpu")
            timed = aligner_for(hearing, fold_of(song, songs), heads).align(song.untimed, QUIET)
            found = (starts(timed.lines) - shift_ms) / scale
            shares.append(np.mean(np.abs(found - starts(song.truth.lines)) <= 300))
            untimed += [word.start is None for word in timed.words]
    print(
        f"{len(shares)} copies: {np.mean(shares):.1%} within 0.3 s, {np.mean(untimed):.1%} untimed"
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
    for part in (accuracy, doubt, sheets, hints, pins, resolve):
        if part.__name__ in parts or not parts:
            part(songs, aligners)
    if "dense" in parts or not parts:
        dense(songs, Path(heads))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
