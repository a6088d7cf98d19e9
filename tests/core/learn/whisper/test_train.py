import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace
from safetensors.numpy import load_file
from transformers import WhisperTokenizer

from singline.app.cli.main import cli
from singline.core.base.errors import Cancelled, SinglineError
from singline.core.base.progress import Progress
from singline.core.learn.corpus.dataset import read_split
from singline.core.learn.whisper.lessons import joined
from singline.core.learn.whisper.planning import Planner
from singline.core.learn.whisper.recipe import Recipe
from singline.core.learn.whisper.speech import read_speech
from singline.core.learn.whisper.train import train_whisper

TABLE = 'client_id\tpath\tsentence\tlocale\nx\ta.wav\t"Hola, dijo.\tes-MX\nx\tb.wav\tΚΑΛΌΣ\t\n'


@pytest.fixture
def speech(corpus, tmp_path):
    folder = tmp_path / "voice"
    shutil.copytree(corpus.parent / "songs", folder / "clips")
    (folder / "train.tsv").write_text(TABLE, "utf-8")
    return folder


def weights(folder):
    return load_file(folder / "model.safetensors")


def changed(before, after):
    old, new = weights(before), weights(after)
    return {name for name in old if not np.array_equal(old[name], new[name])}


def history(folder, key):
    steps = json.loads((folder / "trainer_state.json").read_bytes())["log_history"]
    return [step[key] for step in steps if key in step]


def planned(whisper, utterances, tmp_path, **settings):
    planner = Planner(whisper, Recipe(**settings), "cpu", 1, Progress())
    return planner.stages([], utterances, [], tmp_path)[0]


def test_loss_falls_and_the_result_is_scored(corpus, whisper, tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))
    out, runner = tmp_path / "model", CliRunner()
    options = ["--model", str(whisper), "--batch-size", "2", "--learning-rate", "0.02"]
    result = runner.invoke(cli, ["train", "whisper", str(corpus), "-o", str(out), *options])
    assert result.exit_code == 0, result.output
    losses = history(out, "loss")
    assert len(losses) == 10 and losses[-1] < 0.8 * losses[0]
    assert len(history(out, "eval_loss")) == 5
    assert {path.suffix for path in out.glob("[!.]*")} == {".json", ".safetensors"}
    models = ["--model", str(whisper), "--model", str(out)]
    result = runner.invoke(cli, ["evaluate", str(corpus), *models])
    assert result.exit_code == 0, result.output
    assert "2 segments and 6 words" in result.stdout and "repetition loops" in result.stdout


def test_two_stages_freeze_then_free_the_encoder_and_resume_exactly(
    corpus, whisper, speech, tmp_path
):
    recipe = Recipe(str(whisper), 2, 0.01, batch_size=2, mix=2, speech=str(speech))
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    train_whisper(corpus, whole, recipe, Progress(), device="cpu")
    first = changed(whisper, whole / "speech")
    assert first and all(name.startswith("model.decoder.") for name in first)
    unchanged = set(weights(whole)) - changed(whole / "speech", whole)
    assert unchanged == {"model.encoder.embed_positions.weight"}

    steps = []

    def stop_late(step):
        if step.label.startswith("Training"):
            steps.append((step.label.split()[-1], step.done))
        if steps[-1:] == [("singing", 5)] and steps.count(steps[-1]) == 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        train_whisper(corpus, broken, recipe, Progress(stop_late), device="cpu", save_every=2)
    (broken / "checkpoints" / "checkpoint-4" / "trainer_state.json").write_text('{"cut": ')
    with pytest.raises(SinglineError, match="differs in its seed"):
        train_whisper(corpus, broken, replace(recipe, seed=1), Progress(), device="cpu")
    before = len(steps)
    train_whisper(corpus, broken, recipe, Progress(steps.append), device="cpu")
    assert [step.done for step in steps[before:] if "Training" in step.label] == [2, 3, 4, 5]
    assert not changed(whole, broken) and history(whole, "loss") == history(broken, "loss")


