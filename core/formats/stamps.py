"""Times as files spell them."""

from decimal import ROUND_HALF_UP, Decimal, InvalidOperation

MAX_MS = 48 * 3_600_000


def clock_ms(*fields: str | None, fraction: str | None = None) -> int:
    """Hours, minutes and seconds, or the last of them. The fraction `5` is half a second."""
    seconds = 0
    for field in fields:
        seconds = seconds * 60 + int(field or 0)
    return seconds * 1000 + (int((fraction or "").ljust(4, "0")[:4]) + 5) // 10


def number(text: str, digits: int = 10) -> Decimal | None:
    """A number of ordinary size, with a decimal point or comma."""
    try:
        value = Decimal(text.strip().replace(",", "."))
    except InvalidOperation:
        return None
    return round(value, 9) if value.is_finite() and value.adjusted() < digits else None


def nearest(value: Decimal) -> int:
    return int(value.to_integral_value(ROUND_HALF_UP))


def seconds_ms(text: str) -> int | None:
    """`12.5` or `0:12.5` in milliseconds, or None if it is no time."""
    *fields, last = text.strip().split(":")
    seconds = number(last)
    if seconds is None or len(fields) > 2 or not all(f.isdecimal() and len(f) < 6 for f in fields):
        return None
    return clock_ms(*fields, "0") + nearest(seconds * 1000)


def clock(ms: int, separator: str = ".") -> str:
    """`hh:mm:ss.mmm`"""
    minutes, rest = divmod(ms, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest // 1000:02}{separator}{rest % 1000:03}"


def seconds(ms: int) -> str:
    return f"{ms / 1000:.3f}"
