"""Each element's times, in the song's clock."""

import re
from decimal import Decimal
from xml.etree.ElementTree import Element

from singline.core.formats.format import Problem, skipped
from singline.core.formats.stamps import nearest, number, seconds_ms
from singline.core.formats.ttml.tree import attribute

Times = tuple[int | None, int | None]
_OFFSET = re.compile(r"([\d.,]+) *(h|ms|m|s|f|t)", re.IGNORECASE)
_FRAMES = re.compile(r"(\d+:\d+:\d+):(\d{1,4})(?:\.\d+)?")


def _units(root: Element) -> dict[str, Decimal]:
    """Milliseconds to each unit of an offset."""
    stated = number(attribute(root, "framerate"))
    ratio = [number(part) for part in attribute(root, "frameratemultiplier").split()]
    frames = stated or Decimal(30)
    if len(ratio) == 2 and ratio[0] and ratio[1]:
        frames = frames * ratio[0] / ratio[1]
    ticks = number(attribute(root, "tickrate")) or (frames if stated else Decimal(1))
    fixed = {"h": 3_600_000, "m": 60_000, "s": 1000, "ms": 1}
    return {k: Decimal(ms) for k, ms in fixed.items()} | {"f": 1000 / frames, "t": 1000 / ticks}


def _ms(text: str, units: dict[str, Decimal]) -> int | None:
    if (offset := _OFFSET.fullmatch(text)) and (amount := number(offset[1], digits=16)) is not None:
        return nearest(amount * units[offset[2].lower()])
    if (clock := _FRAMES.fullmatch(text)) and (whole := seconds_ms(clock[1])) is not None:
        return whole + nearest(int(clock[2]) * units["f"])
    return seconds_ms(text)


def times_of(
    root: Element, lines: dict[Element, int]
) -> tuple[dict[Element, Times], list[Problem]]:
    units = _units(root)
    stated: dict[Element, Times] = {}
    problems = []
    for element in root.iter():
        texts = [attribute(element, name).strip() for name in ("begin", "end", "dur")]
        begin, end, length = found = [_ms(text, units) if text else None for text in texts]
        if wrong := [text for text, ms in zip(texts, found, strict=True) if text and ms is None]:
            problems.append(skipped(lines[element], "a time that cannot be read", wrong[0]))
        stated[element] = begin, (begin or 0) + length if end is None and length else end

    # The standard counts from the parent's begin, and lyric files from the start of the song.
    before_parent = [
        begin < outer
        for parent in root.iter()
        for child in parent
        if (outer := stated[parent][0]) and (begin := stated[child][0]) is not None
    ]
    if sum(before_parent) * 2 <= len(before_parent) or attribute(root, "timing"):
        return stated, problems
    zeros = {root: 0}
    for parent in root.iter():
        begin, end = (None if ms is None else ms + zeros[parent] for ms in stated[parent])
        stated[parent] = begin, end
        zeros.update(dict.fromkeys(parent, zeros[parent] if begin is None else begin))
    return stated, problems
