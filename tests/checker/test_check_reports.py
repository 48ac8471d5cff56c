"""What a verdict rests on, what a folder's check passes over, and the reports that say so."""

import json
import os
import pickle
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest
from editor_files import ACCEPTING, HALL, confirmed, entity, hall, ldtk, level, thing, write
from hypothesis import given, settings
from hypothesis import strategies as st
from systems import IS_WINDOWS, linux, native, posix

import keyturn
from keyturn.checker.like_keys import key_groups
from keyturn.cli.files import write_file
from keyturn.model.result import Limits, describe_bounds

pytestmark = pytest.mark.filterwarnings("ignore::keyturn.LevelWarning")

MAPPING = """
[[match]]
where = { class = ["start", "exit", "wall", "Wall", "Start", "Exit"] }
tile = { type = "{class}" }
"""


@pytest.mark.parametrize(
    ("object", "words", "cells"),
    [
        (thing("Bat", 2, 2, 1, 2), "'Bat' in layer 'things' is unmatched", [(2, 2), (2, 3)]),
        (thing("key", 0, 3, name="k"), "is on a wall, and moves off it", [(1, 3)]),
        (thing("door", 0, 3, key="k"), "replaces a wall", [(0, 3)]),
        (thing("gate", 2, 3), "no switch drives", [(2, 3)]),
        (thing("key", 9, 9, name="k"), "is off the map", []),
        (thing("Conveyor", 2, 3), "is read as floor", [(2, 3)]),
        (thing("floor", 2, 3, slide="fast"), "'slide' of 'floor' in layer 'things' does not fit", [(2, 3)]),
    ],
)
def test_each_warning_is_an_assumption(object, words, cells, tmp_path):
    write(tmp_path, {"m.toml": ACCEPTING})
    found = pickle.loads(pickle.dumps(keyturn.loads(hall(object), mapping=tmp_path / "m.toml")))
    assert [list(each.cells) for each in found.assumptions if words in each.words] == [cells]
    assert keyturn.check(found).ok and not keyturn.check(found, strict=True).ok


def test_a_project_s_assumptions_are_listed_once(run, tmp_path):
    write(tmp_path, {f"{number}.tmx": hall(thing("Bat", 2, number)) for number in range(1, 5)} | {"9.tmx": hall()})
    write(tmp_path, {"keyturn.toml": ACCEPTING})
    done = run("check", ".")
    assert (done.returncode, done.stdout.count("Bat"), done.stderr.count("Bat")) == (0, 1, 1)
    assert done.stdout.count("PASS (on 1 assumption)") == 4 and "5 passed (4 on assumptions)" in done.stdout
    write(tmp_path, {"keyturn.toml": ACCEPTING + "strict = true" + MAPPING})
    done = run("check", ".")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "1 passed, 4 failed")
    assert run("solve", "1.tmx").returncode == 0


@pytest.mark.parametrize("cell", [(2, 2), (0, 0), (1, 1), (1, 5), (9, 9)])
def test_an_unsupported_thing_never_passes(cell):
    report = keyturn.check(keyturn.loads(hall(thing("unsupported", *cell, name="laser"))))
    assert (report.ok, report.moves) == (False, 4) and "'laser' is unsupported" in report.faults[0]


def test_an_unsupported_tile_in_a_level_file(run):
    text = keyturn.dumps(keyturn.Level.from_rows(["0?1"], {"?": {"type": "unsupported"}}))
    assert run("check", stdin=text).returncode == 1
    done = run("solve", stdin=text)
    assert (done.stdout, "unsupported" in done.stderr) == ("2\n", True)
    assert "unsupported" in keyturn.to_svg(keyturn.loads(text))


@posix
def test_linked_folders_are_checked_once(run, tmp_path):
    write(tmp_path, {"game/a/one.in": "0.1", "elsewhere/two.in": "0#1", "game/notes.txt": "########\nNotes\n########"})
    for link, target in {"0": "a", "more": "../elsewhere", "up": "..", "a/loop": "."}.items():
        (tmp_path / "game" / link).symlink_to(target)
    os.mkfifo(tmp_path / "game/pipe.in")
    done = run("check", "--json", "game")
    assert [json.loads(line)["level"] for line in done.stdout.splitlines()] == ["game/a/one.in", "game/more/two.in"]
    assert done.returncode == 1 and "game/notes.txt" in done.stderr and "game/up" in done.stderr


def test_exclude_takes_folders_and_ldtk_levels(run, tmp_path):
    project = ldtk(level("Title", HALL), level("One", HALL, entity("Start", 1, 1), entity("Exit", 1, 2)))
    mapping = 'format = 1\nexclude = ["drafts/", "Title"]' + MAPPING
    write(tmp_path, {"p.ldtk": project, "x/drafts/a.in": "?", "keyturn.toml": mapping})
    done = run("check", ".")
    assert done.returncode == 0 and native("PASS ./p.ldtk#One") in done.stdout
    assert native("excluded by the mapping: ./x/drafts/a.in, ./p.ldtk#Title") in done.stdout


def test_a_folder_s_world_is_checked_in_place_of_its_maps(run):
    done = run("check", "--json", "--join", os.path.join(os.path.dirname(__file__), "../formats/editors/faults/world"))
    assert (done.returncode, json.loads(done.stdout)["moves"]) == (0, 3)


