"""Arithmetic on milliseconds and samples."""


def ms_to_samples(ms: float, rate: int) -> int:
    return round(ms * rate / 1000)


def samples_to_ms(samples: int, rate: int) -> int:
    return round(samples * 1000 / rate)


def clock_text(ms: int) -> str:
    """`m:ss.t`, for messages."""
    minutes, tenths = divmod(round(ms / 100), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
