"""What can go wrong with a model."""

from singline.core.base.errors import ModelError


class ModelUnavailable(ModelError):
    """The hub refuses a model, or cannot be reached. `auto` then tries another."""


def first_line(error: Exception) -> str:
    """A library's error, cut to fit in a sentence."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:300].rstrip(".")
