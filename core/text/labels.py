"""The words that sheets use to label, direct and repeat, in the languages that they come in."""

from functools import lru_cache
from typing import NamedTuple

import regex

from singline.core.text.common_words import COMMON_WORDS
from singline.core.text.letters import plain_words, without_accents

# Each section's names, unaccented. Those after the semicolon are everyday words as well.
_SECTIONS = {
    "chorus": """chorus refrain ref refr rfr estribillo refrao ritornello rit refrein refrang
        refreng refren nakarat kertosae припев приспів ρεφρεν サビ 副歌 후렴 코러스 פזמון; coro""",
    "hook": "; hook 훅",
    "pre-chorus": """prechorus prerefrain preestribillo precoro prerefrao preritornello prehook
        предприпев bメロ 프리코러스; build buildup lift""",
    "post-chorus": "postchorus postrefrain postestribillo postcoro posrefrao posthook;",
    "verse": """verse couplet estrofa estrofe strofa strophe stanza zwrotka sloka sakeisto куплет
        κουπλε aメロ 主歌 벌스; verso vers couplets bolum rap part parte partie teil 절 番 בית""",
    "bridge": "cメロ бридж 브릿지 桥段; bridge puente pont ponte brucke brug kopru stick",
    "intro": """intro introduction introduccion introducao вступление интро
        イントロ 前奏 인트로; giris""",
    "outro": """outro coda аутро アウトロ 後奏 尾奏 아웃트로;
        ending end final fin finale tag vamp""",
    "interlude": """interlude interludio instrumental instrumentale zwischenspiel проигрыш 間奏 间奏
        간주; break breakdown solo drop skit riff""",
}
REPEATED_SECTIONS = frozenset(["chorus", "hook", "pre-chorus", "post-chorus", "bridge", "verse"])

_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "one": "1", "two": "2"}
_ORDINALS |= {"three": "3", "four": "4", "i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5"}
_AGAIN = "repeat|repete|repite|repetir|reprise|again|wdh|tekrar|повтор|繰り返し"
_NUMBER = rf"\d\d?(?:st|nd|rd|th|er|e|[a-c])?|{'|'.join(_ORDINALS)}"
_SECTION = regex.compile(
    rf"(?:(?P<again>{_AGAIN}) (?:the |el |le |o )?)?(?:(?P<number>{_NUMBER})\b\.? ?|(?P<number>\d)"
    rf"|(?:final|last|dernier|ultimo) |大|ラス)?(?P<name>\p{{L}}[\p{{L}} -]*?)\.?"
    rf"(?: ?#?(?P<number>\d\d?[a-c]?)| (?P<number>{_NUMBER}))?(?: (?P<again>{_AGAIN}))?"
)

_TIMES = "times|fois|veces|vezes|volte|mal|keer|kez|defa|razy|раза?|回|번|次|遍"
_COUNT = (
    rf"(?:{_AGAIN})? ?(?:[x×х*✕] ?(?P<count>\d\d?)|(?P<count>\d\d?) ?(?:[x×х✕]|{_TIMES}))"
    rf"(?: ?(?:{_AGAIN}))?"
)
_REPEAT = regex.compile(
    rf"(?:[(\[{{] ?(?:{_COUNT}|bis|(?:repeat )?twice|{_AGAIN}) ?[)\]}}]"
    rf"|(?<![^ ])(?:[x×х✕] ?(?P<count>[2-9]|1\d)|(?P<count>[2-9])[x×х✕])|×(?P<count>\d))$",
    regex.IGNORECASE,
)

