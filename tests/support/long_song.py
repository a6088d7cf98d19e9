"""Long projects made of stretches of real songs. Their hearings are joined too, not made again."""

import dataclasses
from itertools import count
from typing import NamedTuple

import av
import numpy as np
from msgspec.structs import replace

from singline.core.audio.decode import read_mono
from singline.core.base.progress import Progress
from singline.core.models.hearing import RATE, Hearing
from singline.core.models.listen import remember
from singline.core.song.document import Song
from singline.core.song.project import save_project
from singline.core.song.retime import map_times
from singline.core.tasks.align import attach_audio, listen
from singline.core.tasks.separate import source_of
from singline.core.text.sheet import read_sheet
from support.shared import SONGS, audio_of

_PACKET_MS = 24  # of MP3 at 48 kHz
_GRID_MS = 240  # whole packets, and whole frames of the model


class Stretch(NamedTuple):
    song: Song  # timed from the stretch's start
    hearing: Hearing
    mp3: bytes
    length_ms: int


def wordiest_stretch(name, length_ms):
    audio, lyrics = audio_of(name), (SONGS / name / "lyrics.txt").read_text("utf-8")
    song = attach_audio(read_sheet(lyrics), audio)
    aligner = listen(song, Progress(), model="fast")
    song, whole = aligner.align(song, Progress()), aligner.hearing
    spans = [(line, line.start_ms, line.end_ms) for line in song.lines if line.end_ms]

    def lines_from(first):
        return tuple(line for line, start, end in spans if first <= start < end < first + length_ms)

    def cut(rows, per_ms):
        return np.array(rows[round(from_ms * per_ms) :][: round(length_ms * per_ms)])

    starts = range(0, song.recording.duration_ms - length_ms, _GRID_MS)
    from_ms = max(starts, key=lambda first: sum(len(line.words) for line in lines_from(first)))
    song = map_times(replace(song, rows=lines_from(from_ms), findings=()), lambda ms: ms - from_ms)
    tracks = {name: cut(rows, 1 / whole.frame_ms) for name, rows in whole.tracks.items()}
    mel = cut(whole.mel, round(len(whole.mel) * RATE / whole.samples) / 1000)
    hearing = dataclasses.replace(whole, tracks=tracks, mel=mel, samples=length_ms * RATE // 1000)
    return Stretch(song, hearing, _mp3(audio, from_ms, length_ms), length_ms)


def write_joined(stretches, project):
    """The project, its MP3 beside it, and its hearing in the cache."""
    ids, rows, at_ms = count(1), [], 0
    for stretch in stretches:
        for line in map_times(stretch.song, at_ms.__add__).lines:
            words = tuple(replace(word, id=next(ids)) for word in line.words)
            rows.append(replace(line, id=next(ids), words=words))
        at_ms += stretch.length_ms
    audio = project.with_suffix(".mp3")
    audio.write_bytes(b"".join(stretch.mp3 for stretch in stretches))
    song = attach_audio(replace(stretches[0].song, rows=tuple(rows), next_id=next(ids)), audio)
    save_project(song, project)
    parts = [stretch.hearing for stretch in stretches]
    hearing = dataclasses.replace(
        parts[0],
        tracks={name: np.concatenate([p.tracks[name] for p in parts]) for name in parts[0].tracks},
        mel=np.concatenate([part.mel for part in parts]),
        samples=sum(part.samples for part in parts),
    )
    remember(source_of(song.recording), hearing)
    return song


def _mp3(audio, from_ms, length_ms):
    mono = read_mono(audio, 48_000, Progress(), None, from_ms, from_ms + length_ms)
    codec = av.CodecContext.create("libmp3lame", "w")
    codec.sample_rate, codec.layout, codec.format = 48_000, "stereo", "fltp"
    frame = av.AudioFrame.from_ndarray(np.stack([mono, mono]), "fltp", "stereo")
    frame.sample_rate = 48_000
    packets = [*codec.encode(frame), *codec.encode(None)][: length_ms // _PACKET_MS]
    return b"".join(map(bytes, packets))
