import json
import shutil
import subprocess
import sys

import pytest
from editor_files import ACCEPTING, HALL, confirmed, entity, ldtk, level, objects, thing, tmj, tmx

import keyturn
from keyturn.formats.folders import PassedOver, survey
from keyturn.formats.options import Options


def test_the_examples_pass(run, examples):
    done = run("check", "--json", ".", cwd=examples / "editors")
    moves = {answer["level"][2:]: answer["moves"] for answer in map(json.loads, done.stdout.splitlines())}
    assert moves == {"crypt.tmx": 14, "keep.ldtk#Yard": 12, "keep.ldtk#Tower": 11, "sluice.tmj": 12}
    assert (done.returncode, done.stderr) == (0, "")
    assert (
        run("solve", "keep.ldtk", "--join", "--start", "1,1", "--exit", "1,14", cwd=examples / "editors").stdout
        == "24\n"
    )


def test_warnings_are_plain_lines_on_standard_error(run, tmp_path):
    (tmp_path / "m.toml").write_text(ACCEPTING)
    text = tmx(objects(thing("Bat\u202e", 1, 2), thing("key", 0, 3, name="k")))
    done = run("convert", "--start", "[1, 1]", "--exit", "1,5", "--exit", "(2 5)", "--mapping", "m.toml", stdin=text)
    assert keyturn.solve(keyturn.loads(done.stdout)).moves == 4
    assert done.stderr.splitlines() == [
        "-: unmatched in layer 'things', and read as floor: 'Bat\\u202e' (1)",
        "-:7:1: warning: the key ('key' in layer 'things') at row 0, column 3 is on a wall,"
        " and moves to row 1, column 3",
    ]


@pytest.mark.parametrize(
    ("words", "text", "message"),
    [
        (["solve", "--start", "3"], "", "is not ROW,COLUMN"),
        (["solve", "--start", "0,1"], "0.1", "are for Tiled and LDtk files"),
        (["solve", "--start", "0,0", "--exit", "1,1"], tmx(), "the start at row 0, column 0 is on a wall"),
        (["solve", "--mapping", "gone.toml"], tmx(), "gone.toml: cannot be read"),
        (["solve", "--format", "ldtk"], tmj(), "not an LDtk project"),
        (["inspect"], "0.1", "only Tiled and LDtk files"),
    ],
)
def test_misuse(run, words, text, message):
    done = run(*words, stdin=text)
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)


def test_a_folder_s_other_files_are_passed_over(tmp_path):
    project = ldtk(level("A", HALL))
    levels = {
        "a.tmx": tmx(),
        "b.json": tmj(),
        "broken.json": tmj()[:-9],
        "c.xml": tmx(),
        "d.json": project,
        "p.ldtk": project,
    }
    others = {
        "package.json": '{"name": "game", "layers": []}',
        "list.json": "[1]",
        "set.json": '{"type": "tileset", "tilewidth": 16}',
        "set.xml": '<tileset tilewidth="16"/>',
        "set.tsx": "<tileset/>",
        "door.tx": "<template/>",
        "ends.toml": "format = 1\nstart = [1, 1]",
        "p/A.ldtkl": json.dumps(level("A", HALL)),
        "p/A.json": json.dumps(level("A", HALL)),
        "p/backups/old/p.ldtk": project,
        "p/tiled/A.tmx": tmx(),
        "safe/a3386460-7820-11ed-b6fd-157a63b4d02d_2024-05-01_10-00-00/p.ldtk": project,
    }
    for name, text in (levels | others).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    found = [each for each in survey(str(tmp_path), Options()) if not isinstance(each, PassedOver)]
    assert found == [str(tmp_path / name) for name in levels]


def test_inspect_lists_things_with_counts(run, examples):
    listed = run("inspect", "keep.ldtk", "--join", "--mapping", "keyturn.toml", cwd=examples / "editors").stdout
    assert "# level 'Tower': 5 rows of 8 cells, each 16x16 px, from [0, 8] of the joined map\n" in listed
    assert "#   class 'Door': 1\n#     property 'lockedWith': 'Gold' (1)\n#     read as: door (1)\n" in listed
    assert "# layer 'Ground' (IntGrid)" in listed


def test_the_drafted_mapping_reads_own_classes_as_they_are_read_without_it(run, tmp_path):
    doors = thing("Door", 1, 3, key="k"), thing("Door", 2, 3, key="k", spends=True)
    wired = thing("switch", 2, 1, targets="5"), thing("gate", 2, 4, id=5)
    things = objects(thing("start", 1, 1), thing("key", 1, 2, name="k"), *doors, *wired, thing("exit", 1, 5))
    (path := tmp_path / "a.tmx").write_text(tmx(things))
    (tmp_path / "m.toml").write_text(run("inspect", path).stdout)
    assert keyturn.load(path, mapping=tmp_path / "m.toml") == keyturn.load(path)


def test_the_drafted_mapping_guesses_and_leaves_the_rest_unmatched(run, tmp_path):
    things = entity("PlayerSpawn", 1, 1), entity("Goal", 2, 5), entity('B"at\n[', 1, 2, **{"a\nb": "\n"})
    (tmp_path / "p.ldtk").write_text(ldtk(level("A", HALL, *things)))
    (tmp_path / "keyturn.toml").write_text(
        confirmed(run("inspect", "p.ldtk").stdout).replace("format = 1\n", ACCEPTING)
    )
    done = run("solve", "p.ldtk")
    assert (done.stdout, "unmatched in layer 'Things'" in done.stderr) == ("5\n", True)


def test_a_project_can_be_moved(run, examples, tmp_path):
    shutil.copytree(examples / "editors", tmp_path / "my game")
    assert run("solve", "my game/crypt.tmx").stdout == "14\n"


def test_a_letter_level_does_not_load_the_editors():
    code = (
        "import sys, keyturn.cli; keyturn.cli.main(['solve', '-']); print([m for m in sys.modules if 'editors' in m])"
    )
    assert subprocess.run([sys.executable, "-c", code], input=b"0.1", capture_output=True).stdout.split() == [
        b"2",
        b"[]",
    ]