MARKUP = "&c" if IS_WINDOWS else "<c>"  # in a file's name, where Windows allows no angle brackets


@pytest.fixture
def mixed(tmp_path):
    write(tmp_path, {"a.in": "0.1", f"b,{MARKUP}.in": "0#1", "d.in": "0?1", "e.tmx": hall(thing("100%&#10;::x", 2, 2))})
    write(tmp_path, {"keyturn.toml": ACCEPTING})


def test_junit(run, mixed):
    done = run("check", "--report", "junit", ".")
    suite = ElementTree.fromstring(done.stdout.encode())[0]
    assert (done.returncode, suite.get("tests"), suite.get("failures"), suite.get("errors")) == (2, "4", "1", "1")
    assert suite.find("testcase[failure]").get("name") == native(f"./b,{MARKUP}.in")


def test_github(run, mixed, monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    lines = run("check", "--report", "github", ".").stdout.splitlines()
    assert [line.split("::")[1] for line in lines] == [
        native(f"error file=b%2C{MARKUP}.in,line=1,title=./b%2C{MARKUP}.in"),
        "error file=d.in,line=1,col=2",
        native("warning file=e.tmx,line=2,title=./e.tmx"),
        "notice title=keyturn check",
    ]
    assert "100%25" in lines[2]


def test_one_draft_for_a_folder(run, tmp_path):
    key, door = thing("RedKey", 1, 2), thing("BlueDoor", 1, 3, 2, 1)
    write(tmp_path, {"a.tmx": hall(key, door), "b.tmx": hall(thing("Bat", 2, 2)), "keyturn.toml": ""})
    write(tmp_path, {"keyturn.toml": confirmed(run("inspect", ".").stdout)})
    reports = [json.loads(line) for line in run("check", "--json", ".").stdout.splitlines()]
    assert [(each["status"], each["ok"]) for each in reports] == [("unsolvable", False), ("limit", False)]


@settings(max_examples=60)
@given(st.lists(st.sampled_from("..kkkDC~#"), min_size=8, max_size=8))
def test_the_keys_needed_are_the_fewest_that_win(cells):
    legend = {
        "D": {"type": "door", "key": "k", "spends": True},
        "C": {"type": "door", "key": "k", "count": 2},
        "~": {"type": "ice"},
    }

    def with_only(kept):
        row = "".join("." if cell == "k" and at not in kept else cell for at, cell in enumerate(cells))
        return keyturn.Level.from_rows(["0" + row[:4], row[4:] + "1"], legend)

    keys = [at for at, cell in enumerate(cells) if cell == "k"]
    choices = (kept for size in range(len(keys) + 1) for kept in combinations(keys, size))
    fewest = next((len(kept) for kept in choices if keyturn.solve(with_only(kept)).route), None)
    for group in key_groups(with_only(keys), keyturn.check(with_only(keys)), Limits()):
        assert (group.enough, group.is_least) == (fewest, True)


@linux
@pytest.mark.parametrize(
    ("command", "status", "output"),
    [
        ("check a.in >&-", 2, ""),
        ("check a.in >/dev/full", 2, ""),
        ("solve a.in >/dev/full 2>&1", 2, ""),
        ("solve a.in gone.in 2>&-", 2, "2\n"),
        ("solve a.tmx 2>/dev/full", 0, "4\n"),
        ("solve <&-", 2, ""),
    ],
)
def test_closed_and_full_streams(tmp_path, command, status, output):
    write(tmp_path, {"a.in": "0.1", "a.tmx": hall(thing("Bat", 2, 2)), "keyturn.toml": ACCEPTING})
    done = subprocess.run(
        f"'{sys.executable}' -m keyturn {command}", shell=True, cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, "Traceback" in done.stderr, "Exception" in done.stderr) == (
        status,
        output,
        False,
        False,
    )


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "keyturn", "check"], input=b"0.1", stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
def test_a_replaced_file_keeps_its_mode(tmp_path):
    (path := tmp_path / "a").touch(0o600)
    write_file(str(path), "new", force=True)
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_one_move_is_singular():
    assert describe_bounds(1, None).startswith("at least 1 move,")


@pytest.mark.parametrize(
    ("text", "answers", "error"),
    [
        ('["2 2", "0.", ".1"]', "2", ""),
        ('["1 1", "0 ."]', "1", ""),
        ('["3 2", "0.", ".1"]', "", "gives 3x2 cells, and the rows have 2x2"),
        ("3\n1 2\n01\n", "1", "-:1:1: this line counts 3 levels, and the file has 1"),
        ('["0 a A1"]', "", "-:1:4: this row has uneven blanks"),
        ("10\n1 1\n", "1", ""),
        ("0 . 1\n# # #\n", "2", ""),
        ("#####\n#0 1#\n#####\n", "", "-:2:3: this row has uneven blanks"),
    ],
)
def test_counts_lists_and_blanks(run, text, answers, error):
    done = run("solve", stdin=text)
    assert (done.stdout.strip(), done.returncode, error in done.stderr) == (answers, 2 if error else 0, True)


def test_like_keys_that_an_expression_counts(run):
    text = keyturn.dumps(keyturn.Level.from_rows(["0aaa?1"], {"?": {"type": "floor", "enter_if": "keys('a') > 1"}}))
    assert "2 of these 3 are needed" in run("check", stdin=text).stdout
