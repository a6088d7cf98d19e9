"""Adapts Whisper to a corpus of singing."""
