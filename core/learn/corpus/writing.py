"""From the saved songs to the dataset and the Kaldi tables, translating on the way."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from singline.core.base.clock import ms_to_samples
from singline.core.base.progress import Progress
from singline.core.learn.corpus import dataset, kaldi, saved
from singline.core.learn.corpus.dataset import Row
from singline.core.learn.corpus.entry import Entry, Segment
from singline.core.learn.corpus.sound import wav_bytes, wav_samples
from singline.core.learn.corpus.splits import SPLITS
from singline.core.learn.corpus.summary import Tally
from singline.core.models.hearing import RATE
from singline.core.tasks.translator import ENGLISH, Endpoint, translations


def write_splits(
    corpus: Path,
    places: Mapping[str, str],
    min_score: float,
    endpoint: Endpoint | None,
    progress: Progress,
) -> dict[str, Tally]:
    """`places` gives the split for each song's id."""
    tallies = {split: Tally() for split in SPLITS if split in places.values()}
    label = f"Translating at {endpoint.host}" if endpoint else "Writing the corpus"
    # The drafts take their places only when all are whole, so a stopped run mixes no splits.
    with ExitStack() as stack:
        to_dataset = {s: stack.enter_context(dataset.writing_split(corpus, s)) for s in tallies}
        to_tables = {s: stack.enter_context(kaldi.writing_tables(corpus, s)) for s in tallies}
        for done, (song_id, split) in enumerate(sorted(places.items())):
            progress.step(label, done, len(places))
            entry, wav = saved.load_entry(corpus, song_id), saved.wav_file(corpus, song_id)
            kept = entry.kept(min_score)
            rows = _rows(entry, kept, _english(entry, kept, endpoint, progress.quiet()))
            to_dataset[split](rows, _sounds(wav, entry.origin_ms, kept))
            to_tables[split](wav, entry.origin_ms / 1000, rows)
            _count(tallies[split], entry, rows)
    for split in set(SPLITS) - set(tallies):
        for stale in (dataset.split_file(corpus, split), *kaldi.table_files(corpus, split)):
            stale.unlink(missing_ok=True)
    dataset.write_card(corpus, list(tallies))
    return tallies


def _english(
    entry: Entry, segments: Sequence[Segment], endpoint: Endpoint | None, progress: Progress
) -> dict[str, str]:
    texts = [segment.lyrics for segment in segments]
    if endpoint is None:
        return {}
    if entry.language == "en":
        return {text: text for text in texts}
    return translations(texts, endpoint, ENGLISH, progress)


def _rows(entry: Entry, segments: Sequence[Segment], english: Mapping[str, str]) -> list[Row]:
    return [
        Row(
            id=f"{entry.id}-{segment.start_ms:08d}",
            text=segment.text,
            lyrics=segment.lyrics,
            translation=english.get(segment.lyrics),
            language=entry.language,
            song=entry.name,
            start=segment.start_ms / 1000,
            end=segment.end_ms / 1000,
            score=segment.score,
        )
        for segment in segments
    ]


def _sounds(wav: Path, origin_ms: int, segments: Sequence[Segment]) -> list[bytes]:
    samples = wav_samples(wav.read_bytes())

    def sample_at(ms: int) -> int:
        return ms_to_samples(ms - origin_ms, RATE)

    return [wav_bytes(samples[sample_at(s.start_ms) : sample_at(s.end_ms)]) for s in segments]


def _count(tally: Tally, entry: Entry, rows: Sequence[Row]) -> None:
    tally.songs.append(entry.name)
    tally.segments += len(rows)
    tally.seconds = round(tally.seconds + sum(row.end - row.start for row in rows), 3)
    tally.translated += sum(row.translation is not None for row in rows)
    tally.dropped += len(entry.segments) - len(rows)
