"""Karaoke presets and screen layout."""
