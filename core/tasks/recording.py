"""Plain facts about a song's recording."""

from pathlib import Path

from singline.core.base.errors import AudioError
from singline.core.song.document import Recording, Song
from singline.core.song.stems import StemKind


def recording_of(song: Song) -> Recording:
    if not song.recording:
        raise AudioError("The song has no recording to listen to.")
    return song.recording


def end_ms_of(recording: Recording) -> int:
    """Where its timed part ends."""
    from singline.core.audio.decode import duration_ms

    whole_ms = recording.duration_ms or duration_ms(Path(recording.path), recording.track)
    return min(recording.to_ms or whole_ms, whole_ms)


def files_of(recording: Recording) -> list[Path]:
    """The user's own sound files, which no output may replace."""
    own = (recording, *map(recording.stems.own, StemKind))
    return [Path(each.path) for each in own if each and each.path]
