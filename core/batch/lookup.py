"""Missing lyrics from LRCLIB, which learns each song's title, artist and length."""

import os
import random
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from threading import Event

import httpx2
import msgspec

from singline.core.audio.decode import duration_ms
from singline.core.audio.tags import title_and_artist
from singline.core.base.errors import AudioError, SinglineError
from singline.core.base.progress import Progress
from singline.core.batch.items import Item, Status

ADDRESS = "https://lrclib.net"
PAUSE_S = 0.7  # LRCLIB asks for one request at a time, and about 90 a minute at most

_LONGEST_SONG_S = 3600  # it refuses any other length
_TIMEOUT_S = 30
_BUSY = (429, 503)
_TRIES = 8
_LONGEST_WAIT_S = 300
_MAX_BYTES = 2**21


class _Record(msgspec.Struct, rename="camel"):
    instrumental: bool
    plain_lyrics: str | None = None
    synced_lyrics: str | None = None


def look_up(items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    """The songs without lyrics, each as it stands after asking. An outage ends the asking."""
    missing = [item for item in items if item.status is Status.NO_LYRICS]
    trouble = ""
    with httpx2.Client(
        base_url=os.environ.get("SINGLINE_LRCLIB") or ADDRESS,
        headers={"User-Agent": f"Singline v{version('singline')}"},
        timeout=_TIMEOUT_S,
    ) as client:
        for done, item in enumerate(missing):
            progress.step("Looking up lyrics", done, len(missing))
            try:
                item = item._replace(note=trouble) if trouble else _asked(client, item, progress)
            except AudioError as error:
                item = item.ending(Status.FAILED, str(error))
            except SinglineError as error:
                trouble = str(error)
                item = item._replace(note=trouble)
            yield item


def _asked(client: httpx2.Client, item: Item, progress: Progress) -> Item:
    seconds = round(duration_ms(item.audio) / 1000)
    title, artist = (os.fsencode(t).decode(errors="ignore") for t in title_and_artist(item.audio))
    if not (title and artist):
        return item._replace(note="It cannot be looked up, since its tags name no artist.")
    if not 1 <= seconds <= _LONGEST_SONG_S:
        return item._replace(note="LRCLIB holds no songs of this length.")
    query = {"track_name": title, "artist_name": artist, "duration": str(seconds)}
    record = _get(client, query, progress) or _Record(instrumental=False)
    if text := (record.synced_lyrics or "").strip() or (record.plain_lyrics or "").strip():
        return item.ending(Status.WAITING)._replace(fetched=text)
    if record.instrumental:
        return item.ending(Status.INSTRUMENTAL)
    return item._replace(note=f'LRCLIB does not have "{title}" by {artist} at this length.')


def _get(client: httpx2.Client, query: dict[str, str], progress: Progress) -> _Record | None:
    wait_s = PAUSE_S
    for _ in range(_TRIES):
        _sleep(wait_s, progress)
        try:
            with client.stream("GET", "/api/get", params=query) as answer:
                if answer.status_code not in _BUSY:
                    return _record(answer)
        except httpx2.HTTPError as error:
            raise SinglineError("LRCLIB cannot be reached.") from error
        # It bans those who come back before the time that it names.
        asked = answer.headers.get("Retry-After", "")
        wait_s = int(asked) * random.uniform(1, 1.3) if asked.isdecimal() else 2 * wait_s
        if wait_s > _LONGEST_WAIT_S:
            break
    raise SinglineError("LRCLIB is too busy; try again later.")


def _record(answer: httpx2.Response) -> _Record | None:
    if answer.status_code in (400, 404):  # it makes nothing of the names, or lacks the song
        return None
    body = next(answer.iter_bytes(_MAX_BYTES), b"")
    try:
        return msgspec.json.decode(body, type=_Record)
    except ValueError as error:
        message = f"LRCLIB's answer makes no sense (HTTP {answer.status_code})."
        raise SinglineError(message) from error


def _sleep(seconds: float, progress: Progress) -> None:
    with progress.interrupting((cancelled := Event()).set):
        cancelled.wait(seconds)
