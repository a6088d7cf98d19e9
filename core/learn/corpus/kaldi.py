"""A split as a Kaldi data directory. Each song counts as one speaker."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from singline.core.base.files import make_folder, replacing
from singline.core.learn.corpus.dataset import Row

_TABLES = ("wav.scp", "segments", "text", "utt2spk", "spk2utt")


def table_files(corpus: Path, split: str) -> list[Path]:
    return [corpus / "kaldi" / split / name for name in _TABLES]


@contextmanager
def writing_tables(
    corpus: Path, split: str
) -> Iterator[Callable[[Path, float, Sequence[Row]], None]]:
    """Gives a function that appends a song: its WAV file, the time at which that begins, its rows.

    Kaldi needs sorted tables, so songs and their rows must come in the order of their ids.
    """
    paths = table_files(corpus, split)
    make_folder(paths[0].parent)
    with ExitStack() as stack:
        drafts = [stack.enter_context(replacing(path)) for path in paths]
        files = [stack.enter_context(d.open("w", encoding="utf-8", newline="\n")) for d in drafts]
        recordings, segments, text, speakers, utterances = files

        def append(wav: Path, origin: float, rows: Sequence[Row]) -> None:
            song = wav.stem
            print(song, wav.resolve(), file=recordings)
            print(song, *[row.id for row in rows], file=utterances)
            for row in rows:
                times = f"{row.start - origin:.3f} {row.end - origin:.3f}"
                print(row.id, song, times, file=segments)
                print(row.id, row.text, file=text)
                print(row.id, song, file=speakers)

        yield append
