"""Word-timed TTML, as Apple Music and AMLL use it. Broadcast TTML is read too."""

import re

from singline.core.formats.format import Feature, Format, Reader
from singline.core.formats.ttml.reading import read
from singline.core.formats.ttml.writing import write

_SIGN = re.compile(r"\s*<(?:\?xml|!--|!DOCTYPE\s+(?!html)|(?:\w+:)?tt[\s>])", re.IGNORECASE)

FORMAT = Format(
    "ttml",
    "TTML",
    (".ttml", ".dfxp", ".xml"),
    write,
    frozenset(Feature) - {Feature.NOTES, Feature.UNTIMED},
    reader=Reader(lambda file: _SIGN.match(file.text), read, "<tt> element"),
)
