"""A corpus as a Hugging Face dataset: a Parquet file for each split, with the sound inside."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from singline.core.base.errors import FormatError, SinglineError
from singline.core.base.extras import needing
from singline.core.base.files import make_folder, replacing, write_atomically
from singline.core.learn.corpus.sound import wav_samples
from singline.core.learn.corpus.splits import TRAIN
from singline.core.models.hearing import RATE, Floats

with needing("train", "A corpus"):
    import pyarrow as pa
    from pyarrow import parquet

_CARD = """---
configs:
- config_name: default
  data_files:
{files}---

Segments of singing with their lyrics, made by `singline corpus`. Each row's `audio` holds a
16 kHz mono WAV file. The recordings and lyrics keep their own copyrights.
"""


class Row(NamedTuple):
    id: str
    text: str
    lyrics: str
    translation: str | None
    language: str
    song: str
    start: float  # seconds
    end: float
    score: float


class Utterance(NamedTuple):
    """Something to learn from or be tested on, whose sound is read only when it is needed."""

    text: str
    language: str
    sound: Callable[[], Floats]
    translation: str | None = None
    song: str = ""
    seconds: float = 0

    @property
    def is_translated(self) -> bool:
        """English put into English would teach nothing."""
        return bool(self.translation) and self.language != "en"


def split_file(corpus: Path, split: str) -> Path:
    return corpus / "data" / f"{split}.parquet"


def schema() -> Any:
    with needing("train", "A corpus"):
        from datasets import Audio, Features, Value

    numbers = ("start", "end", "score")
    columns = {name: Value("float64" if name in numbers else "string") for name in Row._fields}
    # Left as bytes, because decoding would make every reader need torchcodec and FFmpeg.
    return Features({"audio": Audio(RATE, decode=False), **columns}).arrow_schema


@contextmanager
def writing_split(
    corpus: Path, split: str
) -> Iterator[Callable[[Sequence[Row], Sequence[bytes]], None]]:
    """Gives a function that appends one song's rows and their WAV files."""
    path = split_file(corpus, split)
    make_folder(path.parent)
    with replacing(path) as draft, parquet.ParquetWriter(draft, schema()) as writer:

        def append(rows: Sequence[Row], sounds: Sequence[bytes]) -> None:
            records = [
                {"audio": {"bytes": sound, "path": f"{row.id}.wav"}, **row._asdict()}
                for row, sound in zip(rows, sounds, strict=True)
            ]
            writer.write_table(pa.Table.from_pylist(records, writer.schema))

        yield append


def write_card(corpus: Path, splits: Sequence[str]) -> None:
    """It tells `load_dataset` which files to read."""
    files = [f"  - split: {s}\n    path: {split_file(Path(), s).as_posix()}\n" for s in splits]
    write_atomically(corpus / "README.md", _CARD.format(files="".join(files)).encode())


def read_split(corpus: Path, split: str) -> list[Utterance]:
    """Empty if the corpus has no such split."""
    path, found = split_file(corpus, split), []
    if not split_file(corpus, TRAIN).is_file():
        raise SinglineError(f"{corpus} is not a corpus; make one with `singline corpus`.")
    if not path.is_file():
        return []
    try:
        with parquet.ParquetFile(path) as file:
            stored = _Stored(path, path.stat().st_mtime_ns, file.metadata)
            for group in range(file.num_row_groups):
                records = file.read_row_group(group, Row._fields).to_pylist()
                for place, row in enumerate(Row(**record) for record in records):
                    sound = partial(stored.sound, group, place)
                    where = (row.song, row.end - row.start)
                    found.append(Utterance(row.text, row.language, sound, row.translation, *where))
    except (pa.ArrowException, OSError, TypeError) as error:
        raise FormatError(f"{path} is damaged; run `singline corpus` again.") from error
    return found


class _Stored(NamedTuple):
    """Holds no open file, so that it can be sent to a loader's process."""

    path: Path
    written_ns: int
    metadata: Any

    def sound(self, group: int, place: int) -> Floats:
        if not self.path.is_file() or self.path.stat().st_mtime_ns != self.written_ns:
            raise SinglineError(f"{self.path} was changed while it was in use.")
        with parquet.ParquetFile(self.path, metadata=self.metadata) as file:
            sounds = file.read_row_group(group, ["audio"], use_threads=False)["audio"]
        return wav_samples(sounds[place]["bytes"].as_py())
