"""Writing down the words of a recording that has no lyrics."""
