"""Whether the first rows of a sheet name the song, or already sing it."""

from collections.abc import Callable

import regex

from singline.core.song.document import AsideKind
from singline.core.text import debris, labels
from singline.core.text.letters import plain_words, tidy
from singline.core.text.rows import Look

_BYLINE = regex.compile(r"(?:[Bb][Yy]|par|von|por|feat\.|ft\.|[-–—]):? (.+)")
_WITH_ARTIST = regex.compile(
    r"(?P<artist>.+?) [-–—] (?P<title>.+)|(?P<title>.+?),? (?:by|BY|/) (?P<artist>.+)"
)
_MARKED = regex.compile(r"#+ .+|\*\*.+\*\*|[「『《].+[」』》]")
_SMALL_WORDS = frozenset(
    "a an the of in on at to for and or by de la le el y et du des del en und der von".split()
)
_LONGEST_TITLE = 8  # words


def names_itself(look: Look, lines: list[str]) -> bool:
    """`Night Bus Lyrics` and `The Larks - Night Bus` are titles wherever the song starts."""
    text = tidy(look.text)
    if title := debris.page_title(text):
        return _in_title_case(title) or text.endswith("Lyrics")
    if not (match := _WITH_ARTIST.fullmatch(text)) or text in lines:
        return False
    parts = match["artist"], match["title"]
    if any(part[:1].islower() for part in parts):
        return False
    dashed = match.start("artist") == 0
    if _share(lines, _in_title_case) > 0.3:  # capitals say nothing in this sheet
        return dashed and any(map(labels.names_singers, parts))
    return any(map(labels.names_artist, parts if dashed else parts[:1]))


def is_title(rows: list[Look], following: Look, lines: list[str]) -> bool:
    """For one or two rows that stand apart at the top. `lines` is a sample of the song."""
    title = tidy(rows[0].text)
    if any(look.times > 1 or look.section or look.tag_mark for look in rows):
        return False
    if names_itself(rows[0], lines) or (len(rows) == 2 and byline(rows[1])):
        return True
    words = plain_words(title)
    if not 0 < len(words) <= _LONGEST_TITLE or title[-1] in ",;:" or title[0] in "([":
        return False
    if len(rows) == 2 and not _could_name_artist(tidy(rows[1].text)):
        return False
    if len(rows) == 1 and len(title) > 1 and all(map(labels.is_call, words)):
        return False
    if _opens_the_song(following) or _MARKED.fullmatch(title):
        return True
    if title in lines:
        return False
    section = following.section if following.is_aside else None
    headed = len(rows) == 1 and section is not None and not section.number
    dashed = " - " in title and title[0].isupper() and not any(" - " in line for line in lines)
    return headed or dashed or _stands_out(title, lines, confirmed=len(rows) == 2)


def byline(look: Look) -> str:
    """The artist in `by The Larks`, or nothing."""
    match = _BYLINE.fullmatch(tidy(look.text))
    return match[1] if match and labels.names_artist(match[1]) else ""


def as_title(look: Look) -> Look:
    text = tidy(look.text)
    title, artist = debris.page_title(text) or text, ""
    match = _WITH_ARTIST.fullmatch(title)
    if match and (match.start("artist") == 0 or labels.names_artist(match["artist"])):
        title, artist = match["title"], match["artist"]
    return Look(look.text, AsideKind.TITLE, title=title.strip('"#*「」『』《》 '), artist=artist)


def as_artist(look: Look) -> Look:
    return Look(
        look.text, AsideKind.CREDIT, artist=byline(look) or tidy(look.text).removeprefix("by ")
    )


def _could_name_artist(text: str) -> bool:
    return labels.names_artist(text) or bool(regex.fullmatch(r"by \S+(?: \S+)?", text))


def _stands_out(title: str, lines: list[str], *, confirmed: bool) -> bool:
    """Whether its capitals differ from the song's. One word alone needs more to go on."""
    if title.isupper() and len(title) > 1:
        return _share(lines, str.isupper) < 0.3 and title[-1] != "!"
    words = plain_words(title)
    if title[0].isupper() and _share(lines, lambda line: line[:1].islower()) > 0.9:
        return len(words) <= _LONGEST_TITLE / 2 or _in_title_case(title)
    if not _in_title_case(title) or _share(lines, _in_title_case) > 0.3:
        return False
    return confirmed or len(words) > 1 or any(words[0] in plain_words(line) for line in lines)


def _opens_the_song(look: Look) -> bool:
    if not look.is_aside:
        return False
    if look.section:
        return look.section[:2] in (("intro", ""), ("verse", ""), ("verse", "1"))
    return look.kind is AsideKind.CREDIT or look.text.strip().startswith(("===", "---"))


def _in_title_case(text: str) -> bool:
    first, *rest = regex.findall(r"\p{L}[\p{L}']*", text) or [""]
    return all(word[:1].isupper() for word in [first, *set(rest) - _SMALL_WORDS])


def _share(lines: list[str], test: Callable[[str], bool]) -> float:
    return sum(map(test, lines)) / max(len(lines), 1)
