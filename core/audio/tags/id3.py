"""ID3v2 lyrics: USLT for the text and SYLT for the times."""

from collections.abc import Iterator
from contextlib import suppress

_ENCODINGS = ("latin-1", "utf-16", "utf-16-be", "utf-8")
_UTF_16, _MILLISECONDS, _LYRICS = 1, 2, 1
_UNSYNCHRONISED, _EXTENDED, _FOOTER = 0x80, 0x40, 0x10


def _from_seven_bits(field: bytes) -> int:
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(reversed(field)))


def _to_seven_bits(value: int) -> bytes:
    return bytes([value >> shift & 0x7F for shift in (21, 14, 7, 0)])


def tag_size(head: bytes) -> int:
    """Of the whole tag, from a file's first ten bytes; 0 if it has none."""
    if len(head) < 10 or not head.startswith(b"ID3"):
        return 0
    return 10 + _from_seven_bits(head[6:10]) + (10 if head[5] & _FOOTER else 0)


def _frames(tag: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    """Each frame's name, flags and body."""
    version, flags, body = tag[3], tag[5], tag[10 : 10 + _from_seven_bits(tag[6:10])]
    if flags & _UNSYNCHRONISED and version < 4:
        body = body.replace(b"\xff\0", b"\xff")
    number = _from_seven_bits if version == 4 else int.from_bytes
    at = number(body[:4]) + (4 if version == 3 else 0) if flags & _EXTENDED and version > 2 else 0
    width, header = (3, 6) if version == 2 else (4, 10)
    while at + header <= len(body) and body[at]:
        end = at + header + number(body[at + width : at + 2 * width])
        if end > len(body) or not body[at : at + width].strip().isalnum():
            raise ValueError("its ID3 tag is damaged")
        yield body[at : at + width], body[at + 2 * width : at + header], body[at + header : end]
        at = end


def synchronised(tag: bytes) -> list[tuple[str, int]]:
    """The first SYLT frame that is timed in milliseconds."""
    with suppress(ValueError, IndexError):
        for name, flags, body in _frames(tag) if tag_size(tag) else ():
            if tag[3] == 4:
                body = body.replace(b"\xff\0", b"\xff") if flags[1] & 2 else body
                body = body[4:] if flags[1] & 1 else body
            if name in (b"SYLT", b"SLT") and body[4] == _MILLISECONDS:
                return list(_entries(body))
    return []


def _entries(body: bytes) -> Iterator[tuple[str, int]]:
    encoding = _ENCODINGS[body[0]]
    null = b"\0\0" if "16" in encoding else b"\0"

    def text_end(at: int) -> int:
        ends = (end for end in range(at, len(body), len(null)) if body.startswith(null, end))
        return next(ends, len(body))

    at = text_end(6) + len(null)  # past the description
    while (end := text_end(at)) + len(null) + 4 <= len(body):
        text, at = body[at:end].decode(encoding), end + len(null) + 4
        yield text, int.from_bytes(body[at - 4 : at])


def new_tag(old: bytes, text: str, entries: list[tuple[str, int]]) -> bytes:
    """`old`, which may be empty, in its own version and with these lyrics."""
    version = old[3] if old else 3
    names = (b"ULT", b"SLT") if version == 2 else (b"USLT", b"SYLT")
    frames = [frame for frame in (_frames(old) if old else ()) if frame[0] not in names]
    flags = b"" if version == 2 else b"\0\0"

    def terminated(value: str) -> bytes:
        return value.encode("utf-16") + b"\0\0"  # the one Unicode that every version has

    # Several players ignore lyrics in any language but this.
    opening = bytes([_UTF_16]) + b"eng"
    frames.append((names[0], flags, opening + terminated("") + text.encode("utf-16")))
    if entries:
        timed = b"".join([terminated(part) + ms.to_bytes(4) for part, ms in entries])
        head = opening + bytes([_MILLISECONDS, _LYRICS]) + terminated("")
        frames.append((names[1], flags, head + timed))
    body = b"".join(
        name
        + (_to_seven_bits(len(data)) if version == 4 else len(data).to_bytes(len(name)))
        + own
        + data
        for name, own, data in frames
    )
    return b"ID3" + bytes([version, 0, 0]) + _to_seven_bits(len(body)) + body
