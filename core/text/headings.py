"""Deciding doubtful headings, chords and singers' tags from the habits of the whole sheet."""

from collections import defaultdict
from itertools import pairwise

from msgspec.structs import replace

from singline.core.song.document import AsideKind
from singline.core.text import labels
from singline.core.text.letters import folded
from singline.core.text.rows import Look


def settle_chords(looks: list[Look]) -> None:
    """`A` or `G D` is a row of chords if it stands over a line, in a sheet that has others."""
    doubtful = [
        index
        for index, (look, below) in enumerate(pairwise(looks))
        if look.kind is AsideKind.CHORDS and not look.sure and below.kind is None
    ]
    certain = any(look.kind is AsideKind.CHORDS and look.sure for look in looks)
    varied = len({folded(looks[index].text) for index in doubtful} - {"a", "e"}) > 1
    habitual = sum(len(set(looks[index].text.split())) > 1 for index in doubtful) > 2
    if not (certain or varied or habitual):
        return
    over_lines = set(doubtful)
    for index, look in enumerate(looks):
        if look.kind is AsideKind.CHORDS and (
            index in over_lines or len(set(look.text.split())) > 1
        ):
            looks[index] = replace(look, sure=True)


def settle_headings(looks: list[Look]) -> None:
    """A bare `Bridge` is a heading at the top of a stanza, in a sheet that has others like it."""
    sections = [look.section for look in looks if look.section and look.kind]
    bare = {
        look.section
        for look in looks
        if look.section and look.kind and look.text.strip()[0].isalnum()
    }
    unmistakable = {section for section in bare if not section.everyday}
    has_stanzas = any(look.kind is AsideKind.BLANK for look in looks[1:-1])
    for index, look in enumerate(looks):
        if look.kind is not AsideKind.HEADING or look.sure or not look.section:
            continue
        opens, closes = _is_gap(looks, index - 1), _is_gap(looks, index + 1)
        if not look.section.everyday:
            sure = opens or closes or not has_stanzas or len(unmistakable) > 1
        elif look.section in bare:
            sure = bool(unmistakable) and (opens or not has_stanzas)
        else:
            sure = opens and (closes or any(not section.everyday for section in sections))
        looks[index] = replace(look, sure=True) if sure else replace(look, section=None, voice="")


def settle_singers(looks: list[Look]) -> None:
    """`Ana:` is a tag if singers take turns, and not if it is the only one, as `Dear John:` is."""
    bodies: defaultdict[str, set[str]] = defaultdict(set)
    for index, look in enumerate(looks):
        if look.tag_mark in (":", "[") and not look.is_aside:
            bodies[folded(look.voice)].add(look.body if look.tag_end else str(index))
    known = {folded(look.voice) for look in looks if look.section and not look.tag_mark}
    if len(bodies) > 1 or any(len(each) > 1 for each in bodies.values()):
        known.update(bodies)
    roles = {folded(look.voice) for look in looks if labels.is_role(look.voice)}
    if len(roles) > 1 or known - {""}:
        known |= roles
    numbered = [look.text.split()[0][:-1] for look in looks if look.tag_mark == "1."]
    for index, look in enumerate(looks):
        if not look.tag_mark or look.is_aside:
            continue
        if look.tag_mark == "1.":
            tagged = numbered[:2] == ["1", "2"] or (numbered == ["1"] and _is_gap(looks, index - 1))
        elif look.tag_mark == "[" and not look.tag_end:
            opens = _is_gap(looks, index - 1) and not _is_gap(looks, index + 1)
            tagged = opens or labels.is_role(look.voice) or folded(look.voice) in known
        else:
            tagged = folded(look.voice) in known or _is_plainly_a_tag(looks, index)
        if not tagged:
            looks[index] = replace(look, voice="")
        elif look.tag_end:
            looks[index] = replace(look, start=look.tag_end)
        else:
            looks[index] = replace(look, sure=True)


def _is_plainly_a_tag(looks: list[Look], index: int) -> bool:
    """`Both:`, `ANA: in small letters`, or `[Ana]` at the top of a stanza."""
    look = looks[index]
    shouted = look.voice.isupper() and len(look.voice) > 1 and not look.text.isupper()
    if look.tag_mark == "(":
        return False
    return (
        labels.is_role(look.voice)
        or shouted
        or (look.tag_mark == "[" and _is_gap(looks, index - 1))
    )


def _is_gap(looks: list[Look], index: int) -> bool:
    return not 0 <= index < len(looks) or looks[index].is_aside
