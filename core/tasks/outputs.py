"""The files that one job is to write: checked before its slow work, and written after."""

from pathlib import Path
from typing import NamedTuple, Self

from singline.core.base.places import check_places
from singline.core.base.progress import Progress
from singline.core.formats import plain
from singline.core.song.document import Song
from singline.core.song.project import SUFFIX
from singline.core.tasks.export import check_outputs, export, wants_notes, with_bpm


class Outputs(NamedTuple):
    paths: tuple[Path, ...]
    format: str | None = None
    force: bool = False

    def check(
        self,
        lyrics: Path | None,
        audio: Path | None = None,
        vocals: Path | None = None,
        *,
        table: Path | None = None,
    ) -> None:
        """Against the job's inputs. `table` is one more output, which holds no song."""
        inputs = [path for path in (audio, lyrics, vocals) if path]
        # A project may be written over itself, since that leaves a backup.
        protected = [path for path in inputs if path.suffix.lower() != SUFFIX]
        check_outputs(self.paths, format=self.format, force=self.force, protected=protected)
        if table:
            check_places([table], force=self.force, protected=inputs)
            check_places([*self.paths, table], force=self.force, protected=())

    def with_plain_text(self) -> Self:
        """A `.txt` file will be plain lyrics, not a chart, unless a format is named."""
        if any(path.suffix.lower() in plain.FORMAT.suffixes for path in self.paths):
            return self._replace(format=self.format or plain.FORMAT.name)
        return self

    def with_notes(self, song: Song, progress: Progress, *, use_cache: bool = True) -> Song:
        """With the notes that these files need. Most need none, and import no pitch tracker."""
        if not wants_notes(song, self.paths, self.format):
            return song
        from singline.core.tasks.melody import with_notes_for

        return with_notes_for(song, self.paths, self.format, progress, use_cache=use_cache)

    def write(self, song: Song, progress: Progress) -> None:
        """Notices name each file, and what it lost."""
        for path in self.paths:
            report_written(path, export(song, path, format=self.format, force=self.force), progress)

    def write_charts(self, song: Song, bpm: float | None, progress: Progress) -> None:
        """As `with_bpm` would have them. A project keeps no such wish."""
        for path in self.paths:
            as_asked = song if path.suffix.lower() == SUFFIX else with_bpm(song, bpm)
            self._replace(paths=(path,)).write(as_asked, progress)


def report_written(path: Path, remarks: tuple[str, ...], progress: Progress) -> None:
    for remark in remarks:
        progress.notice(f"{path}: {remark}")
    progress.notice(f"Wrote {path}.")
