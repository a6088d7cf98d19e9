"""Pieces of the sentences that users read."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 line` or `2,000 lines`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
