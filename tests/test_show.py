"""`keyturn show` in the terminal and as SVG."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from rich.console import Console
from strategies import any_levels, level_file, text_of

import keyturn
from keyturn.render import to_svg
from keyturn.render.labels import Labels
from keyturn.render.lanes import lanes_of
from keyturn.render.scene import scene_of
from keyturn.render.terminal import Terminal


def words_in(svg):
    return " ".join(element.text for element in ElementTree.fromstring(svg).findall(".//{*}text"))


def test_the_route_is_drawn_and_told_in_legs(run):
    lines = run("show", stdin="1A0.a").stdout.splitlines()
    assert lines[0] == "Shortest route: 6 moves"
    assert lines[2] == " ★──A──@─────a"
    assert [line.split("  ")[0] for line in lines[-3:]] == [
        "1. 2 moves to key a",
        "2. 3 moves to door A",
        "3. 1 move to the exit",
    ]


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["rooms.in"], "turn row 2 and column 3"),
        (["robots.in"], "walker 2: 5 moves to key a"),
        (["clockwork.toml"], "press switch lever"),
        (["vault.in", "--route", "RRRRRDD"], "Move 5 (R) is illegal: there is a wall at row 1, column 6"),
        (["vault.in", "--route", "RR"], "The route does not win"),
        (["crypt.toml", "--soft-lock"], "this move loses"),
        (["crypt-repaired.toml", "--soft-lock"], "There is no soft-lock"),
    ],
)
def test_the_terminal_and_the_picture_tell_the_same(run, examples, tmp_path, words, told):
    done = run("show", examples / words[0], *words[1:], env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and told in done.stdout and "\\u" not in done.stdout and "\x1b" not in done.stdout
    assert run("show", examples / words[0], *words[1:], "-o", "a.SVG").returncode == 0
    assert told in words_in((tmp_path / "a.SVG").read_bytes())


def test_an_unsolvable_level_shows_what_blocks_it(run):
    done = run("show", stdin="0.A.aB1")
    assert "Blocked by door A at row 0, column 2." in done.stdout and "[A]░░░" in done.stdout


def test_a_limit_is_not_called_the_answer(run):
    rng = Random(1)
    rows = [rng.choices("ACD", (1, 7, 7), k=150) for _ in range(150)]
    rows[0][0] = rows[-1][-1] = "A"
    done = run("show", "--time-limit", 0.001, stdin=text_of(rows))
    assert done.returncode == 3 and done.stdout.startswith("Not proved") and "not proved" in done.stderr


def test_a_wide_level_points_to_a_file(run):
    done = run("show", "--animate", stdin="0" + "." * 50 + "1", env={**os.environ, "COLUMNS": "40"})
    assert "-o FILE.html" in done.stderr and "needs a terminal" in done.stderr
    assert "51 moves to the exit" in done.stdout and "@" not in done.stdout


def test_files_are_not_replaced_unasked(run, tmp_path):
    (tmp_path / "a.html").write_text("mine")
    for name in ("a.html", "a.png", "missing/a.svg"):
        assert run("show", "-o", name, stdin="0.1").returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert run("show", "-o", "a.html", "--force", stdin="0.1").returncode == 0
    assert (tmp_path / "a.html").read_text(encoding="utf-8").startswith("<!doctype html>")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_an_interrupted_animation_gives_the_cursor_back(examples):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "keyturn", "show", examples / "vault.in", "--animate"]
    with subprocess.Popen(command, stdout=theirs, env={**os.environ, "TERM": "xterm", "LINES": "8"}) as child:
        os.close(theirs)
        seen = b""
        while b"move 3 of 107" not in seen:
            seen += os.read(ours, 65536)
        child.send_signal(signal.SIGINT)
        with suppress(OSError):
            while more := os.read(ours, 65536):
                seen += more
    os.close(ours)
    assert child.returncode == 130 and seen.rfind(b"\x1b[?25h") > seen.rfind(b"\x1b[?25l") >= 0


def test_names_stay_text(run):
    name = r"</svg>&[red]\u001b[2J\uffff"
    text = level_file(["0kD1"], {"k": f'type = "key", name = "{name}"', "D": f'type = "door", key = "{name}"'})
    spelled = r"</svg>&[red]\x1b[2J\uffff"
    assert spelled in run("show", stdin=text).stdout
    assert spelled in words_in(to_svg(keyturn.loads(text), "RR\x1b"))


def test_labels_tell_many_names_apart():
    legend = {chr(0x100 + number): f'type = "key", name = "key {number}"' for number in range(60)}
    labels = Labels(keyturn.loads(level_file(["0k" + "".join(legend) + "1"], legend))).keys
    assert len(set(labels.values())) == 61 and labels["k"] == "k"


def test_passes_over_the_same_ground_stay_apart():
    scene = scene_of(keyturn.loads("0..#1"), "RRLL" * 3)
    assert len({leaving[1] for leaving, _ in lanes_of(scene.steps).shifts}) == 6


@settings(max_examples=100)
@given(any_levels)
def test_any_level_is_drawn_with_legs_that_cover_its_route(level):
    result = keyturn.solve(level)
    scene = scene_of(level, result.route)
    assert [move for leg in scene.legs for move in range(leg.start, leg.stop)] == list(range(result.moves or 0))
    assert scene.headline in words_in(to_svg(level, result.route))
    for width in (13, 80):
        console = Console(width=width, height=24)
        terminal = Terminal(scene, console)
        with console.capture() as still:
            terminal.print_still()
        assert ("@" in still.get()) == terminal.fits


def test_a_huge_level_makes_a_small_picture():
    rows = ["0" + "." * 999, *["#." * 500] * 998, "." * 999 + "1"]
    svg = to_svg(keyturn.loads(text_of(rows)))
    assert len(svg) < 100_000 and "too large to draw every tile" in words_in(svg)


def test_the_manuals_picture_is_what_its_command_makes(run, examples, tmp_path):
    run("show", examples / "vault.in", "-o", "vault.svg")
    kept = examples.parent / "docs" / "images" / "vault.svg"
    assert words_in((tmp_path / "vault.svg").read_bytes()) == words_in(kept.read_bytes())
