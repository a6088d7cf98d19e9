"""A lyric sheet, as people paste it, read into a song."""

from itertools import count

from singline.core.song.document import Aside, AsideKind, Line, Row, Song
from singline.core.text.words import split_words


def read_sheet(text: str, language: str | None = None) -> Song:
    ids = count(1)
    rows: list[Row] = []
    for row in text.split("\n") if text else ():
        if words := split_words(row, language, ids):
            rows.append(Line(next(ids), words, prefix=row[: len(row) - len(row.lstrip())]))
        else:
            rows.append(Aside(next(ids), AsideKind.BLANK, row))
    return Song(tuple(rows), next(ids), language=language)


def describe_asides(song: Song) -> list[str]:
    asides = [row for row in song.rows if isinstance(row, Aside) and row.text.strip()]
    return [f"Set aside: {aside.text.strip()}" for aside in asides]
