"""One song of a batch. `time_item` may run anywhere and writes nothing; `settle` writes."""

from typing import NamedTuple

from msgspec.structs import replace

from singline.core.base.errors import AudioError, SinglineError
from singline.core.base.progress import Progress
from singline.core.batch import ledger
from singline.core.batch.items import Item, Options, Status
from singline.core.batch.plan import obstacle
from singline.core.batch.spread import Failure
from singline.core.batch.verdict import doubt
from singline.core.formats.registry import read_embedded
from singline.core.models.listen import Download
from singline.core.song.document import Song
from singline.core.song.stems import Stems
from singline.core.tasks.align import attach_audio, hearing_downloads, in_language
from singline.core.tasks.export import encode, wants_notes
from singline.core.tasks.load import Loaded, load_song
from singline.core.tasks.outputs import Outputs
from singline.core.tasks.recording import recording_of

_SAME_LENGTH_MS = 100


class Timed(NamedTuple):
    data: bytes  # of the output, or of the project where there is a doubt
    doubt: str
    sound: str


def time_item(options: Options, item: Item, progress: Progress) -> Timed:
    progress.step("Reading audio")
    given, problems = _given(options, item)
    for problem in problems:
        progress.notice(f"{item.lyrics or item}: {problem}")
    listening, has_times = options.listening, _has_word_times(given)
    song = given if has_times else listening.align(_unbound(given), progress)
    sound = ledger.sound_digest(item.audio)
    if reason := doubt(song, given):
        return Timed(encode(song, item.project)[0], reason, sound)
    if has_times and wants_notes(song, [item.output], options.format):
        song = listening.applied_to(song, progress)
    outputs = Outputs((item.output,), options.format)
    song = outputs.with_notes(song, progress, use_cache=listening.use_cache)
    return Timed(encode(song, item.output, format=options.format)[0], "", sound)


def downloads_for(options: Options, item: Item, progress: Progress) -> list[Download]:
    """What `time_item` would have to fetch first."""
    song = _given(options, item).song
    if _has_word_times(song):
        return []
    return hearing_downloads(_unbound(song), options.listening.model, options.listening.device)


def settle(options: Options, item: Item, result: Timed | Failure) -> Item:
    if isinstance(result, Failure):
        return item.ending(Status.FAILED, result.message)
    item = item._replace(inputs=item.inputs._replace(sound=result.sound))
    try:
        return _hold(item, result) if result.doubt else _write(item, result, force=options.force)
    except SinglineError as error:
        return item.ending(Status.FAILED, str(error))


def _hold(item: Item, timed: Timed) -> Item:
    note = timed.doubt
    if item.output != item.project and item.output.exists():
        note += f" The earlier {item.output.name} is still there."
    if not obstacle(item.project, force=False):
        ledger.write(item.project, timed.data, item.inputs, note)
    return item.ending(Status.HELD, note)


def _write(item: Item, timed: Timed, *, force: bool) -> Item:
    # Asked again, since the user may have saved a file here while the song was being timed.
    if reason := obstacle(item.output, force=force):
        return item.ending(Status.LEFT_ALONE, reason)
    ledger.write(item.output, timed.data, item.inputs, "")
    if item.project != item.output:
        ledger.withdraw(item.project)
    return item.ending(Status.WRITTEN)


def _given(options: Options, item: Item) -> Loaded:
    song, problems = (
        load_song(item.lyrics) if item.lyrics else read_embedded(item.audio, item.fetched, [])
    )
    attached = attach_audio(in_language(song, options.listening.language), item.audio)
    then, now = song.recording and song.recording.duration_ms, recording_of(attached).duration_ms
    if then and abs(now - then) > _SAME_LENGTH_MS and _has_word_times(song):
        raise AudioError(
            f"{item.lyrics} was timed against another recording; open it to mend that."
        )
    return Loaded(options.look.applied_to(attached), problems)


def _has_word_times(song: Song) -> bool:
    """Then someone has done the work, and their times are kept."""
    phrases = [line for line in song.lines if line.words[1:]] or song.lines
    return 2 * sum(line.words[-1].start is not None for line in phrases) > len(phrases)


def _unbound(song: Song) -> Song:
    """A project in a library may be anyone's, so the models that it names are not fetched."""
    return replace(song, model=None, recording=replace(recording_of(song), stems=Stems()))
