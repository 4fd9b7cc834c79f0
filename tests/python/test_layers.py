"""Imports point down the layers of docs/architecture.md, and packages form no cycle."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "python" / "spare"
LAYERS = [
    {"data", "execution"},
    {"measures"},
    {"features"},
    {"clustering", "learners", "fuzzy"},
    {"search"},
    {"io", "saving"},
    {"cli", "experiments", "plot", "datasets"},
]
LEVEL = {package: level for level, layer in enumerate(LAYERS) for package in layer}


def imported(file):
    """Yield the packages that a file imports, lazily or not; `spare` itself reaches all."""
    here = ["spare", *file.relative_to(PACKAGE).parts[:-1]]
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            base = here[: len(here) + 1 - node.level] if node.level else []
            module = base + (node.module.split(".") if node.module else [])
            targets = [[*module, alias.name] for alias in node.names]
        elif isinstance(node, ast.Import):
            targets = [alias.name.split(".") for alias in node.names]
        else:
            continue
        for target in targets:
            if target[0] == "spare" and LEVEL.keys() & target[1:2]:
                yield target[1]
            elif target[0] == "spare" and not "".join(target[1:2]).startswith("_"):
                yield from LAYERS[-2]


def imports_of(package):
    return {found for file in (PACKAGE / package).rglob("*.py") for found in imported(file)}


def test_every_package_has_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == LEVEL.keys()


@pytest.mark.parametrize("package", sorted(LEVEL))
def test_imports_point_down(package):
    assert {other for other in imports_of(package) if LEVEL[other] > LEVEL[package]} == set()


def test_the_modules_that_all_share_import_no_package():
    assert {found for file in PACKAGE.glob("_[a-z]*.py") for found in imported(file)} == set()


def test_packages_form_no_cycle():
    graph = {package: imports_of(package) - {package} for package in LEVEL}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(LEVEL)


def test_examples_include_no_private_header():
    for file in (ROOT / "examples" / "cpp").glob("*.cpp"):
        assert not re.search(r"#include .spare/engine/", file.read_text("utf-8")), file.name
