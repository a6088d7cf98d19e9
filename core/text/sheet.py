"""A lyric sheet, as people paste it, read into a song."""

from collections.abc import Iterator
from itertools import count

from singline.core.base.wording import counted
from singline.core.song.document import Aside, AsideKind, Line, Origin, Row, Song
from singline.core.text.letters import has_letter, tidy
from singline.core.text.markup import has_furigana, marked_up_words
from singline.core.text.plan import RowPlan, Sung, plan_sheet, sheet_rows

_NOUNS = {
    AsideKind.TITLE: ("title", "titles"),
    AsideKind.CREDIT: ("credit", "credits"),
    AsideKind.HEADING: ("heading", "headings"),
    AsideKind.DIRECTION: ("direction", "directions"),
    AsideKind.CHORDS: ("row of chords", "rows of chords"),
    AsideKind.DEBRIS: ("row of page text", "rows of page text"),
    AsideKind.ROMANISATION: ("romanised row", "romanised rows"),
    AsideKind.TRANSLATION: ("translated row", "translated rows"),
}
_EXAMPLES = 4
_LONGEST_EXAMPLE = 40


def read_sheet(text: str, language: str | None = None) -> Song:
    """An untimed song whose `sheet` is `text`."""
    plan = plan_sheet(sheet_rows(text), language)
    ids = count(1)
    rows: list[Row] = []
    for row in plan.rows:
        rows.append(typed_row(row, plan.language, ids))
        rows += implied_lines(row, plan.language, ids)
    return Song(tuple(rows), next(ids), plan.title, plan.artist, language=language)


def typed_row(row: RowPlan, language: str | None, ids: Iterator[int]) -> Row:
    if row.sung:
        return _line(row.sung, language, ids, Origin.ROW, row.prefix, row.suffix)
    return Aside(next(ids), row.kind or AsideKind.BLANK, row.text)


def implied_lines(row: RowPlan, language: str | None, ids: Iterator[int]) -> list[Line]:
    return [_line(sung, language, ids, Origin.IMPLIED) for sung in row.implied]


def describe_asides(song: Song) -> list[str]:
    """Short sentences on what the sheet holds that is not sung, and what it only implies."""
    sentences = []
    asides = [row for row in song.rows if isinstance(row, Aside) and has_letter(row.text)]
    for kind, nouns in _NOUNS.items():
        if texts := [aside.text for aside in asides if aside.kind is kind]:
            sentences.append(f"Set aside {counted(len(texts), *nouns)}: {_examples(texts)}.")
    marks = [mark for line in song.lines for mark in (line.prefix, line.suffix) if has_letter(mark)]
    marked = [word.typed for word in song.words if word.typed]
    if furigana := list(filter(has_furigana, marked)):
        sentences.append(f"Read the furigana in {_examples(furigana)}.")
    if marks := marks + [typed for typed in marked if not has_furigana(typed)]:
        sentences.append(f"Left out tags and marks within lines: {_examples(marks)}.")
    if implied := [line.text for line in song.lines if line.origin is Origin.IMPLIED]:
        lines = counted(len(implied), "line")
        sentences.append(f"Wrote out repeats as {lines}: {_examples(implied)}.")
    return sentences


def _line(
    sung: Sung,
    language: str | None,
    ids: Iterator[int],
    origin: Origin,
    prefix: str = "",
    suffix: str = "",
) -> Line:
    return Line(
        next(ids),
        marked_up_words(sung.body, language, ids),
        prefix=prefix,
        suffix=suffix,
        origin=origin,
        voice=sung.voice,
        translation=sung.translation,
        romanisation=sung.romanisation,
    )


def _examples(texts: list[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    shown = ", ".join([f"“{_shortened(text)}”" for text in distinct[:_EXAMPLES]])
    return shown + (" and others" if len(distinct) > _EXAMPLES else "")


def _shortened(text: str) -> str:
    text = "".join(filter(str.isprintable, tidy(text)))
    return text if len(text) <= _LONGEST_EXAMPLE else text[: _LONGEST_EXAMPLE - 1] + "…"
