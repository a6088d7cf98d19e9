"""Fetching, converting and running the models that listen."""
