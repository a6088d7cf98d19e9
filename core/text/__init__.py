"""Lyric sheets, word splitting, syllables and spoken forms.

A pattern that few sheets need stays a string, which `regex` compiles on first use: compiling is
most of what these modules cost to import.
"""
