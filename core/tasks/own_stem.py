"""A stem that the user brings, and where it lies against the mix."""

from pathlib import Path

from msgspec.structs import replace

from singline.core.audio.decode import duration_ms, fingerprint, read_mono
from singline.core.audio.stem_offset import RATE, REACH_S, stem_offset
from singline.core.base.errors import AudioError
from singline.core.base.progress import Progress
from singline.core.song.document import Recording, Song
from singline.core.song.stems import Stem, StemKind
from singline.core.tasks.recording import end_ms_of, recording_of

_SAME_LENGTH_MS = 100


def with_stem(song: Song, kind: StemKind, path: Path, progress: Progress) -> Song:
    """This song with a stem of the user's own, which may start earlier or later than the mix."""
    recording = recording_of(song)
    stem = Stem(str(path.resolve()), fingerprint(path), _offset(recording, path, progress))
    stems = recording.stems.with_own(kind, stem)
    return replace(song, recording=replace(recording, stems=stems))


def _offset(recording: Recording, path: Path, progress: Progress) -> int:
    from_ms, to_ms, length_ms = recording.from_ms, end_ms_of(recording), duration_ms(path)
    # The stem may be of the whole file, or of only the part that is timed.
    shifts = {abs(length_ms - to_ms + from_ms): -from_ms, abs(length_ms - recording.duration_ms): 0}
    shift_ms = shifts[misfit_ms := min(shifts)]
    first, last = max(from_ms - REACH_S * 1000, 0), to_ms + REACH_S * 1000
    mix = read_mono(Path(recording.path), RATE, progress, recording.track, first, last)
    stem = read_mono(path, RATE, progress, None, first + shift_ms, last + shift_ms)
    found = stem_offset(mix, stem, progress)
    if found is None and misfit_ms > _SAME_LENGTH_MS:
        raise AudioError(
            f"{path} is not a stem of this recording: the mix does not hold its sound within "
            f"{REACH_S} s of where it should be, and their lengths differ."
        )
    if found is None:
        progress.notice(
            f"The sound of {path.name} was not found in the mix, so check that it is the right "
            "file; being as long, it is taken to start with it."
        )
    return shift_ms + (found or 0)
