"""Sound from audio and video files, on the container's clock.

Playback and analysis both read `Track.blocks`, so they can never disagree about a time. PyAV is
imported when a file is opened, which a run that finds everything in the cache never does.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import soxr
from numpy.typing import NDArray

from singline.core.audio.gaps import place
from singline.core.base.clock import clock_text, ms_to_samples, samples_to_ms
from singline.core.base.errors import AudioError
from singline.core.base.progress import Progress

if TYPE_CHECKING:
    from av import AudioFrame, VideoStream
    from av.container import InputContainer

Samples = NDArray[np.float32]

MAX_HOURS = 6
_BLOCK_SAMPLES = 1 << 16
_LEAST_SHARE = 0.9  # of the length in its header, below which a file is truncated
_PIPED_WAV_BYTES = 0x7F000000  # programs that write to a pipe declare about 2 or 4 GB


class Track:
    """One audio stream of an open file."""

    def __init__(self, container: "InputContainer", path: Path, track: int | None):
        import av

        streams = container.streams.audio
        if not streams:
            raise AudioError(f"{path} has no sound.")
        if track is not None and not 0 <= track < len(streams):
            raise AudioError(f"{path} has {len(streams)} audio track(s), and that is not one.")
        defaults = [s for s in streams if s.disposition & av.stream.Disposition.default]
        self._stream = (defaults or streams)[0] if track is None else streams[track]
        if self._stream.codec_context is None or not self._stream.sample_rate:
            raise AudioError(f"The sound in {path} is damaged or in an unknown codec.")
        self._container = container
        self._path = path
        self._zero_s = (container.start_time or 0) / av.time_base
        self.rate: int = self._stream.sample_rate
        self.stated_ms = (container.duration or 0) * 1000 // av.time_base

    def blocks(self, progress: Progress, from_s: int = 0) -> Iterator[Samples]:
        """Stereo blocks, shaped (samples, 2), that join up from that second of the container."""
        position, first = 0, from_s * self.rate
        for block in self._pieces(from_s):
            wanted = block[max(first - position, 0) :]
            position += len(block)
            self._check_length(position)
            progress.step("Reading audio", samples_to_ms(position, self.rate), self.stated_ms)
            if len(wanted):
                yield wanted
        if not position:
            raise AudioError(f"{self._path} holds no sound that can be decoded.")

    def measure_ms(self) -> int:
        """The length by the packets, since headers may be absent, guessed or left by a cut file."""
        end = 0
        for packet in self._container.demux(self._stream):
            if packet.pts is not None:
                end = max(end, packet.pts + (packet.duration or 0))
        end_s = float(end * (self._stream.time_base or 0)) - self._zero_s
        if end_s <= 0:
            raise AudioError(f"{self._path} holds no sound that can be decoded.")
        self._check_length(round(end_s * self.rate))
        if (promised_s := self._promised_s(end_s)) > max(end_s / _LEAST_SHARE, end_s + 1):
            held, promised = (clock_text(round(s * 1000)) for s in (end_s, promised_s))
            raise AudioError(f"{self._path} is cut short: it holds {held} of its {promised}.")
        return round(end_s * 1000)

    def _promised_s(self, measured_s: float) -> float:
        """The length that the header gives, or 0 where it gives none."""
        size, stream = self._path.stat().st_size, self._stream
        if self._container.format.name == "wav":  # FFmpeg goes by the file's size instead
            with self._path.open("rb") as file:
                declared = int.from_bytes(file.read(8)[4:], "little")
            return measured_s * declared / size if declared < _PIPED_WAV_BYTES else 0
        stated_s = float((stream.duration or 0) * (stream.time_base or 0))
        # With no header, FFmpeg guesses from the size and the first packets' bit rate.
        guessed = 0 < stated_s * (stream.bit_rate or 0) / 8 <= size * 1.01
        return 0 if guessed else stated_s

    def _pieces(self, from_s: int) -> Iterator[Samples]:
        from singline.core.audio.skipping import frames_from

        filled = 0
        frames = frames_from(self._container.demux(self._stream), self._zero_s + from_s)
        placed = place(frames, self._zero_s)
        for (missing_s, _), run in groupby(placed, lambda each: (each.missing_s, each.shape)):
            missing = round(missing_s * self.rate)
            self._check_length(missing)
            for done in range(filled, missing, _BLOCK_SAMPLES):
                yield np.zeros((min(_BLOCK_SAMPLES, missing - done), 2), np.float32)
            filled = missing
            yield from self._stereo(each.frame for each in run)

    def _stereo(self, frames: Iterable["AudioFrame"]) -> Iterator[Samples]:
        """Frames of one shape. Converting them one by one would take longer than decoding."""
        import av

        held, resampler = av.AudioFifo(), av.AudioResampler("flt", "stereo", self.rate)

        def converted(frame: "AudioFrame | None") -> Iterator[Samples]:
            for stereo in resampler.resample(frame):
                yield np.asarray(stereo.to_ndarray(), np.float32).reshape(-1, 2)

        for frame in frames:
            frame.pts = None
            held.write(frame)
            if held.samples >= _BLOCK_SAMPLES:
                yield from converted(held.read())
        if held.samples:
            yield from converted(held.read())
        yield from converted(None)

    def _check_length(self, samples: int) -> None:
        if samples > MAX_HOURS * 3600 * self.rate:
            raise AudioError(f"{self._path} is longer than the limit of {MAX_HOURS} hours.")


@contextmanager
def open_media(path: Path) -> Iterator["InputContainer"]:
    import av

    try:
        # A file object, so that FFmpeg never takes the name for a URL; and no protocols, so that
        # a playlist cannot send it to one.
        with _opened(path) as file:
            if not os.fstat(file.fileno()).st_size:
                raise AudioError(f"{path} is empty.")
            options = {"protocol_whitelist": "none"}
            with av.open(file, "r", options=options, metadata_errors="replace") as container:
                yield container
    except av.FFmpegError as error:
        raise AudioError(f"{path} is not audio or video, or it is damaged.") from error
    except OSError as error:
        raise AudioError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def open_track(path: Path, track: int | None = None) -> Iterator[Track]:
    with open_media(path) as container:
        yield Track(container, path, track)


def moving_pictures(container: "InputContainer") -> list["VideoStream"]:
    """Its video streams, apart from cover art."""
    import av

    cover = av.stream.Disposition.attached_pic
    return [stream for stream in container.streams.video if not stream.disposition & cover]


def duration_ms(path: Path, track: int | None = None) -> int:
    with open_track(path, track) as source:
        return source.measure_ms()


def read_mono(
    path: Path,
    rate: int,
    progress: Progress,
    track: int | None = None,
    from_ms: int = 0,
    to_ms: int | None = None,
) -> Samples:
    """The recording, or a part of it, mixed down and resampled for analysis.

    A part that starts before the file does has silence in front.
    """
    # Whole seconds, and one to spare, so that resampling gives what it would from the start.
    skipped_s = max(from_ms // 1000 - 1, 0)
    lead_in = ms_to_samples(max(-from_ms, 0), rate)
    shift = lead_in - skipped_s * rate
    first = ms_to_samples(from_ms, rate) + shift
    last = None if to_ms is None else max(ms_to_samples(to_ms, rate) + shift, 0)
    data = bytearray(4 * lead_in)
    with open_track(path, track) as source:
        resampler = soxr.ResampleStream(source.rate, rate, 1)
        for block in source.blocks(progress, skipped_s):
            data += resampler.resample_chunk(np.nan_to_num(block[:, 0] + block[:, 1]) / 2).tobytes()
            if last is not None and len(data) >= last * 4:
                break
        data += resampler.resample_chunk(np.empty(0, np.float32), last=True).tobytes()
    return np.frombuffer(data, np.float32)[first:last]


def fingerprint(path: Path) -> str:
    """Identifies a file's content, wherever it is kept."""
    try:
        with _opened(path) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError as error:
        raise AudioError(f"Cannot read {path}: {error.strerror}.") from error


def _opened(path: Path) -> BufferedReader:
    if path.exists() and not path.is_file():  # a pipe or a device may never end
        raise AudioError(f"{path} is not a file.")
    return path.open("rb")
