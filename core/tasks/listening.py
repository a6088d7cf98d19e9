"""How a user wants a song listened to, and the jobs that follow from that.

Each job refuses what it can before it separates or listens. They import their work when they
run, since the window and the commands hold these choices long before.
"""

from pathlib import Path
from typing import NamedTuple

from singline.core.base.progress import Progress
from singline.core.models.catalog import AUTO, model_name
from singline.core.song.document import Song


class Listening(NamedTuple):
    model: str = AUTO
    language: str | None = None  # else the song's own, or else it is detected
    device: str = "auto"
    use_cache: bool = True
    separate: bool = False
    separator: str | None = None  # naming one asks for separation too
    vocals: Path | None = None

    def check(self) -> None:
        """Refuse now a misspelt name, which no song could get past."""
        from singline.core.models.separation.separators import separator_name
        from singline.core.tasks.align import language_code

        language_code(self.language or "")
        if self.model != AUTO:
            model_name(self.model)
        if self.separator:
            separator_name(self.separator)

    def align(self, song: Song, progress: Progress) -> Song:
        from singline.core.tasks.align import align_song, check_lyrics

        check_lyrics(song)
        song = self.applied_to(song, progress)
        return align_song(
            song, progress, model=self.model, device=self.device, use_cache=self.use_cache
        )

    def transcribe(self, song: Song, progress: Progress) -> Song:
        from singline.core.tasks.transcribe import check_language, transcribe_song

        check_language(self.model, self.language)
        song = self.applied_to(song, progress)
        return transcribe_song(
            song, progress, model=self.model, device=self.device, use_cache=self.use_cache
        )

    def find_notes(self, song: Song, progress: Progress, *, fresh: bool = False) -> Song:
        """A song whose words have no times is aligned first."""
        from singline.core.tasks.melody import add_notes
        from singline.core.tasks.report import summary

        if any(word.start for word in song.words):
            song = self.applied_to(song, progress)
        else:
            song = self.align(song, progress)
            for line in summary(song):
                progress.notice(line)
        model, device, use_cache = self.model, self.device, self.use_cache
        return add_notes(
            song, progress, fresh=fresh, model=model, device=device, use_cache=use_cache
        )

    def applied_to(self, song: Song, progress: Progress) -> Song:
        """In this language, and heard through its vocals if that is asked, which may be slow."""
        from singline.core.tasks.align import in_language
        from singline.core.tasks.separate import as_heard

        self.check()
        song = in_language(song, self.language)
        return as_heard(song, progress, self.separate, self.vocals, self.separator, self.device)
