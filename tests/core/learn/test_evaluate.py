import shutil

import numpy as np
import soundfile
from click.testing import CliRunner

from singline.app.cli.main import cli
from support import demo


def tables(*arguments):
    result = CliRunner().invoke(cli, ["evaluate", *map(str, arguments), "--model", "fast"])
    assert result.exit_code == 0, result.output
    return [table.splitlines() for table in result.stdout.strip().split("\n\n")]


def test_word_errors_are_counted_against_the_sheet(tmp_path):
    """Half of this sheet is not sung, so a right transcript misses half of it."""
    shutil.copy(demo.DEMO_AUDIO, tmp_path / "audio.ogg")
    shutil.copy(demo.__file__.replace("demo.py", "demo_words.csv"), tmp_path / "words.csv")
    sheet = demo.DEMO_LYRICS.read_text("utf-8")
    (tmp_path / "lyrics.txt").write_text(sheet + "zebra " * len(sheet.split()), "utf-8")
    ((header, song, _),) = tables(tmp_path, "--measure", "words")
    assert header.endswith("word errors %") and 50 <= float(song.split()[-1]) < 65

    (tmp_path / "meta.json").write_text('{"language": "ja"}')
    arguments = ["evaluate", str(tmp_path), "--measure", "words", "--model", "fast"]
    refused = CliRunner().invoke(cli, arguments)
    assert "cannot write ja" in refused.stderr and not refused.stdout


def test_pitch_is_measured_where_there_are_no_words(tmp_path):
    seconds = np.arange(32_000) / 16_000
    tone = sum(np.sin(2 * np.pi * 220 * n * seconds) / (4 * n) for n in range(1, 6))
    soundfile.write(tmp_path / "audio.wav", tone, 16_000)
    (tmp_path / "f0.csv").write_text("time,hz\n0.5,220\n0.8,220\n1.1,220\n1.4,330\n")
    ((header, song, _),) = tables(tmp_path)
    assert "pitch within 50 cents %" in header and song.split()[1] == "75.0"
