"""Any exception as something to tell the user."""

from singline.core.base.errors import SinglineError


def sentence(error: BaseException) -> str:
    if isinstance(error, SinglineError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for that."
    return f"Singline met a fault of its own ({type(error).__name__}: {error})."
