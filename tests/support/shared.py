"""Public recordings and sample files, which live beside the checkout and may be absent."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"
SONGS = SHARED / "songs"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the sample files are not here")


def audio_of(song):
    return next((SONGS / song).glob("audio.*"))
