"""Credits, and what comes along when lyrics are copied from a web page."""

import regex

_WORK = (
    "lyrics?|words|music|written|composed|produced|arranged|performed|translated|transcribed|sung"
    "|mixed|mastered|recorded|published|vocals|tabbed|submitted|chords|translation"
)
_JOB = (
    r"(?:song ?)?writer(?:s|\(s\))?|composers?|lyricists?|producers?|arrangers?|publishers?|album"
    r"|artists?|artista|artiste|auteurs?|compositeur|compositor(?:es)?|composi[cç][aã]o|autor(?:es)?"
    r"|int[eé]rpr[eè]te|interpret|komponist|released?(?: date)?|genre|bpm|licen[cs]e|t[ií]tulo|titre"
    r"|titel|(?:song )?title|lyrics|作詞|作词|作曲|編曲|编曲|制作人|演唱|歌手|작사|작곡|편곡|автор|исполнитель"
)
_EVERYDAY_JOB = (
    "music|words|song|singer|vocals?|band|year|label|source|tempo|author|track|letra|m[uú]sica|paroles"
    "|musique|text|musik|testo|s[oö]z|m[uü]zik|beste|g[uü]fte|makam|слова|музыка|词|詞|曲|歌|唄|מילים|לחן"
    "|كلمات|[اأ]لحان"
)
_AND = " ?(?:and|&|/|,|et|y|e|und|ve|・|-) ?"
_ANY_JOB = f"(?:{_JOB}|{_EVERYDAY_JOB})"

CREDIT = regex.compile(
    rf"(?:(?P<job>{_JOB})|(?P<everyday>{_EVERYDAY_JOB})|{_ANY_JOB}(?:{_AND}{_ANY_JOB})+)"
    rf" ?: ?(?P<value>.+)|(?:{_WORK})(?:{_AND}(?:{_WORK}))* by(?P<colon>:)? (?P<by>.+)"
    rf"|(?:letra|m[uú]sica|paroles|musique|text|musik)(?:{_AND}{_ANY_JOB})? (?:de|von) (?P<by>.+)"
    r"|(?:作詞|作曲|編曲|작사|작곡) (?P<value>.+)",
    regex.IGNORECASE,
)
TITLE_JOB = regex.compile("(?:song )?title|song|t[ií]tulo|titre|titel|ti?", regex.IGNORECASE)
ARTIST_JOB = regex.compile("artist[ae]?|ar|int[eé]rpr[eè]te?|歌手|исполнитель", regex.IGNORECASE)
# The headers of LRC and ChordPro files.
HEADER = regex.compile(
    r"\[(?P<job>ti|ar|al|au|by|re|ve|length|offset): ?(?P<value>.*)\]"
    r"|\{(?P<job>[a-z_]+): ?(?P<value>.*)\}|\{(?:[se]o[cvbt]|(?:start|end)_of_\w+)\}"
)
NOTICE = regex.compile(
    r"(?:\(c\)|\(p\)|copyright) (?:\(c\) )?\d{4}.*|.*\ball rights reserved\b.*", regex.IGNORECASE
)

PAGE_TEXT = regex.compile(
    r"""(?:https?://|www\.)\S+|[\w.-]+\.(?:com|net|org)(?:/\S*)?|\d+\ ?contributors?.*|[\d.]*k?\ ?embed
    |you\ might\ also\ like|see\ .+\ live\ ?get\ tickets.*|get\ tickets\ as\ low\ as\ .*
    |(?:submit|add|edit|report|print|correct)\ (?:corrections?|lyrics|a\ problem)|advertisements?
    |thanks\ to\ .+\ for\ (?:adding|correcting|sending)\ these\ lyrics\.?|sponsored(?:\ links)?
    |(?:lyrics\ )?(?:licensed|provided|powered)(?:\ (?:&|and)\ provided)?\ by:?\ (?:lyricfind|musixmatch|www).*
    |lyrics\ (?:licensed|provided|powered|taken)\ (?:by|from)\ .*|source:\ ?(?:musixmatch|lyricfind|http).*
    |this\ lyrics\ is\ not\ for\ commercial\ use.*|how\ to\ format\ lyrics:?|(?:lyrics|letra|paroles):
    |(?:read\ more|more\ lyrics|lyrics\ from|find\ more\ lyrics\ at):?\ \S*(?:\.com|\.net|http)\S*.*
    |.*(?:azlyrics|metrolyrics|songtexte\.com|letras\.(?:com|mus)|genius\.com|paroles\.net).*""",
    regex.IGNORECASE | regex.VERBOSE,
)
# Buttons whose names could be sung.
BUTTON = regex.compile(
    r"share|print|copy|translations?|read more|show (?:more|less)|lyrics|about|cancel|comments?"
    r"|[\d.,]+[km]? (?:views|viewers?|comments)|\d+|romani[sz]ed|romaji|english translation",
    regex.IGNORECASE,
)
# Page text that arrives stuck to a row of the song.
STUCK_BEFORE = regex.compile(
    r"\s*(?:You might also like(?=[\p{Lu}\[(])|\d+ Contributors?.*?Lyrics(?=\[|\p{Lu}))"
)
STUCK_AFTER = regex.compile(
    r"(?:(?<=\S)You might also like(?:[\d.]*K?Embed)?|(?<=\S)(?:\d[\d.]*K?)?Embed|\s\d+Embed)\s*$"
)
PAGE_TITLE = regex.compile(
    r"(?P<title>.+?)(?: [-|])? (?i:lyrics|songtext|chords)|(?i:letra de|paroles de) (?P<title>\p{Lu}.*)"
)