_STAGE_WORDS = frozenset(
    """instrumental solo interlude intro outro spoken whispered whispering laughs laughing laughter
    applause fade fades fadeout humming hums whistling whistles vocalizing vocalising ad libs lib
    adlibs unintelligible inaudible sighs screams chuckles riff hablado parle gesprochen scatting
    guitar piano drum drums sax saxophone harmonica synth violin trumpet guitarra guitare""".split()
)
_STAGE_FILLERS = frozenset(
    """break out to and till until end repeat bass music musical lead electric acoustic short long
    de section part word x bars crowd chorus with""".split()
)
_ROLES = frozenset(
    """both all together everyone male female man woman boy girl boys girls men women him her he she
    choir ensemble duet m f todos ambos juntos ella él tous elle lui alle beide 男 女 合 남 여 함께
    全員""".split()
)
_CALL = (
    r"o+h*|a+h*|e+h+|u+h*|h+[aeiou]+[hy]*|y[aeo]+h*|wh?[oa]+[hw]*|[ae]y+|h*m+|[nldbp]a+h?|d[ou]+m?"
    r"|no+|hello|hallelujah|amen|baby|okay|ok|yes|one|two|three|four"
)
_SUNG_WORDS = frozenset(
    """goodbye listen remember look said says question answer warning wait stop please again forever
    tonight why well fact rule truth note lesson sing singing dear dime mira oye escucha dijo écoute
    dis sag sagt hör""".split()
).union(*[COMMON_WORDS[language] for language in ("en", "es", "fr", "de")])
_NAME_JOINERS = regex.compile(r" ?[,&+/] ?| (?:and|with|y|et|und|e|feat\.?|ft\.?) ", regex.I)
_NAME = regex.compile(
    r"(?:[\p{Lu}\d][\w.'$!-]*(?: (?:de|van|von|del|la|the|di))? ?){1,4}+|[\p{Han}\p{Hangul}]{1,4}"
)


class Section(NamedTuple):
    name: str
    number: str
    again: bool  # it asks for the section to be sung again
    everyday: bool  # it could as well be a line of a song


def section_named(text: str) -> Section | None:
    match = _SECTION.fullmatch(without_accents(text.lower()).replace("ı", "i"))
    if not match or not (known := _section_names().get(regex.sub("[ -]", "", match["name"]))):
        return None
    number = match["number"] or ""
    everyday = known[1] and not number[:1].isdigit() and not match["again"]
    number = _ORDINALS.get(number) or regex.sub("(?:st|nd|rd|th|er|e)$", "", number)
    return Section(known[0], number, bool(match["again"]), everyday)


def repeat_mark(text: str) -> tuple[int, int] | None:
    """Where a closing `(x2)` starts, and how many times in all it asks for."""
    match = _REPEAT.search(text, max(0, len(text) - 30))
    return (match.start(), int(match["count"] or 2)) if match else None


def is_direction(text: str) -> bool:
    """Whether bracketed words describe the performance: `guitar solo`, `repeat to fade`."""
    words = {without_accents(word) for word in plain_words(text)}
    known = words <= _STAGE_WORDS | _STAGE_FILLERS
    return known and bool(words & _STAGE_WORDS) and words != {"solo"}


def is_role(text: str) -> bool:
    return text.lower() in _ROLES


def is_call(word: str) -> bool:
    """Whether a lower-case word is one like `oh` or `na`, which songs open with."""
    return bool(regex.fullmatch(_CALL, word))


def is_capitalised(text: str) -> bool:
    """Whether it is one or more names, as far as capitals show."""
    return all(_NAME.fullmatch(name) for name in _NAME_JOINERS.split(text))


def names_singers(text: str) -> bool:
    """Whether it could say who sings: `Ana`, `Ana & Ben`, `both`, but not `Oh Yeah`."""
    return len(text) <= 60 and all(map(_names_a_singer, _NAME_JOINERS.split(text)))


def names_artist(text: str) -> bool:
    """Like `names_singers`, but capitals may vouch for everyday words, as in `The Who`."""
    cased = is_capitalised(text) and not text.isupper() and not all(map(is_call, plain_words(text)))
    return names_singers(text) or cased


def _names_a_singer(name: str) -> bool:
    if is_role(name) or regex.fullmatch(r"[A-H]", name):
        return True
    words = plain_words(regex.sub("(?i)^the | (?:de|del|la|van|von|the)(?= )", "", name))
    sung = all(map(is_call, words)) or not _SUNG_WORDS.isdisjoint(words)
    return bool(_NAME.fullmatch(name)) and not sung


@lru_cache(maxsize=1)
def _section_names() -> dict[str, tuple[str, bool]]:
    return {
        without_accents(word): (name, bool(everyday))
        for name, words in _SECTIONS.items()
        for everyday, group in enumerate(words.split(";"))
        for word in group.split()
    }
