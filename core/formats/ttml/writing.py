"""A song to TTML. It is never indented, since a space between spans ends a word."""

import re
from collections.abc import Iterator
from itertools import count, groupby
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from singline.core.formats.format import Written
from singline.core.formats.stamps import clock
from singline.core.formats.ttml import reading
from singline.core.formats.ttml.tree import XmlError, attribute, local, named, parse
from singline.core.layout.flow import flow_apart
from singline.core.layout.timing import Beat, TimedLine, timed_lines
from singline.core.song.document import Song

_TTML = "http://www.w3.org/ns/ttml"
_NAMESPACES = {
    "xmlns": _TTML,
    "xmlns:ttm": f"{_TTML}#metadata",
    "xmlns:tts": f"{_TTML}#styling",
    "xmlns:itunes": "http://music.apple.com/lyric-ttml-internal",
    "xmlns:amll": "http://www.example.com/ns/amll",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _kept(xml: str | None, tag: str) -> Element:
    try:
        return parse(xml or f"<{tag}/>")[0]
    except XmlError:
        return Element(tag)


def _child(parent: Element, name: str) -> Element:
    found = next((child for child in parent if local(child.tag) == name), None)
    return SubElement(parent, name) if found is None else found


def _times(start_ms: int, end_ms: int) -> dict[str, str]:
    # AMLL's own spelling: no hours until they are needed.
    return {"begin": clock(start_ms).removeprefix("00:"), "end": clock(end_ms).removeprefix("00:")}


def write(song: Song, path: Path) -> Written:
    lines = timed_lines(song)
    root = _kept(song.kept.get(reading.KEPT_ROOT), "tt")
    timing = "Word" if any(timed.worded for timed in lines) else "Line"
    language = {"xml:lang": song.language} if song.language else {}
    root.attrib = language | root.attrib | _NAMESPACES | {"itunes:timing": timing}
    head = _child(root, "head")
    _state_facts(song, head)
    paragraphs = [_kept(timed.line.kept.get(reading.KEPT_LINE), "p") for timed in lines]
    agents = _agents(head, paragraphs, [timed.line.voice for timed in lines])
    second_rows = reading.second_rows_in(head)

    body = SubElement(root, "body")
    taken = {attribute(p, "key") for p in paragraphs} | second_rows.keys()
    fresh = (key for number in count(1) if (key := f"L{number}") not in taken)
    used: set[str] = set()
    extents: dict[Element, list[int]] = {}
    for timed, p in zip(lines, paragraphs, strict=True):
        if timed.heading is not None or not extents:
            part = (timed.heading or "").strip("[]()【】: ")
            extents[SubElement(body, "div", {"itunes:song-part": part} if part else {})] = []
        key = own if (own := attribute(p, "key")) and own not in used else next(fresh)
        used.add(key)
        end_ms = _fill(p, timed)
        others = {k: v for k, v in p.items() if local(k) not in ("key", "agent")}
        names = {"itunes:key": key, "ttm:agent": agents[timed.line.voice]}
        p.attrib = _times(timed.start_ms, end_ms) | names | others
        for role, text in (
            (reading.TRANSLATION, timed.line.translation),
            (reading.ROMANISATION, timed.line.romanisation),
        ):
            if text != second_rows.get(key, {}).get(role, ""):
                SubElement(p, "span", {"ttm:role": role}).text = text
        body[-1].append(p)
        extents[body[-1]] += timed.start_ms, end_ms
    for div, times in extents.items():
        div.attrib |= _times(min(times), max(times))
    body.set("dur", _times(0, max(map(max, extents.values()), default=0))["end"])

    xml = '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode") + "\n"
    gathered = any(map(_scattered, lines))
    remarks = ("Backing words were gathered at the ends of their lines.",) if gathered else ()
    return Written(_NOT_XML.sub("", xml).encode(), remarks)


def _state_facts(song: Song, head: Element) -> None:
    metadata = _child(head, "metadata")
    for field, stated in reading.facts_in(head).items():
        value, key = getattr(song, field), reading.META_KEYS[field]
        if value != stated:
            metadata[:] = [
                child
                for child in metadata
                if attribute(child, "key") != key and local(child.tag) != field
            ]
            if value:
                SubElement(metadata, "amll:meta", key=key, value=value)


def _agents(head: Element, paragraphs: list[Element], voices: list[str]) -> dict[str, str]:
    """Each voice's agent id, declared in the head."""
    declared = {attribute(agent, "id") for agent in named(head, "agent")}
    known = reading.voices_in(head, paragraphs)
    agents = {voice: agent for agent, voice in reversed(known.items())}
    fresh = (agent for number in count(1) if (agent := f"v{number}") not in declared | {*known})
    for voice in dict.fromkeys(voices):
        agent = agents[voice] = agents.get(voice) or next(fresh)
        if agent not in declared:
            metadata = _child(head, "metadata")
            element = SubElement(metadata, "ttm:agent", {"type": "person", "xml:id": agent})
            if voice:
                SubElement(element, "ttm:name", type="full").text = voice
    return agents


def _scattered(timed: TimedLine) -> bool:
    """Whether it has several runs of backing words, where a line may have only one."""
    return timed.worded and sum(key for key, _ in groupby(b.backing for b in timed.beats)) > 1


def _gathered(timed: TimedLine) -> list[Beat]:
    beats = [*timed.beats[:-1], timed.beats[-1]._replace(space=" ")]
    *rest, last = sorted(beats, key=lambda beat: beat.backing)
    return [*rest, last._replace(space="")]


def _fill(p: Element, timed: TimedLine) -> int:
    """Put a line's text into its element, and give the time at which it ends."""
    if not timed.worded:
        p.text = timed.line.text
        return timed.end_ms
    end_ms = timed.end_ms
    for beats in flow_apart(_gathered(timed) if _scattered(timed) else timed.beats, 1):
        parent, end_ms = p, max(end_ms, beats[-1].end_ms)
        if beats[0].backing:
            times = _times(beats[0].start_ms, beats[-1].end_ms)
            parent = SubElement(p, "span", {"ttm:role": reading.BACKING} | times)
        parent.extend(_spans(beats))
        parent[-1].tail, p[-1].tail = "", beats[-1].space
    return end_ms


def _spans(beats: list[Beat]) -> Iterator[Element]:
    starts = [at for at, beat in enumerate(beats) if beat.text or not at]
    for first, stop in zip(starts, [*starts[1:], len(beats)], strict=True):
        morae = beats[first:stop]
        span = Element("span", _times(morae[0].start_ms, morae[-1].end_ms))
        span.tail = morae[-1].space
        if any(mora.reading for mora in morae):
            span.attrib = {"tts:ruby": "container"}
            SubElement(span, "span", {"tts:ruby": "base"}).text = morae[0].text
            readings = SubElement(span, "span", {"tts:ruby": "textContainer"})
            for mora in morae:
                times = _times(mora.start_ms, mora.end_ms)
                SubElement(readings, "span", {"tts:ruby": "text"} | times).text = mora.reading
        else:
            span.text = morae[0].text
        yield span
