"""Which of a script's events are sung, which go with those, and which are signs."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import msgspec

from singline.core.formats.ass import karaoke
from singline.core.formats.ass.script import Event, Script, parse, style_name
from singline.core.formats.cues import Cue, song_of
from singline.core.formats.format import Input, Loaded, Problem, skipped
from singline.core.song.document import Song
from singline.core.song.style import Style

KEPT_SCRIPT, KEPT_ROW = "ass.script", "ass.row"
STYLE_KEY = "Singline Style"  # in the scripts that Singline laid out
TRANSLATION, ROMANISATION, COPY = "translation", "romanisation", "copy"

_TOGETHER_MS = 500
_NAMED = {
    ROMANISATION: re.compile(r"roma|pinyin|罗马|ローマ", re.IGNORECASE),
    TRANSLATION: re.compile(
        r"transl|trad|(?<![a-z])(?:tl|eng?|english)\b|翻译|译文", re.IGNORECASE
    ),
}
_SIGN_STYLE = re.compile(r"(?<![a-z])(?:signs?|title|credits?|staff|typeset|ts)\b", re.IGNORECASE)
_PLACED = re.compile(r"\\(?:pos|move)\(")


@dataclass
class Sung:
    event: Event
    parsed: karaoke.Parsed
    followers: list[tuple[str, "Sung"]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return Cue(self.parsed.fragments).text

    @property
    def cue(self) -> Cue:
        beside = {role: follower.text for role, follower in self.followers}
        timed = bool(self.parsed.tag)  # then the event's own times are only lead-in and hold
        return Cue(
            self.parsed.fragments,
            None if timed else self.event.start_ms,
            None if timed or self.event.end_ms <= self.event.start_ms else self.event.end_ms,
            self.event.name,
            beside.get(TRANSLATION, ""),
            beside.get(ROMANISATION, ""),
            kept={KEPT_ROW: str(self.event.row)},
        )


def is_source(event: Event) -> bool:
    """A line that a template was applied to."""
    return event.comment and event.effect.lower() == "karaoke"


def is_generated(event: Event) -> bool:
    return not event.comment and event.effect.lower() == "fx"


def sung_events(script: Script) -> tuple[list[Sung], list[Problem]]:
    templated = any(map(is_source, script.events))
    found = [
        Sung(event, karaoke.parse(event))
        for event in script.events
        if is_source(event) or not (event.comment or (templated and is_generated(event)))
    ]
    found = _paired(_without_copies([sung for sung in found if sung.text]))
    filled = {sung.event.style for sung in found if sung.parsed.tag}
    mostly_placed = sum(bool(_PLACED.search(s.event.text)) for s in found) * 2 > len(found)

    def is_sign(sung: Sung) -> bool:
        if sung.parsed.tag or is_source(sung.event):
            return False
        placed = _PLACED.search(sung.event.text) and (bool(filled) or not mostly_placed)
        return bool(placed or _SIGN_STYLE.search(sung.event.style))

    signs = [skipped(s.event.row + 1, "a sign", s.text) for s in found if is_sign(s)]
    return [sung for sung in found if not is_sign(sung)], signs


def _without_copies(found: list[Sung]) -> list[Sung]:
    """A line is often drawn again on other layers, for a glow or a second outline."""
    firsts: dict[object, Sung] = {}
    kept = []
    for sung in found:
        event = sung.event
        first = firsts.setdefault((*event[:2], event.name, sung.text), sung)
        if first.event.others == event.others:
            kept.append(sung)
        else:
            first.followers.append((COPY, sung))
    return kept


def _paired(found: list[Sung]) -> list[Sung]:
    """Attach each style that shadows the sung lines in another language or script."""
    styles: dict[str, list[Sung]] = defaultdict(list)
    for sung in found:
        styles[sung.event.style].append(sung)
    traits = {
        name: (
            next((role for role, pattern in _NAMED.items() if pattern.search(name)), ""),
            any(sung.parsed.tag for sung in members),
            _script_of("".join([sung.text for sung in members])),
        )
        for name, members in styles.items()
    }

    def rank(name: str) -> tuple[bool, ...]:
        named, filled, script = traits[name]
        return not filled, named == TRANSLATION, bool(named), script == "latin", script != "kana"

    mains: dict[int, list[Sung]] = defaultdict(list)
    attached: set[int] = set()
    for name in sorted(styles, key=rank):
        named, filled, script = traits[name]
        role = named or (ROMANISATION if filled and script == "latin" else TRANSLATION)
        pairs = [
            (main, sung)
            for sung in styles[name]
            if (main := _partner(sung, mains))
            and (named or traits[main.event.style][1:] != (filled, script))
        ]
        for main, sung in pairs if named or len(pairs) > 0.6 * len(styles[name]) else ():
            if role not in dict(main.followers):
                main.followers.append((role, sung))
                attached.add(sung.event.row)
        for sung in styles[name]:
            if sung.event.row not in attached:
                mains[sung.event.start_ms // _TOGETHER_MS].append(sung)
    return [sung for sung in found if sung.event.row not in attached]


def _partner(sung: Sung, mains: dict[int, list[Sung]]) -> Sung | None:
    def apart(main: Sung) -> tuple[int, bool, int]:
        one, other = main.event, sung.event
        ms = max(abs(one.start_ms - other.start_ms), abs(one.end_ms - other.end_ms))
        return ms, one.row > other.row, abs(one.row - other.row)

    bucket = sung.event.start_ms // _TOGETHER_MS
    near = [main for at in range(bucket - 1, bucket + 2) for main in mains.get(at, ())[:16]]
    best = min(near, key=apart, default=None)
    return best if best and apart(best)[0] <= _TOGETHER_MS else None


def _script_of(text: str) -> str:
    if re.search("[\u3041-\u30fa]", text):
        return "kana"
    kinds = Counter(
        "latin" if letter < "\u0370" else "other" for letter in text if letter.isalpha()
    )
    return "other" if kinds["other"] * 3 > kinds["latin"] else "latin"


def style_of(script: Script) -> Style:
    """Another maker's script gets a style that no preset equals, so choosing any is a change."""
    try:
        return msgspec.json.decode(script.info.get(STYLE_KEY.lower(), ""), type=Style)
    except (msgspec.DecodeError, RecursionError):
        return Style(preset="imported")


def title_of(script: Script) -> str:
    title = script.info.get("title", "")
    return "" if title in ("Default Aegisub file", "<untitled>") else title


def additions(script: Script) -> tuple[list[str], list[Event]]:
    """The styles and events that someone added to a script of Singline's own."""
    lines, _ = sung_events(script)
    ours = {s.event.row for line in lines for s in (line, *[f for _, f in line.followers])}
    events = [e for e in script.events if e.row not in ours and not is_generated(e)]
    used = {event.style for event in events}
    return [row for row in script.styles if style_name(row) in used], events


def read(file: Input) -> Loaded:
    script = parse(file.text)
    lines, signs = sung_events(script)
    about = Song(
        title=title_of(script),
        artist=script.info.get("artist", ""),
        style=style_of(script),
        kept={KEPT_SCRIPT: file.text},
    )
    cues = sorted([line.cue for line in lines], key=Cue.first_ms)
    return Loaded(song_of(cues, about), tuple(sorted(script.problems + signs)))
