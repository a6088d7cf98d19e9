"""Credits, and what comes along when lyrics are copied from a web page."""

import re
from typing import NamedTuple

_WORK = frozenset(
    """lyric lyrics words music written composed produced arranged performed translated transcribed
    sung mixed mastered recorded published vocals tabbed submitted chords translation""".split()
)
_TITLE_JOBS = frozenset("title song-title song título titulo titre titel ti t".split())
_ARTIST_JOBS = frozenset("artist artista artiste ar intérprete interprète 歌手 исполнитель".split())
_JOBS = frozenset(
    """writer writers writer(s) songwriter songwriters songwriter(s) composer composers lyricist
    lyricists producer producers arranger publisher album artist artists artista artiste auteur
    auteurs compositeur compositor compositores composição autor autores intérprete interprète
    interpret komponist released release-date genre bpm licence license título titulo titre titel
    title song-title lyrics 作詞 作词 作曲 編曲 编曲 制作人 演唱 歌手
    작사 작곡 편곡 автор исполнитель""".split()
)
_EVERYDAY_JOBS = frozenset(
    """music words song singer vocal vocals band year label source tempo author track letra música
    musica paroles musique text musik testo söz müzik beste güfte makam слова музыка 词 詞 曲 歌 唄
    מילים לחן كلمات ألحان الحان""".split()
)
_LRC_HEADERS = frozenset("ti ar al au by re ve length offset".split())
_AND = re.compile(r" ?[&/,・-] ?| (?:and|et|y|e|und|ve) ")
_CREDIT = re.compile(
    r"(?P<jobs>[^:]{1,40}?)(?P<link> by:? | de | von | ?: ?|(?<=[詞曲사곡]) )(?P<value>.+)", re.I
)
_HEADER = re.compile(r"[\[{](?P<job>[a-z_]+)(?:: ?(?P<value>.*))?[\]}]")
_NOTICE = re.compile(r"(?:\([cp]\)|copyright) (?:\(c\) )?\d{4}|.*\ball rights reserved\b")

_PAGE_TEXT = re.compile(
    r"(?:https?://|www\.)\S+|[\w.-]+\.(?:com|net|org)(?:/\S*)?|\d+ ?contributors?.*|[\d.]*k? ?embed"
    r"|you might also like|(?:see .+ live ?)?get tickets as low as .*|advertisements?|sponsored"
    r"|\d\d?:\d\d"
    r"|(?:submit|add|edit|report|print) (?:corrections?|lyrics|a problem)|(?:lyrics|letra|paroles):"
    r"|thanks to .+ for (?:adding|correcting|sending) these lyrics\.?|how to format lyrics:?"
    r"|lyrics (?:licensed|provided|powered|taken) (?:& provided |and provided )?(?:by|from) .*"
    r"|this lyrics is not for commercial use.*"
    r"|.*(?:lyrics|read more|source|visit).*(?:www\.|\.com\b|http).*"
    r"|.*(?:azlyrics|metrolyrics|musixmatch|lyricfind|songtexte\.com|letras\.com|genius\.com).*"
)
# Buttons whose names could be sung.
_BUTTON = re.compile(
    r"share|print|copy|translations?|read more|show (?:more|less)|lyrics|about|cancel|comments?"
    r"|[\d.,]+[km]? (?:views|viewers?|comments)|\d+|romani[sz]ed|romaji|english translation"
    r"|see .+ live"
)
# Page text that arrives stuck to a row of the song.
STUCK_BEFORE = re.compile(
    r"\s*(?:You might also like(?=[^\sa-z,.!?])|\d+ Contributors?.{0,200}?Lyrics(?=\S))"
)
STUCK_AFTER = re.compile(
    r"(?:(?<=\S)You might also like(?:[\d.]*K?Embed)?|(?<=\S)(?:\d[\d.]*K?)?Embed|\s\d+Embed)\s*$"
)
_PAGE_TITLE = re.compile(
    r"(.+?)(?: [-|])? (?:lyrics|songtext|chords)|(?:letra|paroles) de (.+)", re.I
)


class Credit(NamedTuple):
    job: str
    value: str
    could_be_sung: bool  # as `Written by the wind` could

    @property
    def title(self) -> str:
        return self.value.strip('" ') if self.job in _TITLE_JOBS else ""

    @property
    def artist(self) -> str:
        return self.value if self.job in _ARTIST_JOBS else ""


def credit_in(text: str) -> Credit | None:
    """A row such as `Music: Ana` or `Words by Ben`, a copyright notice, or a file's header."""
    if _NOTICE.match(text.lower()):
        return Credit("", text, False)
    if header := _HEADER.fullmatch(text):
        job, value = header["job"], header["value"]
        chord_pro = text[0] == "{" and (value or re.fullmatch(r"[se]o[cvbt]|\w+_of_\w+", job))
        if chord_pro or (job in _LRC_HEADERS and value is not None):
            return Credit(job, value or "", False)
    if not (match := _CREDIT.fullmatch(text.strip("*_[]() "))):
        return None
    jobs = {job.replace(" ", "-") for job in _AND.split(match["jobs"].lower())}
    link = match["link"].strip().lower()
    if not jobs <= (_WORK if link.startswith("by") else _JOBS | _EVERYDAY_JOBS):
        return None
    plain = link == "by:" or (link in (":", "") and (len(jobs) > 1 or jobs <= _JOBS))
    return Credit(min(jobs), match["value"], not plain and text[0] != "[")


def is_page_text(text: str) -> bool:
    return bool(_PAGE_TEXT.fullmatch(text.lower().strip("*-_=[]() ")))


def is_button(text: str) -> bool:
    return bool(_BUTTON.fullmatch(text.lower()))


def page_title(text: str) -> str:
    """The song's name in `Night Bus Lyrics`, or nothing."""
    match = _PAGE_TITLE.fullmatch(text)
    return match[1] or match[2] if match else ""
