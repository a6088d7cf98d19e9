"""The bundled FFmpeg, run in a scratch folder so that its filters see only plain names."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from singline.core.base.errors import OutputError
from singline.core.base.progress import Progress

_LABEL = "Rendering"


def url(path: Path) -> str:
    """A name that FFmpeg can take neither for an option nor for a protocol."""
    return f"file:{path.absolute()}"


def run(arguments: Sequence[str], folder: Path, progress: Progress, duration_ms: int) -> None:
    import imageio_ffmpeg

    quiet = ["-nostdin", "-y", "-v", "error", "-progress", "pipe:1", "-stats_period", "0.2"]
    log = folder / "ffmpeg.log"
    progress.step(_LABEL, 0, duration_ms)
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            [imageio_ffmpeg.get_ffmpeg_exe(), *quiet, *arguments],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=errors,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process,
    ):
        try:
            with progress.interrupting(process.kill):
                for row in process.stdout or ():
                    name, _, value = row.strip().partition(b"=")
                    if name == b"out_time_us" and value.isdigit():
                        progress.step(_LABEL, min(int(value) // 1000, duration_ms), duration_ms)
                process.wait()
        finally:
            process.kill()
    if process.returncode:
        rows = log.read_text("utf-8", "replace").splitlines() or ["it was stopped"]
        raise OutputError(f"FFmpeg failed: {rows[0].rpartition('] ')[2].strip(' .')}.")
