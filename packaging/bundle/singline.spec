"""PyInstaller's recipe for the desktop app. `python3 packaging/bootstrap.py bundle` runs it."""

import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE = Path(SPECPATH)
ROOT = HERE.parents[1]
ICON = str(ROOT / "resources" / "desktop" / "singline.ico")

# PyInstaller cannot follow pyproject.toml's package-dir, so it is given the installed layout.
source = Path(workpath) / "source"
package = source / "singline"
shutil.rmtree(source, ignore_errors=True)
for name in ("app", "core", "resources"):
    shutil.copytree(ROOT / name, package / name, ignore=shutil.ignore_patterns("__pycache__"))
(package / "__init__.py").touch()

# Commands, formats and child processes are imported by name, where no analysis sees them.
modules = [
    ".".join(path.relative_to(source).with_suffix("").parts).removesuffix(".__init__")
    for path in package.rglob("*.py")
]
modules += collect_submodules("chardet") + ["demucs.htdemucs", "unidic_lite"]

datas = [(package / "resources", "singline/resources"), (ROOT / "LICENSE", ".")]
datas += copy_metadata("singline", recursive=True)  # versions, and each library's licence
for name in (
    "anyascii",
    "budoux",
    "chardet",
    "py3langid",
    "pypinyin",
    "swift_f0",
    "unicode_rbnf",
    "unidic_lite",
):
    datas += collect_data_files(name)

# The other extras, and what libraries import only where it happens to be installed.
excludes = ["accelerate", "dask", "datasets", "distributed", "jiwer", "openai"]
excludes += ["PIL", "hypothesis", "matplotlib", "mypy", "pandas", "pyarrow", "pytest", "scipy"]
excludes += ["soundfile", "tkinter"]

analysis = Analysis(
    [HERE / "entry.py"], [source], datas=datas, hiddenimports=modules, excludes=excludes
)
archive = PYZ(analysis.pure)


def program(name, **options):
    icon = None if sys.platform == "linux" else ICON  # there the desktop entry holds it
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, icon=icon, **options)


folder = COLLECT(
    # First, so that macOS opens it. A double-clicked project reaches it there as an event.
    program("singline-window", console=False, argv_emulation=sys.platform == "darwin"),
    program("singline"),
    analysis.binaries,
    analysis.datas,
    name="Singline",
)

if sys.platform == "darwin":
    kind = {"CFBundleTypeName": "Singline project", "CFBundleTypeExtensions": ["singline"]}
    BUNDLE(
        folder,
        name="Singline.app",
        icon=ICON,
        version=version("singline"),
        info_plist={
            "CFBundleDocumentTypes": [{**kind, "CFBundleTypeRole": "Editor"}],
            "CFBundleExecutable": "singline-window",
            "LSBackgroundOnly": False,
        },
    )
else:
    script = "Add to menu.cmd" if sys.platform == "win32" else "Add to menu.sh"
    shutil.copy(HERE / script, Path(DISTPATH) / "Singline")
