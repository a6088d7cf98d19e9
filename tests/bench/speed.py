"""Wall time and peak memory of whole runs, beside the peers. For Linux and macOS.

usage: python tests/bench/speed.py SONGS [PART ...] [--only GLOB] [--peer FOLDER]

SONGS holds a folder for each song, with `audio.*`, `lyrics.txt` and a `meta.json` that gives its
language; `long` and `concert` also read `words.csv`. The parts, all of which run by default:

  align       `singline align --no-cache` with fast, beside stable-ts with Whisper small
  again       a second run with edited lyrics
  transcribe  `singline transcribe --no-cache` with fast, beside `align`
  start       `singline --help`, and a ten-second clip from the command and from Python
  long        the songs joined to ten times their mean length, beside the songs one by one
  concert     the songs joined to two hours
  window      the window on two hours, by editor.py, which needs a screen and PulseAudio
  convert     the one-time conversion of fast and of w2v-BERT
  w2v-bert    one window through that encoder, beside plain transformers in fp32
  gpu         three minutes through it on CUDA, features included, if there is such a GPU

stable-ts is installed into the --peer folder on first use, and needs ffmpeg on the PATH.
"""

import argparse
import csv
import json
import multiprocessing
import os
import site
import subprocess
import sys
import tempfile
import venv
from functools import cache
from itertools import cycle
from pathlib import Path
from statistics import fmean, median
from time import perf_counter, process_time
from timeit import repeat
from typing import NamedTuple

from singline.core.audio.decode import duration_ms, read_mono
from singline.core.audio.encode import encoding
from singline.core.base.errors import ModelError
from singline.core.base.progress import Progress
from singline.core.models import catalog  # switches telemetry off, for the peers too
from singline.core.models.devices import pick_device

SINGLINE = Path(sys.executable).with_name("singline")
PEER = Path(__file__).with_name("stable_ts_peer.py")
FAST = catalog.FAST.name
CLIP = Path(__file__).resolve().parents[2] / "resources" / "demo" / "demo.ogg"
W2V_BERT = "facebook/w2v-bert-2.0"  # the lyrics model's encoder, with no heads


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self):
        return f"{self.seconds:7.2f} s {self.gigabytes:5.2f} GB"


def measure(*command, **environment):
    """The memory is that of the largest process, the command's children included."""
    with tempfile.TemporaryFile() as log:
        began = perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | environment)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = perf_counter() - began
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode())
    return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9)


def audio_of(song):
    return next(song.glob("audio.*"))


def singline_align(song, lyrics, scratch, *options):
    return singline(scratch, "align", audio_of(song), lyrics, *options)


def singline(scratch, *arguments):
    out = ("-o", scratch / "words.csv", "--force")
    return measure(SINGLINE, *arguments, *out, "--model", FAST, "--device", "cpu")


@cache
def first_run(song, scratch):
    """Its cost, and each word's error. Several parts compare themselves with it."""
    cost = singline_align(song, song / "lyrics.txt", scratch, "--no-cache")
    return cost, errors_s(scratch, starts_s(song)) if (song / "words.csv").exists() else []


def starts_s(folder):
    with (folder / "words.csv").open(encoding="utf-8-sig", newline="") as file:
        return [float(row["start"] or "inf") for row in csv.DictReader(file)]


def errors_s(scratch, true_s):
    return [abs(found - true) for found, true in zip(starts_s(scratch), true_s, strict=True)]


def accuracy(errors):
    close = 100 * fmean(error <= 0.3 for error in errors)
    return f"{close:.1f}% of starts within 0.3 s, median {1000 * median(errors):.0f} ms"


