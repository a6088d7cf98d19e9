import shutil

import numpy as np
import pytest
import torch
from click.testing import CliRunner

from singline.app.cli.main import cli
from singline.core import Progress, Song, align_lyrics, export_song
from singline.core.align import head
from singline.core.audio.decode import read_mono
from singline.core.learn import augment, boundary
from singline.core.learn.examples import example_of
from singline.core.learn.fit import fit
from singline.core.learn.labelled import labelled_songs
from singline.core.learn.network import Network
from singline.core.models.hearing import RATE
from singline.core.tasks.align import hearing_of
from support import demo


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two labelled folders and a project."""
    root = tmp_path_factory.mktemp("labelled")
    for name in ("a", "b"):
        (root / name).mkdir()
        shutil.copy(demo.DEMO_AUDIO, root / name / "audio.ogg")
        shutil.copy(demo.DEMO_LYRICS, root / name / "lyrics.txt")
        shutil.copy(demo.__file__.replace("demo.py", "demo_words.csv"), root / name / "words.csv")
    export_song(align_lyrics(demo.DEMO_AUDIO, demo.DEMO_LYRICS), root / "c.singline")
    return root


@pytest.fixture
def own_heads(tmp_path, monkeypatch):
    monkeypatch.setattr(head, "data_folder", lambda: tmp_path)
    return tmp_path / "heads"


@pytest.mark.parametrize("factor", [1, 4])
def test_numpy_runs_the_network_that_torch_trains(factor):
    torch.manual_seed(0)
    inner, mel = torch.randn(3600 // factor, 24) * 3 + 1, torch.randn(3600, 128)
    network, prior = Network(128, inner, factor).eval(), np.zeros(head.CLASSES)
    with torch.no_grad():
        expected = head.Evidence.of(network(inner[None], mel[None])[0].numpy(), prior)
    found = head.run_head(network.exported(prior), inner.numpy(), mel.numpy())
    for name in ("sounds", "starts", "follows", "ends"):
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name), atol=1e-3)


def test_training_learns_where_the_voice_is(folder):
    song = labelled_songs(folder)[0]
    example = example_of(song, hearing_of(song.truth, Progress(), model="fast", device="auto"))
    weights = fit([example], Progress(), encoder=False, updates=40)
    voice = head.run_head(weights, example.inner, example.mel).voice
    assert np.mean((voice > 0.5) == (example.targets(None) != head.SILENCE)) > 0.9


@pytest.mark.parametrize("number", range(4))
def test_a_varied_copy_knows_its_times(number):
    samples = np.zeros(4 * RATE, np.float32)
    samples[2 * RATE : 3 * RATE] = np.sin(np.arange(RATE) / 4)
    sound, scale, shift_ms = augment.varied(samples, samples[:0], number, seed=1)
    onset_ms = np.argmax(np.abs(sound) > 0.25 * np.abs(sound).max()) * 1000 / RATE
    assert onset_ms == pytest.approx(2000 * scale + shift_ms, abs=5)


def test_a_backing_leaves_out_the_voice(folder):
    song = labelled_songs(folder)[0].truth
    late = Song(rows=song.lines[2:])
    samples = read_mono(demo.DEMO_AUDIO, RATE, Progress())
    assert len(augment.backing_of(samples, late)) / RATE == pytest.approx(
        late.lines[0].start_ms / 1000 - 1, abs=0.01
    )


def test_a_head_is_kept_only_if_it_wins(folder, own_heads):
    recipe = boundary.Recipe(copies=0, updates=20)
    song = labelled_songs(folder)[0]
    hearing = hearing_of(song.truth, Progress(), model="fast", device="auto")
    lost = boundary.train_boundary(folder, recipe._replace(updates=11, encoder=False), Progress())
    assert lost.after_ms > lost.before_ms
    assert not own_heads.exists()

    useless = {name: array * 0 for name, array in head.head_for(hearing.model).items()}
    boundary.save_head(useless, head.own_head_path("fast"))
    won = boundary.train_boundary(folder, recipe, Progress())
    assert won.path == head.own_head_path("fast")
    assert head.head_for(hearing.model)["output.weight"].any()


def test_evaluate_prints_each_song_and_group(folder):
    timing, words = CliRunner().invoke(cli, ["evaluate", str(folder)]).stdout.strip().split("\n\n")
    assert words.startswith("Words") and float(words.split()[-1]) < 25
    lines = timing.splitlines()
    assert [line.split()[0] for line in lines[1:6]] == ["a", "b", "c", "ALL", "ALL"]
    median_ms, close_share = map(float, lines[1].split()[3:5])
    assert median_ms < 50
    assert close_share == 100


def test_a_folder_with_no_songs(tmp_path):
    result = CliRunner().invoke(cli, ["train", "boundary", str(tmp_path)])
    assert (result.exit_code, "holds no .singline project" in result.stderr) == (1, True)
