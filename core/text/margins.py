"""The title, credits and page text above, below and among a song's lines."""

from collections.abc import Callable, Sequence

import regex
from msgspec.structs import replace

from singline.core.song.document import AsideKind
from singline.core.text import debris, labels
from singline.core.text.letters import folded, plain_words, tidy
from singline.core.text.rows import Look

_MARGIN_KINDS = (AsideKind.TITLE, AsideKind.CREDIT, AsideKind.DEBRIS)
_HEAD_ROWS = 40
_SUGGESTED_ROWS = 6  # three songs and their artists
_BY = regex.compile(r"(?i:by|par|von|por|feat\.|ft\.|[-–—]):? (?P<artist>.+)")
_TITLE_AND_ARTIST = regex.compile(
    r"(?P<artist>.+?) [-–—] (?P<title>.+)|(?P<title>.+?),? (?:by|BY|/) (?P<artist>.+)"
)
_QUOTED = regex.compile(r'#+ (.+)|\*\*(.+)\*\*|[「『《](.+)[」』》]|"(.+)"')
_SMALL_WORDS = frozenset(
    "a an the of in on at to for and or by de la le el y et du des del en und der von feat ft".split()
)


def set_margins_aside(looks: list[Look]) -> None:
    _page_header(looks)
    _suggestions(looks)
    _head(looks)
    _foot(looks)


def _page_header(looks: list[Look]) -> None:
    """A lyric site's header runs from its count of contributors to `… Lyrics` or `Read More`."""
    head = [tidy(look.text).lower() for look in looks[:_HEAD_ROWS]]
    first = next((text for text in head if text), "")
    if not regex.match(r"\d+ ?contributor", first):
        return
    ends = [index for index, text in enumerate(head) if text.endswith((" lyrics", "read more"))]
    for index, look in enumerate(looks[: max(ends, default=-1) + 1]):
        if look.kind is not AsideKind.BLANK and not look.is_aside:
            match = debris.PAGE_TITLE.fullmatch(tidy(look.text))
            looks[index] = (
                _titled(look, match["title"]) if match else Look(look.text, AsideKind.DEBRIS)
            )


def _suggestions(looks: list[Look]) -> None:
    """Other songs, listed in the middle of this one and ended by its next heading."""
    for index, look in enumerate(looks):
        if look.kind is AsideKind.DEBRIS and folded(look.text) == "youmightalsolike":
            *listed, after = looks[index + 1 : index + 2 + _SUGGESTED_ROWS] or [look]
            artists = [labels.is_capitalised(tidy(each.text)) for each in listed[1::2]]
            if len(listed) == _SUGGESTED_ROWS and after.is_aside and sum(artists) > 1:
                debris_rows = [Look(each.text, AsideKind.DEBRIS) for each in listed]
                looks[index + 1 : index + 1 + len(listed)] = debris_rows


def _head(looks: list[Look]) -> None:
    """Take blocks from the top for as long as they are front matter."""
    start = 0
    while start < min(len(looks), _HEAD_ROWS):
        end = start
        while end < min(len(looks), _HEAD_ROWS) and not _divides(looks[end]):
            end += 1
        if not _front_matter(looks, start, end) or _is_heading(looks, end):
            return
        start = end + 1


def _front_matter(looks: list[Look], start: int, end: int) -> bool:
    block = looks[start:end]
    plain = [index for index in range(start, end) if looks[index].kind not in _MARGIN_KINDS]
    body = [look for look in looks[end:] if look.kind is None]
    titled = any(look.kind is AsideKind.TITLE and look.sure for look in looks[:end])
    credits = [index for index in range(start, end) if _is_credit(looks[index], bool(body))]
    if len(plain) > 2 or not body:  # the song starts in this block
        first = credits[0] if credits else start
        if first == start and block and not titled and _names_itself(block[0]):
            first += 1
        named = [index for index in plain if index < first]
        if len(named) <= 2 and not titled:
            _name(looks, named)
        _confirm(looks, [index for index in credits if index <= first + len(credits)])
        return False
    if plain and titled:
        if len(plain) > 1 or not _is_byline(looks[plain[0]]):
            return False
        looks[plain[0]] = _credited(looks[plain[0]])
    elif plain:
        following = next((look for look in looks[end:] if look.kind is not AsideKind.BLANK), None)
        rows = [looks[index] for index in plain]
        if not (credits and plain[0] < credits[-1]) and not _is_title(rows, following, body):
            _confirm(looks, credits)
            return False
        _name(looks, plain)
    elif not (titled or credits or any(look.sure for look in block)) and block:
        return False
    _confirm(looks, range(start, end))
    return True