def peer_command(folder):
    """It borrows this environment's torch, so that both sides run on the same libraries."""
    python, weights = folder / "bin" / "python", folder / "small.pt"
    if not weights.exists():
        venv.create(folder, with_pip=True)
        packages = ("stable-ts==2.19.*", "openai-whisper", "tiktoken", "more-itertools", "requests")
        subprocess.run([python, "-m", "pip", "install", "-q", "--no-deps", *packages], check=True)
        (site_packages,) = folder.glob("lib/*/site-packages")
        (site_packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
        subprocess.run([python, PEER, "weights", weights], check=True)
    return python, PEER, "align", weights


def align(songs, scratch, options):
    peer = peer_command(options.peer)
    # Once each on a few seconds, so that neither pays for compiling or for a cold disk.
    singline(scratch, "align", CLIP, CLIP.with_suffix(".txt"), "--no-cache")
    measure(*peer, CLIP, CLIP.with_suffix(".txt"), "en", scratch / "peer.srt")
    ours, theirs = [], []
    for song in songs:
        lyrics, language = (
            song / "lyrics.txt",
            json.loads((song / "meta.json").read_bytes())["language"],
        )
        ours.append(first_run(song, scratch)[0])
        theirs.append(measure(*peer, audio_of(song), lyrics, language, scratch / "peer.srt"))
        compare(song.name, ours[-1], theirs[-1])
    totals = (
        Cost(sum(cost.seconds for cost in costs), max(cost.gigabytes for cost in costs))
        for costs in (ours, theirs)
    )
    compare("total, and peak", *totals)


def compare(label, ours, theirs):
    ratio = theirs.seconds / ours.seconds
    print(f"{label:24} singline {ours}   stable-ts {theirs}   {ratio:.2f} times", flush=True)


def again(songs, scratch, _):
    for song in songs:
        singline_align(song, song / "lyrics.txt", scratch)
        edited = scratch / "edited.txt"
        edited.write_text((song / "lyrics.txt").read_text("utf-8").replace(" ", " oh ", 1), "utf-8")
        print(f"{song.name:24} second run {singline_align(song, edited, scratch)}", flush=True)


def transcribe(songs, scratch, _):
    for song in songs:
        cost = singline(scratch, "transcribe", audio_of(song), "--no-cache")
        ratio = cost.seconds / first_run(song, scratch)[0].seconds
        print(f"{song.name:24} transcribe {cost}   {ratio:.2f} times align", flush=True)


def start(_songs, scratch, _options):
    print(f"--help  {median(measure(SINGLINE, '--help').seconds for _ in range(9)):.2f} s")
    lyrics = scratch / "clip.txt"
    lyrics.write_bytes(b"\n".join(CLIP.with_suffix(".txt").read_bytes().splitlines()[:2]))
    print(f"10 s, command {singline(scratch, 'align', CLIP, lyrics, '--to', '10.5', '--no-cache')}")
    code = (
        "import sys; from singline.core import align_lyrics;"
        "align_lyrics(*sys.argv[1:], model='fast', device='cpu', end_ms=10_500, use_cache=False)"
    )
    print(f"10 s, Python  {measure(sys.executable, '-c', code, CLIP, lyrics)}", flush=True)


def long(songs, scratch, _):
    costs, errors = zip(*(first_run(song, scratch) for song in songs), strict=True)
    print("one by one:", accuracy([error for own in errors for error in own]))
    cost = joined(songs, scratch, 10 * fmean(duration_ms(audio_of(s)) for s in songs) / 1000 - 1)
    print(f"{cost.seconds / fmean(c.seconds for c in costs):.1f} times a song's time", flush=True)


def concert(songs, scratch, _):
    joined(songs, scratch, 2 * 3600)


def window(_songs, _scratch, _options):
    subprocess.run([sys.executable, Path(__file__).with_name("editor.py"), "concert"], check=False)


def joined(songs, scratch, least_s):
    rate, audio, lyrics = 44_100, scratch / "joined.flac", scratch / "joined.txt"
    sheets, true_s, length_s = [], [], 0
    with encoding(audio, "flac", rate) as append:
        for song in cycle(songs):
            if length_s >= least_s:
                break
            sheets.append((song / "lyrics.txt").read_text("utf-8"))
            true_s += [length_s + start for start in starts_s(song)]
            mono = read_mono(audio_of(song), rate, Progress())
            append(mono[:, None].repeat(2, axis=1))
            length_s += len(mono) / rate
    lyrics.write_text("\n\n".join(sheets), "utf-8")
    cost = singline(scratch, "align", audio, lyrics, "--no-cache")
    print(f"{length_s / 60:.0f} minutes {cost}   {accuracy(errors_s(scratch, true_s))}", flush=True)
    return cost


def convert(_songs, scratch, _options):
    fetch = (SINGLINE, "models", "fetch", FAST, "--device", "cpu")
    measure(*fetch)  # the download is not what is measured
    print(f"converting fast      {measure(*fetch, SINGLINE_HOME=str(scratch / 'home'))}")
    print(f"converting w2v-BERT  {converted_w2v_bert(scratch)}", flush=True)


def converted_w2v_bert(scratch):
    """With no heads it is no model that Singline would accept, so its graph is written directly."""
    code = (
        "import sys; from pathlib import Path; from singline.core.base.progress import Progress;"
        "from singline.core.models.converting import checkpoint, graph, w2v_bert_graph;"
        "from singline.core.models.runtimes import avx2;"
        "source, folder = map(Path, sys.argv[1:]);"
        "target = graph.Graph(folder, use_avx2=avx2.suits_this_processor());"
        "w2v_bert_graph.write_encoder(checkpoint.Checkpoint(source), target, Progress())"
    )
    return measure(sys.executable, "-c", code, w2v_bert_checkpoint(), scratch)


def w2v_bert_checkpoint():
    from huggingface_hub import snapshot_download

    return snapshot_download(W2V_BERT, allow_patterns=["*.json", "model.safetensors"])


def w2v_bert(songs, scratch, _):
    # In a process of its own: a child's peak memory starts from its parent's.
    if not (scratch / "encoder.stages").exists():
        converted_w2v_bert(scratch)
    process = multiprocessing.get_context("spawn").Process(target=race, args=(songs[0], scratch))
    process.start()
    process.join()


def race(song, folder):
    """Ours takes as many windows at once as it does in a song. Theirs uses every core on one."""
    from concurrent.futures import ThreadPoolExecutor

    import torch
    import transformers

    from singline.core.models.families.ctc_features import Filterbank
    from singline.core.models.listener import lanes
    from singline.core.models.runtimes.cpu_encoder import CpuEncoder

    def timed(label, run, windows=1):
        began, cpu = perf_counter(), process_time()
        result = run()
        seconds, cpu = (perf_counter() - began) / windows, (process_time() - cpu) / windows
        print(f"{label:24} {seconds:6.1f} s a window ({cpu:.1f} s of processor time)", flush=True)
        return seconds, result

    sound = read_mono(audio_of(song), 16_000, Progress(), from_ms=30_000, to_ms=60_000)
    features = Filterbank(80, 2)(sound)
    encoder = CpuEncoder(folder)
    model = transformers.Wav2Vec2BertModel.from_pretrained(w2v_bert_checkpoint())
    batch = torch.from_numpy(features)[None]
    with torch.inference_mode(), ThreadPoolExecutor(lanes()) as pool:
        encoder([features[:8]], Progress()), model(batch[:, :8])  # brings the weights into memory
        jobs = ([[features]] * lanes(), [Progress()] * lanes())
        ours, outputs = timed("w2v-BERT in singline", lambda: [*pool.map(encoder, *jobs)], lanes())
        theirs, plain = timed("w2v-BERT in transformers", lambda: model(batch).last_hidden_state)
    cosine = torch.cosine_similarity(plain[0], torch.from_numpy(outputs[0][0]["hidden"]), dim=-1)
    print(f"{theirs / ours:.2f} times, with a mean cosine of {cosine.mean():.4f}")


def gpu(songs, _scratch, _options):
    try:
        device = pick_device("cuda")
    except ModelError as error:
        print(error)
    else:
        print(f"w2v-BERT on the GPU {encoding_s(songs[0], device, 180):.2f} s for three minutes")


def encoding_s(song, device, length_s):
    """The best of three, since the first loads the device's kernels."""
    import numpy as np
    import transformers

    from singline.core.models.families.ctc_features import Filterbank
    from singline.core.models.runtimes.torch_encoder import TorchEncoder
    from singline.core.models.windows import windows

    sound = np.resize(read_mono(audio_of(song), 16_000, Progress()), length_s * 16_000)
    batch = [sound[each.samples] for each in windows(len(sound), hop=320, context=100)]
    source = w2v_bert_checkpoint()
    with tempfile.TemporaryDirectory() as folder:
        # A CTC model needs a vocabulary, which this checkpoint lacks. The head is never run.
        transformers.AutoConfig.from_pretrained(source, vocab_size=32).save_pretrained(folder)
        Path(folder, "model.safetensors").symlink_to(Path(source, "model.safetensors"))
        encoder = TorchEncoder(Path(folder), "ctc", device, Filterbank(80, 2))
    return min(repeat(lambda: encoder(batch, Progress()), number=1, repeat=3))


PARTS = {
    part.__name__.replace("_", "-"): part
    for part in (align, again, transcribe, start, long, concert, window, convert, w2v_bert, gpu)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("songs", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--only", default="*", help="a pattern for the songs' folders")
    parser.add_argument("--peer", type=Path, default=Path("build", "stable-ts").resolve())
    options = parser.parse_args()
    songs = sorted(path.parent for path in options.songs.glob(f"{options.only}/lyrics.txt"))
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            PARTS[part](songs, Path(scratch), options)
