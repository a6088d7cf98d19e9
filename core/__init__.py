"""Singline's Python API."""
