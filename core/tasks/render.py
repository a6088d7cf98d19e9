"""Finished karaoke: a video, a transparent overlay, soft subtitles or MP3+G."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec.structs import replace

from singline.core.audio.clip import Clip
from singline.core.audio.decode import open_track
from singline.core.base.errors import OutputError, SinglineError
from singline.core.base.files import replacing
from singline.core.base.places import check_places, same_file
from singline.core.base.progress import Progress
from singline.core.base.wording import counted
from singline.core.layout.pages import STEP_MS
from singline.core.layout.pictures import picture_path
from singline.core.layout.pieces import Layout, Size
from singline.core.layout.screen import lay_out, screen_size
from singline.core.layout.timing import rounded, timed_lines
from singline.core.render import cdg, ffmpeg, sound
from singline.core.render import video as videos
from singline.core.render.footage import Footage, footage_in
from singline.core.song.document import Recording, Song
from singline.core.song.stems import StemKind
from singline.core.song.style import Style
from singline.core.tasks.load import audio_of
from singline.core.tasks.recording import files_of, recording_of
from singline.core.tasks.separate import ready_stem

KINDS = {
    ".mp4": "Video",
    ".mov": "Transparent video (QuickTime Animation)",
    ".webm": "Transparent video (VP9)",
    ".mkv": "Video with soft subtitles",
    ".cdg": "MP3+G",
}
RESOLUTIONS = range(144, 2161)
_SILENT_TAIL_MS = 1000

Backing = Path | StemKind | None


class _Plan(NamedTuple):
    song: Song
    outputs: list[Path]
    layout: Layout  # in the output's clock
    part: Clip | None
    footage: Footage | None
    sung: tuple[int, int]
    remarks: list[str]


def outputs_of(path: Path, song: Song, backing: Backing) -> list[Path]:
    """MP3+G is two files, unless the recording is already the MP3 that it needs."""
    mp3, own = path.with_suffix(".mp3"), song.recording
    whole = own and not (backing or own.from_ms or own.to_ms)
    if path.suffix.lower() != ".cdg" or (own and whole and same_file(mp3, Path(own.path))):
        return [path]
    return [path, mp3]


def check_render(
    song: Song,
    path: Path,
    *,
    backing: Backing = None,
    video: Path | None = None,
    resolution: int = 1080,
    allow_missing_glyphs: bool = False,
    force: bool = False,
) -> None:
    """Refuse now whatever can be refused without the slow work."""
    _plan(song, path, backing, video, resolution, allow_missing_glyphs, force)


def render(
    song: Song,
    path: Path,
    progress: Progress,
    *,
    backing: Backing = None,
    video: Path | None = None,
    resolution: int = 1080,
    allow_missing_glyphs: bool = False,
    force: bool = False,
) -> tuple[str, ...]:
    """Make the kind of file that the suffix names, and return remarks for the user.

    `backing`, a file or one of the song's stems, replaces the sound. `video` is looped behind the
    lyrics, and `resolution` is the shorter side of a 16:9 picture. Only the recording's timed part
    is rendered.
    """
    plan = _plan(song, path, backing, video, resolution, allow_missing_glyphs, force)
    part, remarks, suffix = plan.part, plan.remarks, path.suffix.lower()
    if part and isinstance(backing, StemKind):
        recording = recording_of(song)
        stem = ready_stem(recording, backing, progress)
        part = stem._replace(from_ms=stem.from_ms + part.from_ms - recording.from_ms)
    elif part and isinstance(backing, Path):
        part = sound.matching(part, backing, plan.sung, progress)
        way = "later" if part.from_ms >= 0 else "earlier"
        remarks.append(f"The music is {abs(part.from_ms) / 1000:.3f} s {way} in the backing track.")

    with ExitStack() as stack:
        drafts = [stack.enter_context(replacing(output)) for output in plan.outputs]
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="singline-")))
        raw = sound.write_raw(part, folder, progress) if part else None
        duration_ms = raw.duration_ms if raw else plan.sung[1] + _SILENT_TAIL_MS
        if duration_ms < plan.sung[1] - _SILENT_TAIL_MS:
            remarks.append("The lyrics go on after the sound has ended.")
        film = videos.Film(plan.song, plan.layout, raw, plan.footage, duration_ms, folder)
        if suffix == ".cdg":
            assert raw
            drafts[0].write_bytes(cdg.graphics(plan.layout, plan.song.style, duration_ms, progress))
            arguments = videos.mp3(song, raw) if drafts[1:] else []
        elif suffix in videos.TRANSPARENT_SUFFIXES:
            arguments = videos.transparent(film, suffix)
        else:
            arguments = videos.soft_subtitled(film) if suffix == ".mkv" else videos.burnt_in(film)
        if arguments:
            ffmpeg.run([*arguments, ffmpeg.url(drafts[-1])], folder, progress, duration_ms)
        # Minutes have passed, in which a file may have appeared.
        check_places(plan.outputs, force=force, protected=())
    return tuple(remarks)


def _plan(
    song: Song,
    path: Path,
    backing: Backing,
    video: Path | None,
    resolution: int,
    allow_missing_glyphs: bool,
    force: bool,
) -> _Plan:
    suffix, recording = path.suffix.lower(), song.recording or Recording("")
    if suffix not in KINDS:
        raise OutputError(f"Cannot tell what {path} should be; end it in one of {' '.join(KINDS)}.")
    if resolution not in RESOLUTIONS:
        raise OutputError(f"The resolution must be from {RESOLUTIONS[0]} to {RESOLUTIONS[-1]}.")
    inputs = files_of(recording) + [each for each in (backing, video) if isinstance(each, Path)]
    outputs = outputs_of(path, song, backing)
    check_places(outputs, force=force, protected=inputs)

    from_ms = rounded(recording.from_ms, STEP_MS)
    lines = [
        timed
        for timed in timed_lines(song)
        if timed.end_ms > from_ms and timed.start_ms < (recording.to_ms or timed.end_ms)
    ]
    if not lines:
        raise OutputError(f"Cannot write {path}: the song has no times yet, so align it first.")
    ends = [timed.end_ms if timed.ended else timed.start_ms for timed in lines]
    sung = max(lines[0].start_ms - from_ms, 0), max(ends) - from_ms
    remarks = []
    if left_out := len(song.lines) - len(lines):
        remarks.append(f"Left out {counted(left_out, 'line')} with no time in the recording.")

    see_through = suffix in videos.TRANSPARENT_SUFFIXES
    part = None
    if song.recording or backing or not see_through:
        part = Clip(audio_of(song), recording.track, from_ms, recording.to_ms)
    if isinstance(backing, Path):
        with open_track(backing):
            pass

    footage = _footage(song, suffix, video, part)
    if video:
        song = replace(song, style=replace(song.style, source_video=False))
    elif footage:
        song = replace(song, recording=replace(recording, picture=footage.size))
    if suffix == ".cdg":
        song, size = replace(song, style=cdg.fitted(song.style)), cdg.SIZE
    else:
        size = Size(*[round(side * resolution / 2160) * 2 for side in screen_size(song)])
    layout = _laid_out(song, size, remarks).shifted(-from_ms)
    remarks += _look_remarks(song.style, layout, allow_missing_glyphs)
    return _Plan(song, outputs, layout, part, footage, sung, remarks)


def _laid_out(song: Song, size: Size, remarks: list[str]) -> Layout:
    """A title often comes from a file's name, so no letter of it may stop a render."""
    layout = lay_out(song, size)
    if not (unfit := [letter for letter in layout.missing if letter in song.title + song.artist]):
        return layout
    remarks.append(f"No font can draw {' '.join(unfit)}, so the title card leaves that out.")
    without = dict.fromkeys(map(ord, unfit))
    title, artist = (text.translate(without).strip() for text in (song.title, song.artist))
    return lay_out(replace(song, title=title, artist=artist), size)


def _footage(song: Song, suffix: str, video: Path | None, part: Clip | None) -> Footage | None:
    has_background = suffix in (".mp4", ".mkv")
    if video:
        if not has_background:
            raise OutputError(f"A {suffix} file cannot have a video behind it.")
        if not (footage := footage_in(video)):
            raise SinglineError(f"{video} has no moving picture.")
        return footage._replace(looped=True)
    if part and has_background and song.style.source_video and not song.style.background_picture:
        footage = footage_in(part.path)
        return footage._replace(from_ms=part.from_ms) if footage else None
    return None


def _look_remarks(style: Style, layout: Layout, allow_missing_glyphs: bool) -> list[str]:
    remarks = layout.warnings(style.font)
    if layout.missing and not allow_missing_glyphs:
        cause = remarks[-1].removesuffix(".")
        raise SinglineError(f"{cause}; install one that can, or use --allow-missing-glyphs.")
    for what, name in (("background", style.background_picture), ("logo", style.logo)):
        if name and not picture_path(name):
            remarks.append(f"The {what} was chosen on another computer, so it is left out.")
    return remarks
