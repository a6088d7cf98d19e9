"""Lyric sheets, word splitting, syllables and spoken forms."""
