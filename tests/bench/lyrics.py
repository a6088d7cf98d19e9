"""The speed of reading and editing sheets, and how syllables and line breaks agree with labels.

usage: python tests/bench/lyrics.py SONGS

SONGS holds a folder for each song, with `lyrics.txt`, `words.csv` and, for charts, `notes.csv`.
"""

import csv
import os
import string
import subprocess
import sys
import tempfile
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import median
from time import perf_counter

from msgspec.structs import replace

from singline.core.song.document import Source, Stamp
from singline.core.text.letters import folded
from singline.core.text.paragraphs import break_at_pauses
from singline.core.text.retype import retype
from singline.core.text.sheet import read_sheet
from singline.core.text.spoken import spoken_line
from singline.core.text.syllables import split_text, syllabify

LATIN = frozenset(string.ascii_lowercase + "'")
COLD_START = """
import sys, time
import singline.core.song.document
start = time.perf_counter()
from singline.core.text import language, sheet, spoken, syllables
song = sheet.read_sheet(open(sys.argv[1], encoding="utf-8").read())
code = language.detect_language(song)
for line in syllables.syllabify(song).lines:
    spoken.spoken_line(line, code, frozenset("abcdefghijklmnopqrstuvwxyz'"))
print(time.perf_counter() - start)
"""


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def seconds(job, *arguments):
    start = perf_counter()
    job(*arguments)
    return perf_counter() - start


def cold_start(folders):
    with tempfile.TemporaryDirectory() as bytecode:
        env = os.environ | {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        commands = [[sys.executable, "-c", COLD_START, each / "lyrics.txt"] for each in folders]
        _, *times = [
            float(subprocess.check_output(each, env=env)) for each in commands[:1] + commands
        ]
    print(f"new process to spoken forms: median {median(times):.2f} s, worst {max(times):.2f} s")


def long_sheets(folders):
    rows = [row for each in folders for row in (each / "lyrics.txt").read_text("utf-8").split("\n")]
    for size in (500, 10_000):
        text = "\n".join(f"{rows[n % len(rows)]} {'o' * (n // len(rows))}h" for n in range(size))
        start = perf_counter()
        song = syllabify(read_sheet(text, "en"))
        for line in song.lines:
            spoken_line(line, "en", LATIN)
        whole = perf_counter() - start
        edits = []
        for step in range(1, 21):
            at = step * len(text) // 21
            text = text[:at] + "x" + text[at:]
            start = perf_counter()
            song = retype(song, text)
            edits.append(perf_counter() - start)
        everywhere = seconds(retype, song, text.replace("e", "a"))
        print(
            f"{size} rows: to spoken forms {whole:.2f} s, "
            f"a keystroke {1000 * median(edits):.1f} ms, "
            f"replacing a letter everywhere {everywhere:.2f} s"
        )


def syllables(folders):
    counts, splits = [], []
    for folder in folders:
        words = defaultdict(list)
        for note in table(folder / "notes.csv"):
            if note["text"].startswith("~") and words[note["word"]]:  # the same syllable, held
                words[note["word"]][-1] += note["text"].strip("~")
            else:
                words[note["word"]].append(note["text"].strip("~"))
        for theirs in words.values():
            ours = split_text("".join(theirs), "en", "en")
            counts.append(len(ours) == len(theirs))
            if len(theirs) > 1:
                splits.append((counts[-1], list(map(folded, ours)) == list(map(folded, theirs))))
    print(f"syllable counts agree on {sum(counts) / len(counts):.1%} of {len(counts)} chart words")
    counted, exact = (sum(column) / len(splits) for column in zip(*splits, strict=True))
    print(
        f"  of {len(splits)} that charts split: the count {counted:.1%}, every letter {exact:.1%}"
    )


def paragraphs(folders):
    found = true = right = 0
    for folder in folders:
        truth = table(folder / "words.csv")
        song = read_sheet(" ".join(row["word"] for row in truth))
        (line,) = song.lines
        words = [
            word.timed(
                *[Stamp(round(float(row[edge]) * 1000), Source.MODEL) for edge in ("start", "end")]
            )
            for word, row in zip(line.words, truth, strict=True)
        ]
        song = break_at_pauses(
            syllabify(song.with_lines({line.id: replace(line, words=tuple(words))}))
        )
        ours = {line.words[0].id for line in song.lines[1:]}
        pairs = zip(words[1:], pairwise(truth), strict=True)
        theirs = {word.id for word, (before, row) in pairs if before["line"] != row["line"]}
        found, true, right = found + len(ours), true + len(theirs), right + len(ours & theirs)
    print(
        f"line breaks: {right / found:.1%} of ours are the sheet's, "
        f"and {right / true:.1%} of its {true} are found"
    )


def main(songs):
    folders = sorted(path.parent for path in Path(songs).glob("*/words.csv"))
    whole = [folder for folder in folders if len(table(folder / "words.csv")) > 80]
    syllables([folder for folder in folders if (folder / "notes.csv").exists()])
    paragraphs(whole)
    cold_start(whole)
    long_sheets(whole)


if __name__ == "__main__":
    main(*sys.argv[1:])
