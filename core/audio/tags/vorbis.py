"""The `LYRICS` comment, in FLAC and in Ogg Vorbis and Opus."""

import zlib
from collections.abc import Iterator

_COMMENT_BLOCK, _LAST_BLOCK = 4, 0x80
_OGG_HEADERS = {b"\x03vorbis": 2, b"OpusTags": 1}  # packets from the comments to the sound
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def _little(value: int) -> bytes:
    return value.to_bytes(4, "little")


def _with_lyrics(comments: bytes, text: str) -> bytes:
    def counted(at: int) -> int:
        if at + 4 > len(comments):
            raise IndexError
        return int.from_bytes(comments[at : at + 4], "little")

    vendor_end = 4 + counted(0)
    fields, at = [], vendor_end + 4
    for _ in range(counted(vendor_end)):
        field, at = comments[at + 4 : at + 4 + counted(at)], at + 4 + counted(at)
        if field.partition(b"=")[0].upper() not in (b"LYRICS", b"UNSYNCEDLYRICS"):
            fields.append(field)
    fields.append(b"LYRICS=" + text.encode())
    listed = b"".join([_little(len(field)) + field for field in fields])
    return comments[:vendor_end] + _little(len(fields)) + listed + comments[at:]


def into_flac(data: bytes, text: str) -> bytes:
    blocks, at, last = [], 4, False
    while not last:
        last, end = bool(data[at] & _LAST_BLOCK), at + 4 + int.from_bytes(data[at + 1 : at + 4])
        blocks.append((data[at] & ~_LAST_BLOCK, data[at + 4 : end]))
        at = end
    old = next((body for kind, body in blocks if kind == _COMMENT_BLOCK), bytes(8))
    blocks = [block for block in blocks if block[0] != _COMMENT_BLOCK]
    blocks.insert(1, (_COMMENT_BLOCK, _with_lyrics(old, text)))
    blocks[-1] = blocks[-1][0] | _LAST_BLOCK, blocks[-1][1]
    head = b"".join([bytes([kind]) + len(body).to_bytes(3) + body for kind, body in blocks])
    return b"fLaC" + head + data[at:]


def _pages(data: bytes) -> Iterator[bytes]:
    at = 0
    while at < len(data):
        if not data.startswith(b"OggS", at):
            raise ValueError("an Ogg page in it is damaged")
        table_end = at + 27 + data[at + 26]
        end = table_end + sum(data[at + 27 : table_end])
        yield data[at:end]
        at = end


def _numbered(page: bytes, number: int) -> bytes:
    page = page[:18] + _little(number) + bytes(4) + page[26:]
    # Ogg's checksum is zlib's with the bits in the other order, and without its inversions.
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return page[:22] + mirrored.to_bytes(4).translate(_MIRRORED) + page[26:]


def into_ogg(data: bytes, text: str) -> bytes:
    first, *pages = _pages(data)
    serial = first[14:18]
    opening = pages[0][27 + pages[0][26] :]
    mark = next((mark for mark in _OGG_HEADERS if opening.startswith(mark)), None)
    if mark is None:
        raise ValueError("it is not plain Vorbis or Opus inside")

    # The headers end with a page, so they can be paged again without touching the sound.
    packets = [bytearray()]
    while len(packets) <= _OGG_HEADERS[mark]:
        page = pages.pop(0)
        at = 27 + page[26]
        for size in page[27:at]:
            packets[-1] += page[at : at + size]
            at += size
            packets += [bytearray()] if size < 255 else []
    packets[0] = bytearray(mark + _with_lyrics(bytes(packets[0][len(mark) :]), text))
    segments = [p[at : at + 255] for p in packets[:-1] for at in range(0, len(p) + 1, 255)]

    headers = []
    for at in range(0, len(segments), 255):
        sizes = bytes(map(len, segments[at : at + 255]))
        continued = at > 0 and len(segments[at - 1]) == 255
        position = bytes(8) if min(sizes) < 255 else b"\xff" * 8
        head = b"OggS\0" + bytes([continued]) + position + serial + bytes(8) + bytes([len(sizes)])
        headers.append(head + sizes + b"".join(segments[at : at + 255]))
    return first + b"".join(
        _numbered(page, number) if page[14:18] == serial else page
        for number, page in enumerate([*headers, *pages], 1)
    )
