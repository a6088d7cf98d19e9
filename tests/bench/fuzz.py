"""Feeds damaged and swollen files to every parser, under a cap on time and memory.

    python tests/bench/fuzz.py [--seconds 10] [--seed 0] [--swell 0.03] [--keep FOLDER] [TARGET ...]

Each target gets that many seconds of CPU. A file must be read, or refused with a SinglineError.
A song that was read must also survive a project file and be written in some other format.
Each new kind of fault is printed, its input is kept, and the exit status is 1. POSIX only.
"""

import argparse
import random
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from singline.core.base.errors import SinglineError
from support.fuzz_targets import targets

CAP_S = 3
CAP_BYTES = 2 * 2**30
SWOLLEN_BYTES = 60_000  # ten times a long song's file: enough for quadratic work to pass the cap

NUMBERS = [b"0", b"-1", b"1", b"255", b"1e9", b"1e400", b"0.0000001", b"nan", b"9" * 9, b"9" * 18]
NUMBERS += [b"9" * 5000, "²".encode(), "٣".encode(), b""]
MARKS = [*"[]<>{}()（）《》|\\/\"'#:;,.=&~^*-_ \t\n\0", "\n\n", "\u2028", "\u200f", "\u0301", "😀"]
MARKS += ["ー", "ゃ", "漢", "ß", "İ", "(x99)", "&#0;", "&#xD800;", "\\ud800", "null", "[]", "{}"]
FIELDS = [bytes(4), b"\xff" * 4, b"\x7f\xff\xff\xff", b"\0\0\0\1", b"\x80", b"\xff", b"\0"]


class TooSlow(BaseException):
    """No parser's own `except` can swallow it."""


def mutate(data, seeds, rng):
    at = rng.randrange(len(data) + 1)
    end = at + rng.choice([1, 1, 2, 4, 12, 60])
    kind = rng.choices(range(8), [5, 4, 2, 2, 2, 2, 1, 1])[0]
    if kind == 0 and (numbers := list(re.finditer(rb"\d+", data))):
        number = rng.choice(numbers)
        return data[: number.start()] + rng.choice(NUMBERS) + data[number.end() :]
    if kind == 1:
        return data[:at] + rng.choice(MARKS).encode() + data[at:]
    if kind == 2:
        return data[:at] + data[end:]
    if kind == 3:
        other = rng.choice(seeds)
        return data[:at] + other[rng.randrange(len(other)) :][: rng.randrange(80)] + data[at:]
    if kind == 4:
        rows = data.split(b"\n")
        row = rows.pop(rng.randrange(len(rows)))
        for _ in range(rng.randrange(3)):
            rows.insert(rng.randrange(len(rows) + 1), row)
        return b"\n".join(rows)
    if kind == 5:
        return data[:at]
    field = rng.choice([*FIELDS, rng.randbytes(1)])
    return data[:at] + field + data[at + len(field) :]


def swell(data, rng):
    at = rng.randrange(len(data) + 1)
    piece = data[at : at + rng.choice([1, 1, 2, 3, 8, 30])] or b" "
    piece = rng.choice([piece, piece, rng.choice(MARKS).encode()])
    return data[:at] + piece * (SWOLLEN_BYTES // len(piece)) + data[at:]


def fault_of(run, data):
    """The kind of fault and where it arose, or None."""
    signal.setitimer(signal.ITIMER_PROF, CAP_S)
    try:
        run(data)
    except SinglineError as error:
        if "\n" in str(error) or len(str(error)) > 1000:
            return f"a message of many lines: {str(error)[:40]!r}"
    except (Exception, TooSlow) as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "site-packages" not in frame.filename]
        last = [frame for frame in ours if Path(frame.filename).parent.name != "bench"][-1]
        return f"{type(error).__name__} in {last.filename}:{last.lineno}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def too_slow(*_):
    raise TooSlow


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--swell", type=float, default=0.03, help="the share of swollen files")
    parser.add_argument("--keep", type=Path, default=Path("build/fuzz"))
    options = parser.parse_args()
    signal.signal(signal.SIGPROF, too_slow)
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    options.keep.mkdir(parents=True, exist_ok=True)
    faults = set()
    with tempfile.TemporaryDirectory() as scratch:
        for name, (run, seeds) in targets(Path(scratch)).items():
            if options.targets and name not in options.targets:
                continue
            for seed in seeds:
                fault_of(run, seed)  # which also loads whatever is loaded on first use
            rng, tried = random.Random(f"{name}{options.seed}"), 0
            deadline = time.process_time() + options.seconds
            while time.process_time() < deadline:
                data, tried = rng.choice(seeds), tried + 1
                for _ in range(rng.choice([1, 1, 2, 3, 6])):
                    data = mutate(data, seeds, rng)
                data = swell(data, rng) if rng.random() < options.swell else data
                if (fault := fault_of(run, data)) and fault not in faults:
                    faults.add(fault)
                    kept = options.keep / f"{name}-{options.seed}-{tried}"
                    kept.write_bytes(data)
                    print(f"  {fault}: {kept}", flush=True)
            print(f"{name}: {tried} files", flush=True)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
