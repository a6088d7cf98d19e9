"""Choosing files, and telling when they change."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from singline.core.batch.finding import MEDIA_SUFFIXES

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
