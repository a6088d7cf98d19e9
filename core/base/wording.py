"""Pieces of the sentences that users read."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 line` or `2,000 lines`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def amount(size_bytes: int) -> str:
    """Of a download. 0 stands for a size that only the hub knows."""
    if not size_bytes:
        return "perhaps some gigabytes"
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{size_bytes / 1e6:.0f} MB"
