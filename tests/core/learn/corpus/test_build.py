import io
import json
import shutil

import datasets
import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from singline.app.cli.main import cli
from singline.core.base.errors import Cancelled, SinglineError
from singline.core.base.progress import Progress
from singline.core.learn.corpus.build import Options, build_corpus
from singline.core.learn.corpus.dataset import read_split
from singline.core.learn.corpus.splits import SPLITS
from singline.core.learn.normal import normalised
from singline.core.tasks.listening import Listening
from support.chat_server import Reply, chat_server
from support.demo import demo_words
from support.hummed import add_project, made_up_lines, pitch_of
from support.library import OTHER_SHEET, SHEET, add_song, files_in
from support.tiny_demucs import write_tiny_demucs

NAMES = ("Ένα τραγούδι", "a", "a b", "deep/a")


@pytest.fixture
def songs(tmp_path):
    for name in NAMES:
        add_project(tmp_path / "songs", name)
    return tmp_path / "songs"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "my corpus"


def build(songs, out, progress=None, **options):
    return build_corpus(songs, out, Options(**options), progress or Progress())


def rows_of(out):
    loaded = datasets.load_dataset(str(out), cache_dir=out.parent / "datasets")
    return {split: list(rows) for split, rows in loaded.items()}


def table(out, split, name):
    lines = (out / "kaldi" / split / name).read_text("utf-8").splitlines()
    assert lines == sorted(lines, key=str.encode)
    return dict(line.split(" ", 1) for line in lines)


def test_the_dataset_and_the_kaldi_tables_hold_the_same_segments(songs, out, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(out.parent / "home"))
    monkeypatch.setenv("OPENAI_API_KEY", "sk-never-stored")
    cut_off = made_up_lines("a")[0]
    with chat_server(lambda text: Reply("x", "length") if text == cut_off else text.upper()) as s:
        arguments = ["corpus", str(songs), "-o", str(out), "--translate", "--endpoint", s.url]
        result = CliRunner().invoke(cli, arguments)
    assert result.exit_code == 0 and "cut off" in result.output
    assert not any(b"sk-never" in data for data in files_in(out).values())
    splits = rows_of(out)
    assert {split: len(rows) for split, rows in splits.items()} == dict(
        zip(SPLITS, (4, 2, 2), strict=True)
    )
    assert sorted(song for rows in splits.values() for song in {r["song"] for r in rows}) == sorted(
        NAMES
    )
    for split, rows in splits.items():
        wavs, segments, text, speakers, utterances = (
            table(out, split, name)
            for name in ("wav.scp", "segments", "text", "utt2spk", "spk2utt")
        )
        assert speakers == {each: song for song, ids in utterances.items() for each in ids.split()}
        assert text == {row["id"]: row["text"] for row in rows}
        for row in rows:
            place = made_up_lines(row["song"]).index(row["lyrics"])
            assert (row["text"], row["score"]) == (normalised(row["lyrics"], "es"), 1)
            assert row["translation"] == (
                None if row["lyrics"] == cut_off else row["lyrics"].upper()
            )
            sound, rate = soundfile.read(io.BytesIO(row["audio"]["bytes"]))
            assert rate == 16_000 and len(sound) == round((row["end"] - row["start"]) * rate)
            peak_hz = np.abs(np.fft.rfft(sound)).argmax() * rate / len(sound)
            assert peak_hz == pytest.approx(pitch_of(place), abs=2)
            song, start, end = segments[row["id"]].split()
            whole, _ = soundfile.read(wavs[song])
            assert np.array_equal(
                whole[round(float(start) * rate) : round(float(end) * rate)], sound
            )


def test_a_stopped_run_resumes_to_the_same_corpus(songs, out):
    def stop_at_the_third(step):
        if "(3 of 4" in step.label:
            raise Cancelled

    with pytest.raises(Cancelled):
        build(songs, out, Progress(stop_at_the_third))
    labels = []
    build(songs, out, Progress(lambda step: labels.append(step.label)))
    assert len({label.split(" (")[0] for label in labels if " of 2" in label}) == 2
    resumed = files_in(out)
    shutil.rmtree(out)
    build(songs, out)
    assert files_in(out) == resumed


