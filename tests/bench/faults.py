"""Kills Singline at random moments, and stops at any lost or corrupt file or failed recovery.

python tests/bench/faults.py [SEED [JOB...]]
"""

import random
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.kills import kill_repeatedly

KILLS = {
    "saving": 45,
    "exporting": 45,
    "batching": 30,
    "caching": 40,
    "downloading": 25,
    "converting": 15,
}


def main(seed="0", *jobs):
    for job in jobs or KILLS:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            caught = kill_repeatedly(job, Path(folder).resolve(), KILLS[job], random.Random(seed))
        print(f"{job}: recovered from {KILLS[job]} kills, of which {caught} cut a write short")


if __name__ == "__main__":
    main(*sys.argv[1:])
