"""Decoding and processing sound."""
