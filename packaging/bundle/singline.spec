"""PyInstaller's recipe for the desktop app. `python3 packaging/bootstrap.py bundle` runs it."""

import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

sys.path.insert(0, SPECPATH)
from libraries import closure, copy_libraries, is_qt

HERE = Path(SPECPATH)
ROOT = HERE.parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
LIBRARIES = closure(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["separate"])
UNUSED = {"antigravity", "distutils", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "this"}
UNUSED |= {"_tkinter", "tkinter", "turtle", "turtledemo"}
ICON = str(ROOT / "resources" / "desktop" / "singline.ico")

# PyInstaller cannot follow pyproject.toml's package-dir, so it is given the installed layout.
source = Path(workpath) / "source"
package = source / "singline"
shutil.rmtree(source, ignore_errors=True)
for name in ("app", "core", "resources"):
    shutil.copytree(ROOT / name, package / name, ignore=shutil.ignore_patterns("__pycache__"))
(package / "__init__.py").touch()


def modules_in(folder):
    parts = (path.relative_to(folder).with_suffix("").parts for path in folder.rglob("*.py"))
    return [".".join(each).removesuffix(".__init__") for each in parts if "test" not in each]


# Commands and formats are imported by name, and the libraries may want any standard module.
standard = sys.stdlib_module_names - UNUSED
modules = modules_in(source) + sorted(standard)
for name in standard:
    modules += [f"{name}.{inner}" for inner in modules_in(Path(sysconfig.get_path("stdlib"), name))]

analysis = Analysis(
    [HERE / "entry.py"],
    [source],
    datas=[
        (package / "resources", "singline/resources"),
        (ROOT / "LICENSE", "."),
        *copy_metadata("singline"),
    ],
    hiddenimports=[name for name in modules if not name.endswith(("__init__", "__main__"))],
    excludes=[
        *UNUSED,
        *[name for name in packages_distributions() if name != "singline" and not is_qt(name)],
    ],
    # Compiled loops are stored under a digest of their source, so that must be a real file.
    module_collection_mode={"singline.core.align": "py", "singline.core.models": "py"},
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
        version=PROJECT["version"],
        info_plist={
            "CFBundleDocumentTypes": [{**kind, "CFBundleTypeRole": "Editor"}],
            "CFBundleExecutable": "singline-window",
            "LSBackgroundOnly": False,
        },
    )
    app = Path(DISTPATH, "Singline.app")
    copy_libraries(LIBRARIES, app / "Contents/Resources/libraries")
    (app / "Contents/Frameworks/libraries").symlink_to("../Resources/libraries")
    subprocess.run(["codesign", "--force", "--sign", "-", app], check=True)
else:
    app = Path(DISTPATH, "Singline")
    copy_libraries(LIBRARIES, app / "_internal/libraries")
    shutil.copy(HERE / f"Add to menu.{'cmd' if sys.platform == 'win32' else 'sh'}", app)
