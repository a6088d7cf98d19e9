"""Independent readers that run outside Python."""

import json
import shutil
import subprocess
from pathlib import Path

import imageio_ffmpeg
import pytest

_FOLDER = Path(__file__).resolve().parents[1] / "oracles"

needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (_FOLDER / "node_modules").is_dir()),
    reason="needs Node.js and `npm install --prefix tests/oracles`",
)


def node_reads(format, path):
    command = ["node", _FOLDER / "read.js", format]
    done = subprocess.run(command, input=path.read_bytes(), capture_output=True, check=True)
    return json.loads(done.stdout)


def ffmpeg(*arguments, cwd=None):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", "-v", "error", "-y", *arguments]
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout
