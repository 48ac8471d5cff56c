import json
import subprocess
import sys

import pytest
from strategies import LEGEND, level_file
from systems import native

import keyturn

KEYS, ROOMS, SEALED = "1 5\n1A0.a\n", "2 2\nAA\nAA\n", "1 3\n0#1\n"
TRAP = level_file(["#.#####", "#D#####", "0k..D.1"], LEGEND)


def test_solve_prints_the_judges_answers_and_nothing_else(run):
    done = run("solve", stdin=KEYS + ROOMS + SEALED)
    assert (done.returncode, done.stdout, done.stderr) == (0, "6\n2\n-1\n", "")


def test_solve_adds_the_route_or_the_reason(run):
    assert (
        run("solve", "-", "--route", stdin=KEYS + SEALED).stdout
        == "6\nRRLLLL\n-1\nwalls cut the exit off from the start\n"
    )


def test_solve_prints_json(run, tmp_path):
    (tmp_path / "one.in").write_text(KEYS)
    lines = [
        json.loads(line) for line in run("solve", "one.in", "--json", "-", stdin=ROOMS + SEALED).stdout.splitlines()
    ]
    assert lines[0] == {
        "level": "one.in",
        "status": "optimal",
        "moves": 6,
        "route": "RRLLLL",
        "lower_bound": 6,
        "upper_bound": 6,
        "reason": None,
        "cost": 6,
    }
    assert [(line["level"], line["status"]) for line in lines[1:]] == [("-#1", "optimal"), ("-#2", "unsolvable")]


def test_a_bad_level_prints_nothing_and_the_rest_go_on(run):
    done = run("solve", "missing.in", "-", stdin=KEYS + "1 2\n0?\n" + ROOMS)
    assert (done.returncode, done.stdout) == (2, "6\n2\n")
    assert [line.split(": ")[0] for line in done.stderr.splitlines()] == ["missing.in", "-:4:2"]


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["slove"],
        ["solve", "--time-limit", "0"],
        ["solve", "--memory-limit", "x"],
        ["solve", "--format", "x"],
        ["solve", "."],
    ],
)
def test_bad_usage_is_status_2(run, words):
    done = run(*words, stdin=KEYS)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr


@pytest.mark.parametrize(
    "command", ["", "solve", "verify", "check", "show", "convert", "inspect", "generate", "stress"]
)
def test_help_has_examples(run, command):
    done = run(*command.split(), "--help")
    assert done.returncode == 0
    assert "examples:" in done.stdout


def test_version(run):
    assert run("--version").stdout == f"keyturn {keyturn.__version__}\n"


def test_solve_loads_nothing_that_it_does_not_need():
    program = "import sys; from keyturn.cli import main; main(['solve', '-']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], input=KEYS, text=True, capture_output=True).stdout.split()
    assert loaded[0] == "6"
    heavy = {"rich", "json", "tomllib", "dataclasses", "concurrent", "shutil", "keyturn.checker"}
    assert heavy.intersection(loaded) <= ({"dataclasses"} if sys.version_info >= (3, 14) else set())  # by argparse


def test_a_closed_pipe_is_no_error(tmp_path):
    (tmp_path / "many.in").write_text(KEYS * 20_000)
    command = [sys.executable, "-m", "keyturn", "solve", "--json", tmp_path / "many.in"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_verify(run, tmp_path):
    (tmp_path / "one.in").write_text(KEYS)
    passed, failed = run("verify", "one.in", "-", stdin="RRLLLL\n"), run("verify", "L", stdin=KEYS)
    assert (passed.returncode, passed.stdout) == (0, "ok: the route wins in 6 moves\n")
    assert failed.returncode == 1
    assert failed.stdout.startswith("move 1 (L) is illegal: the door at row 0, column 1")
    assert run("verify", "one.in").returncode == 2


def test_convert(run):
    assert keyturn.loads(run("convert", stdin=ROOMS).stdout) == keyturn.loads(ROOMS)


def test_check_reports_a_soft_lock_in_words(run):
    done, allowed = run("check", stdin=TRAP), run("check", "--allow-soft-locks", stdin=TRAP)
    assert (done.returncode, allowed.returncode) == (1, 0)
    for report in (done.stdout, allowed.stdout):
        assert "opening the door at row 1, column 1 spends the last small key" in report
        assert "row 2, column 1  required" in report


def test_check_prints_json(run):
    report = json.loads(run("check", "--json", stdin=TRAP).stdout)
    assert (report["ok"], report["par"], report["moves"]) == (False, None, 6)
    assert report["soft_lock"] == {"status": "found", "route": "RU"}
    assert report["keys"] == [
        {"name": "small", "at": [2, 1], "reachable": True, "status_without": "unsolvable", "moves_without": None}
    ]


@pytest.mark.parametrize(
    ("par", "status", "words"), [(2, 0, "2 (par)"), (1, 1, "it takes 2 moves"), (3, 1, "can be won in 2")]
)
def test_check_holds_a_level_to_its_par(run, par, status, words):
    done = run("check", stdin=level_file(["0.1"], {}, par=par))
    assert done.returncode == status
    assert words in done.stdout


def test_check_says_what_each_key_is_worth(run):
    report = run("check", stdin="a0A..1#c\n.####.##\n......b#\n").stdout + run("check", stdin="b@a").stdout
    for words in ["shortcut: saves 4 moves", "out of reach", "spare", "part of the goal: adds 2 moves"]:
        assert words in report


def test_check_searches_folders_and_goes_on_after_a_broken_file(run, tmp_path):
    files = {
        "a/trap.toml": TRAP,
        "a/b/broken.toml": "format = 1\nmap = '",
        "c/fine.in": KEYS,
        "c/fine.txt": ROOMS,
        "c/notes.txt": "Remember the milk.",
        "c/pyproject.toml": "[project]\nname = 'game'",
        "c/keyturn.toml": "format = 1",
        ".git/old.in": "junk",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    done = run("check", "--json", ".")
    assert done.returncode == 2
    assert [json.loads(line)["level"] for line in done.stdout.splitlines()] == [
        native(path) for path in ("./a/trap.toml", "./c/fine.in", "./c/fine.txt")
    ]
    assert done.stderr.startswith(native("./a/b/broken.toml:2:"))
    assert run("check", "a/trap.toml", "c").stdout.endswith("2 passed, 1 failed\n")
    (tmp_path / "empty").mkdir()
    assert "no levels in this folder" in run("check", "empty").stderr


@pytest.mark.parametrize("words", [["check"], ["solve", "--route"], ["convert"], ["verify", "R"]])
def test_names_stay_text_in_the_terminal(run, words):
    name = '"[red]\\u001b[2J\\u009b"'
    done = run(
        *words, stdin=level_file(["0D1k"], {"k": f'type = "key", name = {name}', "D": f'type = "door", key = {name}'})
    )
    assert "[red]" in done.stdout
    assert "\x1b" not in done.stdout and "\x9b" not in done.stdout
