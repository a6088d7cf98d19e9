"""What one row of a sheet looks like, before the rows around it are considered."""

from functools import lru_cache

import regex
from msgspec import Struct
from msgspec.structs import replace

from singline.core.song.document import AsideKind
from singline.core.text import debris, labels
from singline.core.text.chords import chord_row
from singline.core.text.letters import has_letter, tidy

_LONGEST_ASIDE = 300
_BRACKETED = regex.compile(
    r"(?P<open>[\[({<【〈《]) ?(?P<inner>[^\[\]{}<>【】]+?) ?[\])}>】〉》]:?"
)
_DECORATED = regex.compile(r"(?P<marks>[-*_=#~—–•/ ]*)(?P<inner>.*?)(?P<end>[-*_=#~—–•/: ]*)")
_WITH_DETAIL = regex.compile(r"(?P<head>.+?)(?: ?: ?| [-–—|] | ?[(\[])(?P<detail>.+?)[)\]]?")
_TAG = regex.compile(
    r"\s*(?:(?P<open>[\[(（【])(?P<tag>[^\[\]()（）【】]{1,60})[\])）】][:：]?"
    r"|(?P<tag>[^:：\[\]()]{1,40}?)\s?(?P<colon>:(?![\d/])|：)|(?P<count>\d\d?[.)])(?=\s))\s*"
)


class Look(Struct, frozen=True):
    """A guess at a row. Where `kind` is not `sure`, the other fields give its sung reading."""

    text: str
    kind: AsideKind | None = None
    sure: bool = True
    start: int = 0  # the sung part is text[start:end]
    end: int = 0
    times: int = 1
    section: labels.Section | None = None
    voice: str = ""
    tag_end: int = 0  # where the sung part starts, if `voice` does turn out to be a singer's tag
    tag_mark: str = ""  # the colon or the opening bracket
    title: str = ""
    artist: str = ""

    @property
    def body(self) -> str:
        return self.text[self.start : self.end]

    @property
    def is_aside(self) -> bool:
        return self.kind is not None and self.sure


@lru_cache(maxsize=1 << 15)
def look_at(text: str) -> Look:
    plain = tidy(text)
    if not has_letter(plain):
        return Look(text, AsideKind.DEBRIS if plain or "©" in text else AsideKind.BLANK)
    sung = as_sung(text)
    if len(text) > _LONGEST_ASIDE:
        return sung
    if stuck := debris.STUCK_BEFORE.match(text):
        rest = look_at(text[stuck.end() :])
        return replace(rest, text=text) if rest.is_aside else sung
    return _page_text(sung, plain) or _credit(sung, plain) or _label(sung, plain) or sung


def as_sung(text: str, *, tags: bool = True) -> Look:
    """The row as a line: which part of it is sung, and how often."""
    start, end, times = len(text) - len(text.lstrip()), len(text.rstrip()), 1
    if stuck := debris.STUCK_BEFORE.match(text):
        start = stuck.end()
    if (stuck := debris.STUCK_AFTER.search(text, max(start, end - 40))) and stuck.start() > start:
        end = stuck.start()
    if (mark := _typed_repeat_mark(text, start, end)) and has_letter(text, start, mark[0]):
        end, times = len(text[: mark[0]].rstrip()), max(mark[1], 1)
    look = Look(text, start=start, end=end, times=times)
    return _tagged(look) if tags else look


def _typed_repeat_mark(text: str, start: int, end: int) -> tuple[int, int] | None:
    start = max(start, end - 40)
    if not labels.repeat_mark(tidy(text[start:end])):
        return None
    for cut in range(start, end):  # tidying moves offsets, so find where the mark was typed
        mark = labels.repeat_mark(tidy(text[cut:end]))
        if mark and mark[0] == 0 and not text[cut].isspace():
            return cut, mark[1]
    return None


def _tagged(look: Look) -> Look:
    """A line that starts with `Chorus:`, `2.` or a singer's name."""
    match = _TAG.match(look.text, look.start, look.end)
    if not match or not has_letter(look.text, match.end(), look.end):
        return look
    if match["count"]:
        return replace(look, tag_end=match.end(), tag_mark="1.")
    tag = tidy(match["tag"])
    mark = ":" if match["colon"] else tidy(match["open"]).replace("【", "[")
    section, voice = _section_and_voice(tag)
    if section and (mark == "[" or not section.everyday):
        return replace(look, start=match.end(), section=section, voice=voice)
    if labels.names_singers(tag) and not (mark == "[" and chord_row(tag) is not False):
        return replace(look, voice=tag, tag_end=match.end(), tag_mark=mark)
    return look


