"""When each page comes and goes, and in which slot, so that no two are ever in one place."""

from collections.abc import Sequence
from dataclasses import dataclass

from singline.core.layout.pages import STEP_MS, Page
from singline.core.layout.timing import rounded
from singline.core.song.style import Arrangement, Style

_BREAK_MS = 5000
_LEAST_NOTICE_MS = 1200
COUNTDOWN_MS = 3000


@dataclass
class Showing:
    page: Page
    slot: int
    from_ms: int
    until_ms: int


@dataclass
class Scene:
    """Pages with no empty screen between them. Its slots keep their places throughout."""

    showings: list[Showing]
    counted_in: bool


def schedule(pages: Sequence[Page], style: Style, zero_ms: int) -> list[Scene]:
    scenes: list[Scene] = []
    slots: list[Showing] = []  # the latest in each
    sung_until: int | None = None
    for page in sorted(pages, key=lambda page: page.start_ms):
        floor = min(zero_ms, page.start_ms) if sung_until is None else sung_until
        pause = page.start_ms - floor
        after_break = pause >= (COUNTDOWN_MS if sung_until is None else _BREAK_MS)
        wanted = max(rounded(page.start_ms - style.lead_in_ms, STEP_MS), min(zero_ms, floor))
        if after_break or all(last.until_ms <= wanted for last in slots):
            latest = page.start_ms - (COUNTDOWN_MS if after_break and style.countdown else 0)
            for last in slots:
                last.until_ms = min(last.until_ms, max(latest, last.page.end_ms))
            wanted = max([wanted, *[last.until_ms for last in slots]])
            scenes.append(Scene([], after_break and style.countdown))
            slots = []

        slot = _choose(slots, page, style)
        until = rounded(page.end_ms + style.hold_ms, STEP_MS)
        if scenes[-1].showings:
            wanted = max(wanted, scenes[-1].showings[0].from_ms)
        if slot < len(slots):
            # The old page and the new one share the pause between them.
            last = slots[slot]
            share = rounded((last.page.end_ms * 2 + page.start_ms) // 3, STEP_MS)
            last.until_ms = min(last.until_ms, max(wanted, min(share, page.start_ms)))
            wanted = max(wanted, last.until_ms)
            if style.arrangement is Arrangement.TWO_LINES:
                # Two unsung lines in the wrong order would leave the singer guessing.
                turn = scenes[-1].showings[-1].page.start_ms
                wanted = max(wanted, min(turn, page.start_ms - _LEAST_NOTICE_MS))
        showing = Showing(page, slot, wanted, until)
        slots[slot : slot + 1] = [showing]
        scenes[-1].showings.append(showing)
        sung_until = max(sung_until or 0, page.end_ms)
    return scenes


def _choose(slots: list[Showing], page: Page, style: Style) -> int:
    """A free slot, or the index of a new one."""
    free = [at for at, last in enumerate(slots) if last.page.end_ms <= page.start_ms]
    if style.arrangement is Arrangement.WORD:
        return min(free, default=len(slots))
    if style.arrangement is Arrangement.ONE_LINE:
        notice = style.lead_in_ms // 2
        if free[:1] == [0] and slots[0].page.end_ms + notice <= page.start_ms:
            return 0
    if len(slots) < 2:
        return len(slots)
    return min(free, key=lambda at: (at > 1, slots[at].page.end_ms), default=len(slots))