def test_a_cluster_builds_the_same_corpus(songs, out):
    distributed = pytest.importorskip("distributed")
    (songs / "broken.singline").write_text("{")
    build(songs, out)
    here = files_in(out)
    shutil.rmtree(out)
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, processes=False, **loopback) as cluster:
        arguments = ["corpus", str(songs), "-o", str(out), "--scheduler", cluster.scheduler_address]
        result = CliRunner().invoke(cli, arguments)
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) >= 5
    assert result.exit_code == 0 and files_in(out) == here


def test_an_edited_song_is_read_again_and_a_removed_one_leaves(songs, out):
    build(songs, out)
    for name in NAMES[2:]:
        (songs / f"{name}.singline").unlink()
    add_project(songs, "a", ["uno dos tres"])
    assert set(build(songs, out).splits) == {"train", "test"}
    found = [each.text for split in SPLITS for each in read_split(out, split)]
    assert len(found) == 3 and "uno dos tres" in found
    assert not (out / "kaldi" / "validation" / "text").exists()


def test_bad_songs_and_copies_are_reported_and_skipped(songs, out):
    (songs / "broken.singline").write_text("{")
    (songs / "noise.mp3").write_bytes(b"not sound")
    (songs / "noise.txt").write_text(SHEET)
    shutil.copy(songs / "a.wav", songs / "bare.wav")
    add_project(songs, "gone").with_suffix(".wav").unlink()
    (songs / "a.flac").write_bytes(b"another encoding, which the project did not time")
    shutil.copytree(songs / "deep", songs / "twin")
    summary = build(songs, out)
    assert set(summary.skipped) == {"broken", "noise", "bare", "gone", "twin/a"}
    assert "copy of deep/a" in summary.skipped["twin/a"]
    assert json.loads((out / "corpus.json").read_bytes())["skipped"] == summary.skipped
    assert sum(len(tally.songs) for tally in summary.splits.values()) == len(NAMES)


def test_nobody_elses_folder_is_written_in(songs, out, tmp_path):
    before = files_in(songs)
    with pytest.raises(SinglineError, match="holds other files"):
        build(songs, songs)
    assert files_in(songs) == before
    build(songs, out)
    add_project(tmp_path / "others", "z")
    with pytest.raises(SinglineError, match="corpus of other songs"):
        build(tmp_path / "others", out)


def test_a_corpus_inside_its_songs_folder_is_not_taken_for_songs(songs):
    assert build(songs, songs / "corpus") == build(songs, songs / "corpus")


def test_separated_vocals_are_what_is_kept(out, tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))
    add_project(tmp_path / "songs", "a", ["uno dos tres"])
    build(tmp_path / "songs", out)
    (stale,) = read_split(out, "train")
    mix = stale.sound()
    separator = str(write_tiny_demucs(tmp_path / "demucs"))
    build(tmp_path / "songs", out, listening=Listening(separator=separator))
    vocals = read_split(out, "train")[0].sound()
    assert vocals.shape == mix.shape and np.abs(vocals - mix).max() > 0.05
    with pytest.raises(SinglineError, match="changed while it was in use"):
        stale.sound()


def test_sheets_are_aligned_and_the_wrong_one_is_refused(out, tmp_path):
    add_song(tmp_path / "songs", "wrong", txt=OTHER_SHEET)
    add_song(tmp_path / "songs" / "right", "audio")
    (tmp_path / "songs" / "right" / "lyrics.txt").write_text(f"[Verse]\r\n{SHEET}", "utf-16")
    summary = build(tmp_path / "songs", out, listening=Listening("fast"))
    assert list(summary.skipped) == ["wrong"] and summary.splits["train"].songs == ["right"]
    rows = rows_of(out)["train"]
    assert [row["text"] for row in rows] == SHEET.lower().splitlines()
    for row in rows:
        span = range(round(row["start"] * 1000), round(row["end"] * 1000))
        inside = [word for word, start, end, _ in demo_words() if (start + end) // 2 in span]
        assert " ".join(inside).lower() == row["text"]
