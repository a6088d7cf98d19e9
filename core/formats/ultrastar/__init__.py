"""UltraStar charts, with duets."""

from singline.core.formats.format import Feature, Format, Reader
from singline.core.formats.ultrastar import reading, writing

_KEEPS = {Feature.LINE_ENDS, Feature.WORDS, Feature.WORD_ENDS, Feature.SYLLABLES}

FORMAT = Format(
    "ultrastar",
    "UltraStar chart",
    (".txt",),
    writing.write,
    frozenset({*_KEEPS, Feature.VOICES, Feature.NOTES}),
    writing.STEP_MS,
    Reader(reading.recognises, reading.read, "#BPM header"),
)
