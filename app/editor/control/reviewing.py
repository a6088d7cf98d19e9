"""Going through what the model doubts, and the fix for each finding."""

from collections.abc import Callable
from functools import partial
from itertools import count

from singline.app.editor.control.editing import Editing
from singline.app.editor.control.listening import Listening
from singline.app.editor.control.modelling import Depth, Modelling
from singline.app.editor.messages import Messages
from singline.app.editor.panes.entries import Entry
from singline.app.editor.session import Session
from singline.app.editor.timeline.view import View
from singline.core.base.clock import clock_text
from singline.core.base.wording import counted
from singline.core.song.document import Aside, AsideKind, Finding, FindingKind, Line, Song
from singline.core.song.parts import Level, Part, changed_lines
from singline.core.song.restructure import insert_lines
from singline.core.song.review import accept, dismiss, flagged_lines, open_findings

_RUN_UP_MS = 400


class Reviewing:
    def __init__(
        self,
        session: Session,
        editing: Editing,
        modelling: Modelling,
        listening: Listening,
        view: View,
        messages: Messages,
    ) -> None:
        self._session, self._editing, self._modelling = session, editing, modelling
        self._listening, self._view, self._messages = listening, view, messages
        self._shown: int | None = None

    def doubtful(self) -> list[int]:
        """The lines still to check, in the order of the sheet."""
        blocks, flagged = self._session.blocks, flagged_lines(self._session.song)
        return [
            line_id
            for line_id, each in blocks.by_id.items()
            if each.doubtful
            or line_id in flagged
            or (blocks.timed and each.start_ms is None and not each.line.reviewed)
        ]

    def step(self, step: int) -> None:
        """Go to the next doubtful line, or the one before, round the song."""
        order, doubtful = list(self._session.blocks.by_id)[::step], set(self.doubtful())
        if not doubtful:
            self._messages.say("No doubtful line is left.")
            return
        here = order.index(self._session.focus.line_id)
        # Before anything has been checked, the line that the song opened on counts too.
        fresh = self._shown != order[here] and self._session.focus == self._first_word()
        ahead = order[here + (not fresh) :] + order
        self.show_line(next(line_id for line_id in ahead if line_id in doubtful))
        self._messages.say(f"{counted(len(doubtful), 'line')} to check. Enter accepts this one.")

    def show_line(self, line_id: int) -> None:
        """Select its first doubtful word, and play it."""
        each = self._session.blocks.by_id[line_id]
        doubted = [block.part for block in each.levels[Level.WORD] if block.doubtful]
        self._shown = line_id
        self._session.select(doubted[0] if doubted else Part(line_id, each.line.words[0].id))
        if each.start_ms is not None:
            self._listening.play_lines(_RUN_UP_MS)

    def accept(self, *line_ids: int) -> None:
        self._editing.apply("Accept", lambda song: accept(song, line_ids or self._session.line_ids))

    def accept_and_go_on(self) -> None:
        self.accept()
        self.step(1)

    def announce(self) -> None:
        left = len(self.doubtful())
        advice = f"{counted(left, 'line')} to check: N goes to the next."
        self._messages.say(f"Aligned. {advice if left else 'No line is doubtful.'}")

    def entries(self) -> list[Entry]:
        song, blocks = self._session.song, self._session.blocks
        found = [self._finding(each) for each in open_findings(song)]
        flagged = flagged_lines(song)
        for line_id in self.doubtful():
            each, show = blocks.by_id[line_id], partial(self.show_line, line_id)
            if line_id in flagged:
                continue
            if each.start_ms is None:
                align = partial(self._modelling.realign, [line_id])
                found.append(Entry("Untimed", each.line.text, {"Align": align}, show, urgent=True))
            else:
                fixes: dict[str, Callable[[], object]] = {"Accept": partial(self.accept, line_id)}
                heading = f"Doubtful · {clock_text(each.start_ms)}"
                found.append(Entry(heading, each.line.text, fixes, show, urgent=True))
        for row in song.rows:
            if isinstance(row, Aside) and row.kind is not AsideKind.BLANK:
                sing = partial(self._editing.overrule, [row.id])
                heading = f"Set aside · {row.kind}"
                found.append(Entry(heading, row.text.strip(), {"It is sung": sing}))
        return found

    def _first_word(self) -> Part:
        line = self._session.song.lines[0]
        return Part(line.id, line.words[0].id)

    def _finding(self, finding: Finding) -> Entry:
        line_ids = [i for i in finding.line_ids if i in self._session.blocks.by_id]
        fixes: dict[str, Callable[[], object]] = {}
        if finding.kind is FindingKind.NOT_IN_SHEET and (line_ids or finding.heard.strip()):
            name = "Insert repeat" if line_ids else "Insert as heard"
            fixes[name] = partial(self._insert, finding, line_ids)
        elif finding.kind is FindingKind.NOT_SUNG and line_ids:
            fixes["Set aside"] = partial(self._set_aside, finding, line_ids)
        elif finding.kind is FindingKind.AUDIO_CHANGED and line_ids:
            fixes["Re-align"] = partial(self._realign, finding, line_ids)
        fixes["Dismiss"] = partial(
            self._editing.apply, "Dismiss", partial(dismiss, finding=finding)
        )
        when = "" if finding.start_ms is None else f" · {clock_text(finding.start_ms)}"
        show = partial(self._show_finding, finding, line_ids)
        return Entry(finding.kind.capitalize() + when, finding.message, fixes, show, urgent=True)

    def _show_finding(self, finding: Finding, line_ids: list[int]) -> None:
        if line_ids and finding.kind is not FindingKind.NOT_IN_SHEET:
            self._session.select(Part(line_ids[-1]), Part(line_ids[0]))
        if finding.start_ms is not None and finding.end_ms is not None:
            self._view.reveal(finding.start_ms, finding.end_ms)
            self._listening.audition(finding.start_ms - _RUN_UP_MS, finding.end_ms + _RUN_UP_MS)

    def _insert(self, finding: Finding, line_ids: list[int]) -> None:
        from singline.core.text.words import split_words

        session, run = self._session, object()
        before = session.song
        lines = [session.blocks.by_id[line_id].line for line_id in line_ids]
        lines = lines or [Line(0, split_words(finding.heard, before.language, count()))]

        def insert(song: Song) -> Song:
            return insert_lines(dismiss(song, finding), finding.start_ms or 0, lines)

        session.edit("Insert Lines", insert, run)
        added = [i for i in changed_lines(before, session.song) if i >= before.next_id]
        session.select(Part(added[-1]), Part(added[0]))
        self._modelling.mend(run, added, Depth.ALIGN)

    def _set_aside(self, finding: Finding, line_ids: list[int]) -> None:
        self._editing.overrule(line_ids)
        now = self._session.history.now
        self._session.edit(now.label, partial(dismiss, finding=finding), now.run)

    def _realign(self, finding: Finding, line_ids: list[int]) -> None:
        self._modelling.realign(line_ids)
        self._editing.apply("Dismiss", partial(dismiss, finding=finding))
