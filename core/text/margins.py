"""The title, credits and page text above, below and among a song's lines."""

from collections.abc import Iterable
from itertools import islice, takewhile

import regex
from msgspec.structs import replace

from singline.core.song.document import AsideKind
from singline.core.text import debris, labels, titles
from singline.core.text.letters import folded, tidy
from singline.core.text.rows import Look

_MARGIN_KINDS = (AsideKind.TITLE, AsideKind.CREDIT, AsideKind.DEBRIS)
_HEAD_ROWS = 40
_SAMPLE_LINES = 100
_SUGGESTED_ROWS = 6  # three songs and their artists


def set_margins_aside(looks: list[Look]) -> None:
    _page_header(looks)
    _suggestions(looks)
    _buttons(looks)
    _sung_credits(looks)
    _head(looks)
    _foot(looks)


def _page_header(looks: list[Look]) -> None:
    """A lyric site's header runs from its count of contributors to `… Lyrics` or `Read More`."""
    head = [tidy(look.text).lower() for look in looks[:_HEAD_ROWS]]
    if not regex.match(r"\d+ ?contributor", next(filter(None, head), "")):
        return
    ends = [index for index, text in enumerate(head) if text.endswith((" lyrics", "read more"))]
    for index, look in enumerate(looks[: max(ends, default=-1) + 1]):
        if not look.is_aside:
            titled = debris.page_title(head[index])
            looks[index] = titles.as_title(look) if titled else Look(look.text, AsideKind.DEBRIS)


def _suggestions(looks: list[Look]) -> None:
    """Other songs, listed in the middle of this one and ended by its next heading."""
    for index, look in enumerate(looks[: -_SUGGESTED_ROWS - 1]):
        if look.kind is AsideKind.DEBRIS and folded(look.text) == "youmightalsolike":
            *listed, after = looks[index + 1 : index + 2 + _SUGGESTED_ROWS]
            artists = [labels.is_capitalised(tidy(each.text)) for each in listed[1::2]]
            if after.is_aside and sum(artists) > 1 and not any(each.is_aside for each in listed):
                rows = [Look(each.text, AsideKind.DEBRIS) for each in listed]
                looks[index + 1 : index + 1 + len(rows)] = rows


def _buttons(looks: list[Look]) -> None:
    """`Share` or `See The Larks Live` is page text when it stands next to more of it."""
    for index, look in enumerate(looks):
        if look.kind is AsideKind.DEBRIS and not look.sure:
            beside = looks[max(index - 1, 0) : index + 2]
            if any(each.is_aside and debris.is_page_text(tidy(each.text)) for each in beside):
                _confirm(looks, [index])


def _sung_credits(looks: list[Look]) -> None:
    """`Written by Fate` is sung if it touches the song's lines, and no title stands over it."""
    above: list[Look] = []
    for index, look in enumerate(looks):
        if look.kind is None:
            above.append(look)
        elif look.kind is AsideKind.CREDIT and len(above) > 1:
            credit = debris.credit_in(tidy(look.text))
            beside = [each.kind for each in looks[index - 1 : index + 2]]
            titled = len(above) == 2 and labels.names_artist(tidy(above[1].text))
            among = None in beside and beside.count(AsideKind.CREDIT) == 1
            if credit and credit.could_be_sung and among and not titled:
                looks[index] = replace(look, sure=False)


def _head(looks: list[Look]) -> None:
    """Take blocks from the top for as long as they are front matter."""
    start = 0
    while start < min(len(looks), _HEAD_ROWS) and not _starts_the_song(looks[start]):
        block = list(takewhile(lambda index: not _divides(looks[index]), range(start, len(looks))))
        if block and not _front_matter(looks, block):
            return
        start += len(block) or 1


def _front_matter(looks: list[Look], block: list[int]) -> bool:
    """Set aside what of a block is not sung, and say whether that was all of it."""
    plain = [index for index in block if looks[index].kind not in _MARGIN_KINDS]
    below = [look for look in looks[block[-1] + 1 :] if look.kind is not AsideKind.BLANK]
    lines = _sample(below)
    titled = any(look.kind is AsideKind.TITLE and look.sure for look in looks[: block[-1] + 1])
    credits = [index for index in block if _is_credit(looks[index])]
    if len(plain) > 2 or not lines:
        _above_first_line(looks, block, titled)
        return False
    if not plain:
        taken = titled or bool(credits) or any(looks[index].sure for index in block)
    elif titled:
        taken = len(plain) == 1 and bool(titles.byline(looks[plain[0]]))
    else:
        credited = bool(credits) and plain[-1] < credits[-1]
        taken = credited or titles.is_title([looks[index] for index in plain], below[0], lines)
    if taken:
        _name(looks, plain, titled)
        _confirm(looks, block)
    return taken


def _above_first_line(looks: list[Look], block: list[int], titled: bool) -> None:
    """With no gap before the song, a title has to name itself or stand over a credit."""
    first = looks[block[0]]
    lines = _sample(looks[block[0] + 1 :])
    over = [
        count
        for count, index in enumerate(block[:3])
        if (looks[index].kind is AsideKind.CREDIT and looks[index].sure)
        or (count == 1 and titles.byline(looks[index]) and not first.text.isupper())
    ]
    count = over[0] + (looks[block[over[0]]].kind is None) if over else 0
    if not over and lines and titles.names_itself(first, lines):
        count = 1
    if not titled:
        _name(looks, [index for index in block[:count] if not looks[index].is_aside], titled)
    if over or titled or count:
        _confirm(looks, takewhile(lambda index: _is_credit(looks[index]), block[count:]))


def _foot(looks: list[Look]) -> None:
    """Doubtful credits and buttons count at the very end, below a gap and among others."""
    start = len(looks)
    while start and looks[start - 1].kind in (*_MARGIN_KINDS, AsideKind.BLANK):
        start -= 1
    while start < len(looks) and not looks[start].sure:
        start += 1
    foot = [look for look in looks[start:] if look.kind is not AsideKind.BLANK]
    if start and any(_is_credit(look) or look.sure for look in foot):
        _confirm(looks, range(start, len(looks)))


def _name(looks: list[Look], indices: list[int], titled: bool) -> None:
    for count, index in enumerate(indices):
        looks[index] = (titles.as_artist if count or titled else titles.as_title)(looks[index])


def _confirm(looks: list[Look], indices: Iterable[int]) -> None:
    for index in indices:
        looks[index] = replace(looks[index], sure=True)


def _sample(looks: list[Look]) -> list[str]:
    return list(islice((tidy(look.body) for look in looks if look.kind is None), _SAMPLE_LINES))


def _is_credit(look: Look) -> bool:
    """In a margin, `Music: anyone` is a credit whatever follows the colon."""
    named = look.kind in (AsideKind.CREDIT, AsideKind.TITLE)
    return named and (look.sure or ":" in tidy(look.text))


def _starts_the_song(look: Look) -> bool:
    return look.is_aside and look.kind not in (*_MARGIN_KINDS, AsideKind.BLANK)


def _divides(look: Look) -> bool:
    return look.is_aside and (look.kind not in _MARGIN_KINDS or not folded(look.text))