def _page_text(sung: Look, plain: str) -> Look | None:
    if debris.is_page_text(plain):
        return replace(sung, kind=AsideKind.DEBRIS)
    return replace(sung, kind=AsideKind.DEBRIS, sure=False) if debris.is_button(plain) else None


def _credit(sung: Look, plain: str) -> Look | None:
    if "©" in sung.text or "℗" in sung.text:
        return replace(sung, kind=AsideKind.CREDIT)
    if not (credit := debris.credit_in(plain)):
        return None
    if credit.job in ("c", "comment") and (section := labels.section_named(credit.value)):
        return Look(sung.text, AsideKind.HEADING, section=section)
    return replace(
        sung,
        kind=AsideKind.TITLE if credit.title else AsideKind.CREDIT,
        sure=not credit.could_be_sung or labels.names_artist(credit.value),
        title=credit.title,
        artist=credit.artist,
    )


def _label(sung: Look, plain: str) -> Look | None:
    """Chords, a heading, a direction or a singer's name, on a row of its own."""
    if (chords := chord_row(sung.text)) is not False and not plain.endswith(":"):
        return replace(
            sung, kind=AsideKind.CHORDS, sure=bool(chords), times=1 if chords else sung.times
        )
    if sung.section and chord_row(sung.body) is not False:
        return replace(sung, kind=AsideKind.CHORDS, section=None)
    plain, times = _without_repeat_mark(plain.removesuffix(":"), 1)
    if not has_letter(plain):
        return Look(sung.text, AsideKind.DIRECTION, times=times)
    decorated = _DECORATED.fullmatch(plain)
    assert decorated
    bracketed = _BRACKETED.fullmatch(decorated["inner"])
    mark = bracketed["open"] if bracketed else decorated["marks"][:1]
    mark = mark or (":" if tidy(sung.text).endswith(":") else "")
    inner, times = _without_repeat_mark((bracketed or decorated)["inner"], times)
    section, voice = _section_and_voice(inner, loosely=bool(bracketed))
    if section:
        sure = section.again or bool(section.number[:1].isdigit() and inner[-1:].isdigit())
        sure = sure or (bool(mark) and not (section.everyday and mark in "(-–—"))
        heading = replace(sung, kind=AsideKind.HEADING, sure=sure, section=section, voice=voice)
        return replace(heading, times=times) if sure else heading
    if _is_direction(inner, mark):
        return Look(sung.text, AsideKind.DIRECTION)
    if mark and mark in "[【(:" and labels.names_singers(inner):
        mark = mark.replace("【", "[")
        return replace(sung, kind=AsideKind.HEADING, sure=False, voice=inner, tag_mark=mark)
    return None


def _is_direction(text: str, mark: str) -> bool:
    """Without brackets, only the likes of `guitar solo` and `repeat to fade` are."""
    words = text.lower().split()
    marked = mark not in ("", ":") or (len(words) > 1 and words[-1] in ("solo", "fade"))
    return (marked and labels.is_direction(text)) or (mark, words) == ("[", ["music"])


def _without_repeat_mark(text: str, times: int) -> tuple[str, int]:
    mark = labels.repeat_mark(text)
    return (text[: mark[0]].rstrip(" ,:-"), max(mark[1], 1)) if mark else (text, times)


def _section_and_voice(text: str, *, loosely: bool = True) -> tuple[labels.Section | None, str]:
    """Read `Verse 2: Ana`. Outside brackets, what follows the colon may be sung."""
    if section := labels.section_named(text):
        return section, ""
    match = _WITH_DETAIL.fullmatch(text)
    if not match or not (section := labels.section_named(match["head"])):
        return None, ""
    detail = match["detail"]
    if labels.is_direction(detail):
        return section, ""
    if loosely or (labels.names_singers(detail) and (section.number or text[-1] in ")]")):
        return section, detail if labels.is_capitalised(detail) or labels.is_role(detail) else ""
    return None, ""
