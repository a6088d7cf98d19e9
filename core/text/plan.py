"""What each row of a sheet is, in the light of the others. No words are made yet."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from singline.core.base.errors import LyricsError
from singline.core.song.document import AsideKind
from singline.core.text import headings
from singline.core.text.interleaving import companions
from singline.core.text.letters import has_han, has_kana
from singline.core.text.margins import set_margins_aside
from singline.core.text.repeats import implied_rows
from singline.core.text.rows import Look, as_sung, look_at

MAX_CHARACTERS = 2_000_000
MAX_ROWS = 50_000

Rulings = tuple[tuple[int, AsideKind | None], ...]  # a person's, by row; None means sung


class Sung(NamedTuple):
    body: str
    voice: str = ""
    translation: str = ""
    romanisation: str = ""


class RowPlan(NamedTuple):
    text: str
    kind: AsideKind | None
    prefix: str = ""
    sung: Sung | None = None
    suffix: str = ""
    implied: tuple[Sung, ...] = ()  # the repeats that follow this row


class Plan(NamedTuple):
    rows: tuple[RowPlan, ...]
    title: str
    artist: str
    language: str | None  # as far as cutting words needs it


def sheet_rows(text: str) -> tuple[str, ...]:
    _check_size(len(text), text.count("\n"))
    return tuple(text.split("\n")) if text else ()


@lru_cache(maxsize=2)  # an edit needs the plan of the sheet before it, too
def plan_sheet(texts: tuple[str, ...], language: str | None, rulings: Rulings = ()) -> Plan:
    ruled = {
        row: Look(texts[row], kind) if kind else _ruled_sung(texts[row]) for row, kind in rulings
    }
    looks = [ruled.get(row) or look_at(text) for row, text in enumerate(texts)]
    for settle in (
        headings.settle_chords,
        headings.settle_headings,
        set_margins_aside,
        headings.settle_singers,
    ):
        settle(looks)
        looks = [ruled.get(row, look) for row, look in enumerate(looks)] if ruled else looks
    language = language or _kanji_language(texts)
    beside = {row: each for row, each in companions(looks, language).items() if row not in ruled}
    sung = dict(_sung_rows(looks))
    for row, (kind, line) in beside.items():
        field = "translation" if kind is AsideKind.TRANSLATION else "romanisation"
        sung[line] = sung[line]._replace(**{field: sung.pop(row).body})
        looks[row] = replace(looks[row], kind=kind, sure=True)
    implied = _within_limits(looks)
    rows = [
        RowPlan(look.text, look.kind)
        if look.is_aside
        else RowPlan(look.text, None, look.text[: look.start], sung[row], look.text[look.end :])
        for row, look in enumerate(looks)
    ]
    for row, lines in implied.items():
        rows[row] = rows[row]._replace(implied=tuple([sung[line] for line in lines]))
    named = [look for look in looks if look.is_aside and (look.title or look.artist)]
    title = next((look.title for look in named if look.title), "")
    artist = next((look.artist for look in named if look.artist), "")
    return Plan(tuple(rows), title, artist, language)


def _kanji_language(texts: tuple[str, ...]) -> str | None:
    """Japanese, if kana are more than a stray の in a Chinese sheet."""
    kana, han = (sum(1 for text in texts if test(text)) for test in (has_kana, has_han))
    return "ja" if kana > han / 4 else None


@lru_cache(maxsize=1 << 14)
def _ruled_sung(text: str) -> Look:
    return as_sung(text, tags=False) if text.strip() else Look(text, AsideKind.BLANK)


def _sung_rows(looks: list[Look]) -> Iterator[tuple[int, Sung]]:
    """A singer keeps the song until the next tag or heading."""
    voice = ""
    for row, look in enumerate(looks):
        if not look.is_aside:
            voice = look.voice if look.section else look.voice or voice
            yield row, Sung(look.body, voice)
        elif look.kind is AsideKind.HEADING:
            voice = look.voice


def _within_limits(looks: list[Look]) -> dict[int, list[int]]:
    implied: dict[int, list[int]] = {}
    characters, rows = sum(len(look.text) for look in looks), len(looks)
    for row, lines in implied_rows(looks):
        implied.setdefault(row, []).extend(lines)
        characters += sum(len(looks[line].text) for line in lines)
        rows += len(lines)
        _check_size(characters, rows)
    return implied


def _check_size(characters: int, rows: int) -> None:
    if characters > MAX_CHARACTERS or rows > MAX_ROWS:
        raise LyricsError(
            f"These lyrics are too long: the limit is {MAX_ROWS:,} rows and "
            f"{MAX_CHARACTERS:,} characters, counting repeats."
        )
