"""Errors, progress, files, times and wording, for every other package."""
