"""The source video's picture at the cursor, decoded on a thread of its own."""

from collections.abc import Callable, Iterator
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage, QTransform

from singline.core.base.progress import Progress

if TYPE_CHECKING:
    from av import VideoFrame

_DECODE_THROUGH_S = 2.0  # further ahead than this, seeking is quicker
Wanted = SimpleQueue[tuple[int, int]]  # a time, and the picture's greatest useful width


def serve_frames(
    path: Path, wanted: Wanted, show: Callable[[Progress, QImage], object], progress: Progress
) -> None:
    """Answer the latest request, until cancelled. Returns at once if there is no video."""
    import av

    from singline.core.audio.decode import moving_pictures, open_media

    with open_media(path) as container, progress.interrupting(lambda: wanted.put((0, 0))):
        if (stream := next(iter(moving_pictures(container)), None)) is None:
            return
        zero_s = (container.start_time or 0) / av.time_base
        frames: Iterator[VideoFrame] = iter(())
        current = following = shown = None
        while True:
            ms, width = wanted.get()
            while not wanted.empty():
                ms, width = wanted.get()
            progress.check()
            due_s = zero_s + ms / 1000
            if current is None or not -0.1 <= due_s - current.time <= _DECODE_THROUGH_S:
                container.seek(int(due_s * av.time_base))
                frames = (frame for frame in container.decode(stream) if frame.time is not None)
                current, following = next(frames, None), next(frames, None)
            while following is not None and following.time <= due_s:
                progress.check()
                current, following = following, next(frames, None)
            if current is not None and shown != (current.pts, width):
                shown = current.pts, width
                show(progress, _image(current, width, float(stream.sample_aspect_ratio or 1)))


def _image(frame: "VideoFrame", width: int, pixel_shape: float) -> QImage:
    width = max(min(width, frame.width), 2)
    height = max(round(width * frame.height / (frame.width * pixel_shape)), 2)
    plane = frame.reformat(width, height, "bgra").planes[0]
    image = QImage(bytes(plane), width, height, plane.line_size, QImage.Format.Format_RGB32).copy()
    return image.transformed(QTransform().rotate(-frame.rotation)) if frame.rotation else image
