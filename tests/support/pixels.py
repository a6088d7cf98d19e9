"""Frames as arrays, and where the fill stands in them."""

import av
import numpy as np

from support.oracles import ffmpeg

SUNG, UNSUNG = "#FF0000", "#00FF00"


def ass_frames(path, size, times_ms):
    """What libass draws on black at each time."""
    clock = "+".join(f"eq(N,{n})*{ms}" for n, ms in enumerate(times_ms))
    black = f"color=black:{size[0]}x{size[1]},format=rgb24"
    graph = f"{black},settb=1/1000,setpts='{clock}',ass={path.name}"
    raw = ffmpeg(
        *("-filter_complex", graph + ",setpts=N*40", "-frames:v", len(times_ms)),
        *("-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"),
        cwd=path.parent,
    )
    return np.frombuffer(raw, np.uint8).reshape(len(times_ms), size[1], size[0], 3)


def video_frames(path, times_ms, pixels="rgb24"):
    """The frame that a player shows at each time. The times must rise."""
    found, showing = [], None
    with av.open(str(path)) as container:
        for frame in container.decode(video=0):
            while (
                len(found) < len(times_ms) and showing and frame.time * 1000 > times_ms[len(found)]
            ):
                found.append(showing.to_ndarray(format=pixels))
            if len(found) == len(times_ms):
                return found
            showing = frame
    return found + [showing.to_ndarray(format=pixels)] * (len(times_ms) - len(found))


def masks(frame):
    """The sung and the unsung pixels of text in `SUNG` and `UNSUNG`."""
    red, green = frame[..., 0].astype(int), frame[..., 1].astype(int)
    return red - green > 140, green - red > 140


def extent(mask):
    """Left, top, right and bottom."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
