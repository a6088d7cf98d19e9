"""Undo and redo, as snapshots that share their unchanged lines."""

from collections.abc import Callable
from typing import NamedTuple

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
    run: object = None  # edits in a row with the same run, such as one drag's, are one step


class History(NamedTuple):
    now: Snapshot
    past: tuple[Snapshot, ...] = ()
    future: tuple[Snapshot, ...] = ()

    def commit(self, step: Snapshot) -> "History":
        if step.song == self.now.song:
            return self
        if step.run is not None and step.run is self.now.run and self.past:
            first = step._replace(selection=self.now.selection)
            return self.undo()._replace(future=()).commit(first)
        return History(step, (*self.past[1 - MAX_STEPS :], self.now))

    def revise(self, run: object, change: Callable[[Song], Song]) -> "History":
        """Apply what an edit led to, later, to its own step and to all that came after."""
        steps = [*self.past, self.now, *self.future]
        first = next((at for at, step in enumerate(steps) if step.run is run), len(steps))
        steps[first:] = [step._replace(song=change(step.song)) for step in steps[first:]]
        at = len(self.past)
        return History(steps[at], tuple(steps[:at]), tuple(steps[at + 1 :]))

    def undo(self) -> "History":
        if not self.past:
            return self
        return History(self.past[-1], self.past[:-1], (self.now, *self.future))

    def redo(self) -> "History":
        if not self.future:
            return self
        return History(self.future[0], (*self.past, self.now), self.future[1:])
