"""Right-to-left text: the implicit part of Unicode's bidirectional algorithm."""

from collections.abc import Sequence
from itertools import groupby
from unicodedata import bidirectional

_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "1", "AN": "1"}


def reads_leftwards(text: str) -> bool:
    """Whether its first letter with a direction is Hebrew, Arabic or the like."""
    kinds = (_KINDS.get(bidirectional(letter)) for letter in text)
    return next((kind for kind in kinds if kind in ("L", "R")), "L") == "R"


def levels(text: str, rtl: bool) -> list[int]:
    """Each letter's embedding level. Odd ones run leftwards."""
    if not rtl and max(text, default="") < "\u0590":
        return [0] * len(text)
    base = strong = "R" if rtl else "L"
    kinds: list[str] = []
    for at, letter in enumerate(text):
        name = bidirectional(letter)
        kind = _KINDS.get(name, "")
        after_digit = text[max(at - 1, 0) : at].isdecimal()
        joins_digits = name in ("CS", "ES") and text[at + 1 : at + 2].isdecimal()
        if kinds and (name == "NSM" or (after_digit and (joins_digits or name == "ET"))):
            kind = kinds[-1]
        strong = kind if kind in ("L", "R") else strong
        kinds.append("L" if kind == "1" and strong == "L" else kind)

    runs = [(kind, len(list(run))) for kind, run in groupby(kinds)]
    sides = [base, *[kind.replace("1", "R") for kind, _ in runs], base]
    level = {"L": 2 * rtl, "R": 1, "1": 2}
    found: list[int] = []
    for at, (kind, length) in enumerate(runs):
        neutral = sides[at] if sides[at] == sides[at + 2] else base
        found += [level[kind or neutral]] * length
    return found


def visual_order(run_levels: Sequence[int]) -> list[int]:
    """The runs' indexes from left to right."""
    order = list(range(len(run_levels)))
    for level in (2, 1):
        groups = groupby(order, lambda at: run_levels[at] >= level)  # noqa: B023
        order = [at for turned, run in groups for at in list(run)[:: -1 if turned else 1]]
    return order
