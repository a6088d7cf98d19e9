"""The `©lyr` item of an MP4 file."""

from collections.abc import Iterator

_LYRICS = b"\xa9lyr"
_TO_SAMPLE_TABLES = (b"trak", b"mdia", b"minf", b"stbl")
_OFFSET_WIDTHS = {b"stco": 4, b"co64": 8}


def _box(name: bytes, body: bytes) -> bytes:
    return (len(body) + 8).to_bytes(4) + name + body


def _boxes(data: bytes) -> Iterator[tuple[bytes, int, int, int]]:
    """Each box's name, and where it starts, its body starts and it ends."""
    at = 0
    while at + 8 <= len(data):
        size, body = int.from_bytes(data[at : at + 4]) or len(data) - at, at + 8
        if size == 1:
            size, body = int.from_bytes(data[body : body + 8]), body + 8
        if not body - at <= size <= len(data) - at:
            raise ValueError("it is cut short or damaged")
        yield data[at + 4 : at + 8], at, body, at + size
        at += size


def _with_item(children: bytes, path: list[bytes], item: bytes) -> bytes:
    """Boxes in which the one at `path` holds `item`. Whatever is missing on the way is made."""
    name, *deeper = path
    boxes = list(_boxes(children))
    tail = boxes[-1][3] if boxes else 0
    _, start, body, end = next((box for box in boxes if box[0] == name), (name, tail, tail, tail))
    inner, version = children[body:end], b""
    if name == b"meta":
        inner = inner or bytes(4) + _box(b"hdlr", bytes(8) + b"mdirappl" + bytes(9))
        if inner[4:8] != b"hdlr":  # QuickTime's has no version field
            version, inner = inner[:4], inner[4:]
    inner = _with_item(inner, deeper, item) if deeper else item
    return children[:start] + _box(name, version + inner) + children[end:]


def _shifted(children: bytes, after: int, by: int, depth: int = 0) -> bytes:
    """Boxes whose chunk offsets follow the sound to its new place."""
    changed = bytearray(children)
    for name, _, body, end in _boxes(children):
        if name in _TO_SAMPLE_TABLES[depth : depth + 1]:
            changed[body:end] = _shifted(children[body:end], after, by, depth + 1)
        elif width := _OFFSET_WIDTHS.get(name):
            for at in range(body + 8, end - width + 1, width):
                offset = int.from_bytes(children[at : at + width])
                changed[at : at + width] = (offset + by * (offset > after)).to_bytes(width)
    return bytes(changed)


def into_mp4(data: bytes, text: str) -> bytes:
    boxes = {name: places for name, *places in _boxes(data)}
    if b"moov" not in boxes or b"moof" in boxes:
        raise ValueError("it is a fragmented or unfinished MP4")
    start, body, end = boxes[b"moov"]
    item = _box(b"data", (1).to_bytes(4) + bytes(4) + text.encode())  # type 1 is UTF-8
    movie = _with_item(data[body:end], [b"udta", b"meta", b"ilst", _LYRICS], item)
    growth = len(movie) + 8 - (end - start)
    return data[:start] + _box(b"moov", _shifted(movie, start, growth)) + data[end:]
