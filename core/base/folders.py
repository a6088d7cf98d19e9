"""Where Singline keeps its own files. `SINGLINE_HOME` moves them all into one folder."""

import os
from pathlib import Path

import platformdirs

_PLATFORM = platformdirs.PlatformDirs("singline", appauthor=False)


def cache_folder() -> Path:
    """Converted models and hearings: everything here can be made again."""
    return _folder("cache", _PLATFORM.user_cache_path)


def config_folder() -> Path:
    """Settings and presets."""
    return _folder("config", _PLATFORM.user_config_path)


def data_folder() -> Path:
    """Recovery files and heads that the user trained."""
    return _folder("data", _PLATFORM.user_data_path)


def _folder(name: str, default: Path) -> Path:
    home = os.environ.get("SINGLINE_HOME")
    return Path(home, name) if home else default
