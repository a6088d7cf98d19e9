"""Data files that ship with Singline."""
