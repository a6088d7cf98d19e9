"""Where each line and word stands in the typed sheet, for linking text and timeline."""

from typing import NamedTuple

from singline.core.song.document import Line, Song
from singline.core.song.parts import Part


class TextRange(NamedTuple):
    row: int
    start: int  # in code points
    end: int


class SheetMap:
    def __init__(self, song: Song) -> None:
        self.rows = song.sheet_rows
        self._row_of = {row.id: at for at, rows in enumerate(self.rows) for row in rows}

    def types_as(self, other: "SheetMap") -> bool:
        """Whether both have the same text. Quick where they share most rows."""
        return len(self.rows) == len(other.rows) and all(
            ours == theirs or [row.typed for row in ours] == [row.typed for row in theirs]
            for ours, theirs in zip(self.rows, other.rows, strict=True)
        )

    def words(self, row: int) -> list[tuple[Part, TextRange]]:
        found, column = [], 0
        for line in self.rows[row] if row < len(self.rows) else []:
            if isinstance(line, Line):
                at = column + len(line.prefix)
                for word in line.words:
                    end = at + len(word.typed or word.text)
                    found.append((Part(line.id, word.id), TextRange(row, at, end)))
                    at = end + len(word.space)
            column += len(line.typed)
        return found

    def range_of(self, part: Part) -> TextRange | None:
        """A syllable gives its word's range. A repeat that was not typed out has none."""
        if (row := self._row_of.get(part.line_id)) is None:
            return None
        whole = part._replace(syllable=None)
        ranges = [found for word, found in self.words(row) if whole.holds(word)]
        return TextRange(row, ranges[0].start, ranges[-1].end) if ranges else None

    def word_at(self, row: int, column: int) -> Part | None:
        """The last word that starts at or before a column, or else the row's first."""
        words = self.words(row)
        before = [part for part, found in words if found.start <= column]
        return before[-1] if before else words[0][0] if words else None
