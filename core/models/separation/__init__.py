"""Demucs, which takes the vocals out of a mix."""
