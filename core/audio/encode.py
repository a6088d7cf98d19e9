"""Stereo sound written to a file, block by block."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from singline.core.audio.decode import Samples
from singline.core.audio.pcm import sixteen_bit

CODECS = {"wav": "pcm_s16le", "flac": "flac", "mp3": "libmp3lame"}

_MP3_BIT_RATE = 320_000


@contextmanager
def encoding(path: Path, format: str, rate: int) -> Iterator[Callable[[Samples], None]]:
    """Gives a function that appends a block. `format` is one of `CODECS`."""
    import av

    # A file object, so that FFmpeg never takes the name for a URL.
    with path.open("wb") as file, av.open(file, "w", format=format) as container:
        stream = container.add_stream(CODECS[format], rate, layout="stereo")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = _MP3_BIT_RATE
        written = 0

        def append(block: Samples) -> None:
            nonlocal written
            if len(block):
                packed = sixteen_bit(block).reshape(1, -1)
                frame = av.AudioFrame.from_ndarray(packed, format="s16", layout="stereo")
                frame.sample_rate, frame.pts = rate, written
                written += len(block)
                container.mux(stream.encode(frame))

        yield append
        container.mux(stream.encode(None))
