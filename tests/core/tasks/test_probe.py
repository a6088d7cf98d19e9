import subprocess
import sys

from singline.core.audio.decode import duration_ms, fingerprint
from singline.core.tasks.probe import probe
from support.demo import DEMO_AUDIO

AGAIN = """
import sys
from pathlib import Path
from singline.core.audio import clip, decode, encode
from singline.core.tasks.probe import probe
path = Path(sys.argv[1])
print(probe(path, decode.fingerprint(path), None).duration_ms, "av" in sys.modules)
"""


def test_a_known_recording_is_not_opened_and_a_damaged_entry_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path))
    expected = duration_ms(DEMO_AUDIO), None
    assert probe(DEMO_AUDIO, fingerprint(DEMO_AUDIO), None) == expected
    (entry,) = tmp_path.glob("cache/probes/*")
    entry.write_bytes(entry.read_bytes()[:4])
    assert probe(DEMO_AUDIO, fingerprint(DEMO_AUDIO), None) == expected
    said = subprocess.check_output([sys.executable, "-c", AGAIN, DEMO_AUDIO], text=True)
    assert said.split() == [str(expected[0]), "False"]
