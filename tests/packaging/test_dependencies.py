import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]


def requirements(*lists):
    return [each for rows in lists for each in map(Requirement, rows) if each.name != "singline"]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_every_dependency_has_a_floor_and_a_ceiling():
    unbounded = [
        str(each)
        for each in requirements(PROJECT["dependencies"], *EXTRAS.values())
        if {bound.operator for bound in each.specifier} != {">=", "<"}
    ]
    assert unbounded == []


def test_every_library_that_is_imported_is_declared():
    for_users = [rows for extra, rows in EXTRAS.items() if extra != "dev"]
    declared = {
        canonicalize_name(r.name) for r in requirements(PROJECT["dependencies"], *for_users)
    }
    paths = [*ROOT.glob("app/**/*.py"), *ROOT.glob("core/**/*.py")]
    imported = {name for path in paths for name in imported_by(path)}
    providers = packages_distributions()
    undeclared = [
        name
        for name in imported - sys.stdlib_module_names - {"singline"}
        if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name])))
    ]
    assert undeclared == []
