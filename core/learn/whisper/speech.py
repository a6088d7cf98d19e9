"""A speech corpus in Common Voice's layout: `clips/`, and a table of paths and sentences."""

import csv
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PureWindowsPath

from singline.core.audio.decode import duration_ms, read_mono
from singline.core.base.errors import AudioError, FormatError, SinglineError
from singline.core.base.progress import Progress
from singline.core.base.wording import counted
from singline.core.learn.corpus.dataset import Utterance
from singline.core.learn.corpus.segments import LONGEST_MS
from singline.core.learn.normal import normalised
from singline.core.models.hearing import RATE, Floats

_TABLES = ("train.tsv", "validated.tsv")
_NEEDED = ("path", "sentence")


def read_speech(folder: Path, language: str, progress: Progress) -> list[Utterance]:
    """`language` is for rows with no `locale`. Unusable clips are counted in a notice."""
    table = next((folder / name for name in _TABLES if (folder / name).is_file()), None)
    if table is None:
        raise SinglineError(f"{folder} is not a Common Voice folder: it has no {_TABLES[0]}.")
    found: list[Utterance] = []
    faults: Counter[str] = Counter()
    for row in _rows(table):
        progress.step("Checking the speech clips")
        spoken = (row.get("locale") or language).replace("_", "-").split("-")[0].lower()
        clip = folder / "clips" / PureWindowsPath(row.get("path", "")).name
        text = normalised(row.get("sentence", ""), spoken)
        if fault := _fault(clip) if text else "with no sentence":
            faults[fault] += 1
        else:
            found.append(Utterance(text, spoken, partial(_sound, clip)))
    for fault, clips in faults.items():
        progress.notice(f"Left out {counted(clips, 'speech clip')} {fault}.")
    if not found:
        raise SinglineError(f"{table} lists no clip in {folder / 'clips'} that can be used.")
    return found


def _rows(table: Path) -> Iterator[dict[str, str]]:
    """Row by row, since a table may be far larger than a lyric file may."""
    try:
        with table.open(encoding="utf-8-sig", newline="") as file:
            # Common Voice does not quote, and its sentences hold stray quotation marks.
            lines = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            rows = ([cell.strip().strip('"') for cell in line] for line in lines)
            filled = (row for row in rows if any(row))
            header = [name.lower() for name in next(filled, [])]
            if not set(_NEEDED) <= set(header):
                raise FormatError(
                    f"The first row of {table} must name the columns path and sentence, "
                    "with tabs between."
                )
            for row in filled:
                yield dict(zip(header, row, strict=False))
    except (UnicodeError, csv.Error) as error:
        raise FormatError(f"{table} is not a table in UTF-8, as Common Voice's are.") from error
    except OSError as error:
        raise SinglineError(f"Cannot read {table}: {error.strerror}.") from error


def _fault(clip: Path) -> str:
    try:
        return f"over {LONGEST_MS // 1000} s long" if duration_ms(clip) > LONGEST_MS else ""
    except AudioError:
        return "missing or damaged"


def _sound(clip: Path) -> Floats:
    return read_mono(clip, RATE, Progress())
