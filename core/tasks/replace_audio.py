"""Carrying a song's times over to a new mix of its recording."""

import io
from bisect import bisect_right
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from singline.core.audio.clip import Clip
from singline.core.audio.decode import fingerprint
from singline.core.audio.match import Signature, Stretch, match, signature
from singline.core.audio.tape import Tape, read_tape
from singline.core.base.clock import clock_text
from singline.core.base.errors import AudioError, OutputError
from singline.core.base.files import write_own_file
from singline.core.base.folders import cache_folder
from singline.core.base.progress import Progress
from singline.core.models.cache import trim
from singline.core.song.document import Finding, FindingKind, Recording, Song, Stamp
from singline.core.song.marks import Edge, Lane, Mark, slots_of, with_stamps
from singline.core.song.retime import map_times

_KEPT_BYTES = 100_000_000  # of signatures, which is some hundreds of songs


def remember_mix(recording: Recording, tape: Tape, progress: Progress) -> None:
    """Keep this mix's signature, because a new mix is often saved over the old file."""
    path = _signature_path(recording)
    with suppress(OSError, OutputError):  # only a convenience
        if not path.exists():
            data = io.BytesIO()
            np.save(data, signature(tape, progress))
            write_own_file(path, data.getvalue())
        path.touch()
        trim(path.parent, _KEPT_BYTES)


def compare_mixes(old: Recording, new: Recording, progress: Progress) -> list[Stretch]:
    """Where the old recording's parts lie in the new. Empty if the old cannot be had."""
    before = _signature_of(old, progress)
    after = None if before is None else _signature_of(new, progress)
    return [] if before is None or after is None else match(before, after, progress)


def replace_audio(song: Song, new: Recording, stretches: list[Stretch]) -> Song:
    """Move every time and pin to the new recording, and flag the stretches that differ."""
    matched = [(s.start_ms, s.offset_ms) for s in stretches if s.offset_ms is not None]
    starts, offsets = zip(*matched or [(0, 0)], strict=True)

    def carry(ms: int) -> int:
        return max(ms + offsets[max(bisect_right(starts, ms) - 1, 0)], 0)

    findings = [
        Finding(
            FindingKind.AUDIO_CHANGED,
            message,
            tuple(
                line.id
                for line in song.lines
                if line.start_ms is not None
                and line.start_ms < end_ms
                and (line.end_ms or line.start_ms) > start_ms
            ),
            carry(start_ms),
            max(carry(start_ms), carry(end_ms)),
        )
        for start_ms, end_ms, message in _differences(stretches, new.duration_ms)
    ]
    if song.recording and matched:
        from_ms, to_ms = song.recording.from_ms, song.recording.to_ms
        new = replace(new, from_ms=from_ms and carry(from_ms), to_ms=to_ms and carry(to_ms))
    moved = _in_order(song, map_times(song, carry))
    return replace(moved, recording=new, findings=(*moved.findings, *findings))


def _differences(stretches: list[Stretch], duration_ms: int) -> list[tuple[int, int, str]]:
    """In the old recording's clock."""
    if all(stretch.offset_ms is None for stretch in stretches):
        cause = "is not like the new one" if stretches else "is gone, so it cannot be compared"
        return [(0, duration_ms, f"The old recording {cause}; the times were left as they were.")]
    found = [
        (start, end, f"What was at {clock_text(start)} to {clock_text(end)} is different or gone.")
        for start, end, offset in stretches
        if offset is None
    ]
    for (_, at, was), (_, _, now) in pairwise(stretches):
        if was is not None and now is not None:
            change = f"{abs(now - was) / 1000:.1f} s {'longer' if now > was else 'shorter'}"
            message = f"The new recording is {change} at {clock_text(at + was)}."
            found.append((at - 500, at + 500, message))
    return sorted(found)


def _in_order(old: Song, moved: Song) -> Song:
    """Words whose music was cut out are squeezed in before what follows them."""
    following: dict[Lane, tuple[int, int]] = {}
    squeezed: dict[Mark, Stamp] = {}
    pairs = list(zip(slots_of(old.lines), slots_of(moved.lines), strict=True))
    for (lane, mark, was), (_, _, now) in reversed(pairs):
        if was and now:
            ms = now.ms
            if lane in following:
                next_was, next_now = following[lane]
                least = min(next_was - was.ms, 10 if mark.edge is Edge.START else 0)
                ms = max(min(ms, next_now - least), 0)
            if ms != now.ms:
                squeezed[mark] = Stamp(ms, now.source)
            following[lane] = was.ms, ms
    return with_stamps(moved, squeezed)


def _signature_of(recording: Recording, progress: Progress) -> Signature | None:
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(_signature_path(recording)), np.uint8)
    path = Path(recording.path)
    with suppress(AudioError):
        if fingerprint(path) == recording.fingerprint:
            return signature(read_tape(Clip(path, recording.track), progress), progress)
    return None


def _signature_path(recording: Recording) -> Path:
    name = "".join(filter(str.isalnum, f"{recording.fingerprint}t{recording.track}"))
    return cache_folder() / "mixes" / f"{name}.npy"