@pytest.mark.skipif(sys.platform != "linux", reason="the processes are forked")
def test_two_processes_keep_the_ratio_and_never_mix_tasks_in_a_step(corpus, whisper, tmp_path):
    script = Path(__file__).with_name("two_processes.py")
    subprocess.run([sys.executable, script, corpus, whisper, tmp_path], check=True, timeout=600)
    (ours, weight), (theirs, same) = (
        json.loads((tmp_path / f"{n}.json").read_bytes()) for n in (0, 1)
    )
    tokenizer = WhisperTokenizer.from_pretrained(whisper)
    steps = [ours[n : n + 2] + theirs[n : n + 2] for n in range(0, len(ours), 2)]
    tasks = [{tokenizer.decode(labels[:2]) for (labels,) in step} for step in steps]
    assert tasks == [
        {f"<|es|><|{task}|>"} for task in ("transcribe", "transcribe", "translate") * 2
    ]
    assert all(len({str(batch) for batch in step}) == 4 for step in steps)
    assert weight == same and changed(whisper, tmp_path / "model")
    by_chance = np.log(len(tokenizer))
    assert history(tmp_path / "model", "loss")[0] == pytest.approx(by_chance, rel=0.05)


def test_each_task_has_its_own_tokens_and_text(corpus, whisper, tmp_path):
    first = read_split(corpus, "train")[0]._replace(language="el", translation="Hi <|es|>")
    stage = planned(whisper, [first], tmp_path, mix=2, batch_size=1, epochs=2)
    lessons = pickle.loads(pickle.dumps(stage.lessons))  # as a GPU's loaders get them
    tokenizer = WhisperTokenizer.from_pretrained(whisper)
    assert [tokenizer.decode(lessons[n]["labels"]) for n in (0, 2)] == [
        f"<|el|><|transcribe|><|notimestamps|> {first.text}<|endoftext|>",
        "<|el|><|translate|><|notimestamps|> Hi <|es|><|endoftext|>",
    ]
    assert tokenizer.convert_tokens_to_ids("<|es|>") not in lessons[2]["labels"]


def test_the_defaults_are_the_papers(corpus, whisper, tmp_path):
    stage = planned(whisper, read_split(corpus, "train"), tmp_path)
    assert (stage.arguments.learning_rate, stage.arguments.optim) == (5e-5, "adamw_torch")
    assert (stage.arguments.per_device_train_batch_size, len(stage.lessons)) == (8, 5 * 8)
    assert (Recipe().rate_for(1280), Recipe().batch_for(1280)) == (3e-5, 4)


def test_a_language_that_whisper_lacks_borrows_a_token(corpus, whisper, tmp_path):
    zulu = [read_split(corpus, "train")[0]._replace(language="zu")]
    with pytest.raises(SinglineError, match="--as-language"):
        planned(whisper, zulu, tmp_path)
    labels = planned(whisper, zulu, tmp_path, as_language="es").lessons[0]["labels"]
    assert WhisperTokenizer.from_pretrained(whisper).decode(labels[:1]) == "<|es|>"


def test_joining_keeps_songs_apart_and_loses_nothing(corpus):
    single = read_split(corpus, "train")
    assert len(joined(single, 0)) == len(single)
    first, _ = joined(single, 30)
    assert first.text == f"{single[0].text} {single[1].text}"
    assert np.array_equal(first.sound(), np.concatenate([single[0].sound(), single[1].sound()]))


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n")])
def test_common_voice_tables_are_read_and_bad_clips_left_out(speech, saved):
    table = saved(TABLE + "x\tmissing.mp3\tNada\tes\nx\tc.wav\t¡!\tes\n")
    (speech / "train.tsv").write_bytes(table.encode())
    notices = []
    found = read_speech(speech, "el", Progress(on_notice=notices.append))
    assert [each[:2] for each in found] == [("hola dijo", "es"), ("καλός", "el")]
    assert len(notices) == 2


def test_wrong_inputs_are_refused_before_anything_is_written(corpus, whisper, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    recipe, out = Recipe(str(whisper)), tmp_path / "out"
    for source, result, settings, said in [
        (tmp_path, out, {}, "is not a corpus"),
        (corpus, whisper, {}, "holds other files"),
        (corpus, out, {"speech": str(tmp_path)}, "not a Common Voice folder"),
        (corpus, out, {"model": str(tmp_path)}, "not a Whisper model"),
    ]:
        with pytest.raises(SinglineError, match=said):
            train_whisper(source, result, replace(recipe, **settings), Progress(), device="cpu")
    assert not out.exists()
