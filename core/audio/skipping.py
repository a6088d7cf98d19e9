"""Reaching a late part of a recording without decoding all that comes before it.

Seeking would trust the stamps. Instead, silence stands in for packets whose length is certain, so
the part lies exactly where a whole read would put it.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TypeAlias

import av

_HEAD = 8  # packets that are always decoded, since codecs trim the first few
_RUN_UP = 48  # packets from which a decoder regains its state
_AT_ONCE = 64  # packets that one silent frame stands for

Packet: TypeAlias = "av.Packet[av.AudioStream]"


def frames_from(packets: Iterator[Packet], from_s: float) -> Iterator[av.AudioFrame]:
    """Every frame, but those before `from_s` by the stamps may be silent."""
    frames: list[av.AudioFrame] = []
    for last in islice(packets, _HEAD):
        yield from (frames := _decoded(last))
    held: list[Packet] = []
    if len(frames) == 1 and _lasts_as_stamped(last, model := frames[0]):
        due, step = last.pts or 0, last.duration or 0
        until = from_s / last.time_base
        for packet in packets:
            held.append(packet)
            due += step
            if (packet.pts, packet.duration) != (due, step) or due >= until:
                break
            if len(held) == _RUN_UP + _AT_ONCE:
                del held[:_AT_ONCE]
                yield _silence(model, _AT_ONCE * model.samples)
    for packet in chain(held, packets):
        yield from _decoded(packet)


def _decoded(packet: Packet) -> list[av.AudioFrame]:
    with suppress(av.FFmpegError):  # the next stamp says how much silence stands in for it
        return packet.decode()
    return []


def _lasts_as_stamped(packet: Packet, frame: av.AudioFrame) -> bool:
    return (packet.duration or 0) * packet.time_base * frame.sample_rate == frame.samples


def _silence(like: av.AudioFrame, samples: int) -> av.AudioFrame:
    frame = av.AudioFrame(like.format.name, like.layout, samples)
    frame.sample_rate, frame.time_base = like.sample_rate, like.time_base
    for plane in frame.planes:
        plane.update(bytes(plane.buffer_size))
    return frame
