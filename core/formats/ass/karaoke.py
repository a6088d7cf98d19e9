r"""An event's text: escapes, `\k` tags, and Aegisub's furigana."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from singline.core.formats.ass.script import STEP_MS, Event
from singline.core.formats.cues import Fragment
from singline.core.formats.format import JOINER
from singline.core.formats.stamps import nearest, number
from singline.core.layout.timing import Beat

# libass fills from the right when text is turned over. Three half turns put it back as it was.
FILL_LEFTWARDS = r"\frz180\frx180\fry180"

_TOKEN = re.compile(r"\{[^{}]*\}|\\[Nnh{}]|\u2060[|｜#＃]|.", re.DOTALL)
_KARAOKE = re.compile(r"\\(k[fot]?|K) *(-?[\d.]*)")
_DRAWING = re.compile(r"\\p(\d{1,3})")
_PART = re.compile(r"\\-(backing|lead)\b")
_ESCAPES = {"\\N": " ", "\\n": " ", "\\h": "\u00a0", "\\{": "{", "\\}": "}"}
_SPELLINGS = {"\\": "\\" + JOINER, "{": "\\{", "}": "\\}", "\n": " ", "\r": " "}
_DISPLAYED = str.maketrans(_SPELLINGS)
_NOT_FURIGANA = {mark: JOINER + mark for mark in "|｜#＃"}


class Parsed(NamedTuple):
    fragments: list[Fragment]
    spelling: list[str]  # for each letter of the text, its source with the tags before it
    tag: str  # the first karaoke tag that fills text, or ""


def escaped(text: str) -> str:
    return text.translate(_DISPLAYED)


def parse(event: Event) -> Parsed:
    syllables: list[tuple[Fragment, list[tuple[str, str]]]] = [(Fragment(""), [])]
    clock, tags, drawing, tag, latest = event.start_ms, "", False, "", ""
    backing = False if _PART.search(event.text) else None
    for token in _TOKEN.findall(event.text):
        if len(token) > 1 and token[0] == "{":
            for part in _PART.findall(token):
                backing = part == "backing"
            for kind, amount in _KARAOKE.findall(token):
                ms = nearest(value * STEP_MS) if (value := number(amount)) else 0
                if kind == "kt":
                    clock = event.start_ms + ms
                else:
                    syllables.append((Fragment("", clock, clock + ms, backing=backing), []))
                    clock, latest = clock + ms, kind
            for scale in _DRAWING.findall(token):
                drawing = int(scale) > 0
            others = _DRAWING.sub("", _PART.sub("", _KARAOKE.sub("", token)))
            tags += others if others != "{}" else ""
        elif not drawing and token != JOINER:
            syllables[-1][1].append((token, tags))
            tags, tag = "", tag or latest

    fragments, spelling = [], []
    for fragment, letters in syllables:
        base, reading = _without_furigana(letters) if tag else (letters, [])
        held = bool(tag) and [t for t, _ in base if t.strip()] in (["#"], ["＃"])
        base = base[1:] if held else base
        spelling += [before + token for token, before in base]
        fragments.append(
            fragment._replace(text=_text(base), reading=_text(reading).lstrip("<!＜！"), held=held)
        )
    text = "".join([fragment.text for fragment in fragments])
    first, stop = len(text) - len(text.lstrip()), len(text.rstrip())
    if first < stop:
        leading = re.findall(r"\{[^{}]*\}", "".join(spelling[:first]))
        spelling[first] = "".join(leading) + spelling[first]
    return Parsed([f for f in fragments if f.text or f.held], spelling[first:stop], tag)


Letters = list[tuple[str, str]]


def _text(letters: Letters) -> str:
    return "".join([_ESCAPES.get(token, token[-1]) for token, _ in letters])


def _without_furigana(letters: Letters) -> tuple[Letters, Letters]:
    """`base|reading`, unless it is all ASCII. A space after it belongs to the base."""
    tokens = [token for token, _ in letters]
    bar = next((at for at, token in enumerate(tokens) if token in ("|", "｜")), 0)
    if not bar or not "".join(tokens[bar + 1 :]).strip():
        return letters, []
    if tokens[0] != "#" and "".join(tokens).isascii():
        return letters, []
    stop = len(tokens)
    while tokens[stop - 1].isspace():
        stop -= 1
    return letters[:bar] + letters[stop:], letters[bar + 1 : stop]


def karaoke_text(
    beats: Sequence[Beat], start_ms: int, tag: str = "k", spelling: Sequence[str] = ()
) -> str:
    """`spelling` gives the source of each letter, where a maker's tags are to stay among them."""
    text = "".join([beat.text + beat.space for beat in beats])
    letters = iter(spelling or [_NOT_FURIGANA.get(c) or escaped(c) for c in text])
    out, clock = [], start_ms
    for place, (backing, run) in enumerate(groupby(beats, lambda beat: beat.backing)):
        part = "\\-backing" if backing else "\\-lead" if place else ""
        for beat in run:
            if beat.start_ms > clock:
                out.append(f"{{\\k{(beat.start_ms - clock) // STEP_MS}}}")
            back = f"\\kt{(beat.start_ms - start_ms) // STEP_MS}" if beat.start_ms < clock else ""
            out.append(f"{{{back}\\{tag}{(beat.end_ms - beat.start_ms) // STEP_MS}{part}}}")
            out += [next(letters) for _ in beat.text] or "#"
            out += ["|", escaped(beat.reading)] if beat.reading else []
            out += [next(letters) for _ in beat.space]
            clock, part = beat.end_ms, ""
    return "".join(out)
