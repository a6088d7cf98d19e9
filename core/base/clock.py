"""Milliseconds as samples, and as people read and type them."""

import re

from singline.core.base.errors import SinglineError


def ms_to_samples(ms: float, rate: int) -> int:
    return round(ms * rate / 1000)


def samples_to_ms(samples: int, rate: int) -> int:
    return round(samples * 1000 / rate)


def clock_text(ms: float, decimals: int = 1) -> str:
    """`m:ss.t`"""
    minutes, units = divmod(round(ms * 10**decimals / 1000), 60 * 10**decimals)
    width = 3 + decimals if decimals else 2
    return f"{minutes}:{units / 10**decimals:0{width}.{decimals}f}"


def read_clock(text: str) -> int:
    """Milliseconds from seconds, `m:ss.mmm` or `h:mm:ss`."""
    if not re.fullmatch(r"([0-9]{1,4}:){0,2}[0-9]{1,6}([.,][0-9]*)?", text.strip()):
        raise SinglineError(f"“{text}” is not a time; write it as 83.45 or 1:23.450.")
    fields = text.replace(",", ".").split(":")[::-1]
    return round(1000 * sum(float(field) * 60**at for at, field in enumerate(fields)))
