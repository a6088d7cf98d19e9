"""The model's process: it answers each request on a thread of its own until its input ends."""

import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Lock, Thread
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from singline.app.editor.model.wire import Evidence, Sender, sound_of
from singline.core.base.errors import Cancelled, ModelError, sentence
from singline.core.base.progress import Progress
from singline.core.models.catalog import AUTO
from singline.core.models.fetching.prepare import Download
from singline.core.models.hearing import Hearing
from singline.core.song.document import Line, Recording, Song
from singline.core.song.parts import changed_lines
from singline.core.tasks.align import (
    aligner_for,
    check_lyrics,
    hearing_downloads,
    hearing_of,
    recalled_hearing,
)

if TYPE_CHECKING:
    from singline.core.align.aligner import Aligner

_CLEARING_UP_S = 3


class _Held(NamedTuple):
    recording: Recording | None
    aligner: "Aligner"


class Host:
    """Holds the hearing of the recording that was last asked for."""

    def __init__(self) -> None:
        self._held: _Held | None = None
        self._resolving = Lock()
        self._turns: dict[str | None, Lock] = {}

    def recall(self, progress: Progress, song: Song) -> Evidence | None:
        held = self._holding(song, song.model)
        hearing = held.hearing if held else recalled_hearing(song)
        return self._hold(progress, song, hearing) if hearing else None

    def warm(self, progress: Progress, song: Song) -> None:
        self._aligner(song).warm(song)

    def downloads(self, progress: Progress, song: Song, model: str) -> list[Download]:
        check_lyrics(song)
        return [] if self._suited(song, model) else hearing_downloads(song, model)

    def listen(self, progress: Progress, song: Song, model: str) -> Evidence:
        held = self._suited(song, model)
        hearing = held.hearing if held else hearing_of(song, progress, model=model, device="auto")
        return self._hold(progress, song, hearing)

    def align(self, progress: Progress, song: Song, line_ids: Sequence[int] | None) -> Song:
        return self._aligner(song).align(song, progress, line_ids)

    def resolve(self, progress: Progress, song: Song, line_ids: Sequence[int]) -> dict[int, Line]:
        with self._resolving:  # in turn, so that those that were superseded need never run
            progress.check()
            solved = self._aligner(song).resolve(song, line_ids)
        changed = changed_lines(song, solved)
        return {line.id: line for line in solved.lines if line.id in changed}

    def run(self, progress: Progress, work: Callable[[Progress], object]) -> object:
        return work(progress)

    def ask(self, progress: Progress, question: Callable[[], object]) -> object:
        return question()

    def _hold(self, progress: Progress, song: Song, hearing: Hearing) -> Evidence:
        # Align may be pressed while the same hearing is still being recalled.
        with self._turns.setdefault(hearing.key, Lock()):
            aligner = self._holding(song)
            if aligner is None or aligner.hearing.key != hearing.key:
                aligner = aligner_for(hearing, song)
            start_ms, step_ms, values = aligner.activity()
            heard = [(each.start_ms, each.end_ms, each.text) for each in aligner.heard()]
            progress.check()  # a cancelled request is for a song that is no longer open
            self._held = _Held(sound_of(song), aligner)
        return Evidence(start_ms, step_ms, np.asarray(values, np.float32), heard)

    def _holding(self, song: Song, model: str | None = None) -> "Aligner | None":
        """The hearing in hand, if it is of this recording and by this model, or by any."""
        held = self._held
        fits = held and held.recording == sound_of(song)
        return (
            held.aligner if held and fits and model in (None, held.aligner.hearing.model) else None
        )

    def _suited(self, song: Song, choice: str) -> "Aligner | None":
        model = song.model if choice == AUTO else choice
        return self._holding(song, model) if model else None

    def _aligner(self, song: Song) -> "Aligner":
        """From the cache again, if the process had to be started anew."""
        if aligner := self._holding(song):
            return aligner
        if (hearing := recalled_hearing(song)) is None:
            raise ModelError("The model has not heard this recording yet; press Align.")
        self._held = _Held(sound_of(song), aligner := aligner_for(hearing, song))
        return aligner


def serve() -> None:
    # The pipes move aside, where no library's printing and no child process can reach them.
    requests, sender = os.fdopen(os.dup(0), "rb"), Sender(os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides when to stop
    if sys.platform != "win32":
        os.nice(10)  # on two cores, the window must win them whenever it wants one
    threadpool_limits(1, "blas")  # its threads spin while they wait for a core that is taken
    host = Host()
    running: dict[int, Progress] = {}

    def reply(number: int, kind: str, value: object) -> None:
        with suppress(OSError):
            sender.send(number, kind, value)

    def answer(number: int, name: str, arguments: tuple[object, ...]) -> None:
        try:
            reply(number, "result", getattr(host, name)(running[number], *arguments))
        except Cancelled:
            pass
        except Exception as error:
            reply(number, "error", sentence(error))
        finally:
            del running[number]

    def begin(number: int, name: str, arguments: tuple[object, ...]) -> None:
        running[number] = Progress(
            lambda step: reply(number, "step", step), lambda text: reply(number, "notice", text)
        )
        Thread(target=answer, args=(number, name, arguments), daemon=True).start()

    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            number, name, arguments = pickle.load(requests)
            if name != "cancel":
                begin(number, name, arguments)
            elif progress := running.get(number):
                progress.cancel()
    for progress in list(running.values()):
        progress.cancel()
    deadline = time.monotonic() + _CLEARING_UP_S
    while running and time.monotonic() < deadline:
        time.sleep(0.02)
    os._exit(0)  # whatever still runs cannot be cancelled, and writes nothing


if __name__ == "__main__":
    serve()
