"""Word-timed TTML, as Apple Music and AMLL use it. Broadcast TTML is read too."""

import re

from singline.core.formats.format import Feature, Format, Reader, deferred

_SIGN = re.compile(r"\s*<(?:\?xml|!--|!DOCTYPE\s+(?!html)|(?:\w+:)?tt[\s>])", re.IGNORECASE)

FORMAT = Format(
    "ttml",
    "TTML",
    (".ttml", ".dfxp", ".xml"),
    deferred("ttml.writing", "write"),
    frozenset(Feature) - {Feature.NOTES, Feature.UNTIMED},
    reader=Reader(
        lambda file: _SIGN.match(file.text), deferred("ttml.reading", "read"), "<tt> element"
    ),
)
