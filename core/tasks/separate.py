"""Which of a song's sounds is heard or played. Demucs separates a stem when one is needed."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from singline.core.audio.clip import Clip, open_clip
from singline.core.audio.decode import fingerprint
from singline.core.base.errors import AudioError, SinglineError
from singline.core.base.extras import needing
from singline.core.base.progress import Progress
from singline.core.models import store
from singline.core.models.devices import pick_device
from singline.core.models.listen import Download, Source
from singline.core.models.separation import stem_cache
from singline.core.models.separation.separators import (
    DEFAULT_SEPARATOR,
    DOWNLOAD_BYTES,
    SEPARATORS,
    is_downloaded,
    separator_name,
    vocal_networks,
)
from singline.core.models.separation.stem_cache import Pairs
from singline.core.song.document import Recording, Song
from singline.core.song.stems import Stem, StemKind
from singline.core.tasks.own_stem import with_stem
from singline.core.tasks.recording import end_ms_of, recording_of

_NO_VOCALS = 1e-4  # of the accompaniment's energy: 40 dB down


def separate(
    song: Song, progress: Progress, *, model: str | None = None, device: str = "auto"
) -> Song:
    """Separate the timed part of the recording, by the song's own model unless one is named."""
    recording = with_separator(recording_of(song), model)
    _fill_cache(recording, progress, device)
    return replace(song, recording=recording)


def with_separator(recording: Recording, model: str | None) -> Recording:
    name = separator_name(model) if model else _separator(recording)
    return replace(recording, stems=replace(recording.stems, separator=name))


def as_heard(
    song: Song,
    progress: Progress,
    separate: bool = False,
    vocals: Path | None = None,
    separator: str | None = None,
    device: str = "auto",
) -> Song:
    """This song, which models will hear through its vocals if any of the three asks for that."""
    if vocals and (separate or separator):
        raise SinglineError("Give a file of the vocals, or have them separated, but not both.")
    if vocals:
        recording = recording_of(with_stem(song, StemKind.VOCALS, vocals, progress))
    elif separate or separator:
        recording = with_separator(recording_of(song), separator)
        _fill_cache(recording, progress, device)
        recording = replace(recording, stems=recording.stems.with_own(StemKind.VOCALS, None))
    else:
        return song
    stems = replace(recording.stems, hear_vocals=True)
    return replace(song, recording=replace(recording, stems=stems))


def with_backing(
    song: Song, backing: Path | None, accompaniment: bool, separator: str | None
) -> tuple[Song, Path | StemKind | None]:
    """The song to render, and the sound that is to replace its own, if any."""
    if not (accompaniment or separator):
        return song, backing
    if backing:
        raise SinglineError("Give a backing track or ask for the accompaniment, but not both.")
    recording = with_separator(recording_of(song), separator)
    return replace(song, recording=recording), StemKind.ACCOMPANIMENT


def source_of(recording: Recording) -> Source:
    """What models listen to: the timed part of the mix, or of the vocals."""
    if recording.stems.hear_vocals:
        stem = _stem(recording, StemKind.VOCALS)
        clip = _timed_part(recording, stem)
        return Source(clip.path, stem.fingerprint, None, clip.from_ms, clip.to_ms)
    path, content = Path(recording.path), _content(recording)
    return Source(path, content, recording.track, recording.from_ms, recording.to_ms)


def ready_source(recording: Recording, progress: Progress, device: str = "auto") -> Source:
    """`source_of`, with its file there to be read."""
    if recording.stems.hear_vocals:
        ready_stem(recording, StemKind.VOCALS, progress, device)
    return source_of(recording)


def ready_stem(
    recording: Recording, kind: StemKind, progress: Progress, device: str = "auto"
) -> Clip:
    """The timed part of a stem. It is separated now, if the song has none or the cache lost it."""
    stem = _stem(recording, kind)
    if recording.stems.own(kind):
        _check_unchanged(stem.path, stem.fingerprint)
    else:
        _fill_cache(recording, progress, device)
    return _timed_part(recording, stem)


def is_at_hand(recording: Recording, kind: StemKind) -> bool:
    """Whether `ready_stem` can do without Demucs."""
    return bool(recording.stems.own(kind)) or stem_cache.holds(_key(recording))


def vocals_downloads(recording: Recording) -> list[Download]:
    """What `ready_source` would have to fetch first. Asks nothing of the network."""
    name = _separator(recording)
    if not recording.stems.hear_vocals or is_at_hand(recording, StemKind.VOCALS):
        return []
    return [] if name not in SEPARATORS or is_downloaded(name) else [Download(name, DOWNLOAD_BYTES)]


def _fill_cache(recording: Recording, progress: Progress, device: str) -> None:
    if stem_cache.holds(key := _key(recording)):
        return
    _check_unchanged(recording.path, _content(recording))
    progress.step("Loading the separation model")
    with needing("separate", "Separation"):
        from singline.core.models.separation.separator import Separator
    place = pick_device(device)
    separator = Separator(vocal_networks(_separator(recording), progress), place)
    clip = Clip(Path(recording.path), recording.track, recording.from_ms, recording.to_ms)
    length_ms = end_ms_of(recording) - recording.from_ms
    with open_clip(clip, progress.quiet()) as stream:
        mix = stream.at_rate(separator.rate).reporting(progress, "Separating", length_ms)
        stem_cache.save(key, separator.rate, _judged(separator.split(mix.blocks), progress))


def _judged(pairs: Pairs, progress: Progress) -> Pairs:
    energies = np.zeros(2)
    for pair in pairs:
        energies += [np.square(stem).sum() for stem in pair]
        yield pair
    if not energies.any():
        raise AudioError("The recording is silent, so there is nothing to separate.")
    if energies[0] < _NO_VOCALS * energies[1]:
        progress.notice("Hardly any vocals were found; is it an instrumental?")


def _stem(recording: Recording, kind: StemKind) -> Stem:
    if own := recording.stems.own(kind):
        return own
    key = _key(recording)
    return Stem(str(stem_cache.stem_path(key, kind)), f"{key}.{kind}", -recording.from_ms)


def _timed_part(recording: Recording, stem: Stem) -> Clip:
    from_ms, to_ms = recording.from_ms + stem.offset_ms, end_ms_of(recording) + stem.offset_ms
    return Clip(Path(stem.path), None, from_ms, to_ms, padded=True)


def _key(recording: Recording) -> str:
    name = _separator(recording)
    revision = None if name in SEPARATORS else store.folder_revision(Path(name))
    sound = (_content(recording), recording.track, recording.from_ms, recording.to_ms)
    return store.digest(sound, name, revision)


def _check_unchanged(path: str, content: str) -> None:
    """A project may come from anyone, and its path must not pass some other file off as a stem."""
    if fingerprint(Path(path)) != content:
        raise AudioError(f"{path} has changed since it was chosen for this song; choose it again.")


def _separator(recording: Recording) -> str:
    return recording.stems.separator or DEFAULT_SEPARATOR


def _content(recording: Recording) -> str:
    return recording.fingerprint or fingerprint(Path(recording.path))
