"""Undo and redo, as snapshots that share their unchanged lines."""

from typing import NamedTuple, Self

from singline.core.song.document import Song
from singline.core.song.parts import Part

MAX_STEPS = 1000


class Selection(NamedTuple):
    anchor: Part
    focus: Part  # the end that the keys move


class Snapshot(NamedTuple):
    song: Song
    label: str = ""  # of the edit that led here
    selection: Selection | None = None  # when that edit was made


class History(NamedTuple):
    now: Snapshot
    past: tuple[Snapshot, ...] = ()
    future: tuple[Snapshot, ...] = ()

    def commit(self, step: Snapshot) -> Self:
        if step.song == self.now.song:
            return self
        return self._replace(now=step, past=(*self.past[1 - MAX_STEPS :], self.now), future=())

    def amend(self, song: Song) -> Self:
        """Make a change part of the last step."""
        return self._replace(now=self.now._replace(song=song))

    def undo(self) -> Self:
        if not self.past:
            return self
        return self._replace(
            now=self.past[-1], past=self.past[:-1], future=(self.now, *self.future)
        )

    def redo(self) -> Self:
        if not self.future:
            return self
        return self._replace(
            now=self.future[0], past=(*self.past, self.now), future=self.future[1:]
        )
