"""The errors that a user can meet. Each message is one sentence, fit to show as it is."""

import re

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LONGEST = 800


class SinglineError(Exception):
    """Something that the user can put right."""

    def __str__(self) -> str:
        """One short line, whatever it quotes from a file."""
        text = _CONTROLS.sub(" ", super().__str__())
        half = _LONGEST // 2
        return text if len(text) <= _LONGEST else f"{text[:half]}…{text[-half:]}"


class AudioError(SinglineError):
    """A recording cannot be read."""


class LyricsError(SinglineError):
    """The lyrics cannot be read, or cannot be timed against this recording."""


class FormatError(SinglineError):
    """A timed file or project is not what it claims to be."""


class ModelError(SinglineError):
    """A model cannot be fetched, converted or run."""


class OutputError(SinglineError):
    """A file cannot, or may not, be written."""


class Cancelled(Exception):
    """The user stopped the job."""


def sentence(error: BaseException) -> str:
    """Any exception as something to tell the user."""
    if isinstance(error, SinglineError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for that."
    return f"Singline met a fault of its own ({type(error).__name__}: {error})."
