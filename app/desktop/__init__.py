"""Singline's place on the desktop: its menu entry, its icon and its file type."""

from pathlib import Path

from singline import resources

FILES = Path(resources.__file__).parent / "desktop"
ICON = FILES / "singline.svg"
