"""The window's end of the model's process. Calls block, so they belong in a job."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any, TypeVar, cast

from singline.app.editor.model.wire import Evidence, Sender
from singline.core.base.errors import ModelError
from singline.core.base.progress import Progress
from singline.core.song.document import Song
from singline.core.song.parts import excerpt

if TYPE_CHECKING:
    from singline.core.models.fetching.prepare import Download

T = TypeVar("T")
_STOPPED = "The model stopped unexpectedly, perhaps for lack of memory; nothing of yours was lost."


class ModelProcess:
    """Started by the first call, and again by the next one if it has died."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._child: _Child | None = None

    def recall(self, song: Song, progress: Progress) -> Evidence | None:
        """Take up the song's hearing, if it is in the cache."""
        return cast(Evidence | None, self._call("recall", progress, song))

    def warm(self, song: Song, progress: Progress) -> None:
        self._call("warm", progress, song)

    def downloads(self, song: Song, model: str, progress: Progress) -> "list[Download]":
        """What `listen` would have to fetch."""
        return cast("list[Download]", self._call("downloads", progress, song, model))

    def listen(self, song: Song, model: str, progress: Progress) -> Evidence:
        return cast(Evidence, self._call("listen", progress, song, model))

    def align(self, song: Song, line_ids: Sequence[int] | None, progress: Progress) -> Song:
        return cast(Song, self._call("align", progress, song, line_ids))

    def resolve(self, song: Song, line_ids: Sequence[int], progress: Progress) -> Song:
        return song.with_lines(self._call("resolve", progress, excerpt(song, line_ids), line_ids))

    def run(self, work: Callable[[Progress], T], progress: Progress) -> T:
        """Any task of the core: a module's function, or a `partial` of one."""
        return cast(T, self._call("run", progress, work))

    def ask(self, question: Callable[[], T], progress: Progress) -> T:
        """The same for a function that reports no progress."""
        return cast(T, self._call("ask", progress, question))

    def close(self) -> None:
        with self._lock:
            if self._child:
                self._child.close()
            self._child = None

    def _call(self, name: str, progress: Progress, *arguments: object) -> Any:
        with self._lock:
            progress.check()
            if self._child is None or self._child.ended:
                self._child = _Child()
            child = self._child
        return child.call(name, progress, arguments)


class _Child:
    def __init__(self) -> None:
        # -P keeps the current folder, which may hold anything, off the import path.
        command = [sys.executable, "-P", "-m", "singline.app.editor.model.host"]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        assert self._process.stdin
        self._sender = Sender(self._process.stdin)
        self._numbers = count()
        self._waiting: dict[int, SimpleQueue[tuple[str, Any]]] = {}
        self.ended = False
        Thread(target=self._receive, daemon=True).start()

    def call(self, name: str, progress: Progress, arguments: tuple[object, ...]) -> Any:
        number = next(self._numbers)
        replies = self._waiting[number] = SimpleQueue()
        kind = ""
        try:
            with progress.interrupting(lambda: replies.put(("cancelled", None))):
                self._sender.send(number, name, arguments)
                while True:
                    kind, value = replies.get()
                    if kind == "step":
                        progress.step(*value)
                    elif kind == "notice":
                        progress.notice(value)
                    elif kind == "error":
                        raise ModelError(value)
                    else:
                        return value
        except (OSError, ValueError) as error:
            raise ModelError(_STOPPED) from error
        finally:
            del self._waiting[number]
            if kind not in ("result", "error"):
                with suppress(OSError, ValueError):
                    self._sender.send(number, "cancel", ())

    def close(self) -> None:
        """At the end of its input the process cancels its work and leaves."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def _receive(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                number, kind, value = pickle.load(pipe)
                if replies := self._waiting.get(number):
                    replies.put((kind, value))
        self.ended = True
        self.close()
        for replies in list(self._waiting.values()):
            replies.put(("error", _STOPPED))
        self._process.wait()
