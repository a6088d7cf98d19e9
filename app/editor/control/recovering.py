"""Offering the unsaved work of windows that were killed."""

from functools import partial

from singline.app.editor.control.files import Files
from singline.app.editor.control.saving import Saving
from singline.app.editor.disk import modified
from singline.app.editor.messages import Messages
from singline.app.editor.recovery import Orphan, Recovery


class Recovering:
    def __init__(
        self, recovery: Recovery, files: Files, saving: Saving, messages: Messages
    ) -> None:
        self._recovery, self._files = recovery, files
        self._saving, self._messages = saving, messages

    def offer(self) -> None:
        for number, orphan in enumerate(self._recovery.orphans()):
            topic = f"recovery {number}"
            choices = {
                "Recover": partial(self._recover, orphan, topic),
                "Discard": partial(self._discard, orphan, topic),
            }
            text = f"Singline stopped before the changes to “{orphan.name}” were saved."
            self._messages.banner(topic, text, choices)

    def _recover(self, orphan: Orphan, topic: str) -> None:
        if self._saving.may_close():
            self._files.show(orphan.song, orphan.project, unsaved=True)
            if (modified(orphan.project) or 0) > orphan.modified:  # it was saved again since
                self._saving.distrust_file()
            self._recovery.adopt(orphan)
            self._messages.withdraw(topic)

    def _discard(self, orphan: Orphan, topic: str) -> None:
        orphan.discard()
        self._messages.withdraw(topic)
