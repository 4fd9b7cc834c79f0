import doctest
import importlib
import pkgutil
import re
import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import spare

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), namespace)
    plt.close("all")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_cpp_snippets_are_quoted_from_code_that_ctest_runs(page):
    files = [*ROOT.glob("examples/cpp/*.cpp"), *ROOT.glob("tests/cpp/**/*.cpp")]
    sources = ["".join(file.read_text("utf-8").split()) for file in files]
    for block in blocks(page, "cpp"):
        code = "".join(re.sub("#include.*", "", block).split())
        assert any(code in source for source in sources), block


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/python/*.py")), ids=lambda p: p.name)
def test_example_scripts_run(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out


def test_docstring_examples_run():
    results = [
        doctest.testmod(importlib.import_module(module.name))
        for module in pkgutil.walk_packages(spare.__path__, "spare.")
        if module.name != "spare._core"
    ]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 40


def test_every_public_name_has_a_docstring():
    for package in spare, spare.plot, spare.datasets:
        assert [name for name in package.__all__ if not getattr(package, name).__doc__] == []
