"""What a corpus holds, kept as `corpus.json`, by which a folder is known to be one."""

from pathlib import Path

import msgspec
from msgspec import Struct

from singline.core.base.files import write_atomically

SUMMARY = "corpus.json"


class Tally(Struct):
    songs: list[str] = []
    segments: int = 0
    seconds: float = 0
    translated: int = 0
    dropped: int = 0  # segments, for a low score


class Summary(Struct):
    seed: int
    min_score: float
    splits: dict[str, Tally] = {}
    skipped: dict[str, str] = {}  # each song with the reason


def is_corpus(folder: Path) -> bool:
    return (folder / SUMMARY).is_file()


def write_summary(corpus: Path, summary: Summary) -> None:
    write_atomically(corpus / SUMMARY, msgspec.json.format(msgspec.json.encode(summary)) + b"\n")