def _is_title(rows: list[Look], following: Look | None, body: list[Look]) -> bool:
    """Whether one or two rows that stand apart at the top name the song."""
    title = tidy(rows[0].text)
    if any(look.times > 1 or look.section or look.kind is AsideKind.CHORDS for look in rows):
        return False
    if _names_itself(rows[0]) or (len(rows) == 2 and _is_byline(rows[1], marked=True)):
        return True
    words = plain_words(title)
    if not words or len(words) > 8 or title[-1] in ",;:" or title[0] in "([":
        return False
    sample = [tidy(look.body) for look in body[:200]]
    if title in sample or (
        len(set(words)) == 1 and labels.is_sung_word(words[0]) and len(title) > 1
    ):
        return False
    if len(rows) == 2 and not labels.names_singers(tidy(rows[1].text)):
        return False
    if following and following.is_aside and _opens_the_song(following):
        return not all(map(labels.is_sung_word, words)) or _in_title_case(title)
    if _QUOTED.fullmatch(title) and (title[0] != '"' or _in_title_case(title.strip('"'))):
        return True
    if title.isupper() and len(title) > 1:
        return _share(sample, str.isupper) < 0.3 and title[-1] != "!"
    if title[0].isupper() and _share(sample, lambda text: text[:1].islower()) > 0.9:
        return True
    if not _in_title_case(title) or _share(sample, _in_title_case) > 0.3:
        return False
    recurs = any(set(words) <= set(plain_words(text)) for text in sample)
    return len(words) > 1 or len(rows) == 2 or recurs


def _names_itself(look: Look) -> bool:
    """`Night Bus Lyrics` or `The Larks - Night Bus`, which need no blank row below them."""
    text = tidy(look.text)
    if match := debris.PAGE_TITLE.fullmatch(text):
        return _in_title_case(match["title"].strip('"')) or text.endswith("Lyrics")
    if match := _TITLE_AND_ARTIST.fullmatch(text):
        artist, title = match["artist"], match["title"].strip('"')
        return labels.names_singers(artist) and (title[:1].isupper() or not title.isascii())
    return False


def _opens_the_song(look: Look) -> bool:
    if look.section:
        first_verse = look.section.name == "verse" and look.section.number in ("", "1")
        return first_verse or look.section.name == "intro"
    return look.kind in (AsideKind.CREDIT, AsideKind.CHORDS) or look.text.strip()[:3] in (
        "===",
        "---",
    )


def _name(looks: list[Look], indices: Sequence[int]) -> None:
    for index in indices[:1]:
        page = debris.PAGE_TITLE.fullmatch(text := tidy(looks[index].text))
        looks[index] = _titled(looks[index], page["title"] if page else text)
    for index in indices[1:]:
        looks[index] = _credited(looks[index])


def _titled(look: Look, text: str) -> Look:
    match = _TITLE_AND_ARTIST.fullmatch(text)
    if match and not (labels.names_singers(match["artist"]) or match.start("artist") == 0):
        match = None
    title, artist = (match["title"], match["artist"]) if match else (text, "")
    return Look(look.text, AsideKind.TITLE, title=title.strip('"#*「」『』《》 '), artist=artist)


def _credited(look: Look) -> Look:
    match = _BY.fullmatch(text := tidy(look.text))
    return Look(look.text, AsideKind.CREDIT, artist=match["artist"] if match else text)


def _foot(looks: list[Look]) -> None:
    """Doubtful credits and buttons count at the very end, below a gap and among others."""
    start = len(looks)
    while start and looks[start - 1].kind in (*_MARGIN_KINDS, AsideKind.BLANK):
        start -= 1
    while start < len(looks) and not looks[start].sure:
        start += 1
    foot = [look for look in looks[start:] if look.kind is not AsideKind.BLANK]
    if start and any(_is_credit(look, True) or look.sure for look in foot):
        _confirm(looks, range(start, len(looks)))


def _confirm(looks: list[Look], indices: Sequence[int]) -> None:
    for index in indices:
        looks[index] = replace(looks[index], sure=True)


def _is_credit(look: Look, apart: bool) -> bool:
    """`Music: …` could be sung, but not in a block that stands `apart` from the song."""
    return look.kind is AsideKind.CREDIT and (look.sure or (apart and ":" in tidy(look.text)))


def _is_byline(look: Look, *, marked: bool = False) -> bool:
    match = _BY.fullmatch(text := tidy(look.text))
    return (
        labels.names_singers(match["artist"])
        if match
        else not marked and " " in text and labels.names_singers(text) and not text.isupper()
    )


def _is_heading(looks: list[Look], index: int) -> bool:
    return index < len(looks) and looks[index].kind is AsideKind.HEADING


def _divides(look: Look) -> bool:
    if look.kind is AsideKind.DEBRIS:
        return not folded(look.text)
    return look.is_aside and look.kind not in _MARGIN_KINDS


def _in_title_case(text: str) -> bool:
    words = regex.findall(r"\p{L}[\p{L}']*", text)
    main = [word for word in words[1:] if word not in _SMALL_WORDS]
    return bool(words) and all(word[0].isupper() for word in [words[0], *main])


def _share(texts: list[str], test: Callable[[str], bool]) -> float:
    return sum(map(test, texts)) / len(texts)
