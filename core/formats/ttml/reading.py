"""TTML to a song."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, tostring

from singline.core.formats.cues import Cue, Fragment, song_of, unspaced
from singline.core.formats.format import Input, Loaded
from singline.core.formats.ttml.clock import Times, times_of
from singline.core.formats.ttml.tree import XmlError, attribute, local, named, parse, text_of
from singline.core.song.document import Song

KEPT_ROOT, KEPT_LINE = "ttml.root", "ttml.p"
BACKING, TRANSLATION, ROMANISATION = "x-bg", "x-translation", "x-roman"
META_KEYS = {"title": "musicName", "artist": "artists", "album": "album"}
_INDENT = re.compile(r"(?<![ \t])[ \t]*+\n[ \t\n]*")


def read(file: Input) -> Loaded:
    try:
        root, lines = parse(file.text)
    except XmlError as error:
        raise file.error(str(error)) from error
    if local(root.tag) != "tt":
        raise file.error(f"is XML but not TTML: its root is <{root.tag[:40]}>")
    times, problems = times_of(root, lines)
    head, body = (next(named(root, name), Element(name)) for name in ("head", "body"))
    paragraphs = list(named(body, "p"))
    voices, second_rows = voices_in(head, paragraphs), second_rows_in(head)
    headings = {
        first: attribute(div, "song-part") or attribute(div, "songpart")
        for div in named(body, "div")
        if (first := next(named(div, "p"), None)) is not None
    }
    indent = "" if _spaced_without_indents(paragraphs) else " "

    cues = []
    for p in paragraphs:
        beside = second_rows.get(attribute(p, "key"), {}) | {
            attribute(span, "role"): text_of(span) for span in reversed(p)
        }
        others = {k: v for k, v in p.items() if local(k) not in ("begin", "end", "dur")}
        cues.append(
            Cue(
                _apart(list(_fragments(p, times, indent, False))),
                *times[p],
                voices.get(attribute(p, "agent"), ""),
                beside.get(TRANSLATION, ""),
                beside.get(ROMANISATION, ""),
                headings.get(p),
                {KEPT_LINE: tostring(Element("p", others), "unicode")} if others else {},
            )
        )
    frame = Element(root.tag, root.attrib)
    frame.append(head)
    title, artist, album = facts_in(head).values()
    about = Song(
        title=title, artist=artist, album=album, kept={KEPT_ROOT: tostring(frame, "unicode")}
    )
    return Loaded(song_of(cues, about), tuple(problems))


def facts_in(head: Element) -> dict[str, str]:
    metas = [(attribute(meta, "key"), attribute(meta, "value")) for meta in named(head, "meta")]
    facts = {
        field: ", ".join([value for key, value in metas if key == wanted])
        for field, wanted in META_KEYS.items()
    }
    return facts | {"title": facts["title"] or next(map(text_of, named(head, "title")), "")}


def voices_in(head: Element, paragraphs: list[Element]) -> dict[str, str]:
    """Each agent's name. Its id stands in where several have none."""
    names = {attribute(agent, "id"): text_of(agent) for agent in named(head, "agent")}
    nameless = {agent for p in paragraphs if not names.get(agent := attribute(p, "agent"))} - {""}
    return names | ({agent: agent for agent in nameless} if len(nameless) > 1 else {})


def second_rows_in(head: Element) -> dict[str, dict[str, str]]:
    """By each line's key, the first translation and romanisation that the head has for it."""
    found: dict[str, dict[str, str]] = {}
    for name, role in (("translation", TRANSLATION), ("transliteration", ROMANISATION)):
        for text in [text for group in named(head, name) for text in named(group, "text")]:
            words = "".join([part for part in text.itertext() if not _INDENT.fullmatch(part)])
            found.setdefault(attribute(text, "for"), {}).setdefault(role, " ".join(words.split()))
    return found


def _spaced_without_indents(paragraphs: list[Element]) -> bool:
    """In a pretty-printed file with no other spaces, the line breaks are what part the words."""
    texts = [part for p in paragraphs for part in p.itertext() if not _INDENT.fullmatch(part)]
    return any(" " in text or unspaced(text[:1]) for text in texts)


def _fragments(
    element: Element, times: dict[Element, Times], indent: str, backing: bool
) -> Iterator[Fragment]:
    def loose(text: str | None) -> Iterator[Fragment]:
        if text and (text := indent if _INDENT.fullmatch(text) else _INDENT.sub(" ", text)):
            yield Fragment(text, backing=backing)

    yield from loose(element.text)
    for child in element:
        role = attribute(child, "role")
        if local(child.tag) == "br":
            yield Fragment(" ", backing=backing)
        elif attribute(child, "ruby") == "container":
            yield from _timed(_ruby(child, times, backing), times[child])
        elif local(child.tag) == "span" and role not in (TRANSLATION, ROMANISATION):
            inner = _fragments(child, times, indent, backing or role == BACKING)
            yield from _timed(list(inner), times[child])
        yield from loose(child.tail)


def _timed(parts: list[Fragment], times: Times) -> list[Fragment]:
    """Give a span's times to its text, unless something inside it is timed more finely."""
    sung = [at for at, part in enumerate(parts) if part.text.strip() or part.held]
    if sung and parts[sung[0]].start_ms is None:
        parts[sung[0]] = parts[sung[0]]._replace(start_ms=times[0])
    if sung and parts[sung[-1]].end_ms is None:
        parts[sung[-1]] = parts[sung[-1]]._replace(end_ms=times[1])
    return parts


def _ruby(container: Element, times: dict[Element, Times], backing: bool) -> list[Fragment]:
    spans = [(attribute(span, "ruby"), span) for span in container.iter()]
    base = "".join([text_of(span) for kind, span in spans if kind == "base"])
    morae = [
        Fragment("", *times[span], text_of(span), backing=backing, held=True)
        for kind, span in spans
        if kind == "text"
    ] or [Fragment("", backing=backing)]
    return [morae[0]._replace(text=base, held=False), *morae[1:]]


def _apart(fragments: list[Fragment]) -> list[Fragment]:
    """Files often have no space between the lead and a backing vocal."""
    for at in range(1, len(fragments)):
        before, after = fragments[at - 1], fragments[at]
        touching = before.text[-1:].strip() and after.text[:1].strip()
        if touching and before.backing != after.backing and not unspaced(before.text[-1]):
            fragments[at - 1] = before._replace(text=before.text + " ")
    return fragments
