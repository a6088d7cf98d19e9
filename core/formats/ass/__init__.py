"""Advanced SubStation Alpha: styled karaoke, and plain karaoke for Aegisub's templates."""

from singline.core.formats.ass import script
from singline.core.formats.format import Feature, Format, Reader, deferred

_READ = deferred("ass.reading", "read")
_READER = Reader(lambda file: script.SIGN.search(file.text), _READ, "[Events] section")
_KEEPS = frozenset(Feature) - {Feature.NOTES, Feature.UNTIMED}

STYLED = Format(
    "ass",
    "ASS karaoke",
    (".ass",),
    deferred("ass.writing", "write"),
    _KEEPS,
    script.STEP_MS,
    _READER,
)
PLAIN = Format(
    "ass-plain",
    "ASS for Aegisub's templates",
    (".ass",),
    deferred("ass.source", "write_plain"),
    _KEEPS - {Feature.BACKING},
    script.STEP_MS,
    _READER,
)
