"""Sets Singline up in .venv, using only the standard library.

python3 packaging/bootstrap.py demo      install, then run the demo in the current folder
python3 packaging/bootstrap.py test      install with the test tools, then run the tests
python3 packaging/bootstrap.py install   install, and nothing more
python3 packaging/bootstrap.py bundle    install with PyInstaller, then build the app in dist/

Further arguments go to `singline demo`, to pytest or to PyInstaller.
"""

import ctypes
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
PIP = (PROGRAMS / "python", "-m", "pip", "install", "--disable-pip-version-check")
TARGETS = {"demo": ".", "install": ".", "test": ".[dev]", "bundle": ".[bundle]"}

CPU_TORCH = "torch==2.13.0+cpu"
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"

# What Qt's wheels link to and a Linux system may lack, with the Debian package that has it.
QT_LIBRARIES = json.loads((ROOT / "resources" / "desktop" / "qt-libraries.json").read_bytes())


def main(job: str = "", *arguments: str) -> int:
    if job not in TARGETS:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036 (this is what an older Python meets first)
        sys.exit(f"Singline needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    install_qt_libraries()
    install_project(TARGETS[job])
    say(f"Singline is installed as {PROGRAMS / 'singline'}")
    if job == "demo":
        return subprocess.call([PROGRAMS / "singline", "demo", *arguments])
    if job == "test":
        install_oracles()
        return run_module("pytest", "--numprocesses=2", *arguments)
    if job == "bundle":
        install_bundle_tools()
        recipe = "packaging/bundle/singline.spec"
        return run_module("PyInstaller", "--noconfirm", *arguments, recipe)
    return 0


def install_qt_libraries() -> None:
    if sys.platform != "linux":
        return
    missing = {name: package for name, package in QT_LIBRARIES.items() if not loads(name)}
    if missing and not apt_install(*missing.values()):
        say(
            f"The window needs the system libraries {', '.join(missing)}; the command line works "
            f"without them. On Debian or Ubuntu: sudo apt-get install {' '.join(missing.values())}"
        )


def install_project(target: str) -> None:
    stamp = VENV / "installed-from.toml"
    wanted = f"# {ROOT} {target}\n".encode() + (ROOT / "pyproject.toml").read_bytes()
    if stamp.is_file() and stamp.read_bytes() == wanted:
        return
    if not succeeds(PROGRAMS / "python", "-m", "pip", "--version", quietly=True):
        if not importlib.util.find_spec("ensurepip") and not apt_install("python3-venv"):
            sys.exit("This Python cannot make environments: install its python3-venv package.")
        venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
    install_cpu_torch()
    if not succeeds(*PIP, "--editable", target):
        sys.exit("pip could not install Singline, for the reason above.")
    # pip compiles what it copies, but not an editable install.
    succeeds(PROGRAMS / "python", "-m", "compileall", "-q", ROOT / "app", ROOT / "core")
    stamp.write_bytes(wanted)


def install_cpu_torch() -> None:
    """On Linux, PyPI's torch brings gigabytes of CUDA libraries that only a GPU can use."""
    if sys.platform != "linux" or shutil.which("nvidia-smi") or any(VENV.glob("lib/*/*/torch")):
        return
    say("There is no NVIDIA GPU, so looking for the CPU build of PyTorch...")
    # pip's own settings come first: they may name a mirror or a folder of wheels.
    for source in ((), ("--index-url", CPU_TORCH_INDEX, "--retries", "1")):
        if succeeds(*PIP, "--no-deps", *source, CPU_TORCH, quietly=True):
            return
    say("It cannot be had here. The larger build from PyPI runs on a CPU too.")


def install_oracles() -> None:
    """Other people's parsers, without which a few tests skip."""
    oracles = ROOT / "tests" / "oracles"
    if (npm := shutil.which("npm")) and not (oracles / "node_modules").is_dir():
        succeeds(npm, "install", "--prefix", oracles, "--ignore-scripts", "--no-package-lock")


def install_bundle_tools() -> None:
    """On Linux, PyInstaller needs objdump and a shared Python, which Debian packages apart."""
    library = f"libpython3.{sys.version_info.minor}"
    packages = [] if shutil.which("objdump") else ["binutils"]
    if sys.base_prefix == "/usr" and not loads(f"{library}.so.1.0"):
        packages.append(library)
    if packages:
        apt_install(*packages)


def apt_install(*packages: str) -> bool:
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return False
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if os.geteuid():
        apt = ["sudo", *([] if sys.stdin.isatty() else ["--non-interactive"]), *apt]
    say(f"Installing system packages: {' '.join(packages)}")
    install = [*apt, "install", "--yes", "--no-install-recommends", *packages]
    return succeeds(*apt, "update") and succeeds(*install)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def run_module(name: str, *arguments: str) -> int:
    return subprocess.call([PROGRAMS / "python", "-m", name, *arguments], cwd=ROOT)


def succeeds(*command: "str | Path", quietly: bool = False) -> bool:
    try:
        return subprocess.run(command, cwd=ROOT, capture_output=quietly).returncode == 0
    except OSError:
        return False


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
