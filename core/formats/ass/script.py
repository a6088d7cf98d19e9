"""The container: a script's sections, and the columns of its events."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from singline.core.formats.format import Problem, one_row, skipped
from singline.core.formats.stamps import seconds_ms
from singline.core.layout.timing import rounded

STEP_MS = 10
SIGN = re.compile(r"^[ \t]*\[(?:script info|events)\][ \t]*$(?=[^\0]{0,9999}?:)", re.I | re.M)
COLUMNS = (
    *("Layer", "Start", "End", "Style", "Name"),
    *("MarginL", "MarginR", "MarginV", "Effect", "Text"),
)
STYLE_COLUMNS = (
    "Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, "
    "Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, "
    "Alignment, MarginL, MarginR, MarginV, Encoding"
)
# Rows of an embedded font can be in brackets too, but never hold a space or a small letter.
_SECTION = re.compile(r"\[(EVENTS|FONTS|GRAPHICS|(?=.*[a-z ]).*)\]")
_NAMES = {column.lower(): column for column in COLUMNS} | {"actor": "Name"}


class Event(NamedTuple):
    start_ms: int
    end_ms: int
    text: str
    style: str = "Default"
    name: str = ""
    effect: str = ""
    comment: bool = False
    others: tuple[tuple[str, str], ...] = ()  # its layer and margins
    row: int = -1  # counted from 0

    def written(self, columns: Sequence[str] = COLUMNS) -> str:
        values = dict(self.others) | {
            "Start": _clock(self.start_ms),
            "End": _clock(self.end_ms),
            "Style": self.style,
            "Name": one_row(self.name).replace(",", ";"),
            "Effect": self.effect,
            "Text": self.text,
        }
        kind = "Comment" if self.comment else "Dialogue"
        return f"{kind}: " + ",".join([values.get(column, "0") for column in columns])


class Script(NamedTuple):
    rows: list[str]
    info: dict[str, str]  # by keys in lower case
    styles: list[str]  # whole rows
    columns: Sequence[str]
    events: list[Event]
    problems: list[Problem]


def _clock(ms: int) -> str:
    minutes, hundredths = divmod(rounded(ms, STEP_MS) // 10, 6000)
    return f"{minutes // 60}:{minutes % 60:02}:{hundredths // 100:02}.{hundredths % 100:02}"


def style_name(row: str) -> str:
    return row.partition(":")[2].split(",")[0].strip()


def parse(text: str) -> Script:
    script = Script(text.split("\n"), {}, [], COLUMNS, [], [])
    section = ""
    for at, row in enumerate(script.rows):
        row = row.strip("\ufeff \t")
        label, _, value = row.partition(":")
        label = label.strip().lower()
        if heading := _SECTION.fullmatch(row):
            section = heading[1].lower()
        elif not row or row.startswith((";", "!:")):
            continue
        elif section == "script info":
            script.info[label] = value.strip()
        elif label == "style":
            script.styles.append(row)
        elif section == "events" and label == "format":
            names = [name.strip() for name in value.split(",")]
            script = script._replace(columns=[_NAMES.get(name.lower(), name) for name in names])
        elif section == "events":
            fields = script.rows[at].partition(":")[2].split(",", len(script.columns) - 1)
            if event := _event(label, dict(zip(script.columns, fields, strict=False)), at):
                script.events.append(event)
            else:
                script.problems.append(skipped(at + 1, "a row that is not a readable event", row))
    return script


def _event(label: str, fields: dict[str, str], row: int) -> Event | None:
    start, end = seconds_ms(fields.pop("Start", "")), seconds_ms(fields.pop("End", ""))
    if label not in ("dialogue", "comment") or start is None or end is None or "Text" not in fields:
        return None
    text = fields.pop("Text")
    style, name, effect = (fields.pop(key, "").strip() for key in ("Style", "Name", "Effect"))
    others = tuple([(key, value.strip()) for key, value in fields.items()])
    return Event(start, end, text, style, name, effect, label == "comment", others, row)


def script_rows(
    info: dict[str, object], styles: Sequence[str], events: Sequence[Event]
) -> list[str]:
    fixed = {"ScriptType": "v4.00+", "ScaledBorderAndShadow": "yes", "YCbCr Matrix": "None"}
    return [
        "[Script Info]",
        *[f"{key}: {one_row(str(value))}" for key, value in (fixed | info).items() if value != ""],
        "",
        "[V4+ Styles]",
        f"Format: {STYLE_COLUMNS}",
        *styles,
        "",
        "[Events]",
        f"Format: {', '.join(COLUMNS)}",
        *[event.written() for event in events],
    ]
