"""Choosing files, and telling when they change."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

MEDIA_SUFFIXES = (
    *(".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".m4a", ".aac", ".aif", ".aiff", ".wma"),
    *(".mka", ".mp4", ".m4v", ".mkv", ".webm", ".mov", ".avi", ".mpg", ".ts"),
)
MEDIA_FILTER = f"Audio and video (*{' *'.join(MEDIA_SUFFIXES)});;All files (*)"


def ask_file(parent: QWidget, title: str, near: Path | None, filters: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(near.parent if near else ""), filters)
    return Path(name) if name else None


def modified(path: Path | None) -> int | None:
    """When a file was last written, or None if it is not there."""
    try:
        return path.stat().st_mtime_ns if path else None
    except (OSError, ValueError):
        return None
