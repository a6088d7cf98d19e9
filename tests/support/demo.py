"""The bundled clip, and the times at which its generator placed each word."""

import csv
from pathlib import Path

DEMO = Path(__file__).resolve().parents[2] / "resources" / "demo"
DEMO_AUDIO = DEMO / "demo.ogg"
DEMO_LYRICS = DEMO / "demo.txt"


def demo_words():
    """(word, start_ms, end_ms, line) for each word."""
    with Path(__file__).with_name("demo_words.csv").open(newline="") as table:
        return [
            (row["word"], _ms(row["start"]), _ms(row["end"]), int(row["line"]))
            for row in csv.DictReader(table)
        ]


def _ms(seconds):
    return round(float(seconds) * 1000)
