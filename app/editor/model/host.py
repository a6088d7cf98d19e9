"""The model's process: it answers each request on a thread of its own until its input ends."""

import os
import pickle
import signal
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING

import numpy as np

from singline.app.editor.faults import sentence
from singline.app.editor.model.wire import Evidence, Sender
from singline.core.base.errors import Cancelled, ModelError
from singline.core.base.progress import Progress
from singline.core.song.document import Line, Recording, Song
from singline.core.song.parts import changed_lines
from singline.core.tasks.align import cached_aligner, check_lyrics, listen, pending_download

if TYPE_CHECKING:
    from singline.core.align.aligner import Aligner


class Host:
    """Holds the hearing of the recording that was last asked for."""

    def __init__(self) -> None:
        self._held: tuple[Recording | None, Aligner] | None = None

    def recall(self, progress: Progress, song: Song) -> Evidence | None:
        aligner = cached_aligner(song)
        return aligner and self._hold(progress, song, aligner)

    def warm(self, progress: Progress, song: Song) -> None:
        self._aligner(song).warm(song)

    def download(self, progress: Progress, song: Song, model: str) -> tuple[str, int] | None:
        check_lyrics(song)
        pending = pending_download(song, model)
        return pending and (pending.model, pending.size_bytes)

    def listen(self, progress: Progress, song: Song, model: str) -> Evidence:
        return self._hold(progress, song, listen(song, progress, model=model))

    def align(self, progress: Progress, song: Song, line_ids: Sequence[int] | None) -> Song:
        return self._aligner(song).align(song, progress, line_ids)

    def resolve(self, progress: Progress, song: Song, line_ids: Sequence[int]) -> dict[int, Line]:
        solved = self._aligner(song).resolve(song, line_ids)
        changed = changed_lines(song, solved)
        return {line.id: line for line in solved.lines if line.id in changed}

    def _hold(self, progress: Progress, song: Song, aligner: "Aligner") -> Evidence:
        start_ms, step_ms, values = aligner.activity()
        heard = [(each.start_ms, each.end_ms, each.text) for each in aligner.heard()]
        progress.check()  # a cancelled request is for a song that is no longer open
        self._held = song.recording, aligner
        return Evidence(start_ms, step_ms, np.asarray(values, np.float32), heard)

    def _aligner(self, song: Song) -> "Aligner":
        if self._held is None or self._held[0] != song.recording:
            if (aligner := cached_aligner(song)) is None:
                raise ModelError("The model has not heard this recording yet; press Align.")
            self._held = song.recording, aligner
        return self._held[1]


def serve() -> None:
    # The pipes move aside, where no library's printing and no child process can reach them.
    requests, sender = os.fdopen(os.dup(0), "rb"), Sender(os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides when to stop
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
        Thread(target=answer, args=(number, name, arguments)).start()

    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            number, name, arguments = pickle.load(requests)
            if name != "cancel":
                begin(number, name, arguments)
            elif progress := running.get(number):
                progress.cancel()
    for progress in list(running.values()):
        progress.cancel()


if __name__ == "__main__":
    serve()
