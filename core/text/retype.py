"""Edits to a song's sheet that keep its timing."""

from difflib import SequenceMatcher
from itertools import count

from msgspec.structs import replace

from singline.core.song.document import Aside, AsideKind, Line, Row, Song
from singline.core.text.words import split_words


def retype(song: Song, text: str) -> Song:
    ids = count(song.next_id)
    typed = text.split("\n")
    old = song.rows
    rows: list[Row] = []
    for tag, a, b, c, d in SequenceMatcher(None, [row.typed for row in old], typed).get_opcodes():
        if tag == "equal":
            rows += old[a:b]
            continue
        spare = [word for row in old[a:b] if isinstance(row, Line) for word in row.words]
        for row in typed[c:d]:
            words = list(split_words(row, song.language, ids))
            for index, word in enumerate(words):
                if twin := next((each for each in spare if each.text == word.text), None):
                    spare.remove(twin)
                    words[index] = replace(twin, space=word.space)
            prefix = row[: len(row) - len(row.lstrip())]
            blank = Aside(next(ids), AsideKind.BLANK, row)
            rows.append(Line(blank.id, tuple(words), prefix=prefix) if words else blank)
    return replace(song, rows=tuple(rows), next_id=next(ids))


def overrule(song: Song, row_id: int) -> Song:
    ids = count(song.next_id)

    def turned(row: Row) -> Row:
        if isinstance(row, Line):
            return Aside(row.id, AsideKind.DIRECTION, row.typed, overruled=True)
        return Line(row.id, split_words(row.text, song.language, ids), overruled=True)

    rows = tuple([turned(row) if row.id == row_id else row for row in song.rows])
    return replace(song, rows=rows, next_id=next(ids))
