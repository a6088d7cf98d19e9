"""Errors, progress, files and time arithmetic, for every other package."""
