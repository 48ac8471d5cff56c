"""The examples in the manual and in the docstrings work as they are printed."""

import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from systems import IS_WINE, posix

import keyturn

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, wanted):
    return [
        pytest.param(text, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, text in enumerate(re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8")))
        if wanted(text)
    ]


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


def require_packages(block):
    """An example runs in another process, where a failed import would not skip the test."""
    for pattern, package in (("keyturn[ .]minigrid", "gymnasium"), ("dask", "dask")):
        if re.search(pattern, block):
            pytest.importorskip(package)


@posix
@pytest.mark.parametrize("block", blocks("console", lambda text: "$ keyturn stress" not in text))
def test_commands_print_what_the_manual_shows(block, checkout):
    """A line of `...` stands for any output. Those of `stress` run a reader's own program, and are not run here."""
    require_packages(block)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
        done = subprocess.run(
            command,
            shell=True,
            cwd=checkout,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, done.stdout, flags), f"{command}\n{done.stdout}"


@pytest.mark.parametrize("block", blocks("python", lambda text: re.search("(?m)^(import|from) keyturn", text)))
def test_programs_run(block, checkout):
    if IS_WINE and "LocalCluster" in block:
        pytest.skip("Dask's cluster never starts under Wine")
    require_packages(block)
    (checkout / "example.py").write_text(block, "utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=checkout, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("block", blocks("toml", lambda text: "\nmap =" in text))
def test_levels_can_be_won_at_their_par(block):
    level = keyturn.loads(block)
    result = keyturn.solve(level)
    assert result.status == "optimal" and level.par in (None, result.moves)


def test_links_lead_to_a_file_and_a_heading():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8")) if anchor else [""]
            assert anchor in {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}, (
                page.name,
                anchor,
            )


FUNCTIONS = [each for name in keyturn.__all__ if inspect.isfunction(each := getattr(keyturn, name))]


@pytest.mark.parametrize("function", [*FUNCTIONS, keyturn.Level.from_rows], ids=lambda function: function.__name__)
def test_public_functions_have_an_example_that_runs(function, monkeypatch):
    monkeypatch.chdir(ROOT)
    example = doctest.DocTestParser().get_doctest(function.__doc__, {}, function.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted > 0 and failed == 0
