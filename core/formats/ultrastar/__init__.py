"""UltraStar charts, with duets."""

from singline.core.formats.format import Feature, Format, Reader, deferred
from singline.core.formats.ultrastar import chart

_KEEPS = {Feature.LINE_ENDS, Feature.WORDS, Feature.WORD_ENDS, Feature.SYLLABLES}

FORMAT = Format(
    "ultrastar",
    "UltraStar chart",
    (".txt",),
    deferred("ultrastar.writing", "write"),
    frozenset({*_KEEPS, Feature.VOICES, Feature.NOTES}),
    chart.STEP_MS,
    Reader(chart.recognises, deferred("ultrastar.reading", "read"), "#BPM header"),
)
